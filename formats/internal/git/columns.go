package git

import (
	"slices"
	"strings"
)

// maxRows is how many rows of untracked files are compared to find their columns.
const maxRows = 500

// splitColumns returns the names in each row of a list. With --column, git may
// leave only one space between names, and does not quote a space within one.
func splitColumns(rows []string) [][]string {
	starts := columnStarts(rows)
	names := make([][]string, len(rows))
	for i, row := range rows {
		names[i] = cutAt([]rune(row), starts)
	}
	if !areColumns(rows, names) {
		for i := range rows {
			names[i] = rows[i : i+1]
		}
	}
	return names
}

// columnStarts returns the positions at which a word starts in every row that is long enough.
func columnStarts(rows []string) (starts []int) {
	for i, text := range rows {
		row := []rune(text)
		isWithinName := func(at int) bool { return at < len(row) && (row[at-1] != ' ' || row[at] == ' ') }
		if i == 0 {
			for at := 1; at < len(row); at++ {
				starts = append(starts, at)
			}
		}
		starts = slices.DeleteFunc(starts, isWithinName)
	}
	return starts
}

func cutAt(row []rune, starts []int) (names []string) {
	from := 0
	for _, start := range starts {
		if start >= len(row) {
			break
		}
		names = append(names, strings.TrimRight(string(row[from:start]), " "))
		from = start
	}
	return append(names, string(row[from:]))
}

// areColumns wants names in git's order, and either padding or nothing but whole paths.
func areColumns(rows []string, names [][]string) bool {
	isPadded := slices.ContainsFunc(rows, func(row string) bool { return strings.Contains(row, "  ") })
	hasBareWord := slices.ContainsFunc(slices.Concat(names...), func(name string) bool { return !strings.ContainsAny(name, "./") })
	inOrder := slices.IsSortedFunc(names[0], func(a, b string) int { return strings.Compare(unquote(a), unquote(b)) })
	return inOrder && (isPadded || !hasBareWord)
}
