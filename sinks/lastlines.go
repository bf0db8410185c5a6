package sinks

import (
	"slices"

	"github.com/pith/pith/pipeline"
)

const (
	// leadLines of evidence are shown whatever else there is.
	leadLines = 4
	// Evidence with at least these scores comes before the second round of
	// detail, and before the third.
	strongEvidence = 38
	fairEvidence   = 12
	// Evidence below faintEvidence is worth its bytes only in a CI job's log,
	// where the cause can be anywhere.
	faintEvidence = 8
	// Once a failure is explained, evidence needs supportingEvidence to be fair,
	// and is strong only for its first strongBytes.
	supportingEvidence = 16
	strongBytes        = 1200
)

// A rankedLine is evidence with its place in the order of the budget.
type rankedLine struct {
	pipeline.Evidence
	rank int
}

// rankedEvidence returns the evidence that is worth offering, the best first.
func (l *layout) rankedEvidence() []rankedLine {
	evidence := slices.DeleteFunc(slices.Clone(l.Evidence), func(e pipeline.Evidence) bool { return e.Order == 0 })
	slices.SortFunc(evidence, func(a, b pipeline.Evidence) int { return a.Order - b.Order })
	var lines []rankedLine
	size := 0
	for nth, line := range evidence {
		if !l.isWorthOffering(line) {
			continue
		}
		if !line.Claimed {
			size += min(len(line.Text), usualWidth)
		}
		lines = append(lines, rankedLine{line, l.evidenceBand(line, len(lines), size) + nth})
	}
	return lines
}

func (l *layout) isWorthOffering(line pipeline.Evidence) bool {
	switch {
	case l.Transcript.IsJob:
		return true
	case line.Claimed && l.Stopped() && l.Counts.Failed > 0:
		return false // The test that was running has these lines.
	}
	return line.Score >= faintEvidence
}

// evidenceBand places the nth best line, which makes the evidence so many bytes.
func (l *layout) evidenceBand(line pipeline.Evidence, nth, size int) int {
	fair, isStrong := fairEvidence, line.Score >= strongEvidence
	if l.Explained {
		fair = supportingEvidence
		if l.ByContrast {
			fair = 1
		}
		isStrong = isStrong && size <= strongBytes
	}
	switch {
	case nth < leadLines && !l.hasReadCause():
		return rankLead + leadGroups
	case isStrong:
		return rankEvidence
	case line.Score >= fair:
		return rankLastLines + pipeline.MaxOutlineRank // A diff in the failed step comes first.
	}
	return rankFaintEvidence
}

// hasReadCause reports whether the failure is explained by what a format has read.
func (l *layout) hasReadCause() bool { return l.Explained && l.ReadCause }

// takeIntoPassages returns the errors that read better among the lines around
// them than in a list: those of one line that come once, and are no news.
func (l *layout) takeIntoPassages(evidence []rankedLine) map[*pipeline.Group]bool {
	errors := map[int]*pipeline.Group{}
	for _, group := range l.listed(pipeline.Error) {
		errors[group.Heading.Line] = group
	}
	offered, isPlain := map[int]bool{}, map[int]bool{}
	for _, line := range evidence {
		if line.rank < rankFaintEvidence || !l.Explained {
			offered[line.Line] = true
			isPlain[line.Line] = errors[line.Line] == nil && !line.Explains
		}
	}
	const reach = 2
	hasPassage := false
	taken := map[*pipeline.Group]bool{}
	for _, plain := range isPlain {
		hasPassage = hasPassage || plain
	}
	for number, group := range errors {
		if !offered[number] || !l.isLoneLine(group) {
			continue
		}
		taken[group] = group.Role == pipeline.WrapUp && hasPassage
		for near := number - reach; near <= number+reach; near++ {
			taken[group] = taken[group] || isPlain[near]
		}
	}
	return taken
}

func (l *layout) isLoneLine(group *pipeline.Group) bool {
	isNews := l.isNews(group) || group.Standing.Changed || group.Standing.Flaky
	isOneLine := group.Count == 1 && group.Lines == 1
	return isOneLine && !isNews && !group.Claimed() && !group.Aside
}

// offerEvidence adds the evidence to a passage, but for what the sections above show.
func (l *layout) offerEvidence(passage *passage) {
	for _, line := range l.Evidence {
		if line.Order == 0 {
			passage.offer(line.Quote, 0)
		}
	}
	// stands holds the node that shows each line, or for a repeat, the line before it.
	stands, repeats, texts := map[int]*pipeline.Node{}, map[int]bool{}, map[string]bool{}
	for _, line := range l.evidence {
		before, text := stands[line.Follows], gist(line.Text)
		switch above := l.quoted[line.Line]; {
		case above != nil:
			if !l.repeats[above] {
				l.promote(above, line)
			}
			stands[line.Line] = above
			repeats[line.Line] = texts[text]
		case l.said.holds(line.Text), repeats[line.Follows] && texts[text]:
			stands[line.Line] = before
			repeats[line.Line] = true
		default:
			l.said.add(line.Text)
			passage.offer(line.Quote, line.rank)
			stands[line.Line] = passage.picks[line.Line]
			stands[line.Line].Needs = before
		}
		texts[text] = true
	}
}

// promote shows a section's line as early as the passage would have.
func (l *layout) promote(node *pipeline.Node, line rankedLine) {
	if !l.hasReadCause() || !line.Claimed {
		node.Rank = min(node.Rank, line.rank)
	}
}

// pair keeps a passage from showing a line that a section above has, and lets
// the footer count a group as shown if the passage shows its only line.
func (l *layout) pair(passage *passage) {
	for number := range passage.picks {
		if l.quoted[number] != nil {
			delete(passage.picks, number)
		}
	}
	for _, group := range l.standForOnlyLines(passage.picks) {
		if l.inPassage[group] && !group.Explained {
			pick := passage.picks[group.First]
			pick.Rank = min(pick.Rank, rankEvidence)
			pick.Needs = nil
		}
	}
}

// lastLines shows how a failed run ended, with what stands out further back.
func (l *layout) lastLines() *pipeline.Node {
	evidence := l.Evidence
	passage := newPassage(pipeline.LineRange{First: evidence[0].Line, Last: evidence[len(evidence)-1].Line}, l.indented)
	l.offerEvidence(passage)
	l.pair(passage)
	return l.titledByInput(passage, "LAST LINES")
}
