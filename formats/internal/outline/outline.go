// Package outline builds the outlines of content that is about files: listings,
// search results, diffs and git status. Its types take any amount of input and
// hold only what a report could show.
package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	// Width is the most bytes of a line until there is budget to spare.
	Width = 200
	// RefSize is about what a reference adds to a line.
	RefSize = 30
	// maxDetail is the most of a budget that an outline holds detail for. A line
	// of an outline takes some thirty times its size until it is printed.
	maxDetail = 1_000_000
	// longerRank is where lines that were cut to Width get their rest.
	longerRank = 700
	// unranked marks a node that no budget will reach.
	unranked = pipeline.MaxOutlineRank + 1
)

// DetailBudget returns the part of a budget that is worth holding detail for.
func DetailBudget(budget int) int { return min(budget, maxDetail) }

// At returns the range of one line.
func At(number int) pipeline.LineRange { return pipeline.LineRange{First: number, Last: number} }

// Extend makes lines hold more. The zero range holds nothing.
func Extend(lines *pipeline.LineRange, more pipeline.LineRange) {
	if lines.First == 0 {
		*lines = more
	}
	lines.First = min(lines.First, more.First)
	lines.Last = max(lines.Last, more.Last)
}

// Line returns the node of a line that may be long.
func Line(text string) *pipeline.Node {
	node := &pipeline.Node{Text: pipeline.Clip(text, Width)}
	if len(text) > Width {
		node.Longer = text
		node.LongerRank = longerRank
	}
	return node
}

// Title returns the heading of a part of an outline, with the reference to its lines.
func Title(text string, lines pipeline.LineRange, below ...*pipeline.Node) *pipeline.Node {
	return &pipeline.Node{Text: text, WithChildren: true, Children: below, Refer: func(text string, ref pipeline.Referrer) string {
		return text + ref.Bracketed(lines.Selector()) + ":"
	}}
}

// Sample returns a node whose children will be some of count items, with one
// line for the rest. That line is left out if no child is shown, so the line
// above must give the count and the reference.
func Sample(count int, indent, noun string) *pipeline.Node {
	return &pipeline.Node{WithChildren: true, Items: count, OneGap: true, Gap: func(gap pipeline.Gap) string {
		if gap.Count == count {
			return ""
		}
		return More(indent, gap.Count, noun)
	}}
}

// More writes the line for items that are left out.
func More(indent string, count int, noun string) string {
	return indent + pipeline.Ellipsis + " " + strings.Replace(words.Count(count, noun), " ", " more ", 1)
}

// Append adds a child that stands for the next count items.
func Append(parent, child *pipeline.Node, count int) *pipeline.Node {
	if last := len(parent.Children) - 1; last >= 0 {
		child.From = parent.Children[last].To
	}
	child.To = child.From + count
	parent.Children = append(parent.Children, child)
	return child
}

// A Queue holds nodes that compete for one share of the budget.
type Queue struct{ candidates []candidate }

type candidate struct {
	node  *pipeline.Node
	score float64
	size  int
}

// Add enters a node. The lowest score is shown first. Extra is the size of the
// lines that come with it, such as a heading.
func (q *Queue) Add(node *pipeline.Node, score float64, extra int) {
	size := len(node.Text) + 1 + extra
	if node.Selector != "" {
		size += RefSize
	}
	q.candidates = append(q.candidates, candidate{node, score, size})
}

// Size is about how many bytes all the nodes take.
func (q *Queue) Size() (size int) {
	for _, candidate := range q.candidates {
		size += candidate.size
	}
	return size
}

// Rank spreads a budget's worth of the nodes over the ranks from first to last,
// so the narrower the range, the greater the queue's share. Nodes that are far
// past the budget are dropped by Emit.
func (q *Queue) Rank(budget, first, last int) {
	slices.SortStableFunc(q.candidates, func(a, b candidate) int { return cmp.Compare(a.score, b.score) })
	spent := 0
	for _, candidate := range q.candidates {
		candidate.node.Rank = unranked
		if spent <= budget+budget/2 {
			candidate.node.Rank = min(first+spent*(last-first)/max(budget, 1), pipeline.MaxOutlineRank)
			candidate.node.LongerRank = max(candidate.node.LongerRank, candidate.node.Rank)
		}
		spent += candidate.size
	}
}

// Emit sends the outline of a stretch.
func Emit(out *formats.Output, headline string, nodes ...*pipeline.Node) {
	out.Outline(New(headline, nodes...))
}

// New returns an outline of those nodes that a report may show.
func New(headline string, nodes ...*pipeline.Node) pipeline.Outline {
	root := &pipeline.Node{WithChildren: true, Children: nodes}
	prune(root)
	return pipeline.Outline{Headline: headline, Root: root}
}

// prune reports whether nothing at or below node can be shown.
func prune(node *pipeline.Node) bool {
	if node == nil {
		return true
	}
	node.Children = slices.DeleteFunc(node.Children, prune)
	if node.Rank == unranked {
		node.Rank = 0
		node.WithChildren = true
	}
	return node.WithChildren && len(node.Children) == 0
}

// An Envelope knows whether the lines of a stretch have CI timestamps or lane
// prefixes. If the first has none, what looks like one later is content.
type Envelope struct{ known, bare bool }

// Open returns the content of a line.
func (e *Envelope) Open(line *pipeline.Line) string {
	if !e.known {
		e.known = true
		e.bare = line.Envelope() == ""
	}
	if e.bare {
		return line.Whole[:len(line.Whole)-int(line.Padding)]
	}
	return line.Text
}
