package pipeline

import (
	"iter"
	"strconv"
)

// A Transcript is the input as lines, apart from what the formats made of them.
type Transcript struct {
	// Whole is the input without its colour, if that Fits the budget.
	Whole string
	Fits  bool
	// Unread yields the lines of Whole that no tool's format has read. UnreadOrPassing
	// adds those that one has, but as no part of a failure or an error. Both are set if the input Fits.
	Unread, UnreadOrPassing iter.Seq[Quote]
	// Head is the first lines, and Tail the last. A CI job has a Head only for an excerpt.
	Head, Tail []Quote
	// Kept is the first lines that a keep pattern matched.
	Kept []Quote
	// Short is lines that could be shorter than an excerpt's marker in their place:
	// those that follow a kept line, and those near the end.
	Short []Quote
	// Indented is, for an excerpt, the lines of failures with the indentation that their formats took off.
	Indented []Quote

	// IsJob says that the input is the log of a CI job, and JobPassed that the
	// log ends by saying so. Job is its name, if the log states it.
	IsJob, JobPassed bool
	Job              string
	// FailedSteps are the first steps of the job that failed, and the last.
	FailedSteps []Step
	// StepsKnown says that the log names the failed steps, so that no other
	// step can hold the cause.
	StepsKnown bool
	// Focus is the failed steps, or else the last step that did real work.
	Focus []LineRange
	// Candidates are the last lines of the steps in focus, in input order.
	Candidates []Candidate
}

// A Candidate is a line that may become evidence. Its text is not redacted yet.
type Candidate struct {
	// Text has its lane prefix, which is LaneWidth bytes long.
	Text      string
	LaneWidth int
	Number    int
	Mark      Mark
	Rating
	// Claimed says that a format other than logs has read the line, and Explains
	// that it did so as part of a failure or an error.
	Claimed, Explains bool
	// IsContent says that the line is part of a document, a diff or a listing.
	IsContent bool
	// Excluded says that the line is an echoed script, out of date in a watch mode, or known to be in a step that passed.
	Excluded bool
}

// Body returns the text without its lane prefix.
func (c *Candidate) Body() string { return c.Text[min(c.LaneWidth, len(c.Text)):] }

// Evidence is a line, with how likely it is to explain a failure.
type Evidence struct {
	Quote
	// Score runs from 0 to about 100. A blank line has 0.
	Score int
	// Order counts from 1, for the line that most deserves showing. A blank line has 0.
	Order int
	// Follows is the number of the line that it goes on from, or 0 if it can stand alone.
	Follows int
	// Claimed and Explains are as in [Candidate].
	Claimed, Explains bool
}

// A LineRange is the lines from First to Last, both included.
type LineRange struct{ First, Last int }

// Holds reports whether the line with the given number is in the range.
func (r LineRange) Holds(line int) bool { return r.First <= line && line <= r.Last }

// Selector returns what a reference calls the lines: "L10" or "L10-40".
func (r LineRange) Selector() string {
	if r.First == r.Last {
		return "L" + strconv.Itoa(r.First)
	}
	return "L" + strconv.Itoa(r.First) + "-" + strconv.Itoa(r.Last)
}

// A Step is a step of a CI job.
type Step struct {
	Name  string
	Lines LineRange
	// OnlyMarked says that the log calls it failed, but gives neither a status nor an error.
	OnlyMarked bool
}
