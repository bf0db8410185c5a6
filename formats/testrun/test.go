package testrun

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// A Test is one that is running or has failed. A format may change its record:
// the name, scope, note, place and detail, and the role of a failure that turns
// out to be no test.
type Test struct {
	pipeline.Record

	// Phase names where the test failed if that was not its own body, such as
	// "teardown". The failure then joins any other of the same name.
	Phase string
	// Definition is where the test is written, if the runner says so. It keeps
	// apart namesakes that fail in the same way.
	Definition string
	// OwnMessage says that the test has a message of its own, so that it is
	// listed even if a subtest failed too. Show sets it for a cause.
	OwnMessage bool
	// Parallel says that the test runs beside its siblings. It is for the format's use.
	Parallel bool

	run *Run
	key key
	// keyHash is set while the test waits among the running ones.
	keyHash uint64
	body    pipeline.Body
	weigher Weigher
	folder  *trace.Folder
	// earlier is the detail of the attempts before the current one.
	earlier *pipeline.Detail
	// detailBytes is the test's part of Run.detailBytes.
	detailBytes int

	mentioned                               [mentionKinds]bool
	failedSubtest, flaky, dropped, detached bool
}

// A Weigher adds what one test printed to its detail, each line with a weight.
type Weigher interface {
	// Add takes text, which comes from the given line of the input.
	Add(text string, number int)
	// Finish adds what is pending. No more text follows.
	Finish()
}

func (t *Test) reset(run *Run, id *ID) {
	*t = Test{}
	t.run = run
	t.key = id.key()
	t.Role = pipeline.Test
	t.Text = pipeline.Clip(id.Name, pipeline.MaxText)
	t.Body = &t.body
	t.Scope = id.Scope
}

// Print covers line, and gives text, which stands in it, to the test's weigher.
func (t *Test) Print(line *pipeline.Line, text string) {
	line.Printed = true
	weigher := t.Weigher()
	if weigher == nil {
		t.Show(line, text, pipeline.Context)
		return
	}
	t.cover(line)
	weigher.Add(text, line.Number)
}

// Show covers line, and adds text, which stands in it, to the detail. The text
// gets the given weight unless it is part of a stack trace.
func (t *Test) Show(line *pipeline.Line, text string, weight pipeline.Weight) {
	t.cover(line)
	t.OwnMessage = t.OwnMessage || weight == pipeline.Cause
	t.Folder().Add(&t.Detail, pipeline.Quote{Text: text, Line: line.Number, Weight: weight})
}

// Folder returns what shortens the test's stack traces.
func (t *Test) Folder() *trace.Folder {
	if t.folder == nil {
		t.folder = &trace.Folder{}
	}
	return t.folder
}

// Weigher returns the one that [Options.NewWeigher] makes for the test's
// current attempt, or nil without that option.
func (t *Test) Weigher() Weigher {
	if t.weigher == nil && t.run.options.NewWeigher != nil {
		t.weigher = t.run.options.NewWeigher(t)
	}
	return t.weigher
}

// Absorb takes over the lines and the detail of other, which is then dropped.
func (t *Test) Absorb(other *Test) {
	other.finish()
	t.Record.Absorb(&other.Record)
	t.OwnMessage = t.OwnMessage || other.OwnMessage
	for kind, mentioned := range other.mentioned {
		t.mentioned[kind] = t.mentioned[kind] || mentioned
	}
	t.run.Drop(other)
}

// Explained reports whether [Run.Explain] has been called for the test.
func (t *Test) Explained() bool { return t.mentioned[explanationMention] }

// Recapped reports whether [Run.Recap] has been called for the test.
func (t *Test) Recapped() bool { return t.mentioned[recapMention] }

// HasCause reports whether a line of the detail has the weight of a cause.
func (t *Test) HasCause() bool {
	return slices.ContainsFunc(t.Detail.Quotes, func(quote pipeline.Quote) bool { return quote.Weight == pipeline.Cause })
}

// cover is Cover for a line that may be nil. It copies no heading, which most tests never need.
func (t *Test) cover(line *pipeline.Line) {
	if line == nil {
		return
	}
	if t.Heading.Line == 0 && !t.detached {
		t.Heading = pipeline.Quote{Text: line.Text, Line: line.Number}
	}
	t.Cover(line)
}

func (t *Test) announce(line *pipeline.Line) {
	if line != nil {
		t.Announce(line)
		t.Cover(line)
	}
}

// detach copies the test's text out of the input, for a wait that may be long.
func (t *Test) detach() {
	if t.detached {
		return
	}
	t.detached = true
	t.Text = pipeline.Copy(t.Text)
	t.Scope = cloneOr(t.Scope, t.run.lastScope)
	t.run.lastScope = t.Scope
	t.Heading.Text = pipeline.Copy(t.Heading.Text)
	t.key = key{scope: cloneOr(t.key.scope, t.Scope), name: cloneOr(t.key.name, t.Text)}
}

// cloneOr returns a copy of text, which is spare if that is equal.
func cloneOr(text, spare string) string {
	if text == spare {
		return spare
	}
	return strings.Clone(text)
}

func (t *Test) detailSize() int {
	const quoteOverhead = 32 // The size of a pipeline.Quote.
	size := 0
	for _, quote := range t.Detail.Quotes {
		size += len(quote.Text) + quoteOverhead
	}
	return size
}

// nextAttempt sets the detail so far aside, so that a repeat of it is not shown.
func (t *Test) nextAttempt() {
	t.finish()
	t.earlier = new(t.Detail)
	t.Detail = pipeline.Detail{}
	t.folder = nil
	t.flaky = false
}

// finish completes the detail: that of the earlier attempts, and what the last one adds.
func (t *Test) finish() {
	if t.weigher != nil {
		t.weigher.Finish()
		t.weigher = nil
	}
	if t.earlier == nil {
		return
	}
	latest := t.Detail
	t.Detail = *t.earlier
	t.earlier = nil
	known := map[string]bool{}
	for _, quote := range t.Detail.Quotes {
		known[quote.Text] = true
	}
	t.Detail.Dropped += latest.Dropped
	for _, quote := range latest.Quotes {
		if known[quote.Text] {
			quote.Weight = pipeline.Noise
		}
		t.Detail.Add(quote)
	}
}

// Forget discards the detail so far, for a runner that is about to give it again.
func (t *Test) Forget() {
	t.finish()
	t.Detail = pipeline.Detail{}
	t.folder = nil
}
