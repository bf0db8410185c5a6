package jvm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A task is one of Gradle's that may run tests.
type task struct {
	name, outcome string
	// held are its failed and skipped tests, and named counts all that it named.
	held   []*pipeline.Record
	named  pipeline.TestCounts
	totals *pipeline.TestCounts
	// early counts the failures that there was no room to hold.
	early   int
	crashed bool
}

// tasks follows the tests of a build. The lines of tasks take turns, and a task
// prints its counts only if it fails, so all are settled when the build ends.
type tasks struct {
	all    []*task
	byName map[string]*task
	// name is the task whose lines these are, and failing the last that had a failure.
	name    string
	failing *task
	held    int
	// current is the failure whose exception is being read.
	current *failure
	// output is what the test named printer has printed, and printing says that more may come.
	output   tail
	printer  string
	printing bool
	// started holds the tests that have no result yet, with their tasks.
	started []*pipeline.Record
	// ignored says that tests have failed without failing the build.
	ignored bool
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
	if len(t.all) >= maxHeld {
		t.all[len(t.all)-1].crashed = true
		return t.all[len(t.all)-1]
	}
	if t.byName == nil {
		t.byName = map[string]*task{}
	}
	added := &task{name: strings.Clone(t.name)}
	t.all = append(t.all, added)
	t.byName[added.name] = added
	return added
}

// crash says that a task has failed for another reason than its tests.
func (t *tasks) crash(name string) {
	if found := cmp.Or(t.byName[name], t.byName[""]); found != nil {
		found.crashed = true
	}
}

// readIndented takes a line of a test's exception or output.
func (t *tasks) readIndented(line *pipeline.Line) bool {
	switch text := line.Text; {
	case text != "" && scan.Indent(text) == 0:
		t.current = nil
		t.printing = false
		return false
	case t.current != nil:
		t.current.add(line, text)
	case t.printing && strings.HasPrefix(text, "    \tat "):
		t.output.cover(line)
	case t.printing:
		t.output.add(line, text)
	default:
		return false
	}
	return true
}

// read takes a test's event or a task's counts.
func (t *tasks) read(out *formats.Output, line *pipeline.Line) bool {
	if counts, ok := parseTotals(line.Text); ok {
		t.count(counts)
		return true
	}
	name, event := parseEvent(line.Text)
	switch {
	case strings.HasPrefix(event, "STANDARD_"):
		if name != t.printer {
			t.output.drop()
		}
		t.printer = name
		t.printing = true
		t.output.cover(line)
	case event == "STARTED" && strings.Contains(name, " > "):
		if len(t.started) < maxRunning {
			record := pipeline.NewRecord(pipeline.Test, pipeline.Fail, name)
			record.Cover(line)
			record.Scope, t.started = t.task().name, append(t.started, record)
		}
	case strings.Contains(name, " > "):
		t.started = slices.DeleteFunc(t.started, func(r *pipeline.Record) bool { return r.Text == name })
		t.result(out, line, name, event)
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
}

func (t *tasks) result(out *formats.Output, line *pipeline.Line, name, event string) {
	task := t.task()
	if t.held >= maxHeld {
		t.spill(out)
	}
	switch event {
	case "PASSED":
		task.named.Passed++
		out.EmitTest(line, pipeline.Pass, task.name, name)
		return
	case "SKIPPED":
		task.named.Skipped++
		record := pipeline.NewRecord(pipeline.Test, pipeline.Skip, name)
		record.Cover(line)
		task.held = append(task.held, record)
	default:
		class, _, _ := strings.Cut(name, " > ")
		task.named.Failed++
		t.current = newFailure(line, name, class)
		t.failing = task
		task.held = append(task.held, t.current.record)
		if t.printer == name {
			t.output.give(t.current.record, pipeline.Context)
		}
	}
	t.held++
}

func (t *tasks) spill(out *formats.Output) {
	for _, task := range t.all {
		task.emit(out, false)
		task.early = task.named.Failed
	}
	t.held = 0
}

func (t *task) emit(out *formats.Output, flaky bool) {
	for _, record := range t.held {
		record.Scope = t.name
		if flaky && record.Level == pipeline.Fail {
			formats.AsFlaky(record)
		}
		out.Emit(record)
	}
	t.held = nil
}

// end emits what is held. Totals stand for all that was emitted before them, so
// the tasks that have none come last.
func (t *tasks) end(out *formats.Output, succeeded, cutOff bool) {
	// A build whose tests failed succeeds if they passed when they were retried.
	flaky := succeeded && !t.ignored
	for _, task := range t.all {
		if task.totals == nil && task.named.Passed > 0 {
			task.totals = &task.named
		}
	}
	rank := func(t *task) int { return slices.Index([]bool{t.named.Passed > 0, t.totals != nil, true}, true) }
	slices.SortStableFunc(t.all, func(a, b *task) int { return rank(a) - rank(b) })
	for i, task := range t.all {
		task.emit(out, flaky)
		if task.totals != nil && flaky {
			task.totals.Failed = 0
		} else if task.totals != nil && i > 0 {
			task.totals.Failed -= task.early
		}
		if task.outcome != "SKIPPED" && task.outcome != "NO-SOURCE" {
			counted := task.totals != nil && task.totals != &task.named
			partial := task.crashed || !counted && (task.outcome == "FAILED" || cutOff && task.outcome == "")
			out.End(pipeline.Ending{Scope: task.name, Totals: task.totals, Partial: partial, NamesPasses: task.named.Passed > 0})
		}
	}
	if t.byName[""] == nil {
		out.End(pipeline.Ending{Partial: true}) // Only the tasks that were named have run.
	}
	for _, hung := range t.started {
		hung.Note = formats.DidNotFinish
		if hung.Text == t.printer {
			t.output.give(hung, pipeline.Context)
		}
		if cutOff {
			out.Emit(hung)
		}
	}
}
