package testrun

import (
	"slices"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A mention is one of the places where a runner speaks of a failure.
type mention uint8

const (
	resultMention mention = iota
	explanationMention
	recapMention
	mentionKinds
)

// failures holds the failed tests that have not been emitted.
type failures struct {
	held  []*Test
	byKey map[key]*sameKey
	// current is the failure that was mentioned last.
	current *Test
	// parents are the tests not heard of yet of which a subtest has failed.
	parents map[key]bool

	// overflow is the newest failure past MaxHeld, and overflowKind the mention
	// that made it. Only that kind makes further ones, so none counts twice.
	overflow     *Test
	overflowKind mention
}

// sameKey lists the held failures of one key.
type sameKey struct {
	tests []*Test
	// mentions counts how often each kind of mention has come.
	mentions [mentionKinds]int
}

func (f *failures) last(k key) *Test {
	var test *Test
	if f.overflow != nil && f.overflow.key == k {
		test = f.overflow
	} else if same := f.byKey[k]; same != nil {
		test = same.tests[len(same.tests)-1]
	}
	if test == nil || test.dropped {
		return nil
	}
	return test
}

// next returns the first failure of a key that lacks this kind of mention.
func (f *failures) next(kind mention, k key) *Test {
	same := f.byKey[k]
	for same != nil && same.mentions[kind] < len(same.tests) {
		test := same.tests[same.mentions[kind]]
		same.mentions[kind]++
		if !test.mentioned[kind] && !test.dropped {
			return test
		}
	}
	if last := f.last(k); last != nil && !last.mentioned[kind] {
		return last
	}
	return nil
}

// Failures returns the held failures, in the order of their first mention.
func (r *Run) Failures() []*Test {
	tests := slices.Clone(r.failures.held)
	if r.failures.overflow != nil {
		tests = append(tests, r.failures.overflow)
	}
	return slices.DeleteFunc(tests, func(test *Test) bool { return test.dropped })
}

// LastFailure returns the held failure that was mentioned last, or nil.
func (r *Run) LastFailure() *Test { return r.failures.current }

// mention returns the failure that a line speaks of, and makes it if need be.
// Started is the test if it was running until now.
func (r *Run) mention(kind mention, id ID, started *Test) *Test {
	r.ended = false
	failed := r.knownFailure(kind, id.key())
	switch {
	case failed != nil && started != nil:
		failed.Absorb(started)
	case failed == nil:
		failed = started
		if failed == nil {
			failed = r.blankTest(&id)
		}
		r.hold(kind, failed)
	}
	if id.Name != "" && id.Name != failed.Text {
		failed.Text = pipeline.Copy(id.Name)
	}
	failed.mentioned[kind] = true
	r.turnTo(failed)
	return failed
}

func (r *Run) knownFailure(kind mention, k key) *Test {
	if !r.options.Retries {
		return r.failures.next(kind, k)
	}
	failed := r.failures.last(k)
	if failed != nil && failed.mentioned[kind] && kind != recapMention {
		failed.nextAttempt()
	}
	return failed
}

// turnTo makes test the failure being read, and bounds the one before.
func (r *Run) turnTo(test *Test) {
	if previous := r.failures.current; previous != nil && previous != test && !previous.dropped {
		r.bound(previous)
	}
	r.failures.current = test
}

func (r *Run) hold(kind mention, test *Test) {
	f := &r.failures
	test.Level = pipeline.Fail
	test.detach()
	r.markParents(test.key)
	switch {
	case len(f.held) < MaxHeld:
		f.add(test)
	case f.overflow != nil && kind != f.overflowKind:
		test.dropped = true // It was emitted at an earlier mention.
	default:
		if f.overflow != nil && !f.overflow.dropped {
			r.emitFailure(f.overflow)
		}
		f.overflow = test
		f.overflowKind = kind
	}
}

func (f *failures) add(test *Test) {
	if f.byKey == nil {
		f.byKey = map[key]*sameKey{}
	}
	same := f.byKey[test.key]
	if same == nil {
		same = &sameKey{}
		f.byKey[test.key] = same
	}
	same.tests = append(same.tests, test)
	f.held = append(f.held, test)
}

// markParents notes that the tests around a failed one have a failed subtest.
func (r *Run) markParents(child key) {
	separator := r.options.SubtestSeparator
	if separator == "" {
		return
	}
	if r.failures.parents == nil {
		r.failures.parents = map[key]bool{}
	}
	for {
		name, _, isSubtest := scan.CutLast(child.name, separator)
		if !isSubtest {
			return
		}
		child.name = name
		if parent := r.findRunning(child); parent != nil {
			parent.failedSubtest = true
		} else if parent := r.failures.last(child); parent != nil {
			parent.failedSubtest = true
		} else if len(r.failures.parents) < MaxHeld {
			r.failures.parents[child] = true
		}
	}
}
