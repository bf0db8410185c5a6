package jvm

import (
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// tailLines is how many lines a tail keeps.
const tailLines = 8

// A tail gathers what a test prints before its result is known. Most tests
// pass, so it copies nothing until it is given away. The zero value is ready.
type tail struct {
	lines pipeline.Record
	last  [tailLines]pipeline.Quote
	count int
}

// add covers line, of which text is the test's part.
func (t *tail) add(line *pipeline.Line, text string) {
	t.lines.Cover(line)
	if scan.Indent(text) < len(text) {
		t.last[t.count%tailLines] = pipeline.Quote{Text: text, Line: line.Number}
		t.count++
	}
}

// cover is add for a line that is not worth showing.
func (t *tail) cover(line *pipeline.Line) { t.lines.Cover(line) }

// empty reports whether there is nothing to show.
func (t *tail) empty() bool { return t.count == 0 }

// give moves the lines to record, and adds the last few to its detail.
func (t *tail) give(record *pipeline.Record, weight pipeline.Weight) {
	record.Absorb(&t.lines)
	first := max(t.count-tailLines, 0)
	record.Detail.Dropped += first
	for i := first; i < t.count; i++ {
		quote := t.last[i%tailLines]
		quote.Weight = weight
		record.Detail.Add(quote)
	}
	t.drop()
}

// drop forgets the lines, which then belong to no record.
func (t *tail) drop() {
	if t.lines.Line != 0 {
		*t = tail{}
	}
}
