package pipeline

import (
	"slices"
	"strconv"
	"strings"
)

// A Summary is all that is known of an input once it has ended. It is the one
// element that flows from the group stage on. Its text is masked.
type Summary struct {
	// Ref is the ID of the stored original, or empty if none was stored.
	Ref   string
	Bytes int64
	Lines int
	// Tools are the formats that read lines, in order of appearance.
	Tools  []*Tool
	Counts Counts
	// Exit is how the command ended, if that is known.
	Exit *Exit
	// CutOff says that a tool's output stopped in the middle.
	CutOff bool
	// Binary says that the input is not text, and was only stored.
	Binary bool

	// Groups are in input order.
	Groups []*Group
	// Slots maps each slot of the line index to a group's Number.
	Slots []int
	// Leftover is the group of the bytes that no record covers, if any.
	Leftover *Group
	Outlines []*Outline
	Scene    Scene
	// Roll is what the test runners said beyond failures.
	Roll Roll

	// Changes is set by the diff stage if there is a history.
	Changes *Changes
	// Notices are pith's own troubles, which did not stop the report.
	Notices []string
}

// An Exit is how a command ended.
type Exit struct {
	Code int
	// Reason says what stopped it, if it did not end by itself:
	// "killed by SIGTERM".
	Reason string
}

// Stopped reports whether the output may lack its end.
func (s *Summary) Stopped() bool {
	return s.CutOff || s.Exit != nil && s.Exit.Reason != ""
}

// Failed reports whether the run as a whole is known to have failed. A log
// with errors in it need not have.
func (s *Summary) Failed() bool {
	if s.Counts.Failed > 0 || s.Stopped() {
		return true
	}
	if s.Exit != nil {
		return s.Exit.Code != 0
	}
	for _, group := range s.Groups {
		if group.Role == WrapUp || group.Role == Diagnostic && group.Level == Error {
			return true
		}
	}
	return len(s.Scene.Failures) > 0
}

// Has reports whether a format of one of the families read any line.
func (s *Summary) Has(families ...Family) bool {
	return slices.ContainsFunc(s.Tools, func(tool *Tool) bool { return slices.Contains(families, tool.Family) })
}

// IsContent reports whether most of the input is a document, a diff or a
// listing, and not other text with some of that in it.
func (s *Summary) IsContent() bool {
	logged := 0
	for _, group := range s.Groups {
		if group.Level == Info && group != s.Leftover && !group.Claimed() {
			logged += group.Lines
		}
	}
	return s.Has(Content) && 2*logged <= s.Lines
}

// A Group is the records that say the same thing, shown once.
type Group struct {
	// Number is the N of the selector gN, or 0 if it covers no input.
	Number int
	Level  Level
	Role   Role
	Tool   *Tool
	// Text, Lane, Scope, Note, Heading and Detail are the first record's.
	Text, Lane, Scope, Note string
	Heading                 Quote
	Detail                  Detail
	// Count is the number of records, and Lines that of their lines.
	Count, Lines int
	// First and Last are the lines at which the first and last record start.
	First, Last int
	// Span reaches from the first byte covered to the last.
	Span Span
	// Alarm is how strongly the text speaks of a failure, whatever its level.
	Alarm Alarm
	// Bulk says that the group has no text and is only counted: passed tests,
	// kinds past a limit, lines of no record.
	Bulk bool
	// Aside says that the group is only in steps that passed, or in clean-up.
	Aside bool
	// Score is that of its first line as Evidence.
	Score int
	// Explained says that a WrapUp has a cause elsewhere, and is not counted.
	Explained bool

	// Places are the first few places of the records.
	Places []Place
	// Variety lists what differs between the records.
	Variety []Variation
	// Identities are what history knows the group by.
	Identities []Identity
	// MoreIdentities says that it is in more files than a history can follow.
	MoreIdentities bool
	// Standing is set by the diff stage.
	Standing Standing
}

// Claimed reports whether a tool's own format read the group, not that of logs.
func (g *Group) Claimed() bool { return g.Tool != nil && g.Tool.Family != Logs }

// Name returns what the group is called in a list: a test with its scope,
// or a message with its first place.
func (g *Group) Name() string {
	if g.Role == Test || g.Role == Parent {
		return g.Text + Parenthesize(g.Lane, g.Scope)
	}
	if len(g.Places) > 0 {
		return g.Places[0].String() + ": " + g.Text
	}
	return g.Text
}

// Parenthesize returns " (a, b)" of the parts that are not empty, or "".
func Parenthesize(parts ...string) string {
	var filled []string
	for _, part := range parts {
		if part != "" {
			filled = append(filled, part)
		}
	}
	if len(filled) == 0 {
		return ""
	}
	return " (" + strings.Join(filled, ", ") + ")"
}

// An Alarm grades the words of failure in a line.
type Alarm uint8

// The grades.
const (
	Calm Alarm = iota
	// Uneasy words also occur in healthy output: "missing", "timeout".
	Uneasy
	// Alarming words say that something failed.
	Alarming
	// Fatal words name a crash or a kill.
	Fatal
)

// A Variation is a part of a message that takes a few values in one group.
type Variation struct {
	// Label is the word before the value: "status".
	Label string
	// Values are sorted by count, the most frequent first.
	Values []Value
	// More counts the values that are not listed.
	More int
	// Code says that the values are status or error codes.
	Code bool
}

// A Value is one value of a Variation.
type Value struct {
	Text  string
	Count int
	// Sample is the first record with the value, if the value is rare.
	Sample Quote
}

// A Scene is the input as lines, apart from what the formats made of them.
type Scene struct {
	// Whole is the input without its colour, if that Fits the budget.
	Whole string
	Fits  bool
	// Head is the first lines, and Tail the last.
	Head, Tail []Quote
	// Kept is the first lines that a keep pattern matched.
	Kept []Quote
	// Job is the name of the CI job, if the input is a job's log and states it.
	Job string
	// Failures are the first steps of the job that failed, and the last.
	Failures []Step
	// Evidence is the lines that best tell how the run ended, in input order.
	// It is empty for a run that passed, a service's log, and content.
	Evidence []Evidence
	// Complaints is a hash of the kinds of line that speak of a failure but are
	// no error. It is 0 unless the run failed and no test did.
	Complaints uint64
	// Framed says that the input is the log of a CI job.
	Framed bool
}

// Evidence is a line, with how likely it is to explain a failure.
type Evidence struct {
	Quote
	// Score runs from 0 to about 100. A blank line has 0.
	Score int
	// Claimed says that a format other than logs has read the line, and Explains
	// that it did so as part of a failure or an error.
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
}
