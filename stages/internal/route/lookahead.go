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
	// undividedUntil is the last line up to which no CI step is known to end.
	undividedUntil int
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

// maySeeEnd rules out, at little cost, most of the lines after which seesEnd is false.
func (a *lookahead) maySeeEnd(line *pipeline.Line) bool {
	if len(a.lines) <= formats.LookaheadLines {
		return true
	}
	if a.undividedUntil < line.Number {
		a.undividedUntil = a.lines[len(a.lines)-1].Number
		if at := a.indexOfDivider(len(a.lines)); at >= 0 {
			a.undividedUntil = a.lines[at].Number - 1
		}
	}
	return a.undividedUntil < a.lines[formats.LookaheadLines].Number
}

// seesEnd reports whether the input or the CI step ends within the look-ahead.
func (a *lookahead) seesEnd() bool {
	if a.indexOfDivider(formats.LookaheadLines) >= 0 {
		return true
	}
	if len(a.lines) > formats.LookaheadLines {
		return false
	}
	a.needsMore = a.needsMore || !a.atEnd
	return a.atEnd
}

// indexOfDivider returns which of the next lines ends a CI step, or -1.
func (a *lookahead) indexOfDivider(limit int) int {
	for i := range min(limit, len(a.lines)) {
		if a.lines[i].Mark.Divides() {
			return i
		}
	}
	return -1
}
