package testrun

import (
	"slices"

	"github.com/pith/pith/pipeline"
)

const (
	// tailLines is how many lines a Tail keeps: enough to show what a test did last.
	tailLines = 8
	// maxRecentTails is how many tests' output waits for the result of their scope.
	maxRecentTails = 256
	// maxKeptTails is how many tests' output, of scopes that failed, waits for the explanations.
	maxKeptTails = 4000
	// maxTailGap bounds the input that recent output holds in memory: a message
	// is copied if the next is further off than this.
	maxTailGap = 32 << 10
)

// A Tail keeps the last lines of labelled messages, such as a console's, in
// case a test fails. Unlike a [Capture] it neither copies nor claims the lines
// until then. The zero value is ready.
type Tail struct {
	lines [tailLines]tailLine
	count int
	label string
}

type tailLine struct {
	label, text string
	number      int
	span        pipeline.Span
}

// Begin starts a message, whose first line is shown behind the label.
func (t *Tail) Begin(label string) { t.label = label }

// Add keeps text, which stands in line.
func (t *Tail) Add(line *pipeline.Line, text string) {
	line.Printed = true
	t.lines[t.count%tailLines] = tailLine{label: t.label, text: text, number: line.Number, span: line.Span}
	t.count++
	t.label = "  "
}

// Reset forgets the lines.
func (t *Tail) Reset() { t.count = 0 }

// MoveTo makes the lines context of a failure, and forgets them.
func (t *Tail) MoveTo(failure *pipeline.Record) {
	for i := max(t.count-tailLines, 0); i < t.count; i++ {
		line := t.lines[i%tailLines]
		failure.CoverSpan(line.span, line.number, 1)
		failure.Detail.Add(pipeline.Quote{Text: line.label + line.text, Line: line.number, Weight: pipeline.Context})
	}
	t.Reset()
}

// Tails keeps a [Tail] for each test, for a runner that prints a test's output
// long before its failure and may never say that it passed. The zero value is ready.
type Tails struct {
	// recent is a ring, in which the test before next printed last.
	recent []ownedTail
	next   int
	// end is where in the input the last message stopped.
	end  int64
	kept map[key]*Tail
}

type ownedTail struct {
	Tail
	owner key
}

// detach copies the text out of the input, for a wait that may be long.
func (t *ownedTail) detach() {
	t.owner = key{scope: pipeline.Copy(t.owner.scope), name: pipeline.Copy(t.owner.name)}
	for i := range min(t.count, tailLines) {
		t.lines[i].text = pipeline.Copy(t.lines[i].text)
	}
}

// Begin starts a message of a test, which line announces.
func (t *Tails) Begin(line *pipeline.Line, id ID, label string) {
	if len(t.recent) > 0 && line.Span.Start-t.end > maxTailGap {
		t.last().detach()
	}
	if len(t.recent) == 0 || t.last().owner != id.key() {
		t.next %= maxRecentTails
		if t.next == len(t.recent) {
			t.recent = append(t.recent, ownedTail{})
		}
		t.next++
		t.last().owner = id.key()
		t.last().Reset()
	}
	t.last().Begin(label)
}

// Add adds line to the message that has begun.
func (t *Tails) Add(line *pipeline.Line) {
	t.last().Add(line, line.Text)
	t.end = line.Span.End
}

// Keep saves the recent output of a scope in which a test has failed.
func (t *Tails) Keep(scope string) {
	for i := range t.recent {
		recent := &t.recent[(t.next+i)%len(t.recent)]
		if recent.owner.scope != scope || len(t.kept) >= maxKeptTails {
			continue
		}
		if t.kept == nil {
			t.kept = map[key]*Tail{}
		}
		kept := *recent
		kept.detach()
		t.kept[kept.owner] = &kept.Tail
		recent.owner = key{}
	}
}

// MoveTo gives a failure what the test with that ID printed.
func (t *Tails) MoveTo(failure *pipeline.Record, id ID) {
	owner := id.key()
	if kept := t.kept[owner]; kept != nil {
		kept.MoveTo(failure)
	} else if at := slices.IndexFunc(t.recent, func(tail ownedTail) bool { return tail.owner == owner }); at >= 0 {
		t.recent[at].MoveTo(failure)
	}
}

func (t *Tails) last() *ownedTail { return &t.recent[t.next-1] }
