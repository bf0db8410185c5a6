package sinks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/pipeline"
)

// evidenceRank places the nth best line of evidence among the other entries.
func evidenceRank(evidence pipeline.Evidence, nth int) int {
	switch {
	case nth < leadLines:
		return rankLead + leadGroups + nth
	case evidence.Score >= strongEvidence:
		return rankEvidence + nth
	case evidence.Score >= fairEvidence:
		return rankLastLines + nth
	}
	return rankFaintEvidence + nth
}

// offerEvidence adds the evidence to a passage.
func (l *layout) offerEvidence(passage *passage) {
	told, named := l.isTold(), l.Stopped() && l.Counts.Failed > 0 && !l.Transcript.IsJob
	evidence := slices.Clone(l.Evidence)
	slices.SortStableFunc(evidence, func(a, b pipeline.Evidence) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Line, a.Line))
	})
	nth := 0
	for _, line := range evidence {
		above := l.quoted[line.Line]
		if line.Text != "" && (named && line.Claimed || told && (line.Claimed || above != nil || line.Score < strongEvidence) || line.Score < faintEvidence && !l.Transcript.IsJob) {
			continue
		}
		// The lead is for lines that the sections above do not have.
		rank := evidenceRank(line, nth)
		switch {
		case above == nil && line.Explains && nth < leadLines:
			rank = rankRound2 + rounds[1].lines + nth
		case above == nil:
			nth++
		case above.Rank < rankLateErrors || !l.Transcript.IsJob:
			rank = max(rank, above.Rank+1, rankEvidence+nth)
		default:
			rank = max(rank, rankEvidence+nth)
		}
		passage.offer(line.Quote, rank)
	}
}

// pair keeps a passage and the sections above it from showing a line twice.
// Of a group's own line the passage keeps the start, to read on from.
func (l *layout) pair(passage *passage) {
	for number, pick := range passage.picks {
		above := l.quoted[number]
		// A format may have kept only a part of the line as detail.
		if above == nil || above.Selector == "" && l.Transcript.IsJob && above.Longer == "" && !strings.Contains(above.Text, lastWord(pick.Text)) {
			continue
		}
		pick.Duplicate = above
		if above.Selector != "" {
			pick.Stub = l.indented(pipeline.Clip(strings.TrimSpace(pick.Text), stubWidth), 0).Text
		}
		if len(above.Children) == 0 && above.Rank >= rankLateErrors {
			above.Duplicate = pick
		}
	}
	for _, group := range l.Groups {
		if pick := passage.picks[group.First]; pick != nil && group.Lines == 1 && !group.Bulk {
			l.nodes[group] = append(l.nodes[group], pick)
		}
	}
}

func lastWord(text string) string { return text[strings.LastIndexAny(text, " \t")+1:] }

// lastLines shows how a failed run ended, with what stands out further back.
func (l *layout) lastLines() *pipeline.Node {
	evidence := l.Evidence
	passage := newPassage(pipeline.LineRange{First: evidence[0].Line, Last: evidence[len(evidence)-1].Line}, l.indented)
	l.offerEvidence(passage)
	l.pair(passage)
	return passage.titled("LAST LINES")
}
