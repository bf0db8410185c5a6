package group

import (
	"slices"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// withPrintedError makes a clue of the last error that a failed test printed,
// since its assertion may say no more than that a command or a request failed.
func withPrintedError(detail pipeline.Detail) pipeline.Detail {
	best := -1
	for i, quote := range slices.Backward(detail.Quotes) {
		if quote.Weight != pipeline.Context {
			continue
		}
		if logs.Level(quote.Text) >= pipeline.Error {
			best = i
			break
		}
		if best < 0 && scan.Contains(quote.Text, "error: ", "Error: ") {
			best = i
		}
	}
	if best >= 0 {
		detail.Quotes = slices.Clone(detail.Quotes)
		detail.Quotes[best].Weight = pipeline.Clue
	}
	return detail
}
