package sinks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// OverBroad is the warning for keep patterns that leave nothing to fold.
const OverBroad = "the keep patterns match nearly every line, so little was folded; use a narrower one"

// ExcerptOptions tune [ExcerptView].
type ExcerptOptions struct {
	// Command, if set, is echoed in the first line.
	Command string
	// Head and Tail are how many first and last lines are shown.
	Head, Tail int
	// Threshold is the number of lines up to which nothing is folded.
	Threshold int
	// Failures also keeps the lines of what the formats call a failure or error.
	Failures bool
	// Quiet leaves the OverBroad warning out of the text. It is still a notice.
	Quiet bool
}

// ExcerptView returns the view that keeps lines as they are, in their order:
// the first, the last and the kept ones, with a marker for each gap.
func ExcerptView(options ExcerptOptions) View {
	return func(summary *pipeline.Summary, budget int) *Page {
		if summary.Binary {
			return ReportView(ReportOptions{})(summary, budget)
		}
		e := &excerpt{layout: &layout{Summary: summary, budget: budget}, ExcerptOptions: options}
		if !summary.Transcript.Fits {
			return e.folded()
		}
		whole := e.whole()
		whole.Fallback = e.folded
		if summary.Lines > options.Threshold {
			whole.PrefersShorter = true
			whole.Footer = func(int) string { return e.warning() }
		}
		return whole
	}
}

type excerpt struct {
	*layout
	ExcerptOptions
}

// IsOverBroad reports whether the kept lines are so many that an excerpt of
// more than threshold lines could save at most a tenth.
func IsOverBroad(summary *pipeline.Summary, threshold int) bool {
	kept := 0
	for _, group := range summary.Groups {
		if group.Level == pipeline.Keep {
			kept += group.Lines
		}
	}
	return summary.Lines > threshold && kept > 0 && 10*kept >= 8*summary.Lines
}

func (e *excerpt) warning() string {
	if e.Quiet || !IsOverBroad(e.Summary, e.Threshold) {
		return ""
	}
	return "warning: " + OverBroad + "\n"
}

func (e *excerpt) folded() *Page {
	passage := newPassage(pipeline.LineRange{First: 1, Last: e.Lines}, e.plain)
	transcript := e.Transcript
	for nth, quote := range transcript.Head[:min(e.Head, len(transcript.Head))] {
		passage.offer(quote, endRank(nth))
	}
	for nth := range min(e.Tail, len(transcript.Tail)) {
		passage.offer(transcript.Tail[len(transcript.Tail)-1-nth], endRank(nth))
	}
	for i, quote := range transcript.Kept {
		rank := rankEvidence
		if scan.Alarm(quote.Text) >= pipeline.Alarming {
			rank = rankRound1
		}
		passage.offer(quote, rank+i)
	}
	e.offerFailures(passage)
	e.offerHeadings(passage)
	known := e.knownLines()
	lines := passage.node("", func(gap pipeline.LineRange, ref pipeline.Referrer) string {
		return markGap(gap, ref, known)
	})
	lines.WithChildren = false
	page := e.page(lines, e.readBy())
	if e.Command != "" {
		page.Root.Text = "$ " + pipeline.Clip(e.Command, e.lineWidth())
	}
	status := ""
	if e.Stopped() || e.Exit != nil && e.Exit.Code != 0 {
		status = tag + exitStatus(e.Summary) + "\n"
	}
	warning := e.warning()
	page.Footer = func(size int) string { return status + e.savings(size) + warning }
	return page
}

// markGap returns the marker for a gap, or its lines if they are no longer than that.
func markGap(gap pipeline.LineRange, ref pipeline.Referrer, known map[int]string) string {
	marker := "... [" + words.Join(", ", countLines(gap)+" omitted", ref(gap.Selector())) + "]"
	var hidden strings.Builder
	for number := gap.First; number <= gap.Last; number++ {
		text, isKnown := known[number]
		if !isKnown || hidden.Len()+len(text) > len(marker) {
			return marker
		}
		hidden.WriteString(text + "\n")
	}
	return strings.TrimSuffix(hidden.String(), "\n")
}

// knownLines returns the text of the lines that could fill a short gap, by number.
func (e *excerpt) knownLines() map[int]string {
	known := map[int]string{}
	for _, quote := range slices.Concat(e.Transcript.Head, e.Transcript.Tail, e.Transcript.Kept, e.Transcript.Short) {
		known[quote.Line] = pipeline.Unpad(quote.Text)
	}
	return known
}

// endRank keeps a large -head or -tail from crowding out the failures.
func endRank(nth int) int {
	const always = 5
	if nth < always {
		return rankLead + nth
	}
	return rankRound2 + nth
}

func (e *excerpt) offerFailures(passage *passage) {
	groups := slices.DeleteFunc(slices.Clone(e.Groups), func(g *pipeline.Group) bool {
		return !e.Failures || g.Level < pipeline.Error || g.Bulk
	})
	indented := e.indentedLines()
	for i, group := range groups[:min(len(groups), e.budget/shortestLine)] {
		passage.offer(group.Heading, rankFailures+i)
		for nth, at := range group.Detail.Order() {
			if quote := group.Detail.Quotes[at]; quote.Weight <= pipeline.Clue {
				quote.Text = cmp.Or(indented[unindent(quote)], quote.Text)
				passage.offer(quote, detailRank(nth))
			}
		}
	}
}

// indentedLines returns lines with the indentation that a format takes off its quotes.
func (e *excerpt) indentedLines() map[pipeline.Quote]string {
	indented := map[pipeline.Quote]string{}
	for _, line := range e.Transcript.Indented {
		indented[unindent(line)] = line.Text
	}
	return indented
}

func unindent(quote pipeline.Quote) pipeline.Quote {
	return pipeline.Quote{Text: strings.TrimSpace(quote.Text), Line: quote.Line}
}

// savings is the last line. For a size of -1 it is as long as it can be.
func (e *excerpt) savings(size int) string {
	before, after := Tokens(e.Bytes), Tokens(int64(size))
	percent := max(100*(before-after)/max(before, 1), 0)
	if size < 0 {
		percent = 100
		after = Tokens(int64(e.budget))
	}
	return fmt.Sprintf("Saved ~%d%% (~%s -> ~%s tokens)\n", percent, words.Number(before), words.Number(after))
}
