package history

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// maxGridRows is how many tests and errors the grid shows.
const maxGridRows = 40

// Result sums up a run: "exit 1, 12 passed, 2 failed".
func (r Run) Result() string {
	var exit, stopped string
	if r.Exit != nil {
		exit = "exit " + strconv.Itoa(*r.Exit)
	}
	if r.Stopped {
		stopped = "cut off"
	}
	counts := r.Counts
	result := words.Join(", ", exit, stopped, words.IfAny(counts.Passed, "passed"), words.IfAny(counts.Failed, "failed"), words.IfAny(counts.Skipped, "skipped"))
	if counts.Errors > 0 {
		result = words.Join(", ", result, words.Count(counts.Errors, "error"))
	}
	return cmp.Or(result, "no failures")
}

// When writes the run's time, in UTC.
func (r Run) When() string { return r.Time.Format(time.DateTime) }

// News sums up what changed with a run: "2 new, 1 fixed".
func (r Run) News() string {
	if base := r.Base; base != "" {
		r.Base = ""
		return "against " + base + ": " + r.News()
	}
	if r.Unchanged {
		return "no change"
	}
	return cmp.Or(words.Join(", ", words.IfAny(r.New, "new"), words.IfAny(r.Fixed, "fixed"), words.IfAny(r.NotRun, "not run"), r.lasting()), "-")
}

// lasting counts what is flaky or still failing. What has changed is among those, but a run does not store among which.
func (r Run) lasting() string {
	changed := words.IfAny(r.Changed, "changed")
	if r.Flaky > 0 && r.Still > 0 {
		changed = words.IfAny(r.Changed, "of these "+words.Number(r.Flaky+r.Still)+" changed")
	}
	return words.Join(", ", words.IfAny(r.Flaky, "flaky"), words.IfAny(r.Still, "still failing")) + pipeline.Parenthesize(changed)
}

// NewTable returns a writer that lines up tab-separated columns. Flush it.
func NewTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

// Text lists the runs, and shows how the troubled tests fared in the last ones.
func (h *History) Text(colour bool) string {
	var text strings.Builder
	text.WriteString(words.Join(" in ", h.Key+h.Where(), h.Worktree) + "\n\n")
	table := NewTable(&text)
	_, _ = fmt.Fprintln(table, "RUN\tTIME (UTC)\tREF\tRESULT\tCHANGES")
	for _, run := range h.Runs {
		_, _ = fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\n", run.Number, run.When(), cmp.Or(run.Ref, "-"), run.Result(), run.News())
	}
	_ = table.Flush() // A strings.Builder does not fail.
	text.WriteString(h.Grid().text(colour))
	return text.String()
}

// A Grid is how the troubled tests and errors fared in the last runs.
type Grid struct {
	Runs []Run
	// Rows has those that fail now first, and More counts those left out.
	Rows []GridRow
	More int
}

// A GridRow is one test or error.
type GridRow struct {
	Name  string
	Flaky bool
	// Outcomes has a letter for each run, or a space where nothing is known.
	Outcomes string
}

// Grid returns the history's grid, which has no rows if nothing has failed lately.
func (h *History) Grid() Grid {
	troubles := slices.DeleteFunc(slices.Clone(h.Troubles), func(t Trouble) bool { return t.Kind == Warning })
	slices.SortStableFunc(troubles, func(a, b Trouble) int { return cmp.Compare(min(b.Streak, 1), min(a.Streak, 1)) })
	grid := Grid{Runs: h.Runs[max(len(h.Runs)-flakyWindow, 0):], More: max(len(troubles)-maxGridRows, 0)}
	for _, trouble := range troubles[:len(troubles)-grid.More] {
		// On a branch, the outcomes go back into its base.
		outcomes := trouble.Outcomes[max(len(trouble.Outcomes)-len(grid.Runs), 0):]
		grid.Rows = append(grid.Rows, GridRow{
			Name: pipeline.Clip(trouble.Name, 160), Flaky: trouble.Flaky(), Outcomes: fmt.Sprintf("%*s", len(grid.Runs), outcomes),
		})
	}
	return grid
}

func (g Grid) text(colour bool) string {
	if len(g.Rows) == 0 {
		return ""
	}
	width := len(strconv.Itoa(g.Runs[len(g.Runs)-1].Number)) + 1
	var text strings.Builder
	text.WriteString("\nF failed, . passed, - not run\n")
	for _, run := range g.Runs {
		fmt.Fprintf(&text, "%*d", width, run.Number)
	}
	for _, row := range g.Rows {
		text.WriteString("\n")
		for _, outcome := range row.Outcomes {
			text.WriteString(strings.Repeat(" ", width-1) + cell(outcome, colour))
		}
		text.WriteString("  " + row.Name)
		if row.Flaky {
			text.WriteString(" (flaky)")
		}
	}
	if g.More > 0 {
		text.WriteString("\nand " + words.Number(g.More) + " more")
	}
	return text.String() + "\n"
}

func cell(outcome rune, colour bool) string {
	const red, green, yellow = "31", "32", "33"
	mark, code := string(outcome), yellow
	switch outcome {
	case Failed:
		code = red
	case Passed:
		mark = "."
		code = green
	}
	if !colour {
		return mark
	}
	return "\x1b[" + code + "m" + mark + "\x1b[0m"
}
