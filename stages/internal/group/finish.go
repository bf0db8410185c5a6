package group

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/causes"
	"github.com/pith/pith/stages/internal/normalize"
	"github.com/pith/pith/stages/internal/signals"
	"github.com/pith/pith/stages/internal/steps"
)

// Finish puts the numbered groups into the summary, whose size must be set.
func (g *Grouper) Finish(job *steps.Job) {
	g.summary.Tests = g.tests.finish()
	g.keepRounds()
	g.finishInputs(job)
	neighbours := g.neighboursOfAlarms(job)
	g.foldSingles()
	groups := g.live()
	for _, group := range groups {
		group.Aside = group.isAside(job)
		group.Echoed = job.IsScript(group.First) && job.IsScript(group.Last)
		if g.options.Identify {
			group.identify()
		}
	}
	g.summary.Kinds = max(len(groups), g.levels[pipeline.Info].kinds)
	g.mergeKnownTemplates()
	g.chooseInformation(groups, neighbours, job)
	mergeTemplates(groups, job)
	mergeDiagnostics(groups)
	g.number(groups)
}

func (g *group) isAside(job *steps.Job) bool {
	return job.IsAside(pipeline.LineRange{First: g.First, Last: g.Last}, g.Role == pipeline.WrapUp)
}

// isUnseen reports whether the group is information of steps that passed, which no report lists.
func (g *group) isUnseen(job *steps.Job) bool {
	return job.Known && g.Aside && g.Level == pipeline.Info
}

// neighboursOfAlarms returns the kinds that came just before or after one that
// may explain the failure, and gives the singles among them groups.
func (g *Grouper) neighboursOfAlarms(job *steps.Job) map[*group]bool {
	neighbours := map[*group]bool{}
	for slot, group := range slices.Backward(g.slots) {
		if group == nil || !signals.IsAlarm(&group.Group) || len(neighbours) >= g.options.ShownKinds {
			continue
		}
		if job.Known && group.isAside(job) {
			continue
		}
		first, last := max(slot-signals.KindsBeforeAlarm, 0), min(slot+signals.KindsAfterAlarm, len(g.slots)-1)
		for near := first; near <= last; near++ {
			neighbours[g.groupAt(near)] = true
		}
	}
	return neighbours
}

// live returns the groups that are not part of another, in input order.
func (g *Grouper) live() []*group {
	var groups []*group
	for slot, group := range g.slots {
		if group.slot == slot && group.mergedInto == nil && group.Count > 0 {
			groups = append(groups, group)
		}
	}
	slices.SortFunc(groups, byStart)
	return groups
}

func byStart(a, b *group) int { return cmp.Or(cmp.Compare(a.start(), b.start()), a.slot-b.slot) }

// start returns where in the input the group stands.
func (g *group) start() int64 { return cmp.Or(g.resultStart, g.Span.Start) }

// identify sets what history knows the group by. A diagnostic has an identity
// for each file that it is in, whatever the line.
func (g *group) identify() {
	switch {
	case g.Bulk || g.Level < pipeline.Warn || g.Role == pipeline.Parent:
	case g.Role == pipeline.Test:
		g.Identities = []pipeline.Identity{{Key: testKey(g.Fingerprint, g.Scope), PassKey: g.passKey(), Name: g.Name(), Message: g.message, Values: g.values}}
	case len(g.files) > 0:
		for _, file := range slices.Sorted(maps.Keys(g.files)) {
			key := normalize.Mix(g.Fingerprint, xxh3.HashString(file))
			g.Identities = append(g.Identities, pipeline.Identity{Key: key, Name: g.files[file].First.String() + ": " + g.Text})
		}
	default:
		g.Identities = []pipeline.Identity{{Key: g.Fingerprint, Name: g.Name(), Codes: g.codes()}}
	}
}

// chooseInformation rewrites the groups of information that a report could
// choose from, and takes the text from the others, which are then only counted.
func (g *Grouper) chooseInformation(groups []*group, neighbours map[*group]bool, job *steps.Job) {
	var raw []*group
	for _, group := range groups {
		if group.raw && group.mergedInto == nil {
			raw = append(raw, group)
		}
	}
	if len(raw) > g.options.ShownKinds {
		slices.SortFunc(raw, byProminence)
	}
	for i, group := range raw {
		group.Bulk = group.isUnseen(job) || i >= g.options.ShownKinds && !neighbours[group]
		if group.Bulk {
			group.Text = ""
		}
		group.Text = g.options.Rewrite(group.Text)
		group.Heading.Text = group.Text
	}
}

// byProminence puts alarming groups first, and then the frequent ones.
func byProminence(a, b *group) int {
	isAlarming := func(g *group) int { return int(g.Alarm / pipeline.Alarming) }
	return cmp.Or(isAlarming(b)-isAlarming(a), b.Count-a.Count, a.slot-b.slot)
}

// number gives a number to each group that can be expanded, which is each that
// covers input.
func (g *Grouper) number(groups []*group) {
	summary := g.summary
	for _, group := range groups {
		if group.mergedInto == nil {
			group.finishVariety()
			summary.Groups = append(summary.Groups, &group.Group)
		}
	}
	if g.coveredBytes < summary.Bytes {
		lines := max(summary.Lines-g.coveredLines, 0)
		summary.Leftover = &pipeline.Group{
			Level: pipeline.Info, Bulk: true, Count: lines, Lines: lines,
			First: 1, Last: summary.Lines, Span: pipeline.Span{End: summary.Bytes},
		}
		summary.Groups = append(summary.Groups, summary.Leftover)
	}
	causes.Assign(slices.DeleteFunc(slices.Clone(summary.Groups), func(group *pipeline.Group) bool {
		return group.Level != pipeline.Fail || group.Role != pipeline.Test || group.Bulk
	}))
	for _, group := range summary.Groups {
		g.numberWithCause(group)
	}
	for _, group := range g.slots {
		for group.mergedInto != nil {
			group = group.mergedInto
		}
		summary.Slots = append(summary.Slots, group.Number)
	}
}

// numberWithCause numbers the tests of one cause in a row, so that one selector stands for them.
func (g *Grouper) numberWithCause(first *pipeline.Group) {
	groups := []*pipeline.Group{first}
	if first.Cause != nil && first.Cause.Tests[0] == first {
		groups = first.Cause.Tests
	}
	for _, group := range groups {
		if group.First != 0 && group.Number == 0 {
			g.summary.Counts.Groups++
			group.Number = g.summary.Counts.Groups
		}
	}
}
