package runner

import (
	"github.com/pith/pith/pipeline"
)

// Printed keeps the last lines that tests wrote to the console, in case one fails.
type Printed struct {
	lines [8]printedLine
	count int
	label string
}

type printedLine struct {
	label, text string
	number      int
	span        pipeline.Span
}

// Begin starts a message, whose first line is shown behind the label.
func (p *Printed) Begin(label string) { p.label = label }

// Add keeps text, which is part of line. Few lines are kept, so none is copied.
func (p *Printed) Add(line *pipeline.Line, text string) {
	p.lines[p.count%len(p.lines)] = printedLine{p.label, text, line.Number, line.Span}
	p.count = p.count + 1
	p.label = "  "
}

// Detach copies the lines, for a wait that may be long.
func (p *Printed) Detach() {
	for i := range min(p.count, len(p.lines)) {
		p.lines[i].text = pipeline.Copy(p.lines[i].text)
	}
}

// Reset forgets the lines.
func (p *Printed) Reset() { p.count = 0 }

// MoveTo makes the lines context of a failure.
func (p *Printed) MoveTo(record *pipeline.Record) {
	for i := max(p.count-len(p.lines), 0); i < p.count; i++ {
		line := p.lines[i%len(p.lines)]
		record.CoverSpan(line.span, line.number, 1)
		record.Detail.Add(pipeline.Quote{Text: line.label + line.text, Line: line.number, Weight: pipeline.Context})
	}
	p.Reset()
}
