package golang

import (
	"slices"
	"strings"

	"github.com/pith/pith/pipeline"
)

// A test is one test, or what a package printed outside of any.
type test struct {
	record     pipeline.Record
	transcript *transcript
	// failedChild says that a subtest has failed.
	failedChild bool
	// With -v, a subtest's result waits for its parent's. Unless it has paused,
	// it has returned once that has a newer child.
	parent, newestChild *test
	paused              bool
}

// detach copies the name out of its batch, for a test that is kept for long.
func (t *test) detach() { t.record.Text = strings.Clone(t.record.Text) }

func (t *test) hasReturned() bool {
	return t.parent != nil && (!t.paused && t.parent.newestChild != t || t.parent.hasReturned())
}

// complained reports whether a message of the test speaks of a failure.
func (t *test) complained() bool {
	return t.spoke() && slices.ContainsFunc(t.body().Detail.Quotes, func(quote pipeline.Quote) bool { return quote.Weight == pipeline.Cause })
}

// body returns the record's body. Most tests pass in silence and need none.
func (t *test) body() *pipeline.Body {
	if t.record.Body == nil {
		t.record.Body = &pipeline.Body{}
	}
	return t.record.Body
}

func (t *test) spoke() bool { return t.transcript != nil && t.transcript.spoke }

// absorb takes over what other printed, as a message of its own.
func (t *test) absorb(other *test) {
	if other == nil {
		return
	}
	t.body()
	t.record.Absorb(&other.record)
	if t.transcript == nil {
		t.transcript = &transcript{}
	}
	t.transcript.spoke = t.transcript.spoke || other.spoke()
}

func (t *test) print(text string, number int) {
	if t.transcript == nil {
		t.transcript = &transcript{}
	}
	printed, message := cutGluedMessage(text)
	t.transcript.add(&t.body().Detail, printed, number)
	if message != "" {
		t.transcript.add(&t.body().Detail, message, number)
	}
}
