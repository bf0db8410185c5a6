package scan

import "github.com/pith/pith/pipeline"

const (
	// causeChanges is how many changed lines of each side of a diff are its
	// cause, and clueChanges how many are shown before what the test printed.
	causeChanges = 3
	clueChanges  = 7
)

// Changes weighs the changed lines of a diff. It counts the two sides apart, so
// that a long removal does not hide what replaced it. The zero value is ready.
type Changes struct{ removed, added int }

// Weigh weighs the next changed line, which starts with the given mark.
func (c *Changes) Weigh(mark byte) pipeline.Weight {
	count := &c.added
	if mark == '-' || mark == '<' {
		count = &c.removed
	}
	*count++
	switch {
	case *count <= causeChanges:
		return pipeline.Cause
	case *count <= clueChanges:
		return pipeline.Clue
	}
	return pipeline.Context
}
