package logs

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// A state says what an entry expects next.
type state uint8

const (
	explaining state = iota
	inFrames
	inTraceback
	afterTraceback
	inGoroutines
	beforeRustMessage
)

// An entry is a log entry of several lines.
type entry struct {
	record *pipeline.Record
	folder trace.Folder
	state  state
	indent int
	// explained counts the lines taken only for their indentation.
	explained int
	// untitled says that the entry is a bare Python trace, which is named by
	// its last line.
	untitled bool
}

func newEntry(text string, level pipeline.Level, state state) *entry {
	return &entry{record: pipeline.NewRecord(pipeline.Entry, level, text), state: state, indent: scan.Indent(text)}
}

// opened returns the entry that line starts, if it is the top of a crash.
func opened(line *pipeline.Line) *entry {
	var opened *entry
	switch text := line.Text; {
	case text[len(text)-1] == ':' && trace.IsTraceback(text):
		opened = newEntry(text, pipeline.Error, inTraceback)
		opened.untitled = scan.HasPrefix(scan.Unindent(text), "Traceback", "+ Exception Group")
	case strings.HasPrefix(text, "panic: ") || strings.HasPrefix(text, "fatal error: "):
		opened = newEntry(text, pipeline.Error, inGoroutines)
	case strings.HasPrefix(text, "thread '") && strings.Contains(text, " panicked at ") && strings.HasSuffix(text, ":"):
		opened = newEntry(text, pipeline.Error, beforeRustMessage)
	default:
		return nil
	}
	opened.record.Cover(line)
	return opened
}

// continued returns lone as an entry if the line with the given text goes on
// from it. A trace makes an error of a line that states no level.
func continued(lone *pipeline.Record, text string) *entry {
	level := Level(lone.Text)
	isTrace := trace.IsFrame(text) || trace.IsGoroutine(text)
	if level == pipeline.Unrated && isTrace && mayBeMessage(lone.Text) {
		level = pipeline.Error
	}
	if level < pipeline.Warn && !isTrace || IsWrapUp(lone.Text) {
		return nil
	}
	return entryOf(lone, level)
}

// mayBeMessage reports whether the line above a trace can be what the trace is about.
func mayBeMessage(text string) bool {
	return !trace.IsFrame(text) && !isStackLabel(text) && !isCodeFrame(text)
}

// isStackLabel reports whether text only announces the frames of a message above it.
func isStackLabel(text string) bool {
	label := strings.TrimSpace(text)
	return slices.ContainsFunc([]string{"stack:", "stack trace:", "stacktrace:", "backtrace:"}, func(known string) bool { return strings.EqualFold(label, known) })
}

func entryOf(lone *pipeline.Record, level pipeline.Level) *entry {
	e := newEntry(lone.Text, level, explaining)
	e.record.Heading = pipeline.Quote{Text: e.record.Text, Line: lone.Line}
	e.record.CoverSpan(lone.Span, lone.Line, lone.Lines)
	return e
}

// take adds line to the entry if it belongs there.
func (e *entry) take(line *pipeline.Line) bool {
	if line.Blank() {
		return e.state == afterTraceback || e.state == inGoroutines
	}
	weight, ok := e.weigh(line.Text)
	if !ok {
		return false
	}
	if e.untitled && e.state == afterTraceback && weight == pipeline.Cause {
		e.title(line)
	}
	e.folder.Line(e.record, line, weight)
	return true
}

// title names a bare Python trace after the exception that ends it.
func (e *entry) title(line *pipeline.Line) {
	e.record.Announce(line)
	e.record.Text = e.record.Heading.Text
}

func (e *entry) weigh(line string) (pipeline.Weight, bool) {
	text := scan.Unindent(line)
	deeper := scan.Indent(line) > e.indent
	switch {
	case e.state == inTraceback:
		if deeper || strings.HasPrefix(text, "|") || trace.IsTraceback(text) {
			return pipeline.Context, true
		}
		e.state = afterTraceback
		return pipeline.Cause, true
	case e.state == beforeRustMessage:
		e.state = inFrames
		return pipeline.Cause, true
	case trace.IsPythonChain(text) && e.state == afterTraceback, trace.IsTraceback(text) && e.isOneLine():
		e.state = inTraceback
		return pipeline.Noise, true
	case e.state == afterTraceback:
		return 0, false
	case trace.IsGoroutine(text):
		e.state = inGoroutines
		return pipeline.Context, true
	case e.state == inGoroutines:
		return pipeline.Clue, deeper || trace.IsGoFunction(text) || scan.HasPrefix(text, "[signal ", "runtime stack:", "...")
	case trace.IsFrame(line) || trace.IsCause(text) || trace.IsElision(text):
		e.state = inFrames
		return pipeline.Context, true
	case e.state == inFrames && line == "}":
		return pipeline.Noise, true
	case e.isOneLine() && followsLogLine(e.record.Text, text):
		return pipeline.Cause, true
	}
	return e.weighExplanation(line, deeper)
}

func (e *entry) isOneLine() bool { return e.record.Lines == 1 }

// followsLogLine reports whether text is the exception that a logger printed
// under its line. Two "Error:" lines in a row are two errors.
func followsLogLine(logged, text string) bool {
	return trace.IsException(text) && !trace.IsException(scan.Unindent(logged))
}

func (e *entry) weighExplanation(line string, deeper bool) (pipeline.Weight, bool) {
	if !deeper || e.explained >= maxExplanation {
		return 0, false
	}
	if e.state == explaining && (Level(line) > pipeline.Info || IsSuccess(line)) {
		return 0, false
	}
	e.explained++
	switch {
	case scan.IsRuler(line) || scan.Unindent(line) == "}":
		return pipeline.Noise, true
	case e.state == explaining && e.explained <= 3 || scan.Alarm(line) > pipeline.Uneasy:
		return pipeline.Clue, true
	}
	return pipeline.Context, true
}
