package testrun

import (
	"slices"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// locate gives a failure the place of its deepest own frame, or else that of
// its assertion, unless the format has given it one.
func locate(failure *pipeline.Record) {
	quotes := failure.Detail.Quotes
	at := findDeepestFrame(quotes)
	if at >= 0 {
		preferTestFrame(quotes[at:])
	} else {
		at = findPlace(quotes, pipeline.Cause)
	}
	if at >= 0 && failure.Place.File == "" {
		failure.Place, _ = trace.Place(quotes[at].Text)
	}
}

// findDeepestFrame returns the index of the root cause's first own frame, or -1.
func findDeepestFrame(quotes []pipeline.Quote) int {
	for i, quote := range slices.Backward(quotes) {
		if !trace.IsCause(scan.Unindent(quote.Text)) {
			continue
		}
		if at := findPlace(quotes[i:], pipeline.Clue); at >= 0 {
			return i + at
		}
	}
	return findPlace(quotes, pipeline.Clue)
}

// findPlace returns the index of the first line of that weight which names a
// place in the user's code, or -1.
func findPlace(quotes []pipeline.Quote, weight pipeline.Weight) int {
	return slices.IndexFunc(quotes, func(quote pipeline.Quote) bool {
		if quote.Weight != weight {
			return false
		}
		place, ok := trace.Place(quote.Text)
		return ok && !trace.IsLibraryPath(place.File)
	})
}

// preferTestFrame makes the test's own line the clue after the deepest frame,
// which frames starts with. Those in between become context.
func preferTestFrame(frames []pipeline.Quote) {
	for i, frame := range frames {
		place, isFrame := trace.Place(frame.Text)
		if !isFrame || frame.Weight == pipeline.Cause {
			return
		}
		if !trace.IsTestFile(place.File) {
			continue
		}
		for between := 1; between < i; between++ {
			frames[between].Weight = pipeline.Context
		}
		frames[i].Weight = pipeline.Clue
		return
	}
}
