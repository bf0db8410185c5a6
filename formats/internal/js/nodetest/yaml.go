package nodetest

import (
	"strings"

	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// maxValueLines is how much is kept of an expected or actual value.
const maxValueLines = 5

// A pending is the last test point, and what its YAML block has said so far.
// The block is read line by line, since producers do not all write valid YAML.
type pending struct {
	id    testrun.ID
	level pipeline.Level
	// line is that of a pass or a skip, which waits to learn whether it is a suite's.
	line pipeline.Line
	// test and failure are nil unless the test failed.
	test    *testrun.Test
	failure *runner.Failure
	indent  int

	parent, failedChild bool
	// suite says that it only groups tests, and timed that Node wrote it.
	suite, timed    bool
	throughSubtests bool
	place           string

	// margin is the indentation of the block's marks, while it is open.
	margin   int
	hadBlock bool
	// keyIndent is that of the key whose value the deeper lines are.
	key        string
	keyIndent  int
	valueLines int
	// inQuotes says that a quoted value goes on, whatever the indentation.
	inQuotes bool
}

// isCounted reports whether the point is a test. Only Node counts those that have subtests.
func (p *pending) isCounted() bool { return !p.suite && (!p.parent || p.timed) }

// explains reports whether comments and indented lines are about this failure.
func (p *pending) explains() bool { return p.failure != nil && !p.hadBlock }

// take reads a line of the YAML block.
func (p *pending) take(line *pipeline.Line, indent int) bool {
	text := line.Text[indent:]
	switch {
	case p.margin == 0:
		if text != "---" || indent <= p.indent || p.hadBlock {
			return false
		}
		p.margin = indent
		p.hadBlock = true
	case text == "..." && indent == p.margin:
		p.margin = 0
	case p.inQuotes && !runner.Interrupts(line.Text):
		p.inQuotes = !endsQuotes(text)
		p.value(line.Text, line.Number)
	case text == "":
	case indent < p.margin:
		p.margin = 0
		return false
	case p.key != "" && indent > p.keyIndent:
		p.value(line.Text[min(p.keyIndent+2, indent):], line.Number)
	default:
		p.field(text, indent, line.Number)
	}
	if p.failure != nil {
		p.failure.Cover(line)
	}
	return true
}

func endsQuotes(text string) bool {
	return strings.HasSuffix(text, `"`) && !strings.HasSuffix(text, `\"`)
}

func (p *pending) field(text string, indent, number int) {
	key, value, _ := strings.Cut(text, ":")
	value = scan.Unindent(value)
	switch key {
	case "duration_ms":
		p.timed = true
	case "type":
		p.suite = value == "'suite'"
	case "failureType":
		p.throughSubtests = value == "'subtestsFailed'"
	}
	p.key = key
	p.keyIndent = indent
	p.valueLines = 0
	if p.failure == nil {
		return
	}
	p.inQuotes = strings.HasPrefix(value, `"`) && !endsQuotes(value[1:])
	if strings.Trim(value, "|>-+") == "" {
		value = ""
	}
	switch key {
	case "error", "message":
		if text == "error:" {
			p.key = "" // Vitest nests the name and the message.
		}
		p.value(unquote(value), number)
	case "name":
		if quotes := p.failure.Detail.Quotes; len(quotes) > 0 && p.timed && unquote(value) != "Error" {
			quotes[0].Text = unquote(value) + ": " + quotes[0].Text
		}
	case "location", "at":
		p.place = pipeline.Copy(unquote(value))
	case "exitCode", "signal":
		if value != "~" {
			p.failure.Note = pipeline.Copy(key + " " + unquote(value))
		}
	default:
		p.value(key+": "+value, number)
	}
}

// value reads a line of the current key's value.
func (p *pending) value(text string, number int) {
	if p.failure == nil {
		return
	}
	switch p.key {
	case "error", "message", "diff":
		p.failure.Weigh(text, number)
	case "stack":
		if frame := strings.TrimPrefix(scan.Unindent(text), "at "); scan.HasSuffix(frame, ")") || scan.IsDigit(scan.At(frame, len(frame)-1)) {
			p.failure.Frame(frame, number)
		}
	case "expected", "actual", "wanted", "found", "got":
		// Node's message has the values already, unless the test gave its own.
		quote := pipeline.Quote{Text: text, Line: number, Weight: pipeline.Cause}
		p.valueLines++
		isMultiline := p.valueLines > 1 || strings.HasSuffix(text, ": ")
		if p.valueLines > maxValueLines || p.timed && isMultiline {
			quote.Weight = pipeline.Noise
		} else if p.timed {
			quote.Weight = pipeline.Context
		}
		if p.valueLines > 1 {
			quote.Text = "  " + text
		}
		p.failure.Detail.Add(quote)
	}
}

func unquote(value string) string {
	if last := len(value) - 1; last > 0 && value[0] == value[last] && strings.IndexByte("'\"`", value[0]) >= 0 {
		return value[1:last]
	}
	return value
}
