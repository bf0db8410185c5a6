package sinks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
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
	// fewOthers is how many other groups stand beside a tool's results or the
	// last lines: those are the point, and a shorter report is a better one.
	fewOthers = 5
	// stubWidth is what is repeated of a line that a section above shows.
	stubWidth = 64
)

// rest lays out what is neither a failure, an error, a match nor a warning.
func (l *layout) rest() []*pipeline.Node {
	var groups []*pipeline.Group
	for _, group := range l.Groups {
		if isListable(group) && (group.Level == pipeline.Info || !l.hasSection(group.Level)) {
			groups = append(groups, group)
		}
	}
	switch {
	case len(l.Evidence) == 0:
		return []*pipeline.Node{l.other(groups, l.Has(pipeline.Tests, pipeline.Build) || l.IsContent())}
	case l.failed || l.Transcript.IsJob || l.Has(pipeline.Tests, pipeline.Build) || l.IsContent():
		lastLines := l.lastLines()
		return []*pipeline.Node{l.other(groups, true), lastLines}
	}
	text := l.text()
	return []*pipeline.Node{text, l.other(slices.DeleteFunc(groups, func(g *pipeline.Group) bool { return g.Count == 1 && g.Level == pipeline.Info }), true)}
}

// isTold reports whether a tool's own account says enough without the lines
// around it. In a CI job's log it never does: there is more than that tool.
func (l *layout) isTold() bool {
	return !l.Transcript.IsJob && slices.ContainsFunc(l.Groups, func(g *pipeline.Group) bool {
		return g.Level == pipeline.Fail && len(g.Detail.Quotes) > 0 ||
			g.Level == pipeline.Error && g.Role != pipeline.WrapUp && g.Claimed()
	})
}

func (l *layout) plain(text string, rank int) *pipeline.Node { return l.clipped("", text, "", rank) }

func (l *layout) indented(text string, rank int) *pipeline.Node {
	return l.clipped("  ", squeeze(text), "", rank)
}

// squeeze shortens the runs of spaces and the rulers that pad a line.
func squeeze(text string) string {
	if scan.IsRuler(text) {
		return text // It may point at a column.
	}
	var squeezed strings.Builder
	for at := 0; at < len(text); {
		end, limit := scan.Skip(text, at, func(c byte) bool { return c == text[at] }), 4
		if text[at] == ' ' {
			limit = 12
		} else if strings.IndexByte("=-_*.#!~", text[at]) < 0 {
			limit = end - at
		}
		squeezed.WriteString(text[at:min(end, at+limit)])
		at = end
	}
	return squeezed.String()
}

// other lists groups by how often they occur, after those that speak of a failure.
func (l *layout) other(groups []*pipeline.Group, few bool) *pipeline.Node {
	groups = slices.DeleteFunc(groups, func(g *pipeline.Group) bool {
		// Beside the last lines, a sample of other chatter adds nothing.
		isChatter := l.Transcript.IsJob || l.failed && g.Count*10 < l.Lines && g.Alarm < pipeline.Alarming && !g.Claimed()
		return len(l.nodes[g]) > 0 || g.Level == pipeline.Info && isChatter && len(l.Evidence) > 0
	})
	title := kindsTitle("OTHER", groups)
	standsOut := func(g *pipeline.Group) bool { return g.Alarm >= pipeline.Alarming && len(l.Evidence) == 0 }
	order := func(g *pipeline.Group) int { return slices.Index([]bool{standsOut(g), true}, true) }
	slices.SortStableFunc(groups, func(a, b *pipeline.Group) int {
		return cmp.Or(cmp.Compare(order(a), order(b)), cmp.Compare(b.Count, a.Count))
	})
	var entries []entry
	for i, group := range groups {
		switch {
		case i < leadGroups && group.Count*10 >= l.Lines && !l.Has(pipeline.Tests, pipeline.Build):
			// What most of the input is made of is worth a line early.
			entries = append(entries, entry{Group: group, rank: rankLastLines + i, late: rankOther})
		case !few || i < fewOthers || group.Level > pipeline.Info:
			entries = append(entries, entry{Group: group, rank: rankOther + i, late: rankOther + rankBand})
		}
	}
	return l.section(title, entries)
}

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

// listsPlaces reports whether the input ends in findings at places, as a checker prints them.
func (l *layout) listsPlaces() bool {
	placed := 0
	for _, quote := range l.Transcript.Tail {
		if _, _, ok := scan.Place(quote.Text); ok {
			placed++
		}
	}
	return 2*placed > len(l.Transcript.Tail)
}

// text keeps unrecognised text in its order: start, end, and what stands out.
func (l *layout) text() *pipeline.Node {
	passage := newPassage(pipeline.LineRange{First: 1, Last: l.Lines}, l.indented)
	l.offerEvidence(passage)
	repeats := l.Counts.Groups*4 < min(l.Lines, l.budget) && !l.listsPlaces()
	for nth, quote := range l.Transcript.Head {
		switch {
		case nth < leadLines:
			passage.offer(quote, rankEvidence+nth)
		case !repeats || nth < fewOthers*leadLines:
			passage.offer(quote, rankFaintEvidence+nth)
		}
	}
	for nth := range l.Transcript.Tail {
		if quote := l.Transcript.Tail[len(l.Transcript.Tail)-1-nth]; !repeats && passage.picks[quote.Line] == nil {
			passage.offer(quote, rankFaintEvidence+nth)
		}
	}
	l.pair(passage)
	return passage.titled("TEXT")
}
