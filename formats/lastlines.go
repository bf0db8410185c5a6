package formats

import "github.com/pith/pith/pipeline"

// lastLinesKept has room for a message of two lines and an exit status.
const lastLinesKept = 3

// LastLines holds the last few of some lines, the oldest first. Unused places are zero.
type LastLines [lastLinesKept]pipeline.Quote

// Add drops the oldest line for a new one, which it does not copy.
func (l *LastLines) Add(text string, number int) {
	// Unlike copy, these assignments need no call, and every line of a log comes here.
	for i := range len(l) - 1 {
		l[i] = l[i+1]
	}
	l[len(l)-1] = pipeline.Quote{Text: text, Line: number, Weight: pipeline.Context}
}

// Detach copies the texts, so that they outlast their batch.
func (l *LastLines) Detach() {
	for i := range l {
		l[i].Text = pipeline.Copy(l[i].Text)
	}
}
