package sinks

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

const (
	// earlyErrors is how many kinds of error an unexplained failure names before detail.
	earlyErrors = 12
	// earlyEntries is the same for log entries, which the last lines show better.
	earlyEntries = 4
	// earlyWarnings is the same for warnings.
	earlyWarnings = 2
)

func (l *layout) errors() *pipeline.Node {
	groups := slices.DeleteFunc(l.listed(pipeline.Error), func(g *pipeline.Group) bool { return l.inPassage[g] })
	slices.SortStableFunc(groups, byNews)
	entries := make([]entry, len(groups))
	for nth, i := range l.byImportance(groups) {
		entries[i] = l.errorEntry(groups[i], nth)
	}
	section := l.section("ERRORS", countKinds(groups), entries)
	section.EditStyle().Tone = l.toneOf(pipeline.Error)
	for _, entry := range entries {
		if nodes := l.nodes[entry.Group]; entry.isRepeat && len(nodes) > 0 {
			l.repeats[nodes[0]] = true
		}
	}
	l.remember(section)
	return section
}

// errorEntry ranks the nth most important error.
func (l *layout) errorEntry(group *pipeline.Group, nth int) entry {
	hasEvidence := len(l.Evidence) > 0 && (l.failed || l.Transcript.IsJob)
	isRepeat := hasEvidence && !group.Claimed() && l.said.holds(group.Text)
	l.said.add(group.Text)
	switch {
	case group.Aside, isRepeat, group.Explained && nth > leadGroups:
		return entry{Group: group, rank: rankLateWarnings - rankBand/2 + nth, late: rankRound4, isRepeat: isRepeat}
	case group.Explained:
		return entry{Group: group, rank: rankMoreNews + nth, late: rankLateErrors}
	case hasEvidence && l.isLate(group, nth):
		return entry{Group: group, rank: rankLateErrors + nth, late: rankLateErrors}
	case hasEvidence && nth >= earlyErrors && !l.isNews(group):
		return entry{Group: group, rank: rankMoreNews + nth, late: rankLateErrors}
	case nth < leadGroups && l.Counts.Failed == 0:
		return entry{Group: group, rank: rankLead + nth, lead: true}
	}
	return entry{Group: group, rank: rankErrors + nth}
}

// isLate reports whether the nth most important error should wait for the evidence.
func (l *layout) isLate(group *pipeline.Group, nth int) bool {
	switch {
	case l.isNews(group):
		return false
	case l.Explained && group.Claimed():
		return false // Each is a cause.
	case l.hasReadCause():
		return group.Score < strongEvidence
	case group.Role == pipeline.Entry:
		return nth >= earlyEntries
	}
	return nth >= earlyErrors
}

// wording returns the line of a group. In a job's log, a diagnostic keeps its
// tool's own spelling, by which the reader can search the CI system's page.
func (l *layout) wording(group *pipeline.Group) string {
	if !l.Transcript.IsJob || len(group.Places) == 0 {
		return group.Name()
	}
	own := group.Heading.Text
	if strings.HasPrefix(own, group.Places[0].File) && strings.HasSuffix(own, group.Text) {
		return own
	}
	return group.Name()
}

// remember notes the lines of a section that are shown before any supporting ones.
func (l *layout) remember(section *pipeline.Node) {
	walk(section, func(node *pipeline.Node) {
		if node.Rank < rankLastLines {
			l.said.add(node.Text)
		}
	})
}

func (l *layout) warnings() *pipeline.Node {
	groups := l.listed(pipeline.Warn)
	slices.SortStableFunc(groups, byNews)
	entries := make([]entry, len(groups))
	isCalm := !l.failed && len(l.Evidence) == 0
	flaky := 0
	for nth, i := range l.byImportance(groups) {
		switch group := groups[i]; {
		case isCalm || l.isNews(group):
			entries[i] = entry{Group: group, rank: rankWarnings + nth, late: rankRound2}
		case l.Transcript.IsJob && flaky < earlyWarnings && strings.HasPrefix(group.Text, formats.FlakyLabel):
			// The output calls these tests failed, so its reader will look for them.
			entries[i] = entry{Group: group, rank: rankRound1 + nth, late: rankRound4}
			flaky++
		case !l.Transcript.IsJob && nth < earlyWarnings:
			entries[i] = entry{Group: group, rank: rankLonger + nth, late: rankRound3}
		case !l.Transcript.IsJob && l.Explained && group.Claimed():
			entries[i] = entry{Group: group, rank: rankLonger + nth, late: rankLateWarnings}
		case group.Aside:
			entries[i] = entry{Group: group, rank: rankOther + nth, late: rankOther + rankBand}
		default:
			entries[i] = entry{Group: group, rank: rankLateWarnings + nth, late: rankRound4}
		}
	}
	section := l.section("WARNINGS", countKinds(groups), entries)
	section.EditStyle().Tone = l.toneOf(pipeline.Warn)
	return section
}

// isNews reports whether a group is new in a way that sets it apart. After a run
// with no errors, all are new.
func (l *layout) isNews(group *pipeline.Group) bool {
	return group.Standing.New && (group.Level == pipeline.Warn || l.Changes.Still > 0 && !l.turnedRed())
}
