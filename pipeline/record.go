package pipeline

import (
	"strconv"
	"strings"
)

// maxSpans bounds a record whose lines alternate with others' without end.
// Further lines stay in the input's leftover group.
const maxSpans = 1 << 16

// A Record is one thing that a tool reported: a test's result, a diagnostic,
// a log entry or an item of content.
type Record struct {
	// Text is the message, or a test's name. It is one line.
	Text  string
	Level Level
	Role  Role
	// Unstated says that the text names no level, so that Info is only a default.
	Unstated bool

	// Line is the number of the first line covered, and Lines their count.
	Line, Lines int
	// Span is the first stretch of input covered.
	Span Span
	// Lane and Stretch are set when the record is emitted.
	Lane    string
	Stretch *Stretch
	// Fingerprint and Numbers are set by the fingerprint stage. Records with
	// one fingerprint are one group.
	Fingerprint uint64
	Numbers     []Number

	// Body holds what a plain log line lacks. It may be nil.
	*Body
}

// A Body is the part of a record beyond its first line.
type Body struct {
	// Scope is a test's package, file, task or module. If it is empty, the
	// test belongs to the scope of its stretch's next Ending.
	Scope string
	// Note is shown after a test's scope but is no part of its identity.
	Note string
	// Place is where in the source a diagnostic or a failure is.
	Place Place
	// Detail explains the record. Fill it with Add or Say.
	Detail Detail
	// Heading is the input line that announces the record. The first line
	// covered is the default.
	Heading Quote
	// MoreSpans are the stretches covered after the first.
	MoreSpans []Span

	// Ending, Outline, Unprinted or Event make the record a statement about its stretch,
	// which belongs to no group.
	Ending    *Ending
	Outline   *Outline
	Unprinted *Unprinted
	Event     Event
}

// NewRecord returns a record with a body, ready to cover lines.
func NewRecord(role Role, level Level, text string) *Record {
	return &Record{Role: role, Level: level, Text: Copy(text), Body: &Body{}}
}

// body returns the record's body, and gives it one if it has none.
func (r *Record) body() *Body {
	if r.Body == nil {
		r.Body = &Body{}
	}
	return r.Body
}

// IsStatement reports whether the record speaks of its stretch, and so belongs to no group.
func (r *Record) IsStatement() bool {
	if r.Body == nil {
		return false
	}
	return r.Event != NoEvent || r.Ending != nil || r.Outline != nil || r.Unprinted != nil
}

// IsTest reports whether the record is the result of a test or of a parent.
func (r *Record) IsTest() bool { return r.Role == Test || r.Role == Parent }

// Cover makes line part of what the record's reference expands to, without
// showing it. A line belongs to the first record that covers it.
func (r *Record) Cover(line *Line) {
	if line.covered {
		return
	}
	line.covered = true
	if r.Body != nil && r.Heading.Line == 0 {
		r.Announce(line)
	}
	lines := 1
	if line.Continued {
		lines = 0
	}
	r.CoverSpan(line.Span, line.Number, lines)
}

// CoverSpan is Cover for bytes that start in line first and hold the given
// number of whole lines: none, if they are only part of one.
func (r *Record) CoverSpan(span Span, first, lines int) {
	if span.Start == span.End && lines > 0 {
		return // The head of a split line, which its tail stands for.
	}
	switch last := r.lastSpan(); {
	case r.Line == 0:
		r.Span = span
	case last.End == span.Start:
		last.End = span.End
	case r.Body == nil:
		r.Body = &Body{MoreSpans: []Span{span}}
	case len(r.MoreSpans) < maxSpans:
		r.MoreSpans = append(r.MoreSpans, span)
	default:
		return
	}
	if r.Line == 0 || first < r.Line {
		r.Line = first
	}
	r.Lines += lines
}

func (r *Record) lastSpan() *Span {
	if r.Body == nil || len(r.MoreSpans) == 0 {
		return &r.Span
	}
	return &r.MoreSpans[len(r.MoreSpans)-1]
}

// Announce makes line the record's Heading.
func (r *Record) Announce(line *Line) {
	r.body().Heading = Quote{Text: Copy(line.Text), Line: line.Number}
}

// Add covers line and adds it to the record's detail.
func (r *Record) Add(line *Line, weight Weight) {
	detail := &r.body().Detail
	r.Cover(line)
	detail.Add(Quote{Text: line.Text, Line: line.Number, Weight: weight})
}

// Say adds detail that is not an input line as it stands, such as a decoded
// message. Text may have many lines.
func (r *Record) Say(text string, weight Weight) {
	for row := range strings.Lines(text) {
		r.body().Detail.Add(Quote{Text: strings.TrimRight(row, "\r\n"), Weight: weight})
	}
}

// Absorb takes over the lines and the detail of other, which is then spent.
func (r *Record) Absorb(other *Record) {
	if other.Line != 0 {
		r.CoverSpan(other.Span, other.Line, other.Lines)
	}
	if other.Body == nil {
		return
	}
	for _, span := range other.MoreSpans {
		r.CoverSpan(span, other.Line, 0)
	}
	detail := &r.body().Detail
	for _, quote := range other.Detail.Quotes {
		detail.Add(quote)
	}
	detail.Dropped += other.Detail.Dropped
}

// A Place is a position in a source file. Line and Column are 0 if unknown.
type Place struct {
	File         string
	Line, Column int
}

func (p Place) String() string {
	text := p.File
	if p.Line > 0 {
		text += ":" + strconv.Itoa(p.Line)
		if p.Column > 0 {
			text += ":" + strconv.Itoa(p.Column)
		}
	}
	return text
}

// A Number is a short number or code in a record's Text, which may differ
// between the records of a group.
type Number struct{ Start, End uint16 }

// A Stretch is a run of lines that one format claimed.
type Stretch struct {
	Tool *Tool
	// Round tells apart the compilations of a watch mode. It is 0 otherwise.
	Round int
	// Next is the line at which a later round took its place. The tokenizer sets it with the event that says so.
	Next int
}

// An Event is something that happened to a stretch.
type Event uint8

// The events.
const (
	NoEvent Event = iota
	// Opened says that the format has taken a line.
	Opened
	// Superseded withdraws the stretch's records: the tool has started over.
	Superseded
	// CutOff says that the output stopped before the tool had finished.
	CutOff
	// Refused says that the input is past a limit, which the Note names.
	Refused
	// FileStarted says that the records after it are from the file that the Note names.
	FileStarted
	// MaybeSuperseded says that the tool has either started over or been run again. A watch mode
	// never ends by itself, so the stretch's records are withdrawn only if the command was stopped.
	MaybeSuperseded
	// Withdrawn takes back the stretch's records, which turned out to be the output of another runner's test.
	Withdrawn
)

// Unprinted counts the diagnostics that a tool found but left out of its output.
type Unprinted struct{ Errors, Warnings int }

// An Ending says that a test runner is done with a scope. History calls a
// failure fixed only if the output supports it, and this is the support.
type Ending struct {
	// Scope is the package, file, task or module. Empty means the whole run.
	Scope string
	// Line is the number of the line that says so. The tokenizer sets it.
	Line int
	// Totals are the runner's own counts for the scope, if it printed any.
	Totals *TestCounts
	// Extra is how many of the failures in Totals add no pass once repaired: a
	// test's further subtests, a clean-up hook.
	Extra int
	// Unnamed is what Totals count beyond the records emitted for them.
	// The tokenizer works it out.
	Unnamed TestCounts
	// Partial says that not all tests ran: a crash, a stop at the first
	// failure, a filter that matched nothing.
	Partial bool
	// NamesPasses says that the output names the tests that pass, so that a
	// test it does not name did not run.
	NamesPasses bool
}
