package testrun

import (
	"slices"

	"github.com/pith/pith/pipeline"
)

// markAttemptsFlaky marks the held failures of a key, back to the last one that is marked.
func (f *failures) markAttemptsFlaky(k key) {
	same := f.byKey[k]
	if same == nil {
		return
	}
	for i, test := range slices.Backward(same.tests) {
		if test.flaky && i < len(same.tests)-1 {
			return
		}
		test.flaky = true
	}
}

// joinRetries makes one failure of the attempts of a test. See [Options.CountsRetriesOnce].
func (r *Run) joinRetries(totals *pipeline.TestCounts) {
	tests := r.Failures()
	explained := r.counts.named.Failed
	for _, test := range tests {
		if test.Explained() && !test.flaky {
			explained++
		}
	}
	exceedsTotals := totals != nil && explained > totals.Failed

	byName := map[key]*Test{}
	for _, test := range tests {
		name := key{scope: test.Scope, name: test.Text}
		first := byName[name]
		isNewTest := first == nil || first.flaky != test.flaky
		if isNewTest {
			byName[name] = test
		} else if test.flaky || exceedsTotals {
			first.AbsorbAttempt(test)
			first.flaky = test.flaky
		}
	}
}

// AbsorbAttempt joins a later failure of the same test to t, which then shows
// only what that adds.
func (t *Test) AbsorbAttempt(later *Test) {
	t.nextAttempt()
	t.Absorb(later)
}

// MarkFlaky is [Run.Flaky] for one failure among its namesakes.
func (t *Test) MarkFlaky() { t.flaky = true }
