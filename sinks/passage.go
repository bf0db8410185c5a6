package sinks

import (
	"cmp"
	"slices"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// A passage is input lines in their order, with a marker for each gap.
type passage struct {
	lines pipeline.LineRange
	// picks holds the lines that may be shown, by number.
	picks map[int]*pipeline.Node
	blank map[int]bool
	// format makes the node of a line.
	format func(text string, rank int) *pipeline.Node
}

func newPassage(lines pipeline.LineRange, format func(string, int) *pipeline.Node) *passage {
	return &passage{lines: lines, format: format, picks: map[int]*pipeline.Node{}, blank: map[int]bool{}}
}

// offer adds a line, or lowers the rank of one that is there.
func (p *passage) offer(quote pipeline.Quote, rank int) {
	text := pipeline.Unpad(quote.Text)
	switch picked := p.picks[quote.Line]; {
	case !p.lines.Holds(quote.Line):
	case text == "":
		p.blank[quote.Line] = true
	case picked == nil:
		p.picks[quote.Line] = p.format(text, rank)
	default:
		picked.Rank = min(picked.Rank, rank)
	}
}

// node returns the passage under a title. Marker words the gap from one line
// to another.
func (p *passage) node(title string, marker func(lines pipeline.LineRange, ref pipeline.Referrer) string) *pipeline.Node {
	first := p.lines.First
	node := &pipeline.Node{Text: title, WithChildren: true, Items: p.lines.Last - first + 1, Style: &pipeline.Style{IsTitle: true}}
	for number, pick := range p.picks {
		// A line stands for the blank ones after it, which are not worth a marker.
		pick.From = number - first
		pick.To = number - first + 1
		for p.blank[first+pick.To] {
			pick.To++
		}
		node.Children = append(node.Children, pick)
	}
	slices.SortFunc(node.Children, func(a, b *pipeline.Node) int { return cmp.Compare(a.From, b.From) })
	node.Gap = func(gap pipeline.Gap) string { return marker(p.linesIn(gap), gap.Ref) }
	return node
}

func (p *passage) linesIn(gap pipeline.Gap) pipeline.LineRange {
	return pipeline.LineRange{First: p.lines.First + gap.From, Last: p.lines.First + gap.To - 1}
}

func countLines(lines pipeline.LineRange) string {
	return words.Count(lines.Last-lines.First+1, "line")
}

// titled returns the passage under a title that refers to all of it. A long gap
// states its lines, to be expanded with the title's ID.
func (p *passage) titled(title string) *pipeline.Node {
	node := p.node(title, func(gap pipeline.LineRange, _ pipeline.Referrer) string {
		if gap.First == p.lines.First || gap.Last == p.lines.Last {
			return ""
		}
		return "  " + words.Join(" ", pipeline.Ellipsis, selectorIfLong(gap))
	})
	node.GapSelector = func(gap pipeline.Gap) string { return selectorIfLong(p.linesIn(gap)) }
	node.Refer = referTo(p.lines)
	return node
}

func selectorIfLong(gap pipeline.LineRange) string {
	const longGap = 20
	if gap.Last-gap.First < longGap {
		return ""
	}
	return gap.Selector()
}

// referTo ends a title with the reference to some lines.
func referTo(lines pipeline.LineRange) func(string, pipeline.Referrer) string {
	return func(title string, ref pipeline.Referrer) string { return title + ref.Bracketed(lines.Selector()) + ":" }
}
