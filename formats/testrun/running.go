package testrun

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// running is the set of tests that have started and have no result yet. Most
// end before the next one starts, and so never enter the map.
type running struct {
	newest *Test
	others map[key]*Test
	// spare is a test that has passed, whose memory the next one uses.
	spare *Test
	// overflowed says that a test was forgotten for lack of room.
	overflowed bool
}

func (s *running) find(k key) *Test {
	if s.newest != nil && s.newest.key == k {
		return s.newest
	}
	if len(s.others) == 0 {
		return nil
	}
	return s.others[k]
}

// take removes a test and returns it, or nil if it is not running.
func (s *running) take(k key) *Test {
	test := s.find(k)
	if test == s.newest {
		s.newest = nil
	} else if test != nil {
		delete(s.others, k)
	}
	return test
}

// hasRoomFor prefers the tests whose output may explain a failure.
func (s *running) hasRoomFor(test *Test) bool {
	room := MaxRunning
	if len(test.Detail.Quotes) > 0 {
		room += MaxHeld
	}
	if test.HasCause() {
		room += MaxHeld
	}
	return len(s.others) < room
}

func (r *Run) blankTest(id *ID) *Test {
	test := r.running.spare
	r.running.spare = nil
	if test == nil {
		test = &Test{}
	}
	test.reset(r, id)
	return test
}

func (r *Run) startNew(id *ID) *Test {
	if previous := r.running.newest; previous != nil {
		r.keepRunning(previous)
	}
	r.running.newest = r.blankTest(id)
	return r.running.newest
}

func (r *Run) keepRunning(test *Test) {
	if !r.running.hasRoomFor(test) {
		r.running.overflowed = true
		return
	}
	if r.running.others == nil {
		r.running.others = map[key]*Test{}
	}
	test.detach()
	r.bound(test)
	r.running.others[test.key] = test
}

// Running returns the test with that ID if it has started and has no result,
// and nil otherwise.
func (r *Run) Running(id ID) *Test { return r.running.find(id.key()) }

// Overflowed reports whether more tests are running than the run can remember.
func (r *Run) Overflowed() bool { return r.running.overflowed }

// Unfinished returns the running tests in the order in which they started.
func (r *Run) Unfinished() []*Test {
	tests := slices.Collect(maps.Values(r.running.others))
	if r.running.newest != nil {
		tests = append(tests, r.running.newest)
	}
	slices.SortFunc(tests, func(a, b *Test) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.key.name, b.key.name), cmp.Compare(a.key.scope, b.key.scope))
	})
	return tests
}

// FailUnfinished fails the running tests, with the note that they did not
// finish. [Run.End] does so for a partial scope.
func (r *Run) FailUnfinished() {
	for _, test := range r.Unfinished() {
		failed := r.Result(nil, ID{Scope: test.key.scope, Key: test.key.name}, pipeline.Fail)
		failed.Note = formats.DidNotFinish
		failed.mentioned[explanationMention] = true
		r.counts.unfinished++
	}
}
