package jsondoc

import (
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	indentStep = "  "
	// maxShownDepth is how deep an outline goes.
	maxShownDepth = 32
	// The bounds of a line's width, and the width of a row of an array's scalars.
	minWidth, maxWidth, rowWidth = 48, 320, 80
	// gapCost is about the size of a gap's line.
	gapCost = 60
	// longerDelay is how many ranks later a string that was cut gets more room.
	longerDelay = 8 * elementStep
)

// A layout turns a sample into the nodes of an outline. Each is valid JSON in
// its place, whichever of the others are shown.
type layout struct {
	// width is the most bytes of a value on one line, and errorWidth that of
	// one with an error in it. Longest is what a string gets if there is room.
	width, errorWidth, longest int
}

func newLayout(budget, errors int) layout {
	l := layout{width: min(max(budget/12, minWidth), maxWidth), longest: min(budget/2, pipeline.MaxText)}
	l.errorWidth = min(max(budget*3/4/max(errors, 1)-gapCost, minWidth), l.width)
	return l
}

// root lays out the array of documents, which start in the given line. It
// stands for itself only if there are several.
func (l layout) root(documents tree, line int) *pipeline.Node {
	place := seriesAt(line)
	documents[0].open = false
	if documents[0].count == 1 && len(documents) > 1 {
		documents = documents[1:]
		place = documentAt(line)
	}
	documents.rank()
	root := l.node(documents, place, "", false)
	root.Rank = 1
	return root
}

func (l layout) node(t tree, place pointer, indent string, inError bool) *pipeline.Node {
	v := &t[0]
	node := &pipeline.Node{Text: indent + v.label(), Rank: int(v.rank), From: v.index, To: v.index + 1}
	inError = inError || v.urgency > 0
	if !v.kind.Opens() {
		l.scalar(node, v, place, inError)
		return node
	}
	width := l.width
	if v.pull < rankContent && !inError {
		width = l.errorWidth
	}
	if text, ok := inline(t, width); ok {
		node.Text += text
		return node
	}
	open, end := v.brackets()
	node.Text += open
	node.Close = indent + end
	node.Separator = ","
	node.Items = v.count
	indent += indentStep
	if len(indent) <= maxShownDepth*len(indentStep) {
		l.children(node, t, place, indent, inError)
	}
	if v.open {
		node.Items++ // It stands for what never came.
	}
	node.OneGap = v.kind == jsonscan.Object
	count, isOpen := v.count, v.open
	node.Gap = func(gap pipeline.Gap) string {
		var end string
		if isOpen && gap.To > count {
			gap.To = count
			gap.Count--
			end = ", then cut off"
		}
		start, noun, hidden := `"… `, "item", place.elements(gap.From, gap.To)
		if node.OneGap {
			start = `"…": "`
			noun = "key"
			hidden = place
		}
		if gap.Count == 0 {
			return indent + start + `cut off"`
		}
		return indent + start + more(gap.Count, count, noun) + end + gap.Ref.Bracketed(hidden.String()) + `"`
	}
	return node
}

// more writes "3 more keys", or "3 keys" if that is all of them.
func more(hidden, all int, noun string) string {
	noun = english.PluralWord(hidden, noun, "")
	if hidden < all {
		noun = "more " + noun
	}
	return words.Number(hidden) + " " + noun
}

func (l layout) children(node *pipeline.Node, t tree, place pointer, indent string, inError bool) {
	var row *pipeline.Node
	keys := map[string]bool{}
	for child := range t.children() {
		v := &child[0]
		inner := place.elements(v.index, v.index+1)
		if v.key != "" {
			key := jsonscan.Unquote(v.key)
			inner = place.member(key, keys[key])
			keys[key] = true
		}
		next := l.node(child, inner, indent, inError)
		// An element says nothing without its content, as a key does.
		next.WithChildren = v.key == "" && len(next.Children) > 0
		isCell := v.key == "" && !v.kind.Opens() && next.Refer == nil
		if isCell && row != nil && row.To == next.From && len(row.Text)+len(next.Text) <= min(rowWidth, l.width)+2*len(indent) {
			row.Text = row.Text + ", " + next.Text[len(indent):]
			row.To = next.To
			row.Rank = min(row.Rank, next.Rank)
			continue
		}
		node.Children = append(node.Children, next)
		row = nil
		if isCell {
			row = next
		}
	}
}

// scalar ends a string that was cut with its size and its reference.
func (l layout) scalar(node *pipeline.Node, v *value, place pointer, inError bool) {
	start, width := node.Text, l.width/2
	if inError {
		width = l.width
	}
	text, cut := v.scalar(max(width, minWidth))
	node.Text += text
	if !cut {
		return
	}
	text, _ = v.scalar(l.longest)
	node.Longer = start + text
	node.LongerRank = min(node.Rank+longerDelay, lastRank)
	if inError {
		node.LongerRank = min(node.Rank+rankContent, lastRank)
	}
	size := humanize.Bytes(uint64(v.count))
	node.Refer = func(text string, ref pipeline.Referrer) string {
		if start, ok := strings.CutSuffix(text, pipeline.Ellipsis+`"`); ok {
			return start + pipeline.Ellipsis + " (" + size + ")" + ref.Bracketed(place.String()) + `"`
		}
		return text
	}
}
