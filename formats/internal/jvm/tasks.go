package jvm

import (
	"cmp"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// maxTasks is how many tasks are told apart. The largest builds have a few thousand that may test.
const maxTasks = 10_000

// A task is one of Gradle's that may run tests.
type task struct {
	name, outcome string
	// named counts the tests that it named, and totals are its own counts.
	named   pipeline.TestCounts
	totals  *pipeline.TestCounts
	crashed bool
	// blamed says that the account of the build's failure names the task.
	blamed bool
	// countedRounds is how often it gave totals. Some versions do after each round of retries.
	countedRounds int
}

// tasks follows the tests of a build. The lines of tasks take turns, and a task
// prints its counts only if it fails, so all end when the build does.
type tasks struct {
	out    *formats.Output
	run    *testrun.Run
	all    []*task
	byName map[string]*task
	// name is the task whose lines these are, and failing the last that had a failure.
	name    string
	failing *task
	// exception is the one being read.
	exception *exception
	// output is what the test named printer has printed, and printing says that more may come.
	output   testrun.Capture
	printer  string
	printing bool
	// ignored says that tests have failed without failing the build.
	ignored bool
}

func newTasks(out *formats.Output) *tasks {
	return &tasks{out: out, run: testrun.New(out, testrun.Options{}), byName: map[string]*task{}}
}

// parseEvent reads "CartTest > total() FAILED".
func parseEvent(text string) (name, event string) {
	at := strings.LastIndexByte(text, ' ')
	event = text[at+1:]
	switch event {
	case "PASSED", "FAILED", "SKIPPED", "STARTED", "STANDARD_OUT", "STANDARD_ERROR":
		if at > 0 && scan.Indent(text) == 0 {
			return withoutWorkers(text[:at]), event
		}
	}
	return "", ""
}

// withoutWorkers takes the levels above a class off a name. A worker's number changes from run to run.
func withoutWorkers(name string) string {
	for scan.HasPrefix(name, "Gradle Test Run", "Gradle Test Executor ", "Gradle suite", "Gradle test") {
		_, name, _ = strings.Cut(name, " > ")
	}
	return name
}

// parseTotals reads "7 tests completed, 3 failed, 1 skipped".
func parseTotals(text string) (counts pipeline.TestCounts, ok bool) {
	completed, rest, _ := scan.Number(text)
	if !scan.HasPrefix(rest, " tests completed, ", " test completed, ") {
		return counts, false
	}
	for word, count := range scan.Tally(rest) {
		switch word {
		case "failed":
			counts.Failed = count
		case "skipped":
			counts.Skipped = count
		}
	}
	counts.Passed = max(completed-counts.Failed-counts.Skipped, 0)
	return counts, counts.Failed > 0
}

// mayTest rules out the commonest tasks that run no tests. Any name can be a test task's.
func mayTest(path string) bool {
	name := path[strings.LastIndexByte(path, ':')+1:]
	return !scan.HasPrefix(name, "compile", "process", "generate", "assemble", "merge", "package", "clean", "javadoc", "bundle", "extract") &&
		!scan.HasSuffix(name, "classes", "Classes", "jar", "Jar")
}

func (t *tasks) enter(name, outcome string) {
	t.name = name
	if !mayTest(name) {
		return
	}
	if entered := t.task(); outcome != "" {
		entered.outcome = strings.Clone(outcome)
	}
}

// task returns the current task. Past the limit, further ones share the last.
func (t *tasks) task() *task {
	if found := t.byName[t.name]; found != nil {
		return found
	}
	if len(t.all) >= maxTasks {
		t.all[len(t.all)-1].crashed = true
		return t.all[len(t.all)-1]
	}
	added := &task{name: strings.Clone(t.name)}
	t.all = append(t.all, added)
	t.byName[added.name] = added
	return added
}

// blame says that a task has failed, and crashed that the reason is not its tests.
func (t *tasks) blame(name string, crashed bool) {
	if found := cmp.Or(t.byName[name], t.byName[""]); found != nil {
		found.blamed = true
		found.crashed = found.crashed || crashed
	}
}

// readIndented takes a line of a test's exception or output.
func (t *tasks) readIndented(line *pipeline.Line) bool {
	switch text := line.Text; {
	case text != "" && scan.Indent(text) == 0:
		t.exception = nil
		t.printing = false
		return false
	case t.exception != nil:
		t.exception.add(line, text)
	case t.printing:
		capture(&t.output, line, strings.HasPrefix(text, "    \tat "))
	default:
		return false
	}
	return true
}

// read takes a test's event or a task's counts.
func (t *tasks) read(line *pipeline.Line) bool {
	if counts, ok := parseTotals(line.Text); ok {
		t.count(counts)
		return true
	}
	name, event := parseEvent(line.Text)
	switch {
	case strings.HasPrefix(event, "STANDARD_"):
		if name != t.printer {
			t.output.Reset()
		}
		t.printer = name
		t.printing = true
		t.output.Cover(line)
	case event == "STARTED" && strings.Contains(name, " > "):
		t.run.Start(line, testrun.ID{Scope: t.task().name, Name: name})
	case strings.Contains(name, " > "):
		t.result(line, name, event)
	default:
		return event != "" && name == ""
	}
	return true
}

func (t *tasks) count(counts pipeline.TestCounts) {
	// The counts go to standard error, and may land under another task's heading.
	counted := t.task()
	if counted.named.Failed == 0 && t.failing != nil && t.failing.totals == nil {
		counted = t.failing
	}
	// A task that retries counts on from its last round. A quiet build names no tasks.
	if counted.totals != nil && counted.name == "" {
		counts.Add(*counted.totals)
	}
	counted.totals = &counts
	if counted.name != "" {
		counted.countedRounds++
	}
}

func (t *tasks) result(line *pipeline.Line, name, event string) {
	level := pipeline.Fail
	switch event {
	case "PASSED":
		level = pipeline.Pass
	case "SKIPPED":
		level = pipeline.Skip
	}
	task := t.task()
	task.named.Count(level)
	failed := t.run.Result(line, testrun.ID{Scope: task.name, Name: name}, level)
	if failed == nil {
		return
	}
	class, _, _ := strings.Cut(name, " > ")
	t.exception = newException(failed, class)
	t.failing = task
	t.giveOutput(failed)
}

// giveOutput adds the captured output to test, if that printed it.
func (t *tasks) giveOutput(test *testrun.Test) {
	if test.Text == t.printer {
		t.output.MoveLastTo(&test.Record, shownOutput)
	}
}

// end emits the failures and each task's ending.
func (t *tasks) end(cutOff bool) {
	if cutOff {
		for _, test := range t.run.Unfinished() {
			t.giveOutput(test)
		}
		t.run.FailUnfinished()
	}
	t.run.Flush()
	for _, task := range t.all {
		if task.outcome != "SKIPPED" && task.outcome != "NO-SOURCE" {
			t.out.EndAmongOthers(task.ending(cutOff), task.named)
		}
	}
	if t.byName[""] == nil {
		t.out.End(pipeline.Ending{Partial: true}) // Only the tasks that were named have run.
	}
}

func (t *task) ending(cutOff bool) pipeline.Ending {
	stopped := t.outcome == "FAILED" || cutOff && t.outcome == ""
	ending := pipeline.Ending{
		Scope:       t.name,
		Totals:      t.totals,
		Partial:     t.crashed || stopped && t.totals == nil,
		NamesPasses: t.named.Passed > 0,
	}
	if ending.Totals == nil && ending.NamesPasses {
		ending.Totals = new(t.named)
	}
	return ending
}
