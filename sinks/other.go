package sinks

import (
	"cmp"
	"slices"

	"github.com/pith/pith/pipeline"
)

// other lists groups by how often they occur, after those that speak of a failure.
func (l *layout) other(groups []*pipeline.Group, few bool) *pipeline.Node {
	isToolOutput := l.Has(pipeline.Tests, pipeline.Build) || l.isPassingBuild()
	echoes := scriptEchoes(slices.Concat(l.Transcript.Head, l.Transcript.Tail))
	groups = slices.DeleteFunc(groups, func(g *pipeline.Group) bool {
		// Beside the last lines, a sample of other chatter adds nothing.
		isRare := g.Count*10 < l.Lines && g.Alarm < pipeline.Alarming
		isChatter := l.Transcript.IsJob || l.failed && isRare && !g.Claimed()
		hasLastLines := len(l.Evidence) > 0
		if g.Level == pipeline.Info && isChatter && hasLastLines {
			return true
		}
		if len(l.nodes[g]) > 0 {
			return true
		}
		isCalm := g.Level == pipeline.Info && g.Alarm < pipeline.Alarming
		return isToolOutput && isCalm && (echoes[g.First] || isNoise(g.Text))
	})
	standsOut := func(g *pipeline.Group) bool { return g.Alarm >= pipeline.Alarming && len(l.Evidence) == 0 }
	order := func(g *pipeline.Group) int { return slices.Index([]bool{standsOut(g), true}, true) }
	slices.SortStableFunc(groups, func(a, b *pipeline.Group) int {
		return cmp.Or(cmp.Compare(order(a), order(b)), cmp.Compare(b.Count, a.Count))
	})
	var entries []entry
	for i, group := range groups {
		switch {
		case group.Alarm >= pipeline.Alarming && !l.Passed && l.hasUntrusted():
			// The failures that such a format reports may not be the whole story.
			entries = append(entries, entry{Group: group, rank: rankLastLines + i, late: rankOther})
		case i < leadGroups && group.Count*10 >= l.Lines && !l.Has(pipeline.Tests, pipeline.Build):
			// What most of the input is made of is worth a line early.
			entries = append(entries, entry{Group: group, rank: rankLastLines + i, late: rankOther})
		case !few || i < fewOthers || group.Level > pipeline.Info:
			entries = append(entries, entry{Group: group, rank: rankOther + i, late: rankOther + rankBand})
		}
	}
	return l.section("OTHER", countKinds(groups), entries)
}
