package ctest

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// An output is what a test printed, without the GoogleTest cases in it that
// passed, or that failed as an earlier one did.
type output struct {
	testrun.Capture
	// caseStart is how many lines come before the case that is running.
	caseStart int
	cases     cases
}

func (o *output) add(line *pipeline.Line, text string) {
	switch mark, rest := cutRelayedMark(text); mark {
	case "":
		o.cases.read(text)
	case markOK, markSkipped:
		o.Cover(line)
		o.Truncate(o.caseStart)
		return
	case markRun:
		o.caseStart = o.Len()
		o.cases.begin(rest)
	case markFailed:
		if isRepeat := o.cases.fail(); isRepeat {
			o.Cover(line)
			o.Truncate(o.caseStart)
			return
		}
		o.caseStart = o.Len() + 1
	}
	o.Add(line, text)
}

// cutRelayedMark is cutMark for the lines that CTest relays, which the router leaves whole.
func cutRelayedMark(text string) (mark, rest string) {
	if strings.HasSuffix(text, " ms)") {
		text = text[gtestGlue.Find(text, isTimedResult):]
	}
	return cutMark(text)
}

func (o *output) reset() {
	o.Reset()
	o.caseStart = 0
	o.cases = cases{}
}

// giveTo moves the lines to test, weighed.
func (o *output) giveTo(test *testrun.Test) {
	*test.Weigher().(*weigher) = weigher{test: test, asserts: o.hasAssertion(), repeats: o.cases.repeats}
	o.MoveTo(test)
	o.reset()
}

func (o *output) hasAssertion() bool {
	for quote := range o.Quotes() {
		if scan.Contains(quote.Text, ": Failure", ": FAILED:") {
			return true
		}
	}
	return false
}
