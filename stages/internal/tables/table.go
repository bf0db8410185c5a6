package tables

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// A column with more than maxClasses holds names, which set no row apart.
	maxClasses = 24
	// maxTallied is the most values that a line can count.
	maxTallied = 8
	// A class is rare in under one row of rareShare, and usual in usualPercent of them.
	rareShare    = 10
	usualPercent = 75
	// maxKeptBytes bounds the rows that one table holds, beyond the first of each class.
	maxKeptBytes = 4 << 20
)

// A table is a pipeline.Table while it grows.
type table struct {
	header    pipeline.Quote
	layout    layout
	columns   []column
	first     []pipeline.Quote
	rows      int
	keptRows  int
	keptBytes int
}

type column struct {
	classes []*class
	// holdsNames says that there were too many classes.
	holdsNames bool
}

// A class is the rows whose cells in one column are alike.
type class struct {
	name  string
	count int
	rows  []pipeline.Quote
}

func newTable(header pipeline.Quote, keptRows int) *table {
	return &table{header: header, keptRows: keptRows}
}

// add reads a line, and reports whether it is a row.
func (t *table) add(text string, number int) bool {
	if t.rows == 0 {
		t.layout = layoutOf(t.header.Text, text)
		t.columns = make([]column, len(t.layout.titles))
	}
	cells := t.layout.cut(text)
	if cells == nil {
		return false
	}
	t.rows++
	row := pipeline.Quote{Text: strings.Clone(text), Line: number}
	if len(t.first) < t.keptRows {
		t.first = append(t.first, row)
	}
	for i, cell := range cells {
		if !t.columns[i].holdsNames {
			t.count(&t.columns[i], classOf(t.layout.titles[i].text, cell), row)
		}
	}
	return true
}

func (t *table) count(column *column, name string, row pipeline.Quote) {
	at := slices.IndexFunc(column.classes, func(c *class) bool { return c.name == name })
	if at < 0 && len(column.classes) == maxClasses {
		column.classes = nil
		column.holdsNames = true
		return
	}
	if at < 0 {
		at = len(column.classes)
		column.classes = append(column.classes, &class{name: strings.Clone(name)})
	}
	class := column.classes[at]
	class.count++
	if class.count == 1 || len(class.rows) < t.keptRows && t.keptBytes < maxKeptBytes {
		class.rows = append(class.rows, row)
		t.keptBytes += len(row.Text)
	}
}

func (t *table) finish(rewrite func(string) string) pipeline.Table {
	table := pipeline.Table{Lines: pipeline.LineRange{First: t.header.Line, Last: t.header.Line + t.rows}}
	var odd []*class
	for i, column := range t.columns {
		slices.SortStableFunc(column.classes, func(a, b *class) int { return cmp.Compare(b.count, a.count) })
		odd = append(odd, column.odd(t.rows)...)
		if tally := column.tally(rewrite); tally != nil && i > 0 {
			table.Tallies = append(table.Tallies, pipeline.Variation{Label: rewrite(t.layout.titles[i].text), Values: tally})
		}
	}
	slices.SortStableFunc(odd, func(a, b *class) int {
		return cmp.Or(cmp.Compare(b.alarm(), a.alarm()), cmp.Compare(a.count, b.count))
	})
	taken := map[int]bool{}
	take := func(list []pipeline.Quote, row pipeline.Quote) []pipeline.Quote {
		if taken[row.Line] {
			return list
		}
		taken[row.Line] = true
		return append(list, pipeline.Quote{Text: rewrite(row.Text), Line: row.Line})
	}
	// Each class gets a row before any gets another.
	for nth := range t.keptRows {
		for _, class := range odd {
			if nth < len(class.rows) {
				table.Odd = take(table.Odd, class.rows[nth])
			}
		}
	}
	for _, row := range t.first {
		table.Usual = take(table.Usual, row)
	}
	table.MoreOdd = slices.ContainsFunc(odd, func(c *class) bool { return c.count > len(c.rows) })
	table.Header = pipeline.Quote{Text: rewrite(t.header.Text), Line: t.header.Line}
	return table
}

// odd returns the classes that set a row apart. The classes must be sorted by count.
func (c *column) odd(rows int) (odd []*class) {
	for i, class := range c.classes {
		hasUsual := 100*c.classes[0].count >= usualPercent*rows
		isRare := class.count*rareShare < rows && len(c.classes) <= maxTallied
		// A zero among amounts is only a small amount, and a name only another name.
		isTelling := class.name != zero && class.name != name && c.classes[0].name != name
		isMinority := hasUsual || isRare
		isUnlike := i > 0 && isMinority && isTelling
		if isUnlike || class.alarm() >= pipeline.Alarming {
			odd = append(odd, class)
		}
	}
	return odd
}

func (c *class) alarm() pipeline.Alarm {
	if c.name == highShare || c.name == incomplete {
		return pipeline.Alarming
	}
	return scan.Alarm(c.name)
}

// tally counts the values of a column that holds a few different words.
func (c *column) tally(rewrite func(string) string) (values []pipeline.Value) {
	if len(c.classes) < 2 || len(c.classes) > maxTallied {
		return nil
	}
	for _, class := range c.classes {
		// The words of a longer cell may hold a secret that only its whole row gives away.
		isSafe := rewrite(class.rows[0].Text) == class.rows[0].Text
		if !isWords(class.name) || !isSafe {
			return nil
		}
		values = append(values, pipeline.Value{Text: rewrite(class.name), Count: class.count})
	}
	return values
}
