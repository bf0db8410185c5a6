package testrun

import (
	"slices"

	"github.com/pith/pith/pipeline"
)

// refine leaves as a finished failure's cause only the lines that tell what
// went wrong, and finds its place. It serves every runner, since an assertion
// library prints the same lines under each.
func refine(failure *pipeline.Record) {
	detail := &failure.Detail
	// Tests that fail with one error may share their lines.
	detail.Quotes = slices.Clone(detail.Quotes)
	demoteHeadings(detail.Quotes)
	weighValues(detail.Quotes)
	joinLabels(detail.Quotes)
	for _, quote := range detail.Quotes {
		if quote.Weight == pipeline.Noise && quote.Text != "" {
			detail.Dropped++
		}
	}
	detail.Quotes = slices.DeleteFunc(detail.Quotes, func(quote pipeline.Quote) bool { return quote.Weight == pipeline.Noise })
	locate(failure)
}
