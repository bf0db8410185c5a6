package testrun

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// maxSpare is how many passed tests are kept for their memory. It is more than most tests have subtests.
const maxSpare = 4096

// running is the set of tests that have started and have no result yet. Most
// end before the next one starts, and so never enter the map.
type running struct {
	newest *Test
	// others goes by the hash of the key.
	others map[uint64]*Test
	// spare are tests that have passed, whose memory the next ones use.
	spare []*Test
	// overflowed says that a test was forgotten for lack of room.
	overflowed bool
}

func (k key) hash() uint64 {
	if k.scope == "" {
		return xxh3.HashString(k.name)
	}
	return xxh3.HashStringSeed(k.name, xxh3.HashString(k.scope))
}

func (s *running) find(k key) *Test {
	if s.newest != nil && s.newest.key == k {
		return s.newest
	}
	if len(s.others) == 0 {
		return nil
	}
	return s.others[k.hash()]
}

// remove takes a running test, or nil.
func (s *running) remove(test *Test) {
	if test == s.newest {
		s.newest = nil
	} else if test != nil {
		delete(s.others, test.keyHash)
	}
}

// forgetAll keeps the memory of an empty map, which the next scope would have to grow again.
func (s *running) forgetAll() {
	s.newest = nil
	s.overflowed = false
	if len(s.others) > 0 {
		s.others = nil
	}
}

// recycle takes a test that has been emitted.
func (s *running) recycle(test *Test) {
	if len(s.spare) < maxSpare {
		test.body.Detail = pipeline.Detail{}
		test.weigher = nil
		s.spare = append(s.spare, test)
	}
}

// unused returns a test that must be reset.
func (s *running) unused() *Test {
	last := len(s.spare) - 1
	if last < 0 {
		return &Test{}
	}
	test := s.spare[last]
	s.spare = s.spare[:last]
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
	test := r.running.unused()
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
		r.running.others = map[uint64]*Test{}
	}
	test.detach()
	r.bound(test)
	test.keyHash = test.key.hash()
	r.running.others[test.keyHash] = test
}

// Running returns the test with that ID if it has started and has no result,
// and nil otherwise.
func (r *Run) Running(id ID) *Test { return r.findRunning(id.key()) }

// Overflowed reports whether more tests are running than the run can remember.
func (r *Run) Overflowed() bool { return r.running.overflowed }

// Unfinished returns the running tests in the order in which they started.
func (r *Run) Unfinished() []*Test {
	r.startQueued()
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
