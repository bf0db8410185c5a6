package testrun

import (
	"slices"

	"github.com/pith/pith/pipeline"
)

const (
	// maxQueueReach bounds how much of the input the queued tests keep in memory.
	maxQueueReach = 1 << 20
	// bodiesPerChunk is how many passed tests share one allocation for their bodies.
	bodiesPerChunk = 8
)

// A queue holds the tests of which only the start is known. Most pass in the order
// in which they started, and so never need a [Test]. Any other question about a
// running test first turns them all into ordinary ones.
type queue struct {
	tests []queuedTest
	// passed counts those at the front that are over.
	passed int
}

type queuedTest struct {
	id ID
	// text, number and span are those of the line that started it.
	text   string
	number int
	span   pipeline.Span
}

// front returns the oldest test if it has that ID, and nil otherwise.
func (q *queue) front(id *ID) *queuedTest {
	if q.passed == len(q.tests) || q.tests[q.passed].id != *id {
		return nil
	}
	return &q.tests[q.passed]
}

// add returns a new last test to fill. With append, each test would be copied twice.
func (q *queue) add() *queuedTest {
	count := len(q.tests)
	q.tests = slices.Grow(q.tests, 1)[:count+1]
	return &q.tests[count]
}

func (q *queue) dropFront() {
	q.passed++
	if q.passed == len(q.tests) {
		q.empty()
	}
}

func (q *queue) empty() {
	if len(q.tests) > 1 { // The next test overwrites the first, but the others would keep their text alive.
		clear(q.tests)
	}
	q.tests = q.tests[:0]
	q.passed = 0
}

// Queue is Start for a runner that gives each test a name of its own, and mostly
// gives the results in the order of the starts. It costs far less for a test that
// then passes without a word.
func (r *Run) Queue(line *pipeline.Line, id ID) {
	if len(r.queue.tests) > 0 && line.Span.End-r.queue.tests[0].span.Start > maxQueueReach {
		r.startQueued()
	}
	if r.running.find(id.key()) != nil {
		r.Start(line, id)
		return
	}
	r.ended = false
	queued := r.queue.add()
	// This is faster than one assignment, which stalls on the parts of the ID that were just stored.
	queued.id.Scope = id.Scope
	queued.id.Name = id.Name
	queued.id.Key = id.Key
	queued.text = line.Text
	queued.number = line.Number
	queued.span = cover(line)
}

// cover returns the part of the input that a record may take for a line, and marks it as taken.
func cover(line *pipeline.Line) pipeline.Span {
	var record pipeline.Record
	record.Cover(line)
	return record.Span
}

// IsRunning reports whether a test has started and has no result.
func (r *Run) IsRunning(id ID) bool { return r.queue.front(&id) != nil || r.Running(id) != nil }

// startQueued turns the queued tests into running ones.
func (r *Run) startQueued() {
	for i := r.queue.passed; i < len(r.queue.tests); i++ {
		queued := &r.queue.tests[i]
		test := r.running.find(queued.id.key())
		if test == nil {
			test = r.startNew(&queued.id)
		}
		test.cover(&pipeline.Line{Text: queued.text, Number: queued.number, Span: queued.span})
	}
	r.queue.empty()
}

// findRunning returns the running test with a key, or nil.
func (r *Run) findRunning(k key) *Test {
	test := r.running.find(k)
	if test != nil || len(r.queue.tests) == 0 {
		return test
	}
	r.startQueued()
	return r.running.find(k)
}

// takeRunning is findRunning for a test that is over.
func (r *Run) takeRunning(k key) *Test {
	test := r.findRunning(k)
	r.running.remove(test)
	return test
}

// emitQueued emits the test at the front of the queue, which has passed or been skipped.
func (r *Run) emitQueued(queued *queuedTest, line *pipeline.Line, level pipeline.Level) {
	record := &r.passed
	*record = pipeline.Record{Role: pipeline.Test, Level: level, Text: pipeline.Clip(queued.id.Name, pipeline.MaxText)}
	record.CoverSpan(queued.span, queued.number, 1)
	if queued.span.End != line.Span.Start {
		record.Body = r.bodyForSecondSpan()
		record.Scope = pipeline.Copy(queued.id.Scope)
	} else {
		record.Body = r.sharedBody(queued.id.Scope)
	}
	record.CoverSpan(cover(line), line.Number, 1)
	r.counts.named.Count(level)
	r.out.Emit(record)
	r.queue.dropFront()
}

// A spannedBody has room for the line of a result that stands apart from its start.
type spannedBody struct {
	pipeline.Body
	span [1]pipeline.Span
}

func (r *Run) bodyForSecondSpan() *pipeline.Body {
	if len(r.bodies) == 0 {
		r.bodies = make([]spannedBody, bodiesPerChunk)
	}
	body := &r.bodies[0]
	r.bodies = r.bodies[1:]
	body.MoreSpans = body.span[:0]
	return &body.Body
}
