package route

import (
	"iter"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// A lookahead shows a format the lines of one lane after the current line.
// It shows the same however the input was batched, or else it sets needsMore,
// and the format's answer does not count.
type lookahead struct {
	// lines are the rest of the batch, and atEnd says that no more will come.
	lines []pipeline.Line
	atEnd bool
	lane  string
	// start is where in the input the current line ends.
	start     int64
	needsMore bool
	// texts is eachText, bound once so that asking a format allocates nothing.
	texts iter.Seq[string]
}

func newLookahead() *lookahead {
	a := &lookahead{}
	a.texts = a.eachText
	return a
}

func (a *lookahead) startAfter(line *pipeline.Line) {
	a.start = line.Span.End
	a.needsMore = false
}

func (a *lookahead) eachText(yield func(string) bool) {
	for line := range a.eachLine {
		text := line.Text
		if a.lane == "" {
			text = line.Unlaned().Text
		}
		if !yield(text) {
			return
		}
	}
}

func (a *lookahead) eachLine(yield func(*pipeline.Line) bool) {
	for i := range a.lines {
		line := &a.lines[i]
		isTooFar := i >= formats.LookaheadLines || line.Span.Start-a.start > formats.LookaheadBytes
		if isTooFar || line.Mark.Divides() {
			return
		}
		inLane := a.lane == "" || line.Lane == a.lane
		if line.Continued || !inLane {
			continue
		}
		if !yield(line) {
			return
		}
	}
	if !a.atEnd {
		a.needsMore = true
	}
}
