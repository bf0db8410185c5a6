package sinks

import (
	"strconv"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	// usualWidth is the most bytes of a line until there is budget to spare.
	usualWidth   = 240
	detailIndent = "    "
	// maxIndent is how deep detail may be indented beyond its shallowest line.
	maxIndent = 24
)

func (l *layout) lineWidth() int { return min(usualWidth, l.budget/4) }

// longerWidth is the most bytes of a line when there is budget to spare.
func (l *layout) longerWidth() int { return l.budget / 4 }

// clipped returns the node of a line that may be long. Only its middle is cut.
func (l *layout) clipped(before, text, after string, rank int) *pipeline.Node {
	node := line(before+pipeline.Clip(text, l.lineWidth())+after, rank)
	if len(text) > l.lineWidth() {
		node.Longer = before + pipeline.Clip(text, l.longerWidth()) + after
		node.LongerRank = max(rank+1, rankLonger)
	}
	return node
}

// groupNode lays out a group that is no failed test.
func (l *layout) groupNode(entry entry) *pipeline.Node {
	group := entry.Group
	count := repeatsOf(group)
	before := times(count)
	if origin := words.Join(", ", l.onlyInput(group), group.Lane); origin != "" {
		before += "[" + origin + "] "
	}
	text := strings.TrimSpace(l.wording(group))
	after := pipeline.Clip(pipeline.Parenthesize(group.Scope, group.Note), l.lineWidth())
	mark := standing(group)
	node := l.clipped("- "+before, text, after+mark, entry.rank)
	node.Style = &pipeline.Style{Count: count, Standing: mark, News: newsOf(mark, group)}
	if group.Level >= pipeline.Error && !group.Explained {
		node.Style.Tone = l.toneOf(group.Level)
	}
	if group.Number > 0 {
		node.Selector = "g" + strconv.Itoa(group.Number)
	}
	l.nodes[group] = append(l.nodes[group], node)
	if group.Level != pipeline.Keep {
		l.quoted[group.Heading.Line] = node
	}
	if entry.lead {
		node.LongerRank = rankEvidence
	}
	l.addDetail(node, entry, group.Detail)
	l.addVariety(node, entry)
	return node
}

// repeatsOf is empty for a group that came once.
func repeatsOf(group *pipeline.Group) string {
	if group.Count <= 1 {
		return ""
	}
	return words.Number(group.Count)
}

// times writes "x12 ", or nothing without a count.
func times(count string) string {
	if count == "" {
		return ""
	}
	return "x" + count + " "
}

func standing(group *pipeline.Group) string {
	s, isTest := group.Standing, group.Role == pipeline.Test
	switch {
	case s.New:
		return " (new)"
	case s.Flaky && isTest:
		return " (flaky)"
	case s.Flaky:
		return " (intermittent)"
	case s.Changed:
		return " (changed)"
	case s.Streak > 1 && isTest:
		return " (failing for " + words.Count(s.Streak, "run") + ")"
	case s.Streak > 1:
		return " (recurring for " + words.Count(s.Streak, "run") + ")"
	}
	return ""
}

// addDetail adds a group's detail in its own order, ranked by the rounds.
func (l *layout) addDetail(node *pipeline.Node, entry entry, detail pipeline.Detail) {
	texts := dedent(detail.Quotes)
	node.Children = make([]*pipeline.Node, len(texts))
	for nth, i := range detail.Order() {
		rank := max(detailRank(nth), entry.late+nth, entry.rank+1)
		if entry.lead && nth < rounds[0].lines {
			rank = entry.rank
		}
		node.Children[i] = l.clipped(detailIndent, texts[i], "", rank)
		l.quoted[detail.Quotes[i].Line] = node.Children[i]
		node.Children[i].From = i
		node.Children[i].To = i + 1
	}
	// Lines that were judged noise need no mention: the reference has them.
	node.Items = len(texts)
	countHiddenDetail(node, detail.Dropped)
}

// countHiddenDetail ends a node that shows only some of its items with a count
// of the others, and of the dropped lines.
func countHiddenDetail(node *pipeline.Node, dropped int) {
	node.OneGap = true
	node.Gap = func(gap pipeline.Gap) string {
		if gap.Count == node.Items {
			return ""
		}
		return detailIndent + pipeline.Ellipsis + " " + words.Count(gap.Count+dropped, "more line")
	}
}

// dedent takes the shared indentation off the lines.
func dedent(quotes []pipeline.Quote) []string {
	texts, least := make([]string, len(quotes)), pipeline.MaxText
	for i, quote := range quotes {
		indent := scan.Indent(quote.Text)
		texts[i] = strings.ReplaceAll(quote.Text[:indent], "\t", "  ") + quote.Text[indent:]
		least = min(least, scan.Indent(texts[i]))
	}
	for i, text := range texts {
		if indent := scan.Indent(text); !scan.IsRuler(text) && indent-least > maxIndent {
			texts[i] = text[indent-maxIndent:]
		} else {
			texts[i] = text[least:]
		}
	}
	return texts
}
