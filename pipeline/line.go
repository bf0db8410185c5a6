package pipeline

import "strings"

// A Span is a range of bytes of the input, End excluded.
type Span struct{ Start, End int64 }

// A Line is one line of input, or one piece of a very long one.
type Line struct {
	// Text is the line as its tool wrote it: valid UTF-8, with no line end,
	// terminal escape, CI timestamp, lane prefix or trailing space.
	Text string
	// Whole is Text with its envelope in front and its padding behind.
	Whole string
	// Lane names the interleaved stream that the line belongs to, if any.
	Lane string
	// Span is where the line stands in the input, its line end included.
	Span Span
	// Number counts from 1. The pieces of a line share it.
	Number int
	// Signs names the formats that might start here. It is nil if none does.
	Signs *FormatSet
	// AsData is set if carriage returns drew over a part of the line. It has the
	// text with nothing drawn over, for the formats that read data.
	AsData *Line
	// Token is set if one of the formats in Signs knows the line by its text alone.
	Token Token
	// Padding is how many spaces and tabs end the line. A copy from a terminal has them on every line.
	Padding uint32
	// StampWidth is how many bytes of Whole stand before the lane prefix.
	StampWidth uint16
	// Margin is how many bytes of Span stand before Whole: a byte order mark.
	Margin uint8
	// Mark is the line's part in the structure of a CI job.
	Mark Mark

	// Continued says that this is not the first piece of its line, and
	// Unfinished that it is not the last.
	Continued, Unfinished bool
	// Ended says that the line has a line end, which the last one may lack.
	Ended bool
	// FollowsHeading says that the line is the first of one of several files.
	FollowsHeading bool
	// Altered says that Whole is not, byte for byte, what Span has after Margin.
	Altered bool
	// Kept says that a keep pattern matched.
	Kept bool
	// OpensKey says that a private key starts here, and Declares that the line calls a value secret.
	OpensKey, Declares bool
	// Claimed says that a format other than logs read the line.
	Claimed bool
	// Printed says that the line has a test's own output, and not just its runner's.
	Printed bool
	// IsContent says that the format shows it through an outline.
	IsContent bool

	// Rating is what the record that starts here says of the line.
	Rating Rating

	covered bool
}

// A FormatSet names formats of a registry. Lines share sets, so none may be changed.
type FormatSet struct {
	// Indexes are the formats' positions in the registry, in rising order.
	Indexes []int
}

// A Rating is the level of one line, as the stages after group see it.
type Rating struct {
	// Level is Unrated if the line states none.
	Level  Level
	WrapUp bool
	// Known says that a record has rated the line.
	Known bool
	// Overruled says that a custom stage set the level, so the line's words do not count.
	Overruled bool
}

// IsFirst reports whether the line starts the input, or one of its files.
func (l *Line) IsFirst() bool { return l.Number == 1 || l.FollowsHeading }

// Blank reports whether the line holds only white space.
func (l *Line) Blank() bool {
	return l.Text == "" || l.Text[0] <= ' ' && strings.TrimSpace(l.Text) == ""
}

// Unpad returns text without the spaces and tabs at its end.
func Unpad(text string) string {
	for text != "" && (text[len(text)-1] == ' ' || text[len(text)-1] == '\t') {
		text = text[:len(text)-1]
	}
	return text
}

// Envelope returns the timestamp and the lane prefix.
func (l *Line) Envelope() string { return l.Whole[:len(l.Whole)-len(l.Text)-int(l.Padding)] }

// Padded returns Text with its trailing spaces.
func (l *Line) Padded() string { return l.Whole[len(l.Envelope()):] }

// Unlaned returns the line with what looked like a lane prefix put back.
func (l *Line) Unlaned() Line {
	line := *l
	if line.Lane != "" {
		line.Text = line.Whole[line.StampWidth : len(line.Whole)-int(line.Padding)]
		line.Lane = ""
	}
	return line
}

// UseData gives the line the text of AsData, which must be set.
func (l *Line) UseData() {
	data := l.AsData
	l.Text = data.Text
	l.Whole = data.Whole
	l.Padding = data.Padding
	l.StampWidth = data.StampWidth
	l.Altered = data.Altered
	l.AsData = nil
}

// Locate returns where Text[from:to] stands in the input. If the text was
// altered, that is the whole line.
func (l *Line) Locate(from, to int) Span {
	if l.Altered {
		return l.Span
	}
	start := l.Span.Start + int64(int(l.Margin)+len(l.Envelope()))
	return Span{Start: start + int64(from), End: start + int64(to)}
}

// Split parts the line before Text[at]. The tail stands for the whole line in
// references and counts, and has the head in its envelope. The head covers no input.
func (l *Line) Split(at int) (head, tail Line) {
	tail = *l
	tail.Text = l.Text[at:]

	head = *l
	head.Whole = tail.Envelope()
	head.Text = Unpad(l.Text[:at])
	head.Padding = uint32(at - len(head.Text))
	head.Span.End = head.Span.Start
	head.covered = true
	return head, tail
}

// Detach copies the line's text out of its batch.
func (l *Line) Detach() {
	whole := strings.Clone(l.Whole)
	l.Text = whole[len(l.Envelope()):][:len(l.Text)]
	l.Whole = whole
	l.Lane = strings.Clone(l.Lane)
}

// A Mark says what a line does to the structure of a CI job.
type Mark uint8

// The marks. Most lines have none.
const (
	NoMark Mark = iota
	// Command echoes a command that is about to run within a step.
	Command
	// JobName states what the job is called.
	JobName
	// Flagged is an error that the CI system has picked out. If no step is said
	// to have failed, the one with such a line did.
	Flagged
	// FoldEnd ends the echo of a script, or any other folded section.
	FoldEnd

	// StepStart begins a step and ends the one before.
	StepStart
	// ScriptStart is a StepStart followed by an echo of the step's script.
	ScriptStart
	// CleanupStart begins what a job does after its real work.
	CleanupStart
	// StepFailed says that the current step failed.
	StepFailed
	// JobFailed says that the job failed, some time after the step that did.
	JobFailed
	// JobPassed says that the job passed, whatever its steps printed.
	JobPassed
	// FileStart is the heading of one of several files.
	FileStart
)

// Divides reports whether no tool's output goes on past the mark.
func (m Mark) Divides() bool { return m >= StepStart }
