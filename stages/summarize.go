package stages

import (
	"cmp"
	"slices"

	"github.com/pith/pith/pipeline"
)

// Flush numbers the groups and emits the summary.
func (g *grouper) Flush(emit func(*pipeline.Summary)) error {
	summary := &g.summary
	summary.Bytes = g.scene.bytes
	summary.Lines = g.scene.lines
	summary.Scene = g.scene.finish()
	summary.Roll = g.roll.finish()
	if g.options.Exit != nil {
		summary.Exit = g.options.Exit()
	}

	g.settleSingles()
	groups := g.live()
	for _, group := range groups {
		summary.Groups = append(summary.Groups, &group.Group)
		if g.options.Roll {
			group.identify()
		}
	}
	g.judge()
	if g.wantsEvidence() {
		summary.Scene.Evidence = g.weighEvidence(groups)
	}
	if summary.Failed() && summary.Counts.Failed == 0 {
		summary.Scene.Complaints = complaints(groups)
	}
	g.maskOrBlank(groups)
	g.number(mergeTemplates(groups))
	emit(summary)
	return nil
}

// live returns the groups that are not part of another, in input order.
func (g *grouper) live() []*group {
	var groups []*group
	for slot, group := range g.slots {
		if group.slot == slot && group.mergedInto == nil && group.Count > 0 {
			groups = append(groups, group)
		}
	}
	slices.SortFunc(groups, byStart)
	return groups
}

func byStart(a, b *group) int { return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), a.slot-b.slot) }

// maskOrBlank masks the groups of information that a report could choose from,
// and takes the text from the others, which are then only counted.
func (g *grouper) maskOrBlank(groups []*group) {
	var waiting, lone []*group
	for _, group := range groups {
		switch {
		case !group.unmasked:
		case group.Count == 1 && group.Alarm < pipeline.Alarming:
			lone = append(lone, group)
		default:
			waiting = append(waiting, group)
		}
	}
	slices.SortFunc(waiting, func(a, b *group) int {
		return cmp.Or(cmp.Compare(b.Alarm/pipeline.Alarming, a.Alarm/pipeline.Alarming), cmp.Compare(b.Count, a.Count), a.slot-b.slot)
	})
	limit := g.shownKinds()
	for i, group := range append(waiting, lone...) {
		group.Bulk = i >= limit
		if group.Bulk {
			group.Text = ""
		}
		group.Text = g.mask(group.Text)
		group.Heading.Text = group.Text
	}
}

// number gives a number to each group that can be expanded, which is each that
// covers input.
func (g *grouper) number(groups []*group) {
	summary := &g.summary
	summary.Groups = summary.Groups[:0]
	add := func(group *pipeline.Group) {
		summary.Groups = append(summary.Groups, group)
		if group.First != 0 {
			summary.Counts.Groups++
			group.Number = summary.Counts.Groups
		}
	}
	for _, group := range groups {
		group.finishVariety()
		add(&group.Group)
	}
	if g.coveredBytes < summary.Bytes {
		lines := max(summary.Lines-g.coveredLines, 0)
		summary.Leftover = &pipeline.Group{
			Level: pipeline.Info, Bulk: true, Count: lines, Lines: lines,
			First: 1, Last: summary.Lines, Span: pipeline.Span{End: summary.Bytes},
		}
		add(summary.Leftover)
	}
	for _, group := range g.slots {
		for group.mergedInto != nil {
			group = group.mergedInto
		}
		summary.Slots = append(summary.Slots, group.Number)
	}
}
