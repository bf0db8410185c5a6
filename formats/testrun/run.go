// Package testrun turns what a test runner says into records, so that a format
// only has to recognise lines.
//
// A format makes one [Run], and calls the action that each line stands for:
//
//	Start    a test begins
//	Output   a test prints something
//	Result   a test passes, fails or is skipped
//	Explain  the account of a failure begins
//	Recap    a closing list names a failure again
//	Totals   the runner counts its tests
//	End      the runner is done with a scope, such as a package or a file
//	Close    the output is over
//
// Any of them may be missing. Passes and skips are emitted at once. Failures
// are held until the scope ends, and the result, explanation and recap of one
// failure become one record.
//
// Failures that have the same name are namesakes. The second explanation of a
// name belongs to its second result, and so on. A namesake with a cause of its
// own is reported as "name #2".
package testrun

import (
	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// The bounds of a run. Tests past them are still counted.
const (
	// MaxHeld is how many failures wait for more to be said about them. A further
	// one is emitted with what is known of it when the next one comes.
	MaxHeld = 20_000
	// MaxRunning is how many silent tests wait for their result. Tests that have
	// printed something get further room.
	MaxRunning = 50_000
	// maxDetailBytes is the text that waiting tests may keep in full. It is
	// several times what the later stages keep.
	maxDetailBytes = 8 << 20
	// briefDetail is how many lines a test keeps after that: its best and its last.
	briefDetail = 5
)

// Options describe a runner's habits. The zero value suits most.
type Options struct {
	// Retries says that no two tests share an ID, so that a further result or
	// explanation is another attempt. A failure that then passes is flaky.
	Retries bool
	// CountsRetriesOnce is for a runner whose retries look like namesakes. They
	// become one failure if they are flaky or the totals have no room for them.
	CountsRetriesOnce bool
	// ExplainsAll says that the runner explains every failure. One that has no
	// explanation then stands only if the totals leave room for it, since a
	// test may have printed it.
	ExplainsAll bool
	// CountsPhases says that the runner counts a test twice if it fails and then
	// fails again in a [Test.Phase]. The report counts it once.
	CountsPhases bool
	// SubtestSeparator stands between the names of a test and its subtest. If it
	// is set, a test that fails only through subtests is counted but not listed.
	SubtestSeparator string
	// NewWeigher returns what weighs the lines given to [Test.Print]. Without
	// it they are context, apart from stack traces.
	NewWeigher func(*Test) Weigher
}

// An ID says which test a line is about.
type ID struct {
	// Scope is the test's package, file or task. Leave it empty if the runner
	// names that later: the test then gets the scope of the next ending.
	Scope string
	// Name is what the report and the history call the test.
	Name string
	// Key matches lines that spell the name differently, such as by a number
	// that they share. The last Name that is not empty is then the one reported.
	Key string
}

// A key is what the lines about one test have in common.
type key struct{ scope, name string }

// key takes a pointer, because copies of an ID add to the time of every test.
func (id *ID) key() key {
	name := id.Key
	if name == "" {
		name = id.Name
	}
	return key{scope: id.Scope, name: name[:min(len(name), pipeline.MaxText)]}
}

// A Run follows the tests of one runner. Scopes whose lines interleave, and
// which end apart, need a Run each.
type Run struct {
	out     *formats.Output
	options Options

	running   running
	queue     queue
	failures  failures
	namesakes namesakes
	// detailBytes is the size of the detail that waiting tests hold.
	detailBytes int
	// passedBody is shared by the tests of one scope that do not fail.
	passedBody *pipeline.Body
	// passed is the record of a queued test, and bodies are still unused.
	passed pipeline.Record
	bodies []spannedBody
	// lastScope lets the waiting tests of one scope share a copy of its name.
	lastScope string

	counts counts
	// ended says that no test has been heard of since the last ending.
	ended bool
}

// New returns a run that emits its records to out.
func New(out *formats.Output, options Options) *Run {
	return &Run{out: out, options: options}
}

// Start says that a test begins or goes on, and returns it. Line may be nil.
// The test must not be used after it has passed or been skipped.
func (r *Run) Start(line *pipeline.Line, id ID) *Test {
	r.ended = false
	test := r.findRunning(id.key())
	if test == nil {
		test = r.startNew(&id)
	}
	test.cover(line)
	return test
}

// Output gives text, which stands in line, to the test that printed it. If
// that is neither running nor a held failure, it starts.
func (r *Run) Output(line *pipeline.Line, id ID, text string) {
	test := r.Find(id)
	if test == nil {
		test = r.Start(line, id)
	}
	test.Print(line, text)
}

// Result says how a test ended: with [pipeline.Pass], [pipeline.Skip] or
// [pipeline.Fail]. It returns the test if it failed, and nil otherwise.
// Line may be nil.
func (r *Run) Result(line *pipeline.Line, id ID, level pipeline.Level) *Test {
	r.ended = false
	if level == pipeline.Fail {
		failed := r.mention(resultMention, id, r.takeRunning(id.key()))
		failed.announce(line)
		return failed
	}
	if r.options.Retries && level == pipeline.Pass {
		r.Flaky(id)
	}
	if queued := r.queue.front(&id); queued != nil && line != nil {
		r.emitQueued(queued, line, level)
		return nil
	}
	started := r.takeRunning(id.key())
	if started == nil && line != nil {
		r.counts.named.Count(level)
		r.out.EmitTest(line, level, id.Scope, id.Name)
		return nil
	}
	if started == nil {
		started = r.blankTest(&id)
	}
	r.emitPassed(started, line, level)
	return nil
}

// Explain says that the account of a failure begins at line, and returns the
// test to add it to. The test need not have had a result.
func (r *Run) Explain(line *pipeline.Line, id ID) *Test {
	failed := r.mention(explanationMention, id, r.takeRunning(id.key()))
	failed.announce(line)
	return failed
}

// ExplainMore is Explain for a runner that gives each error of a test its own
// heading. If all failures of that ID are explained, it returns the last.
func (r *Run) ExplainMore(line *pipeline.Line, id ID) *Test {
	failed := r.failures.last(id.key())
	if failed == nil || !failed.Explained() {
		return r.Explain(line, id)
	}
	r.turnTo(failed)
	failed.cover(line)
	return failed
}

// Recap says that a closing list names a failure, and returns the test. If the
// earlier lines are missing from the input, this one stands for them.
func (r *Run) Recap(line *pipeline.Line, id ID) *Test {
	failed := r.mention(recapMention, id, r.takeRunning(id.key()))
	failed.cover(line)
	return failed
}

// Flaky says that a held failure passed when it was run again, which makes it
// a warning. It counts no pass.
func (r *Run) Flaky(id ID) {
	if failed := r.failures.last(id.key()); failed != nil {
		failed.flaky = true
	}
	if r.options.CountsRetriesOnce {
		r.failures.markAttemptsFlaky(id.key())
	}
}

// AllFlaky is Flaky for every held failure.
func (r *Run) AllFlaky() {
	for _, failed := range r.Failures() {
		failed.flaky = true
	}
}

// Find returns the running test with that ID, or else the last held failure.
// It returns nil if there is neither.
func (r *Run) Find(id ID) *Test {
	if test := r.findRunning(id.key()); test != nil {
		return test
	}
	return r.failures.last(id.key())
}

// Drop forgets a running test or a held failure, which turned out to be none.
func (r *Run) Drop(test *Test) {
	if r.running.find(test.key) == test {
		r.running.remove(test)
	}
	r.release(test)
	test.dropped = true
}

// Unowned returns a test that is no part of the run. It gathers output whose
// owner is not known yet, for [Test.Absorb].
func (r *Run) Unowned() *Test {
	test := &Test{}
	test.reset(r, &ID{})
	return test
}

// emitPassed emits a test that passed or was skipped. These are most of a run,
// so they share a body, and the next test reuses the memory.
func (r *Run) emitPassed(test *Test, line *pipeline.Line, level pipeline.Level) {
	test.cover(line)
	test.Level = level
	if len(test.body.MoreSpans) > 0 {
		test.Body = &pipeline.Body{Scope: test.body.Scope, MoreSpans: test.body.MoreSpans}
	} else {
		test.Body = r.sharedBody(test.body.Scope)
	}
	r.counts.named.Count(level)
	r.out.Emit(&test.Record)
	r.release(test)
	r.running.recycle(test)
}

// sharedBody returns the body of the passed tests of a scope, or nil if that has no name.
func (r *Run) sharedBody(scope string) *pipeline.Body {
	if scope == "" {
		return nil
	}
	if r.passedBody == nil || r.passedBody.Scope != scope {
		r.passedBody = &pipeline.Body{Scope: pipeline.Copy(scope)}
	}
	return r.passedBody
}

// bound counts the detail of a test that is left waiting, and shortens it if
// the run holds too much.
func (r *Run) bound(test *Test) {
	r.release(test)
	if r.detailBytes > maxDetailBytes {
		test.Detail.Trim(briefDetail)
	}
	test.detailBytes = test.detailSize()
	r.detailBytes += test.detailBytes
}

// release undoes the counting of bound.
func (r *Run) release(test *Test) {
	r.detailBytes -= test.detailBytes
	test.detailBytes = 0
}
