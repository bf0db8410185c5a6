package route

import (
	"iter"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// A lookahead shows a format the lines of one lane after the current line.
// It shows the same however the input was batched, or else it is starved and
// the format's answer does not count.
type lookahead struct {
	lines []pipeline.Line
	lane  string
	from  int64
	// last says that no more lines will come.
	last    bool
	starved bool
	seq     iter.Seq[string]
}

func (a *lookahead) all(yield func(string) bool) {
	for line := range a.each {
		text := line.Text
		if a.lane == "" {
			text = line.Unlaned().Text
		}
		if !yield(text) {
			return
		}
	}
}

func (a *lookahead) each(yield func(*pipeline.Line) bool) {
	for i := range a.lines {
		line := &a.lines[i]
		if i >= formats.LookaheadLines || line.Span.Start-a.from > formats.LookaheadBytes || line.Mark.Divides() {
			return
		}
		if !line.Continued && (a.lane == "" || line.Lane == a.lane) && !yield(line) {
			return
		}
	}
	a.starved = a.starved || !a.last
}
