package tables

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
)

const (
	minColumns = 3
	maxColumns = 24
	// gutter parts the columns of a table whose cells may hold spaces.
	gutter = "  "
)

// A cell is a part of a line, with its position in characters.
type cell struct {
	text       string
	start, end int
}

// split cuts a line at each run of at least gap spaces. The last of limit cells takes the rest.
func split(text string, gap, limit int) (cells []cell) {
	position, separator := 0, gutter[:gap]
	for {
		trimmed := strings.TrimLeft(text, " ")
		if trimmed == "" {
			return cells
		}
		position += len(text) - len(trimmed)
		end := strings.Index(trimmed, separator)
		if end < 0 || len(cells) == limit-1 {
			end = len(trimmed)
		}
		width := len([]rune(trimmed[:end]))
		cells = append(cells, cell{trimmed[:end], position, position + width})
		position += width
		text = trimmed[end:]
	}
}

// isHeader reports whether text is a row of titles: capitalised words, set apart by gutters.
func isHeader(text string) bool {
	text = strings.TrimLeft(text, " ")
	if !scan.IsUpper(scan.At(text, 0)) || !strings.Contains(text, gutter) || strings.ContainsAny(text, ":=,|\t") {
		return false
	}
	words := strings.Fields(text)
	titles := 0
	for _, word := range words {
		if isTitle(word) {
			titles++
		}
	}
	// One word may be another: the "on" of "Mounted on".
	return titles >= minColumns && titles >= len(words)-1 && len(words) <= maxColumns
}

func isTitle(word string) bool {
	word = strings.TrimPrefix(strings.TrimPrefix(word, "%"), "1")
	return scan.IsUpper(scan.At(word, 0))
}

// A layout says how rows are cut into cells.
type layout struct {
	titles []cell
	// flushLeft says that cells start under their titles, and may be empty or hold
	// spaces. Otherwise each is one word, but for the last.
	flushLeft bool
}

// layoutOf works out the layout from the first row.
func layoutOf(header, row string) layout {
	flush := layout{titles: split(header, len(gutter), maxColumns), flushLeft: true}
	if len(flush.titles) >= minColumns && flush.cutUnderTitles(row) != nil {
		return flush
	}
	titles := split(header, 1, maxColumns)
	return layout{titles: slices.DeleteFunc(titles, func(title cell) bool { return !isTitle(title.text) })}
}

// cut returns a row's cells, or nil if the line is no row.
func (l layout) cut(row string) []string {
	if !l.flushLeft {
		return l.cutAtSpaces(row, 1)
	}
	if cells := l.cutUnderTitles(row); cells != nil {
		return cells
	}
	// A tool that prints in pages pads each page anew.
	return l.cutAtSpaces(row, len(gutter))
}

func (l layout) cutUnderTitles(row string) []string {
	cells, texts := split(row, len(gutter), maxColumns), make([]string, len(l.titles))
	filled := 0
	for _, cell := range cells {
		column := slices.IndexFunc(l.titles, cell.startsWith)
		if column < 0 {
			return nil
		}
		texts[column] = cell.text
		filled++
	}
	if 2*filled <= len(l.titles) {
		return nil
	}
	return texts
}

func (c cell) startsWith(other cell) bool { return c.start == other.start }

func (l layout) cutAtSpaces(row string, gap int) []string {
	cells := split(row, gap, len(l.titles))
	if len(cells) < len(l.titles) {
		return nil
	}
	texts, aligned := make([]string, len(cells)), 0
	for i, cell := range cells {
		texts[i] = cell.text
		if cell.start == l.titles[i].start || cell.end == l.titles[i].end {
			aligned++
		}
	}
	// A wide value pushes the cells after it aside, so two in place are enough.
	if !l.flushLeft && aligned < 2 {
		return nil
	}
	return texts
}
