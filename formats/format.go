// Package formats is the plugin interface for reading a tool's output. The
// packages below it are helpers that plugins share; package builtin lists the
// standard formats.
//
// A format reads a stretch of the input, from the line that opens it to the
// line where its parser ends it. What no format takes is read as a log.
package formats

import (
	"iter"

	"github.com/pith/pith/pipeline"
)

// How far Format.Opens can see, and how far into the input a Leading sign reaches.
const (
	LookaheadLines = 400
	LookaheadBytes = 512 << 10
	LeadingLines   = 6
)

// A Format reads the output of one tool.
type Format struct {
	// Name is what -format takes.
	Name string
	// Title stands in a report's header: "go test output".
	Title string
	// About is one line for `pith formats`. Formats may share a name, as the
	// text and JSON output of one tool do; then only one has this.
	About string
	// Family is the kind of tool. The default is pipeline.Build.
	Family pipeline.Family
	// Also is a second family whose name selects the format, for a tool that
	// both builds and runs tests.
	Also pipeline.Family
	// Untrusted marks a format that a repository declares. It replaces no other,
	// gets only the lines that the others leave, and cannot say that a run passed.
	Untrusted bool
	// File is the path of an untrusted format's file within its repository.
	File string

	// Signs are cheap tests for a line that may open a stretch.
	Signs []Sign
	// Opens decides whether a line that has a sign does open one. It may read
	// the next lines of the same lane from ahead, which delays the stream until
	// they come. It must keep nothing. If it is nil, a sign is enough.
	Opens func(line *pipeline.Line, ahead iter.Seq[string]) bool
	// Lex, if set, knows the tool's commonest lines by their text alone, such as
	// those of tests that pass. It is called on all cores, for short lines that have a
	// sign, and must give a glued line no token. The parser is then a [TokenReader].
	Lex func(text string) pipeline.Token
	// New returns the parser of one stretch, which first gets the opening line.
	New func(out *Output) Parser
	// Glue lists the tool's lines that may stand behind a test's output.
	Glue Glue
	// Pieces gives the parser every piece of a line longer than
	// pipeline.PieceSize. Otherwise it gets the first, with the span of all.
	Pieces bool
	// Data says that the format reads a document and not terminal output. Within
	// its stretch, a carriage return draws over nothing and reads as a space.
	Data bool
	// Resumes, if set, knows lines that open no stretch but show that one goes on.
	// While one is in sight, another tool's output is taken for a test's.
	Resumes func(text string) bool
}

// A Sign is a cheap test on a line. Set one field.
type Sign struct {
	// Prefix starts the line, after any indentation.
	Prefix string
	// Suffix ends the line.
	Suffix string
	// Contains is in the line's first 512 bytes. Text of five bytes or more
	// costs least, because all such signs share one search.
	Contains string
	// Place matches a line that starts with file.ext:line.
	Place bool
	// Leading matches the first LeadingLines lines of the input.
	Leading bool
}

// Prefixes returns a Prefix sign for each text.
func Prefixes(texts ...string) []Sign {
	signs := make([]Sign, len(texts))
	for i, text := range texts {
		signs[i].Prefix = text
	}
	return signs
}

// A Parser turns the lines of one stretch into records. Its methods are called
// from one goroutine. If one panics, the records so far stand, the rest is read
// as a log, and the report carries a warning.
type Parser interface {
	// Read is offered each line in turn. The pointer is good only for the call.
	// The strings are good for ever, but one that is kept holds its whole batch
	// in memory: clone what must outlast more than a few lines.
	//
	// A line that is taken but covered by no record joins the input's leftover
	// group, which suits a tool's banners and progress.
	Read(line *pipeline.Line) Verdict
	// Close emits what is still pending. It is called once, when the parser
	// ends the stretch, a CI step ends or the input does.
	Close()
}

// A Host is the [Parser] of a runner that lets its tests' output through. A test
// may start another runner, whose results are no part of the run. They are
// withdrawn if the host finishes, and stand if it turns out to have been cut off.
// It must then say so, with [Output.CutOff].
type Host interface {
	// InTest reports whether the next line may be a test's output. If so, a line
	// that the host passes on may also open a second stretch of its own format.
	InTest() bool
	// Finished reports whether the runner has printed its closing count.
	Finished() bool
}

// A QuietHost is the [Parser] of a runner that may print only a dot for each pass
// before its closing count. Other runners' results among those dots are withdrawn.
type QuietHost interface {
	// FinishedQuietly reports whether the runner has printed its closing count,
	// but no header, and has let its tests' output through.
	FinishedQuietly() bool
}

// A Yielder is a [Parser] that needs to know whether other output follows its own.
type Yielder interface {
	// Yield is called before Close if another tool takes over, at a line that the parser is not offered.
	Yield()
}

// A Previewer is a [Parser] that can do a part of its work on all cores.
type Previewer interface {
	// Preview is shown the next lines of a long stretch, before Read. They may
	// be of several lanes, of which the first line's is the parser's. Read may
	// get only some of them, or changed, and must answer as if there were no preview.
	// The slice is good only for the call.
	Preview(lines []pipeline.Line)
}

// A TokenReader is the [Parser] of a format that has a Lex. A line that has a
// token, and follows one that the parser took, may come here and not to Read.
type TokenReader interface {
	// ReadToken does what Read would do to take the line. If that is not plain, it
	// changes nothing and reports false, and the line is offered as any other.
	ReadToken(line *pipeline.Line) (taken bool)
}

// A Verdict is a parser's answer to a line.
type Verdict uint8

// The verdicts.
const (
	// Take makes the line part of the stretch.
	Take Verdict = iota
	// TakeLast takes the line and ends the stretch.
	TakeLast
	// Pass leaves the line to other formats, but keeps the stretch open.
	Pass
	// Leave leaves the line to other formats and ends the stretch.
	Leave
)

// ParserFunc is a Parser that has nothing pending between lines.
type ParserFunc func(line *pipeline.Line) Verdict

// Read calls f.
func (f ParserFunc) Read(line *pipeline.Line) Verdict { return f(line) }

// Close does nothing.
func (ParserFunc) Close() {}
