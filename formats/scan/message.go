package scan

import (
	"strings"

	"github.com/pith/pith/pipeline"
)

const (
	// causeLines is how many lines of a message are its cause, and clueLines
	// how many are shown before anything else that the test printed.
	causeLines = 4
	clueLines  = 14
	// maxMessage is how many lines of a message are kept.
	maxMessage = 30
)

// A Message weighs the lines of a failed assertion or an exception. Of a diff
// in it, only the changes and their neighbours are kept. The zero value is ready.
type Message struct {
	detail pipeline.Detail
	said   int
	// inDiff says that a diff has begun, whose marks stand in diffColumn.
	inDiff     bool
	diffColumn int
	// unchanged is the last line of the diff, in case the next is a change.
	unchanged   pipeline.Quote
	afterChange bool
	changes     Changes
	contrast    Contrast
}

// Empty reports whether the message has no line to show.
func (m *Message) Empty() bool { return len(m.detail.Quotes) == 0 }

// Quotes returns the lines that are kept.
func (m *Message) Quotes() []pipeline.Quote { return m.detail.Quotes }

// InDiff reports whether the last line belongs to a diff.
func (m *Message) InDiff() bool { return m.inDiff }

// BeginDiff says that a diff follows, whose marks stand in the given column.
func (m *Message) BeginDiff(column int) {
	m.inDiff = true
	m.diffColumn = column
	m.unchanged = pipeline.Quote{}
	m.afterChange = false
}

// Add adds text, which stands in the given line of the input.
func (m *Message) Add(text string, number int) {
	indent := Indent(text)
	body, quote := text[indent:], pipeline.Quote{Text: text, Line: number}
	switch {
	case body == "":
	case HasPrefix(body, "@@ ", "Full diff:", "Diff:", "Diff < left"):
		m.BeginDiff(indent)
	case m.inDiff && indent > m.diffColumn:
		quote.Weight = pipeline.Context
		m.unchanged = pipeline.Quote{}
		if m.afterChange {
			m.keep(quote)
		} else {
			m.unchanged = quote
		}
		m.afterChange = false
	case HasPrefix(body, "--- ", "+++ ") && (m.inDiff || !m.Empty()):
		quote.Weight = pipeline.Context
		m.keep(quote)
	case m.isChange(body):
		if !m.inDiff {
			m.takeBackUnchanged(indent)
		}
		m.keep(m.unchanged)
		m.BeginDiff(indent)
		m.afterChange = true
		quote.Weight = m.changes.Weigh(body[0])
		m.keep(quote)
	case !m.Empty() && IsRuler(strings.TrimPrefix(body, "?")):
	default:
		m.inDiff = false
		m.unchanged = quote
		m.say(quote)
	}
}

func (m *Message) isChange(body string) bool {
	if m.inDiff && strings.IndexByte("+-<>", body[0]) >= 0 {
		return true
	}
	return !m.Empty() && HasPrefix(body, "- ", "+ ") && !HasPrefix(body, "+  where ", "+  and ", "+   ")
}

// takeBackUnchanged handles a diff without a heading, which is known only at its
// first change. The deeper lines above that are its unchanged ones.
func (m *Message) takeBackUnchanged(column int) {
	quotes := m.detail.Quotes
	kept := len(quotes)
	for kept > 1 && Indent(quotes[kept-1].Text) >= column+len("- ") {
		kept--
	}
	m.unchanged.Weight = pipeline.Context
	if kept == len(quotes) {
		m.unchanged = pipeline.Quote{}
	}
	m.detail.Dropped += len(quotes) - kept
	m.detail.Quotes = quotes[:kept]
	m.said = min(m.said, kept)
}

func (m *Message) say(quote pipeline.Quote) {
	m.said++
	switch {
	case m.said > clueLines:
		quote.Weight = pipeline.Context
	case m.said > causeLines:
		quote.Weight = pipeline.Clue
	}
	m.keep(quote)
}

func (m *Message) keep(quote pipeline.Quote) {
	if len(m.detail.Quotes) >= maxMessage && quote.Weight != pipeline.Cause {
		quote.Weight = pipeline.Noise
	}
	m.contrast.Add(&m.detail, quote)
}

// MoveTo adds the message to detail without its own indentation, and empties it.
func (m *Message) MoveTo(detail *pipeline.Detail) {
	margin := pipeline.MaxText
	for _, quote := range m.detail.Quotes {
		margin = min(margin, Indent(quote.Text))
	}
	for _, quote := range m.detail.Quotes {
		quote.Text = quote.Text[margin:]
		detail.Add(quote)
	}
	detail.Dropped += m.detail.Dropped
	*m = Message{}
}
