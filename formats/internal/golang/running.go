package golang

import (
	"maps"
	"slices"

	"github.com/pith/pith/pipeline"
)

const (
	// maxRunning bounds the subtests that wait in silence for their result,
	// which -v prints only when their parent ends.
	maxRunning = 100_000
	// testsPerBlock are allocated at once.
	testsPerBlock = 16
)

// A running is the set of tests that have started and have no result yet.
// Most end before the next starts, and so never enter the map.
type running struct {
	newest *test
	others map[string]*test
	// spare and block are the room for further tests.
	spare *test
	block []test
}

func (r *running) find(name string) *test {
	if r.newest != nil && r.newest.record.Text == name {
		return r.newest
	}
	return r.others[name]
}

func (r *running) start(name string) *test {
	if r.newest != nil {
		if r.others == nil {
			r.others = map[string]*test{}
		}
		r.newest.detach()
		r.others[r.newest.record.Text] = r.newest
	}
	r.newest = r.spare
	r.spare = nil
	if r.newest == nil {
		if len(r.block) == 0 {
			r.block = make([]test, testsPerBlock)
		}
		r.newest = &r.block[0]
		r.block = r.block[1:]
	}
	*r.newest = test{record: pipeline.Record{Role: pipeline.Test, Text: name}}
	return r.newest
}

// reuse takes back a test that has been emitted, if no other can point to it.
func (r *running) reuse(done *test) {
	if done.record.Level == pipeline.Pass && done.parent == nil && done.newestChild == nil {
		r.spare = done
	}
}

// adopt links a test that has just started to its parent, if it has one.
func (r *running) adopt(child *test) {
	if len(r.others) == 0 {
		return
	}
	for name, ok := parentOf(child.record.Text); ok; name, ok = parentOf(name) {
		child.parent = r.find(name)
		if child.parent != nil {
			child.parent.newestChild = child
			return
		}
	}
}

func (r *running) stop(done *test) {
	if done == r.newest {
		r.newest = nil
	} else {
		delete(r.others, done.record.Text)
	}
}

func (r *running) hasRoom() bool { return len(r.others) < maxRunning }

func (r *running) all() []*test {
	tests := slices.Collect(maps.Values(r.others))
	if r.newest != nil {
		tests = append(tests, r.newest)
	}
	return tests
}
