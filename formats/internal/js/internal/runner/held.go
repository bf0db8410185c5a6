package runner

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

const (
	// MaxHeld bounds the failures that wait for more to be said about them.
	MaxHeld = 10_000
	// heldLines is how much detail each keeps while it waits.
	heldLines = 40
)

// Held gathers the failures of a runner that first marks a test as failed, and
// later explains it once for each of its errors.
type Held struct {
	Out *formats.Output
	// Separator stands between the titles in a test's name.
	Separator string

	marked, explained tests
}

type testID struct{ scope, name string }

// tests is a bounded set that keeps its order.
type tests struct {
	order []testID
	byID  map[testID]*pipeline.Record
}

func (t *tests) put(id testID, record *pipeline.Record) bool {
	if len(t.order) >= MaxHeld {
		return false
	}
	if t.byID == nil {
		t.byID = map[testID]*pipeline.Record{}
	}
	t.order = append(t.order, id)
	t.byID[id] = record
	return true
}

func (t *tests) emit(out *formats.Output) {
	for _, id := range t.order {
		out.Emit(t.byID[id])
		delete(t.byID, id)
	}
}

// ownTitle leaves out a test's suites, as some listings do.
func (h *Held) ownTitle(record *pipeline.Record) testID {
	name := record.Text
	if at := strings.LastIndex(name, h.Separator); at >= 0 {
		name = name[at+len(h.Separator):]
	}
	return testID{record.Scope, name}
}

// Mark notes a failure that stands as it is if the explanation never comes.
func (h *Held) Mark(record *pipeline.Record) { h.marked.put(h.ownTitle(record), record) }

// Explain adds a failure with its detail, or more detail to one of that name.
func (h *Held) Explain(record *pipeline.Record) {
	delete(h.marked.byID, h.ownTitle(record))
	id := testID{record.Scope, record.Text}
	if first := h.explained.byID[id]; first != nil {
		first.Absorb(record)
		record = first
	} else if !h.explained.put(id, record) {
		h.Out.Emit(record)
		return
	}
	record.Detail.Trim(heldLines)
}

// Flush emits the failures. Those that were only marked count if the runner
// was cut off; otherwise they were explained under another spelling.
func (h *Held) Flush(cutOff bool) {
	h.explained.emit(h.Out)
	if cutOff {
		h.marked.emit(h.Out)
	}
	h.marked = tests{}
	h.explained = tests{}
}
