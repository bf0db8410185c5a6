package terraform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	// shortestLine is the least bytes that an address takes in a report, which bounds how many are kept.
	shortestLine = 10
	// namedAlike is how many resources with one change are named, unless they are deleted.
	namedAlike = 5
)

// The ranks of a plan's lines. All that is deleted is named before anything else is shown.
const (
	rankDeleted = 1 + 100*iota
	rankWhyDeleted
	rankChanged
	rankEdits
	rankAlike = 900
)

// A planSummary groups a plan's changes, and keeps what a report could show of them.
type planSummary struct {
	// totals is the plan's own closing line.
	totals  string
	actions [actionCount]actionSummary
	// maxKept bounds the addresses that are kept for one action, and the outputs.
	maxKept     int
	outputs     *pipeline.Node
	outputLines pipeline.LineRange
}

type actionSummary struct {
	count, kept int
	lines       pipeline.LineRange
	groups      []*group
	byDigest    map[digest]*group
}

// A group is a change, and the other resources that get the same.
type group struct {
	*change
	count  int
	others []string
}

func newPlanSummary(budget int) *planSummary {
	return &planSummary{maxKept: budget / shortestLine, outputs: outline.Sample(0, "  ", "line")}
}

func (s *planSummary) add(c *change) {
	a := &s.actions[c.action]
	a.count++
	outline.Extend(&a.lines, c.lines)
	hasRoom := a.kept < s.maxKept
	if alike := a.byDigest[c.digest()]; alike != nil {
		alike.count++
		if hasRoom && len(alike.others) < namedAlike-1 {
			alike.others = append(alike.others, c.address)
		}
		return
	}
	if !hasRoom {
		return
	}
	a.kept++
	first := &group{change: c, count: 1}
	a.groups = append(a.groups, first)
	if a.byDigest == nil {
		a.byDigest = map[digest]*group{}
	}
	if !c.action.losesData() {
		a.byDigest[c.digest()] = first
	}
}

func (s *planSummary) addOutput(line *pipeline.Line) {
	outline.Extend(&s.outputLines, outline.At(line.Number))
	s.outputs.Items++
	if s.outputs.Items <= s.maxKept {
		node := outline.Append(s.outputs, outline.Line(pipeline.Copy(line.Text)), 1)
		node.Rank = min(rankEdits+s.outputs.Items, rankAlike)
	}
}

func (s *planSummary) emit(out *formats.Output) {
	var nodes []*pipeline.Node
	for a := range actionCount {
		if s.actions[a].count > 0 {
			nodes = append(nodes, s.actions[a].node(a))
		}
	}
	if s.outputs.Items > 0 {
		nodes = append(nodes, outline.Title("OUTPUTS", s.outputLines, s.outputs))
	}
	if s.totals != "" || len(nodes) > 0 {
		outline.Emit(out, cmp.Or(s.totals, "A plan with no totals"), nodes...)
	}
}

func (a *actionSummary) node(kind action) *pipeline.Node {
	list := outline.Sample(a.count, "  ", "resource")
	// A change to many resources says most about the plan.
	slices.SortStableFunc(a.groups, func(x, y *group) int { return cmp.Compare(y.count, x.count) })
	for _, g := range a.groups {
		outline.Append(list, g.node(), g.count)
	}
	title := outline.Title(kind.String()+" "+words.Count(a.count, "resource"), a.lines, list)
	title.WithChildren = false
	title.Rank = rankDeleted
	return title
}

func (g *group) node() *pipeline.Node {
	node := &pipeline.Node{Text: "  " + g.address}
	node.Rank = rankChanged
	reasonRank := rankEdits
	if g.action.losesData() {
		node.Rank = rankDeleted + 1
		reasonRank = rankWhyDeleted
	}
	if g.count > 1 {
		node.Text += " and " + words.Count(g.count-1, "other") + " alike"
		node.Longer = "  " + strings.Join(append([]string{g.address}, g.others...), ", ")
		node.LongerRank = rankAlike
		if unnamed := g.count - 1 - len(g.others); unnamed > 0 {
			node.Longer += " and " + words.Count(unnamed, "other")
		}
		node.Longer += ", all alike"
	}
	details := outline.Sample(g.reasons.count+g.edits.count, "    ", "line")
	for i, text := range g.reasons.kept {
		outline.Append(details, outline.Line("    "+text), 1).Rank = reasonRank + i
	}
	for i, text := range g.edits.kept {
		outline.Append(details, outline.Line("    "+text), 1).Rank = rankEdits + i
	}
	node.Children = []*pipeline.Node{details}
	return node
}
