package sinks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// briefFigures is how many figures of a kind a failed run shows.
const briefFigures = 3

// figures lays out the benchmarks and the coverage.
func (l *layout) figures() []*pipeline.Node {
	return []*pipeline.Node{l.figureSection("BENCHMARKS", pipeline.Benchmark), l.figureSection("COVERAGE", pipeline.Coverage)}
}

func (l *layout) figureSection(title string, kind pipeline.FigureKind) *pipeline.Node {
	figures := slices.DeleteFunc(slices.Clone(l.Figures.List), func(f pipeline.Figure) bool { return f.Kind != kind })
	if len(figures) == 0 {
		return &pipeline.Node{WithChildren: true}
	}
	lines := figures[0].Lines
	hasScopes := false
	for _, figure := range figures {
		lines.Last = max(lines.Last, figure.Lines.Last)
		hasScopes = hasScopes || figure.Scope != figures[0].Scope
	}
	lines = pipeline.LineRange{First: l.figureBlock(lines.First).First, Last: max(lines.Last, l.figureBlock(lines.Last).Last)}
	count := len(figures) + l.Figures.Dropped[kind]
	if kind == pipeline.Coverage {
		slices.SortStableFunc(figures, byLowestCoverage)
	}
	slices.SortStableFunc(figures, func(a, b pipeline.Figure) int { return byChange(a) - byChange(b) })
	section := referringTitle(title, words.Number(count), lines)
	section.Items = count
	figures, covered := withoutFullyCovered(figures)
	section.Gap = func(gap pipeline.Gap) string {
		more := "- " + pipeline.Ellipsis + " " + words.Number(gap.Count) + " more"
		if gap.Count == covered {
			return more + " at 100%"
		}
		return more
	}
	base, limit := rankContent, l.budget/shortestLine
	if l.failed {
		base = rankOther
		limit = briefFigures
	}
	for i, figure := range figures[:min(len(figures), limit)] {
		if !hasScopes {
			figure.Scope = ""
		}
		node := l.clipped("- ", describeFigure(figure), "", base+i)
		if i < briefFigures && (!l.failed || figure.Changed) {
			node.Rank = rankRound1 + i
		}
		node.From = i
		node.To = i + 1
		section.Children = append(section.Children, node)
	}
	l.standFor(section, lines, l.statesFigure)
	return section
}

// withoutFullyCovered keeps the first figure, and those that leave something to do or are news. It counts the others.
func withoutFullyCovered(figures []pipeline.Figure) (kept []pipeline.Figure, covered int) {
	const full = 100
	for i, figure := range figures {
		hasGaps := slices.ContainsFunc(figure.Measures, func(m pipeline.Measure) bool { return m.Low.Value < full })
		if i == 0 || figure.Kind != pipeline.Coverage || figure.Total || figure.Changed || hasGaps {
			kept = append(kept, figure)
		}
	}
	return kept, len(figures) - len(kept)
}

// byChange puts totals first, and then what has changed since the last run.
func byChange(figure pipeline.Figure) int {
	return slices.Index([]bool{figure.Total, figure.Changed, true}, true)
}

// referringTitle returns a section whose title refers to all its lines, and
// which counts what it leaves out in one last line.
func referringTitle(name, count string, lines pipeline.LineRange) *pipeline.Node {
	return &pipeline.Node{
		Text: name + pipeline.Parenthesize(count), WithChildren: true, OneGap: true,
		Refer: referTo(lines), Style: &pipeline.Style{IsTitle: true, Count: count},
	}
}

// standFor makes a section answer for the information that starts at one of its own lines.
func (l *layout) standFor(section *pipeline.Node, lines pipeline.LineRange, isOwn func(line int) bool) {
	for _, group := range l.Groups {
		isWithin := lines.Holds(group.First) && lines.Holds(group.Last)
		if isWithin && group.Level == pipeline.Info && isOwn(group.First) {
			l.nodes[group] = append(l.nodes[group], section)
		}
	}
}

func (l *layout) statesFigure(line int) bool { return l.figureBlock(line).Holds(line) }

// figureBlock returns the run of figures and their headers that holds a line, or an empty range.
func (l *layout) figureBlock(line int) pipeline.LineRange {
	ranges := l.Figures.Lines
	at, _ := slices.BinarySearchFunc(ranges, line, func(r pipeline.LineRange, line int) int { return cmp.Compare(r.Last, line) })
	if at < len(ranges) && ranges[at].Holds(line) {
		return ranges[at]
	}
	return pipeline.LineRange{First: line, Last: line - 1}
}

func byLowestCoverage(a, b pipeline.Figure) int {
	return cmp.Compare(a.Measures[0].Low.Value, b.Measures[0].Low.Value)
}

func describeFigure(figure pipeline.Figure) string {
	var measures []string
	for _, measure := range figure.Measures {
		measures = append(measures, words.Join(" → ", measure.Was, measure.String()))
	}
	remark := figure.Note
	// Coverage is stated twice by one run that prints both a summary and a table.
	varies := slices.ContainsFunc(figure.Measures, func(m pipeline.Measure) bool { return m.Low != m.High })
	if figure.Runs > 1 && (figure.Kind == pipeline.Benchmark || varies) {
		remark = words.Count(figure.Runs, "run")
	}
	return figure.Name + pipeline.Parenthesize(figure.Lane, figure.Scope) + ": " + strings.Join(measures, ", ") + pipeline.Parenthesize(remark)
}
