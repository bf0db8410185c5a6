// Package logs reads any text as log entries: a line each, except that a stack
// trace or an indented explanation stays with the line that it belongs to.
package logs

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// Format describes logs. It has no signs, because it reads what others leave.
var Format = &formats.Format{
	Name:   "logs",
	Title:  "log",
	Family: pipeline.Logs,
	About:  "Any other text: levels, JSON lines, logfmt, and Go, Java, .NET, Node, Python, Ruby and Rust traces",
}

const (
	// maxExplanation is how many indented lines that are not frames an entry takes.
	maxExplanation = 40
	// maxMessage is how many lines may stand between an exception and its frames.
	maxMessage = 12
)

// A Parser joins lines into entries. It leaves the level of a lone line to the
// classify stage, which runs on all cores.
type Parser struct {
	out *formats.Output
	// lone is the last line, if nothing has joined it yet.
	lone    pipeline.Record
	hasLone bool
	// message is what has followed lone, if that names an exception.
	loneIsException bool
	message         []pipeline.Line
	// entry is the last entry, if it has more than one line or expects to.
	entry *entry
}

// NewParser returns a parser that emits to out.
func NewParser(out *formats.Output) *Parser { return &Parser{out: out} }

// Read takes a line.
func (p *Parser) Read(line *pipeline.Line) {
	inMessage := len(p.message) > 0 || p.hasLone && p.loneIsException
	if inMessage && p.holdMessage(line) {
		return
	}
	isException := scan.IsLetter(scan.At(line.Text, 0)) && trace.IsException(line.Text)
	mayExtend := p.entry != nil || isException || mayContinue(line.Text)
	if mayExtend && p.Extend(line) {
		return
	}
	p.Flush()
	if line.Blank() {
		return
	}
	p.entry = opened(line)
	if p.entry == nil {
		p.lone = pipeline.Record{Text: line.Text}
		p.hasLone = true
		p.loneIsException = isException
		p.lone.Cover(line)
	}
}

// holdMessage holds back the lines after an exception. If frames follow, they
// were the rest of its message. Otherwise they are read as usual.
func (p *Parser) holdMessage(line *pipeline.Line) (held bool) {
	if trace.IsFrame(line.Text) && len(p.message) > 0 {
		p.entry = entryOf(&p.lone, pipeline.Error)
		p.hasLone = false
		for i := range p.message {
			p.entry.record.Add(&p.message[i], pipeline.Cause)
		}
		p.message = nil
		return false
	}
	if len(p.message) == maxMessage || line.Mark != pipeline.NoMark || endsMessage(line.Text) {
		p.replay()
		return false
	}
	p.message = append(p.message, *line)
	p.message[len(p.message)-1].Detach()
	return true
}

func (p *Parser) replay() {
	message := p.message
	p.message = nil
	p.loneIsException = false
	for i := range message {
		p.Read(&message[i])
	}
}

// Extend adds line to the last entry if it belongs there.
func (p *Parser) Extend(line *pipeline.Line) bool {
	if line.Mark > pipeline.Command || len(p.message) > 0 {
		return false
	}
	if p.hasLone && (mayContinue(line.Text) || trace.IsException(line.Text)) {
		p.entry = continued(&p.lone, line.Text)
		p.hasLone = p.entry == nil
	}
	return p.entry != nil && p.entry.take(line)
}

// Flush emits the last entry: the next line cannot belong to it.
func (p *Parser) Flush() {
	if len(p.message) > 0 {
		p.replay()
	}
	if p.hasLone {
		p.out.Emit(&p.lone)
	} else if p.entry != nil {
		p.out.Emit(p.entry.record)
	}
	p.hasLone = false
	p.entry = nil
}

// Detach copies what the parser holds of the current batch.
func (p *Parser) Detach() {
	if p.hasLone {
		p.lone.Text = strings.Clone(p.lone.Text)
	}
}

// InEntry reports whether an entry of several lines is being read.
func (p *Parser) InEntry() bool { return p.entry != nil }

// InTrace reports whether that entry has come to the frames of a stack trace.
func (p *Parser) InTrace() bool { return p.entry != nil && p.entry.state != explaining }

// mayContinue is a quick test for a line that could belong to the one before,
// other than an exception.
func mayContinue(text string) bool {
	switch scan.At(text, 0) {
	case ' ', '\t':
		return true
	case 'C', 'S', 'T', 'g':
		return trace.IsCause(text) || trace.IsTraceback(text) || trace.IsGoroutine(text)
	}
	return false
}

// endsMessage reports whether text cannot be a further line of an exception's message.
func endsMessage(text string) bool {
	return trace.IsFrame(text) || trace.IsTraceback(text) || Level(text) != pipeline.Unrated || IsWrapUp(text)
}
