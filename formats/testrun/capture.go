package testrun

import (
	"iter"
	"slices"

	"github.com/pith/pith/pipeline"
)

// capturedLines is how many of its first lines a Capture keeps, and at least
// how many of its last.
const capturedLines = 300

// A Capture holds output until it is known whether a failure needs it. Most
// tests pass, so it weighs nothing and reuses its memory. The zero value is ready.
type Capture struct {
	// covered has the spans of the lines.
	covered pipeline.Record
	text    []byte
	lines   []capturedLine
	dropped int
}

type capturedLine struct{ length, number int }

// Add covers line, and keeps text, which stands in it.
func (c *Capture) Add(line *pipeline.Line, text string) {
	line.Printed = true
	c.Cover(line)
	c.Keep(text, line.Number)
}

// Keep keeps text without covering a line. Number is its line, or 0 if it was decoded.
func (c *Capture) Keep(text string, number int) {
	if len(c.lines) == 3*capturedLines {
		c.text = slices.Delete(c.text, c.offset(capturedLines), c.offset(2*capturedLines))
		c.lines = slices.Delete(c.lines, capturedLines, 2*capturedLines)
		c.dropped += capturedLines
	}
	text = pipeline.Clip(text, pipeline.MaxText)
	c.text = append(c.text, text...)
	c.lines = append(c.lines, capturedLine{length: len(text), number: number})
}

// Cover makes line part of the output without keeping its text.
func (c *Capture) Cover(line *pipeline.Line) { c.covered.Cover(line) }

// Len returns how many lines have been added.
func (c *Capture) Len() int { return len(c.lines) + c.dropped }

// Truncate forgets the text of all but the first n lines that were added.
func (c *Capture) Truncate(n int) {
	kept := max(n-c.dropped, min(n, capturedLines))
	c.dropped = n - kept
	c.text = c.text[:c.offset(kept)]
	c.lines = c.lines[:kept]
}

// Reset forgets the output.
func (c *Capture) Reset() { *c = Capture{text: c.text[:0], lines: c.lines[:0]} }

// Quotes yields the lines that are kept, with the weight of context.
func (c *Capture) Quotes() iter.Seq[pipeline.Quote] {
	return func(yield func(pipeline.Quote) bool) {
		text := string(c.text)
		for _, line := range c.lines {
			if !yield(pipeline.Quote{Text: text[:line.length], Line: line.number, Weight: pipeline.Context}) {
				return
			}
			text = text[line.length:]
		}
	}
}

// MoveTo gives the output to test, as [Test.Print] would have, and forgets it.
func (c *Capture) MoveTo(test *Test) {
	for quote := range c.Quotes() {
		if weigher := test.Weigher(); weigher != nil {
			weigher.Add(quote.Text, quote.Line)
		} else {
			test.Folder().Add(&test.Detail, quote)
		}
	}
	test.Detail.Dropped += c.dropped
	test.Record.Absorb(&c.covered)
	c.Reset()
}

// Last returns the last n lines, with the weight of context. N must not exceed 300.
func (c *Capture) Last(n int) []pipeline.Quote {
	first := max(len(c.lines)-n, 0)
	last := Capture{text: c.text[c.offset(first):], lines: c.lines[first:]}
	return slices.Collect(last.Quotes())
}

// MoveLastTo gives the output to record, which shows only its last n lines, and forgets it.
func (c *Capture) MoveLastTo(record *pipeline.Record, n int) {
	quotes := c.Last(n)
	for _, quote := range quotes {
		record.Detail.Add(quote)
	}
	record.Detail.Dropped += c.Len() - len(quotes)
	record.Absorb(&c.covered)
	c.Reset()
}

// offset returns where in the text the nth kept line starts.
func (c *Capture) offset(n int) int {
	offset := 0
	for _, line := range c.lines[:n] {
		offset += line.length
	}
	return offset
}
