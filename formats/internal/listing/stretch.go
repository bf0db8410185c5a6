package listing

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// maxForeignLines is how many other lines in a row end a stretch.
	maxForeignLines = 3
	// A sample may have one other line in foreignShare.
	foreignShare = 20
	// namedComplaints are listed with their paths. Further ones are folded by reason.
	namedComplaints = 5
)

// A stretch is what the parsers of listings and of search results share.
type stretch struct {
	out          *formats.Output
	envelope     outline.Envelope
	lines        pipeline.LineRange
	foreignLines int
	complaints   int
}

func (s *stretch) take(line *pipeline.Line) formats.Verdict {
	if !line.Blank() {
		s.foreignLines = 0
		outline.Extend(&s.lines, outline.At(line.Number))
	}
	return formats.Take
}

func (s *stretch) pass(line *pipeline.Line) formats.Verdict {
	if !line.Blank() {
		s.foreignLines++
	}
	if s.foreignLines >= maxForeignLines {
		return formats.Leave
	}
	return formats.Pass
}

// complaint reports whether the tool itself is speaking, and if so emits what it says.
func (s *stretch) complaint(line *pipeline.Line, text string) bool {
	tool, message, ok := cutComplaint(text)
	if !ok {
		return false
	}
	level := pipeline.Error
	if strings.HasPrefix(message, "warning") || scan.HasSuffix(message, "Is a directory", "recursive directory loop") {
		level = pipeline.Warn
	}
	if _, reason, ok := scan.CutLast(message, ": "); ok && s.complaints >= namedComplaints {
		text = tool + ": (further paths): " + reason
	}
	s.complain(line, level, text)
	return true
}

func (s *stretch) complain(line *pipeline.Line, level pipeline.Level, text string) {
	s.complaints++
	record := pipeline.Record{Role: pipeline.Entry, Level: level, Text: text}
	record.Cover(line)
	s.out.Emit(&record)
}

// cutComplaint knows a tool's message by its name, which no locale translates.
func cutComplaint(text string) (tool, message string, ok bool) {
	const longest = len("/opt/homebrew/bin/fdfind: ")
	head := text[:min(len(text), longest)]
	colon := strings.IndexByte(head, ':')
	if colon < 0 || scan.At(text, colon+1) != ' ' || scan.At(text, colon+2) == ' ' {
		return "", "", false
	}
	tool, name := text[:colon], text[:colon]
	if _, base, found := scan.CutLast(tool, "/bin/"); found && tool[0] == '/' {
		name = base
	}
	switch name {
	case "find", "gfind", "bfs", "[fd error]", "ls", "du", "tree", "grep", "egrep", "fgrep", "ggrep", "ugrep", "rg", "ERR":
		return tool, text[colon+2:], true
	}
	return "", "", false
}

// sample shows fits a line and those after it, but for the tool's complaints. It
// reports whether the first and nearly all others fit. Content that is only a
// part of the input is left to the log, which keeps the order of the whole.
func sample(line *pipeline.Line, ahead iter.Seq[string], fits func(text string) bool) bool {
	if line.Lane != "" {
		return false
	}
	var lines, foreignLines, inARow int
	try := func(text string) bool {
		if _, _, ok := cutComplaint(text); ok {
			return true
		}
		lines++
		switch {
		case fits(text):
			inARow = 0
		case text != "":
			foreignLines++
			inARow++
		}
		return inARow < maxForeignLines && foreignLines < lines && foreignLines <= formats.LookaheadLines/foreignShare
	}
	isTooForeign := func(text string) bool { return !try(text) }
	if isTooForeign(line.Text) || formats.Ahead(ahead).Any(isTooForeign) {
		return false
	}
	return foreignLines*foreignShare <= lines
}
