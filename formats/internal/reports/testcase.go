package reports

import (
	"cmp"
	"strconv"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// unnamed stands for a title that is empty.
const unnamed = "(no name)"

// notRunnable is the obstacle of a test that its framework rejects.
const notRunnable = "not runnable"

// A testCase is the one that is open, or an error of a suite's own.
type testCase struct {
	open        bool
	name, scope string
	level       pipeline.Level
	extent      formats.Extent
	ofSuite     bool
	// obstacle is why a skipped test could not run, which is an error of the run.
	obstacle string
	// todo says that Node expects it to fail.
	todo    bool
	failure explanation
}

func (t *testCase) begin(extent formats.Extent) {
	t.open = true
	t.name = ""
	t.scope = ""
	t.level = pipeline.Pass
	t.extent = extent
	t.ofSuite = false
	t.obstacle = ""
	t.todo = false
	t.failure.reset()
}

// beginError begins a failure that is no test's.
func (t *testCase) beginError(extent formats.Extent, name string) {
	t.begin(extent)
	t.name = name
	t.level = pipeline.Fail
	t.ofSuite = true
}

// A tally emits the results of a report, and checks them against its counts.
type tally struct {
	out *formats.Output
	run *testrun.Run
	// declared is the most failures that the report has claimed, and found counts those seen.
	declared, found int
}

func newTally(out *formats.Output) tally {
	return tally{out: out, run: testrun.New(out, testrun.Options{})}
}

// emit emits a test that ends before line.Text[to].
func (t *tally) emit(test *testCase, line *pipeline.Line, to int) {
	test.open = false
	id := testrun.ID{Scope: test.scope, Name: cmp.Or(test.name, unnamed)}
	if test.obstacle != "" {
		t.run.Result(nil, id, pipeline.Skip)
		id.Name += ": " + test.obstacle
		test.level = pipeline.Fail
		test.ofSuite = true
	}
	test.extent.Cover(&t.run.Start(nil, id).Record, line, to)
	t.settle(id, test)
}

// settle gives a test that has started its result.
func (t *tally) settle(id testrun.ID, test *testCase) {
	failed := t.run.Result(nil, id, test.level)
	if failed == nil {
		return
	}
	t.found++
	failed.Detail = test.failure.finish()
	failed.Place = test.failure.place
	if test.ofSuite {
		failed.Role = pipeline.Entry
		failed.Level = pipeline.Error
	}
	t.run.Flush()
}

// end ends a report, whose last part runs from extent to line.Text[to]. Its own
// counts are too often wrong to be totals, but must not be read as green.
func (t *tally) end(extent formats.Extent, line *pipeline.Line, to int) {
	if t.declared > 0 && t.found == 0 {
		record := pipeline.NewRecord(pipeline.Entry, pipeline.Error, "the report names none of the failures and errors that it counts: "+strconv.Itoa(t.declared))
		extent.Cover(record, line, to)
		t.out.Emit(record)
	}
	t.declared = 0
	t.found = 0
	t.run.End(pipeline.Ending{NamesPasses: true})
}
