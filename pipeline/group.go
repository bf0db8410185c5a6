package pipeline

import "strings"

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
	// Aside says that the group is only in steps that passed, or in clean-up, or
	// that the last green run had it too.
	Aside bool
	// Echoed says that it is only in scripts that a CI system has echoed.
	Echoed bool
	// Fingerprint is that of the records.
	Fingerprint uint64
	// Score is that of its first line as Evidence.
	Score int
	// Explained says that a WrapUp has a cause elsewhere, and is not counted.
	Explained bool

	// Cause is set for a failed test, and shared by those that fail for the same reason.
	Cause *FailureCause
	// Places are the first few places of the records.
	Places []Place
	// Files are those that the records are in, in the order of the input.
	Files []*File
	// Inputs are the first few of the summary's that the records are in. A test has its file in Lane too.
	Inputs []FileCount
	// Variety lists what differs between the records.
	Variety []Variation
	// Identities are what history knows the group by.
	Identities []Identity
	// MoreIdentities says that it is in more files than a history can follow.
	MoreIdentities bool
	// Standing is set by the diff stage.
	Standing Standing
}

// A File is where some of a group's records are.
type File struct {
	// First is the first of their places, and Count their number.
	First Place
	Count int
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
