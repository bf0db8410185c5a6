package transcript

import (
	"math"
	"strings"
	"unicode"

	"github.com/pith/pith/pipeline"
)

const (
	// maxMarginLines is how many lines have their margin noted, at a byte each.
	maxMarginLines = 4 << 20
	// maxMargin is deeper than any runner indents.
	maxMargin = 200
	// maxQuotedBytes is far more of the failures' text than an excerpt usually shows.
	maxQuotedBytes = 1 << 20
)

// margins gives the lines of failures back the indentation that their formats took
// off. A failure may come long after its lines have left the window, so the margin
// of each line is noted as it passes.
type margins struct {
	// ofLine is indexed by line number. It holds the IDs of margins, or 0 for none.
	ofLine []uint8
	ids    map[string]uint8

	quotes      []pipeline.Quote
	quotedBytes int
}

func newMargins() *margins { return &margins{ids: map[string]uint8{}} }

func (m *margins) add(batch *pipeline.Batch) {
	for i := range batch.Lines {
		line := &batch.Lines[i]
		if line.Claimed && !line.Continued && line.Number < maxMarginLines {
			m.note(line)
		}
	}
	for i := range batch.Records {
		record := &batch.Records[i]
		if record.Level >= pipeline.Error && record.Body != nil && m.quotedBytes < maxQuotedBytes {
			m.keep(record.Detail.Quotes)
		}
	}
}

func (m *margins) note(line *pipeline.Line) {
	margin := line.Text[:len(line.Text)-len(withoutMargin(line.Text))]
	if margin == "" || len(margin) > maxMargin {
		return
	}
	id, isKnown := m.ids[margin]
	if !isKnown && len(m.ids) < math.MaxUint8 {
		id = uint8(len(m.ids) + 1)
		m.ids[strings.Clone(margin)] = id
	}
	missing := max(line.Number+1-len(m.ofLine), 0)
	m.ofLine = append(m.ofLine, make([]uint8, missing)...)
	m.ofLine[line.Number] = id
}

func (m *margins) keep(quotes []pipeline.Quote) {
	for _, quote := range quotes {
		if quote.Line > 0 && quote.Weight <= pipeline.Clue {
			m.quotes = append(m.quotes, pipeline.Quote{Text: strings.Clone(quote.Text), Line: quote.Line})
			m.quotedBytes += len(quote.Text)
		}
	}
}

// restored returns the quotes whose lines are indented in another way, as those are.
func (m *margins) restored(rewrite func(string) string) (lines []pipeline.Quote) {
	var byID [math.MaxUint8 + 1]string
	for margin, id := range m.ids {
		byID[id] = margin
	}
	for _, quote := range m.quotes {
		if quote.Line >= len(m.ofLine) || m.ofLine[quote.Line] == 0 {
			continue
		}
		text := byID[m.ofLine[quote.Line]] + withoutMargin(quote.Text)
		if text != quote.Text {
			lines = append(lines, pipeline.Quote{Text: rewrite(text), Line: quote.Line})
		}
	}
	return lines
}

// withoutMargin also takes off the no-break spaces that go-cmp indents with.
func withoutMargin(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) }
