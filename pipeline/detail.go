package pipeline

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// MaxText is the most bytes of one line that are kept for a report.
	MaxText = 2000
	// maxQuotes is how many lines of detail a record holds on to.
	maxQuotes = 120
	// usualQuotes is the room that a detail of more than one line starts with.
	usualQuotes = 8
)

// A Weight says how soon a line of detail is shown when not all fit.
type Weight uint8

// The weights, from first shown to last.
const (
	// Cause is the message itself: what went wrong, expected against actual.
	Cause Weight = iota
	// Clue says where: the user's own frames, the offending line of code.
	Clue
	// Context is the rest that may help: captured output, nearby code.
	Context
	// Noise is counted but never shown: library frames, hints, rulers.
	Noise
)

// A Quote is a line that a report may show.
type Quote struct {
	Text string
	// Line is its number in the input, or 0 if it was decoded or made up.
	Line   int
	Weight Weight
}

// Detail is a bounded list of the lines that explain a record.
type Detail struct {
	Quotes []Quote
	// Dropped counts the lines that were added but are not in Quotes.
	Dropped int
}

// Add copies quote into the detail. Blank lines are ignored.
func (d *Detail) Add(quote Quote) {
	text := Unpad(quote.Text)
	switch {
	case text == "":
	case quote.Weight == Noise:
		d.Dropped++
	default:
		if len(d.Quotes) == 2*maxQuotes {
			d.Trim(maxQuotes)
		} else if len(d.Quotes) == 1 {
			d.Quotes = slices.Grow(d.Quotes, usualQuotes-1)
		}
		quote.Text = Copy(text)
		d.Quotes = append(d.Quotes, quote)
	}
}

// Order returns the indexes of Quotes in the order that they deserve showing:
// by weight, then from the top. Context comes from the bottom instead, since
// what was printed just before a failure says the most.
func (d *Detail) Order() []int {
	order := make([]int, len(d.Quotes))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		first, second := d.Quotes[a].Weight, d.Quotes[b].Weight
		if first == Context && second == Context {
			return cmp.Compare(b, a)
		}
		return cmp.Or(cmp.Compare(first, second), cmp.Compare(a, b))
	})
	return order
}

// Trim keeps the best n lines, in their order. A fifth of them are the last
// lines, which hold the root cause of a long trace.
func (d *Detail) Trim(n int) {
	if len(d.Quotes) <= n {
		return
	}
	head := Detail{Quotes: d.Quotes[:len(d.Quotes)-n/5]}
	best := head.Order()[:n-n/5]
	slices.Sort(best)
	kept := make([]Quote, 0, n)
	for _, i := range best {
		kept = append(kept, d.Quotes[i])
	}
	d.Dropped += len(d.Quotes) - n
	d.Quotes = append(kept, d.Quotes[len(head.Quotes):]...)
}

// Copy returns at most MaxText bytes of text, so that holding it does not hold its whole batch.
func Copy(text string) string { return strings.Clone(Clip(text, MaxText)) }

// Ellipsis marks where text was left out.
const Ellipsis = "…"

// Clip shortens text to at most limit bytes, Ellipsis included. It drops a
// word that the cut would split, so that half a secret cannot escape masking.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := max(limit-len(Ellipsis), 0)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	if at := strings.LastIndexAny(text[:end], " \t,\""); at > end/2 {
		end = at + 1
	}
	return text[:end] + Ellipsis
}
