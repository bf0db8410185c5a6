package formats

import (
	"errors"
	"slices"

	"github.com/pith/pith/pipeline"
)

// maxStanding is how many runs in a row of one tool can be withdrawn together.
const maxStanding = 1000

// An Output receives the records of one stretch.
type Output struct {
	// Budget is the size of the report, so that a format which builds an
	// outline knows how much is worth keeping.
	Budget int
	// NoRedact says that secrets are to be left as they are. It matters only to
	// a format that knows more of them than their looks give away.
	NoRedact bool
	// Preceding are the lines right before the stretch that no format took. A
	// program that dies early says why before its runner prints anything.
	Preceding LastLines

	stretch *pipeline.Stretch
	// standing are the earlier rounds that have not been withdrawn.
	standing []*pipeline.Stretch
	lane     string
	send     func(*pipeline.Record)
	// named counts the tests emitted since the last ending with totals.
	named pipeline.TestCounts
	// namesPasses says that a pass was emitted.
	namesPasses bool
	// test is the record of EmitTest, and scope the body that such records share.
	test  pipeline.Record
	scope *pipeline.Body
}

// NewOutput opens a stretch of tool in a lane. Send must copy the record.
func NewOutput(tool *pipeline.Tool, lane string, send func(*pipeline.Record)) *Output {
	return &Output{stretch: &pipeline.Stretch{Tool: tool}, lane: lane, send: send}
}

// Emit sends a finished record, which must not be changed afterwards.
// A nil record is ignored.
func (o *Output) Emit(record *pipeline.Record) {
	if record == nil {
		return
	}
	if record.Role == pipeline.Test || record.Role == pipeline.Parent {
		o.named.Count(record.Level)
		o.namesPasses = o.namesPasses || record.Level == pipeline.Pass
	}
	record.Stretch = o.stretch
	record.Lane = o.lane
	o.send(record)
}

// EmitLine emits line as a record of its own.
func (o *Output) EmitLine(line *pipeline.Line, role pipeline.Role, level pipeline.Level) {
	record := pipeline.Record{Text: line.Text, Role: role, Level: level}
	record.Cover(line)
	o.Emit(&record)
}

// EmitTest emits a test whose result is one line and needs no detail. Those
// that do not fail are most of a run, so it allocates nothing for them.
func (o *Output) EmitTest(line *pipeline.Line, level pipeline.Level, scope, name string) {
	o.test = pipeline.Record{Role: pipeline.Test, Level: level, Text: pipeline.Clip(name, pipeline.MaxText)}
	if level == pipeline.Fail {
		o.test.Body = &pipeline.Body{Scope: scope}
	}
	o.test.Cover(line)
	if scope != "" && o.test.Body == nil {
		if o.scope == nil || o.scope.Scope != scope {
			o.scope = &pipeline.Body{Scope: pipeline.Copy(scope)}
		}
		o.test.Body = o.scope
	}
	o.Emit(&o.test)
}

// End says that the runner is done with a scope. Emit its tests first.
//
// Totals stand for all tests emitted since the last ending that had totals, and
// correct the run's counts. So give them for each scope or for the whole run,
// but not for both.
func (o *Output) End(ending pipeline.Ending) {
	ending.NamesPasses = ending.NamesPasses || o.namesPasses
	o.EndAmongOthers(ending, o.named)
}

// EndAmongOthers is End for a scope whose tests were emitted among those of
// other scopes. Its totals stand only for the tests that named counts.
func (o *Output) EndAmongOthers(ending pipeline.Ending, named pipeline.TestCounts) {
	if totals := ending.Totals; totals != nil {
		ending.Unnamed = pipeline.TestCounts{
			Passed:  totals.Passed - named.Passed,
			Skipped: totals.Skipped - named.Skipped,
			// A failure that was seen stands, whatever the runner counted.
			Failed: max(totals.Failed-named.Failed, 0),
		}
		o.named = pipeline.TestCounts{}
	}
	o.namesPasses = false
	o.state(pipeline.Body{Ending: &ending})
}

// Unprinted adds to the run's counts what the tool says it has left out.
func (o *Output) Unprinted(counts pipeline.Unprinted) { o.state(pipeline.Body{Unprinted: &counts}) }

// CutOff says that the output stopped before the tool had finished. The run
// then never reads as green, and history calls nothing gone.
func (o *Output) CutOff() { o.state(pipeline.Body{Event: pipeline.CutOff}) }

// StartOver begins a round of a watch mode, and withdraws the round before.
// Call it before the first round too.
func (o *Output) StartOver() {
	withdraw := o.NextRound()
	withdraw()
}

// MayStartOver is StartOver for a tool whose rounds look just like separate runs.
// The round before stands, unless the command is still running or was stopped.
func (o *Output) MayStartOver() {
	o.state(pipeline.Body{Event: pipeline.MaybeSuperseded})
	o.NextRound()
}

// NextRound is StartOver for a tool whose next round looks like a separate run
// at first. The round before stands, unless withdraw is called before the stretch ends.
func (o *Output) NextRound() (withdraw func()) {
	before := o.stretch
	o.named = pipeline.TestCounts{}
	o.stretch = &pipeline.Stretch{Tool: before.Tool, Round: before.Round + 1}
	if before.Round == 0 {
		return func() {}
	}
	if len(o.standing) < maxStanding {
		o.standing = append(o.standing, before)
	}
	return func() {
		o.standing = slices.DeleteFunc(o.standing, func(round *pipeline.Stretch) bool { return round == before })
		o.stateOf(before, pipeline.Superseded)
	}
}

// Withdraw takes back all rounds of a stretch that has ended. It is for the tokenizer,
// which may learn only later that a test of another runner started the tool.
func (o *Output) Withdraw() {
	for _, round := range o.standing {
		o.stateOf(round, pipeline.Withdrawn)
	}
	o.stateOf(o.stretch, pipeline.Withdrawn)
}

func (o *Output) stateOf(round *pipeline.Stretch, event pipeline.Event) {
	o.send(&pipeline.Record{Level: pipeline.Info, Lane: o.lane, Stretch: round, Body: &pipeline.Body{Event: event}})
}

// ErrLimit is wrapped by the error of a format that has called [Output.Refuse].
var ErrLimit = errors.New("the input is past a limit")

// Refuse fails the reduction, because the input is past a limit that the format
// states. Where a report is due whatever happens, that is only a warning.
func (o *Output) Refuse(reason string) {
	o.state(pipeline.Body{Event: pipeline.Refused, Note: reason})
}

// Outline emits the stretch's content.
func (o *Output) Outline(outline pipeline.Outline) { o.state(pipeline.Body{Outline: &outline}) }

func (o *Output) state(body pipeline.Body) {
	o.Emit(&pipeline.Record{Level: pipeline.Info, Body: &body})
}
