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

func (r Run) news() string {
	if base := r.Base; base != "" {
		r.Base = ""
		return "against " + base + ": " + r.news()
	}
	if r.Unchanged {
		return "no change"
	}
	return cmp.Or(words.Join(", ", words.IfAny(r.New, "new"), words.IfAny(r.Changed, "changed"), words.IfAny(r.Fixed, "fixed"),
		words.IfAny(r.NotRun, "not run"), words.IfAny(r.Flaky, "flaky"), words.IfAny(r.Still, "still failing")), "-")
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
		_, _ = fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\n", run.Number, run.When(), cmp.Or(run.Ref, "-"), run.Result(), run.news())
	}
	_ = table.Flush() // A strings.Builder does not fail.
	text.WriteString(h.grid(colour))
	return text.String()
}

func (h *History) grid(colour bool) string {
	troubles := slices.DeleteFunc(slices.Clone(h.Troubles), func(t Trouble) bool { return t.Kind == Warning })
	if len(troubles) == 0 {
		return ""
	}
	slices.SortStableFunc(troubles, func(a, b Trouble) int { return cmp.Compare(min(b.Streak, 1), min(a.Streak, 1)) })
	runs := h.Runs[max(len(h.Runs)-flakyWindow, 0):]
	width := len(strconv.Itoa(h.Last().Number)) + 1
	var grid strings.Builder
	grid.WriteString("\nF failed, . passed, - not run\n")
	for _, run := range runs {
		fmt.Fprintf(&grid, "%*d", width, run.Number)
	}
	for _, trouble := range troubles[:min(len(troubles), maxGridRows)] {
		grid.WriteString("\n")
		// On a branch, the outcomes go back into its base.
		for _, outcome := range fmt.Sprintf("%*s", len(runs), trouble.Outcomes[max(len(trouble.Outcomes)-len(runs), 0):]) {
			grid.WriteString(strings.Repeat(" ", width-1) + cell(outcome, colour))
		}
		grid.WriteString("  " + pipeline.Clip(trouble.Name, 160))
		if trouble.Flaky() {
			grid.WriteString(" (flaky)")
		}
	}
	if more := len(troubles) - maxGridRows; more > 0 {
		grid.WriteString("\nand " + words.Number(more) + " more")
	}
	return grid.String() + "\n"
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
