package testrun

import (
	"cmp"
	"slices"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// counts are those since the last ending that had totals.
type counts struct {
	// named are the tests emitted, and unnamed those given to Run.Count.
	named, unnamed pipeline.TestCounts
	unfinished     int
	// countedTwice is how many of the failures in the totals repeat another's test.
	countedTwice int
	// totals are the runner's own, once it has given them.
	totals *pipeline.TestCounts
}

// Count adds results that have no names, such as a row of dots. They stand in
// for totals that never come.
func (r *Run) Count(results pipeline.TestCounts) {
	r.ended = false
	r.counts.unnamed.Add(results)
}

// Counted returns the results since the last ending that had totals, apart from the held failures.
func (r *Run) Counted() pipeline.TestCounts {
	return *cmp.Or(r.counts.estimate(), &r.counts.named)
}

// Totals adds to the runner's own counts, which the next ending carries. They
// correct the report's, so give them for each scope or for the whole run, but
// not for both.
func (r *Run) Totals(totals pipeline.TestCounts) {
	r.ended = false
	if r.counts.totals == nil {
		r.counts.totals = &pipeline.TestCounts{}
	}
	r.counts.totals.Add(totals)
}

// End says that the runner is done with a scope, and emits all held failures.
// If the ending is partial, the running tests fail; otherwise they are forgotten.
// An ending without totals gets those given to [Run.Totals] or [Run.Count].
func (r *Run) End(ending pipeline.Ending) {
	if ending.Partial {
		r.FailUnfinished()
	}
	ending.Totals = cmp.Or(ending.Totals, r.counts.totals)
	r.flush(ending.Totals)
	if ending.Totals == nil {
		ending.Totals = r.counts.estimate()
	} else if r.counts.countedTwice > 0 {
		ending.Totals = new(*ending.Totals)
		ending.Totals.Failed = max(ending.Totals.Failed-r.counts.countedTwice, 0)
	}
	r.out.End(ending)
	if ending.Totals != nil {
		r.counts = counts{}
	}
	r.running.forgetAll()
	r.queue.empty()
	r.detailBytes = 0
	r.namesakes.endings++
	r.ended = true
}

// CutOff is End for a scope whose output stopped before the runner had finished.
func (r *Run) CutOff(ending pipeline.Ending) {
	ending.Partial = true
	r.End(ending)
	r.out.CutOff()
}

// Close ends the run, unless [Run.End] has. Without totals it was cut off.
func (r *Run) Close() {
	switch {
	case r.ended:
	case r.counts.totals != nil:
		r.End(pipeline.Ending{})
	default:
		r.CutOff(pipeline.Ending{})
	}
}

// Flush emits the held failures, of which the runner will say no more.
func (r *Run) Flush() { r.flush(nil) }

// DropUnexplained forgets the held failures that have no explanation. It is for
// a runner that has just explained them all, some under another spelling.
func (r *Run) DropUnexplained() {
	for _, test := range r.Failures() {
		if !test.Explained() {
			r.Drop(test)
		}
	}
}

// estimate returns the counts of a run that gave no totals, or nil if the
// records say it all.
func (c *counts) estimate() *pipeline.TestCounts {
	if c.unnamed == (pipeline.TestCounts{}) {
		return nil
	}
	return &pipeline.TestCounts{
		Passed:  c.named.Passed + c.unnamed.Passed,
		Skipped: c.named.Skipped + c.unnamed.Skipped,
		// A failure in a row of dots is named again where it is explained.
		Failed: max(c.named.Failed, c.unnamed.Failed+c.unfinished),
	}
}

func (r *Run) flush(totals *pipeline.TestCounts) {
	if len(r.failures.held) == 0 {
		return
	}
	if r.options.CountsRetriesOnce {
		r.joinRetries(totals)
	}
	if r.options.ExplainsAll && totals != nil {
		r.dropUnconfirmed(totals.Failed - r.counts.named.Failed)
	}
	joined := joinPhases(r.Failures())
	if r.options.CountsPhases {
		r.counts.unnamed.Failed = max(r.counts.unnamed.Failed-joined, 0)
		r.counts.countedTwice += joined
	}
	for _, test := range r.Failures() {
		r.emitFailure(test)
	}
	r.failures = failures{}
}

// dropUnconfirmed drops the unexplained failures that the totals have no room
// for. Those that a closing list names are the first to stay.
func (r *Run) dropUnconfirmed(room int) {
	var recapped, others []*Test
	for _, test := range r.Failures() {
		switch {
		case test.flaky || test.Role != pipeline.Test:
		case test.Explained():
			room--
		case test.Recapped():
			recapped = append(recapped, test)
		default:
			others = append(others, test)
		}
	}
	for i, test := range slices.Concat(recapped, others) {
		if i >= room {
			r.Drop(test)
		}
	}
}

// joinPhases makes one failure of a test that failed and then failed again at
// teardown. The failure of its own body leads. It returns how many it joined to another.
func joinPhases(tests []*Test) (joined int) {
	byName := map[key]*Test{}
	for _, test := range tests {
		name := key{scope: test.Scope, name: test.Text}
		first := byName[name]
		if first != nil && first.Phase != "" && test.Phase == "" {
			first, test = test, first
			byName[name] = first
		}
		if first == nil || test.Phase == "" {
			byName[name] = test
			continue
		}
		first.finish()
		first.Say("at "+test.Phase+":", pipeline.Clue)
		first.Absorb(test)
		joined++
	}
	return joined
}

func (r *Run) emitFailure(test *Test) {
	test.finish()
	r.Drop(test)
	if test.Role == pipeline.Test && !test.flaky {
		refine(&test.Record)
	}
	test.Note = cmp.Or(test.Note, test.Phase)
	hasFailedSubtest := test.failedSubtest || r.failures.parents[test.key]
	switch {
	case test.flaky:
		formats.AsFlaky(&test.Record)
	case test.Role != pipeline.Test:
	case hasFailedSubtest && !test.OwnMessage:
		test.Role = pipeline.Parent
	default:
		test.Text += r.namesakes.suffix(test)
	}
	if test.Role == pipeline.Test || test.Role == pipeline.Parent {
		r.counts.named.Count(test.Level)
	}
	r.out.Emit(&test.Record)
}
