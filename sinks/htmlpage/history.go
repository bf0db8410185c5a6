package htmlpage

import (
	"slices"

	"github.com/pith/pith/internal/history"
	"github.com/pith/pith/internal/words"
)

// A historyView is what the templates "grid" and "runs" show.
type historyView struct {
	Name string
	// Columns are the runs of the grid, the latest last, and Runs the same with the latest first.
	Columns, Runs []runView
	Rows          []gridRow
	More          int
}

type runView struct {
	history.Run
	Class string
}

type gridRow struct {
	Name  string
	Flaky bool
	Cells []cell
}

// A cell has a symbol as well as a colour, for those who cannot tell red from green.
type cell struct{ Class, Symbol, Word string }

func viewOf(h *history.History) *historyView {
	grid := h.Grid()
	view := &historyView{Name: words.Join(" in ", h.Key+h.Where(), h.Worktree), More: grid.More}
	for _, run := range grid.Runs {
		view.Columns = append(view.Columns, runView{Run: run, Class: classOfRun(run)})
	}
	view.Runs = slices.Clone(view.Columns)
	slices.Reverse(view.Runs)
	for _, row := range grid.Rows {
		shown := gridRow{Name: row.Name, Flaky: row.Flaky}
		for _, outcome := range row.Outcomes {
			shown.Cells = append(shown.Cells, cellOf(outcome))
		}
		view.Rows = append(view.Rows, shown)
	}
	return view
}

// classOfRun is empty for a run whose record does not say how it ended.
func classOfRun(run history.Run) string {
	switch {
	case run.Stopped, run.Counts.Failed > 0, run.Exit != nil && *run.Exit != 0:
		return "fail"
	case run.Exit != nil:
		return "pass"
	}
	return ""
}

func cellOf(outcome rune) cell {
	switch outcome {
	case history.Failed:
		return cell{"fail", "✕", "failed"}
	case history.Passed:
		return cell{"pass", "✓", "passed"}
	case history.NotRun:
		return cell{"skip", "–", "not run"}
	}
	return cell{}
}

// Histories returns the page of some histories, with notes on what it lacks.
// Each run links to "page/ID", relative to the page's own address.
func Histories(histories []*history.History, notes []string) (string, error) {
	var page struct {
		Histories []*historyView
		Notes     []string
	}
	page.Notes = notes
	for _, h := range histories {
		page.Histories = append(page.Histories, viewOf(h))
	}
	return execute("histories", page)
}
