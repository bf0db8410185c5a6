package group

import (
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/templates"
)

// knownTemplates sorts new kinds of information into the templates of the first
// ones. So a log of a few messages and endless host names needs few groups, and
// their counts are true.
type knownTemplates struct {
	index *templates.Index
	// slots holds the slot of each line that the index knows by an ID, and
	// firsts the ID of the template of each of the first lines.
	slots, firsts []int
	// surplus is how many more kinds have matched than not. Once it is used up,
	// the log is too varied for matching to be worth its time.
	surplus int
}

func isPlainLine(record *pipeline.Record, key uint64) bool {
	isEntry := record.Level == pipeline.Info && record.Role == pipeline.Entry
	return isEntry && record.Body == nil && record.Lines == 1 && key == record.Fingerprint
}

// isMatching reports whether new kinds are sorted into templates. It learns
// those when there are as many kinds as a report can choose from.
func (g *Grouper) isMatching(record *pipeline.Record, key uint64) bool {
	if g.levels[pipeline.Info].kinds < g.options.ShownKinds || !isPlainLine(record, key) {
		return false
	}
	if tool := toolOf(record); tool != nil && tool.Family != pipeline.Logs {
		return false
	}
	if g.known == nil {
		g.learnTemplates()
	}
	return g.known.surplus > 0
}

func (g *Grouper) learnTemplates() {
	known := &knownTemplates{}
	var lines []*pipeline.Group
	for slot, group := range g.slots {
		if group != nil && group.raw && group.isLogEntry() && group.key == group.Fingerprint {
			lines = append(lines, &group.Group)
			known.slots = append(known.slots, slot)
		}
	}
	known.index, known.firsts = templates.NewIndex(lines)
	known.surplus = len(lines) - 2*known.index.Len()
	if known.surplus <= 0 {
		known.firsts = nil
	}
	g.known = known
}

// groupByTemplate returns the group for a new kind, or nil as groupFor does.
func (g *Grouper) groupByTemplate(record *pipeline.Record, key uint64) *group {
	known := g.known
	line := &pipeline.Group{Level: pipeline.Info, Text: pipeline.Clip(record.Text, maxInfoText), Lane: record.Lane, Alarm: g.alarmOf(record)}
	if id, ok := known.index.Match(line); ok {
		known.surplus++
		home := g.groupAt(known.slots[id])
		home.isMixed = true
		if len(g.byKey) < maxKeys {
			g.byKey[key] = home.slot
		}
		return home
	}
	known.surplus--
	home := g.create(record, key)
	if home != nil && !home.Bulk {
		known.index.Add(line, len(known.slots))
		known.slots = append(known.slots, home.slot)
	}
	return home
}

// hasFewTemplates reports whether a report could still name every kind of line.
func (g *Grouper) hasFewTemplates() bool {
	return g.known != nil && g.known.surplus > 0 && g.known.index.Len() < g.options.ShownKinds
}

// mergeKnownTemplates merges the first kinds as later ones were.
func (g *Grouper) mergeKnownTemplates() {
	if g.known == nil {
		return
	}
	for id, firstID := range g.known.firsts {
		member, first := g.slots[g.known.slots[id]], g.slots[g.known.slots[firstID]]
		if id != firstID && member.Aside == first.Aside {
			first.merge(member)
			first.isMixed = true
		}
	}
}
