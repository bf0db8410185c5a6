package usage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pith/pith/internal/words"
)

// The lists are short enough for all to fit on a screen.
const (
	maxBest     = 7
	maxWorst    = 3
	maxExpanded = 5
)

// row lays out both lists: two figures and a command.
const row = "%10s  %9s  %s\n"

// Text returns the totals, the commands by bytes saved, and those that most often needed an expansion.
func (s *Stats) Text() string {
	var skipped string
	if s.SkippedLines > 0 {
		skipped = "Left out: " + words.Count(s.SkippedLines, "damaged line") + " of the ledger.\n"
	}
	if len(s.Commands) == 0 {
		return "No reports are recorded.\n" + skipped
	}
	return words.Join("\n", s.totalText(), s.savingsText(), s.expansionsText(), skipped)
}

func (s *Stats) totalText() string {
	t := s.Total
	verdict := fmt.Sprintf("pith saved %s (~%s)", words.Size(t.SavedBytes), words.Count(t.SavedTokens, "token"))
	if t.SavedBytes < 0 {
		verdict = fmt.Sprintf("pith cost %s (~%s) more than it saved", words.Size(-t.SavedBytes), words.Count(-t.SavedTokens, "token"))
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Since %s, %s.\n", s.Since.Format(time.DateOnly), verdict)
	fmt.Fprintf(&text, "%10s  would have been shown without pith, of %s printed\n", words.Size(t.BaselineBytes), words.Size(t.OutputBytes))
	fmt.Fprintf(&text, "%10s  in %s\n", signedSize(-t.ReportBytes), words.Count(t.Reports, "report"))
	fmt.Fprintf(&text, "%10s  in %s\n", signedSize(-t.ExpansionBytes), words.Count(t.Expansions, "expansion"))
	fmt.Fprintf(&text, "Output counts up to the agent's own limit, or %s a command if the agent is unknown.\n", words.Size(defaultLimit))
	return text.String()
}

// savingsText leaves out the middle of a long list, so that the commands that cost most are seen.
func (s *Stats) savingsText() string {
	var text strings.Builder
	fmt.Fprintf(&text, row, "SAVED", "REPORTS", "COMMAND")
	hidden := len(s.Commands) - maxBest - maxWorst
	for i, c := range s.Commands {
		switch {
		case i < maxBest || i >= maxBest+hidden:
			fmt.Fprintf(&text, row, signedSize(c.SavedBytes), words.Number(c.Reports), c.Name)
		case i == maxBest:
			fmt.Fprintf(&text, row, "", "", "… "+words.Number(hidden)+" more; -json lists all")
		}
	}
	return text.String()
}

func (s *Stats) expansionsText() string {
	expanded := slices.DeleteFunc(slices.Clone(s.Commands), func(c *Command) bool { return c.ExpandedReports == 0 })
	if len(expanded) == 0 {
		return ""
	}
	slices.SortStableFunc(expanded, func(a, b *Command) int {
		return cmp.Or(b.ExpandedReports-a.ExpandedReports, a.Reports-b.Reports)
	})
	var text strings.Builder
	fmt.Fprintf(&text, row, "EXPANDED", "COST", "COMMAND")
	for _, c := range expanded[:min(len(expanded), maxExpanded)] {
		fmt.Fprintf(&text, row, words.Number(c.ExpandedReports)+" of "+words.Number(c.Reports), words.Size(c.ExpansionBytes), c.Name)
	}
	return text.String()
}

func signedSize(bytes int64) string {
	if bytes < 0 {
		return "-" + words.Size(-bytes)
	}
	return words.Size(bytes)
}
