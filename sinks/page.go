package sinks

import (
	"github.com/pith/pith/internal/history"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

// A View lays out a summary for a report of about budget bytes.
type View func(summary *pipeline.Summary, budget int) *Page

// A Page is what a view would like to show.
type Page struct {
	Summary *pipeline.Summary
	Root    *pipeline.Node
	// Verbatim follows the nodes, whole or not at all.
	Verbatim string
	// Limit, if set, returns the size up to which nodes of a rank are shown, where that is below the budget.
	Limit func(rank int) int
	// Footer, if set, ends the page, given the size of the rest. It must not
	// grow as more nodes are shown, nor be longer than for a size of -1.
	Footer func(size int) string

	// Fallback, if set, builds the page that is used instead if this one does not
	// fit, or, if PrefersShorter is set, if the fallback comes out shorter.
	Fallback       func() *Page
	PrefersShorter bool
	// Rejects, if set, can turn down a shorter fallback once that is allocated.
	Rejects func(fallback *Page) bool

	// notesMasking says that there is room for maskingNote.
	notesMasking bool
}

// A Report is the finished text, with the summary behind it.
type Report struct {
	*pipeline.Summary
	Text string
	// History is the one that the run was added to, or nil.
	History *history.History

	// page is what Text was printed from, if it is known.
	page *Page
}

// Allocate returns the stage that lays out a summary with view, and marks the
// nodes that fit the budget. It fails with a [*BudgetError] if not even those of
// rank 0 do. It first judges and ranks the summary, if no stage has.
func Allocate(g *pipeline.Graph, view View, budget int) *pipeline.Stage[*pipeline.Summary, *Page] {
	return pipeline.Map(g, "allocate", func(summary *pipeline.Summary) (*Page, error) {
		stages.Conclude(summary)
		return view.Fit(summary, budget)
	})
}

// Report prints an allocated page.
func (p *Page) Report() *Report { return &Report{Summary: p.Summary, Text: p.String(), page: p} }

// Render returns the stage that turns an allocated page into a report.
func Render(g *pipeline.Graph) *pipeline.Stage[*Page, *Report] {
	return pipeline.Map(g, "render", func(page *Page) (*Report, error) {
		return page.Report(), nil
	})
}
