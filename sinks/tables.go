package sinks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// usualRows is how many ordinary rows stand beside the odd ones, to compare with.
const usualRows = 2

// isTabular reports whether most of the input is tables.
func (l *layout) isTabular() bool {
	rows := 0
	for _, table := range l.shownTables() {
		rows += table.Rows()
	}
	return 2*rows > l.Lines
}

// shownTables leaves out the tables that figures or an outline show better.
func (l *layout) shownTables() []pipeline.Table {
	return slices.DeleteFunc(slices.Clone(l.Tables), func(t pipeline.Table) bool { return l.statesFigure(t.Header.Line) || l.IsContent() })
}

func (l *layout) tables() (nodes []*pipeline.Node) {
	isTabular := l.isTabular()
	if len(l.Evidence) > 0 && !isTabular {
		return nil // The lines around a table tell more.
	}
	for _, table := range l.shownTables() {
		nodes = append(nodes, l.table(table, isTabular))
	}
	return nodes
}

func (l *layout) table(table pipeline.Table, isMain bool) *pipeline.Node {
	section := referringTitle("TABLE", words.Count(table.Rows(), "row"), table.Lines)
	rows := &pipeline.Node{Text: "  " + pipeline.Clip(table.Header.Text, l.budget/4), WithChildren: true, OneGap: true, Items: table.Rows()}
	offer := func(row pipeline.Quote, rank int) {
		if l.quoted[row.Line] != nil {
			return
		}
		node := l.clipped("  ", row.Text, "", rank)
		node.From = row.Line - table.Lines.First - 1
		node.To = node.From + 1
		rows.Children = append(rows.Children, node)
	}
	for i, row := range table.Odd {
		offer(row, rankRound2+i)
	}
	for i, row := range table.Usual {
		switch {
		case i < usualRows:
			offer(row, rankRound2+leadGroups+i)
		case len(table.Odd) == 0 && isMain:
			offer(row, rankContent+i) // Nothing says which rows the reader wants.
		}
	}
	slices.SortFunc(rows.Children, func(a, b *pipeline.Node) int { return cmp.Compare(a.From, b.From) })
	rows.Gap = l.hiddenRows(table)
	section.Children = []*pipeline.Node{rows}
	for i, tally := range table.Tallies {
		section.Children = append(section.Children, l.clipped("  ", describeTally(tally), "", rankRound2+leadGroups+i))
	}
	l.standFor(section, table.Lines, table.Lines.Holds)
	return section
}

// hiddenRows words the count of the rows that are left out.
func (l *layout) hiddenRows(table pipeline.Table) func(pipeline.Gap) string {
	odd := words.Number(len(table.Odd))
	if table.MoreOdd {
		odd = "over " + odd
	}
	return func(gap pipeline.Gap) string {
		text := "  " + pipeline.Ellipsis + " " + words.Count(gap.Count, "more row")
		if len(table.Odd) == 0 {
			return text
		}
		return text + " (unlike the rest: " + odd + " of " + words.Number(table.Rows()) + ")"
	}
}

func describeTally(tally pipeline.Variation) string {
	var values []string
	for _, value := range tally.Values {
		values = append(values, value.Text+" x"+words.Number(value.Count))
	}
	return tally.Label + ": " + strings.Join(values, ", ")
}
