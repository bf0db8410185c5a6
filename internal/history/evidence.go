package history

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/pith/pith/pipeline"
)

// Evidence is what a run says about the troubles that it does not show.
type evidence struct {
	*comparison
	// scoped marks the runs of a tool (scopes with no name) that name their scopes.
	scoped map[pipeline.Scope]bool
	// vanished and appeared count the tests that stopped and started failing,
	// in each scope and in each run of a tool.
	vanished, appeared map[pipeline.Scope]int
	// failing holds the names of the failed tests of each scope, and failingInRun those of each run of a tool.
	failing, failingInRun testNames
	before                map[pipeline.Scope]Totals
	// firstNew is the first thing to fail that did not fail before.
	firstNew *occurrence
	// reach is measured when a diagnostic is missing, which in many runs none is.
	reach func() *reach
}

type testNames map[pipeline.Scope]map[string]bool

func (t testNames) add(scope pipeline.Scope, name string) {
	if t[scope] == nil {
		t[scope] = map[string]bool{}
	}
	t[scope][name] = true
}

func wholeRun(scope pipeline.Scope) pipeline.Scope {
	scope.Name = ""
	return scope
}

func (c *comparison) weighEvidence() *evidence {
	e := &evidence{
		comparison: c, scoped: map[pipeline.Scope]bool{}, vanished: map[pipeline.Scope]int{}, appeared: map[pipeline.Scope]int{},
		failing: testNames{}, failingInRun: testNames{}, before: map[pipeline.Scope]Totals{}, reach: sync.OnceValue(c.measureReach),
	}
	count := func(counts map[pipeline.Scope]int, scope pipeline.Scope) {
		counts[scope]++
		if scope.Name != "" {
			counts[wholeRun(scope)]++
		}
	}
	for scope := range c.summary.Tests.Endings {
		e.scoped[wholeRun(scope)] = e.scoped[wholeRun(scope)] || scope.Name != ""
	}
	for _, totals := range c.history.Totals {
		e.before[totals.Scope] = totals
	}
	for _, trouble := range c.history.Troubles {
		if trouble.Kind == Test && trouble.last() == Failed && c.seen[trouble.Key] == nil {
			count(e.vanished, trouble.Scope)
		}
	}
	for _, now := range c.occurrences {
		isNew := now.Kind != Warning && !c.failedBefore(now.Key)
		if isNew && e.firstNew == nil {
			e.firstNew = now
		}
		if now.Kind != Test {
			continue
		}
		e.failing.add(now.Scope, now.Test)
		e.failingInRun.add(wholeRun(now.Scope), now.Test)
		if isNew {
			count(e.appeared, now.Scope)
		}
	}
	return e
}

// outcome says what became of a trouble that the run does not show.
func (e *evidence) outcome(trouble *Trouble) byte {
	tests := &e.summary.Tests
	var passed bool
	switch {
	case trouble.Kind != Test:
		passed = !e.summary.Stopped() && !e.overflowed[pipeline.Error] && !e.stoppedBefore(trouble)
	case tests.Parents.Has(trouble.Key):
		return Failed
	case trouble.isAmong(tests.Passed):
		passed = true
	default:
		passed = !tests.Skipped.Has(trouble.Key) && !e.overflowed[pipeline.Fail] && e.passedUnnamed(trouble)
	}
	if passed && !e.restsOnRepository(trouble) {
		return Passed
	}
	return NotRun
}

// restsOnRepository reports whether only a repository's format says that a trouble is gone. Its word
// on its own troubles is enough if the run is known to have passed, or is plainly still red.
func (e *evidence) restsOnRepository(trouble *Trouble) bool {
	tools := e.summary.Tools
	at := slices.IndexFunc(tools, func(tool *pipeline.Tool) bool { return tool.Name == trouble.Scope.Tool })
	if at < 0 {
		// Its own runner is absent, and a pass of the same name says nothing.
		return trouble.Kind == Test && len(e.summary.FormatFiles()) > 0
	}
	showsFailure := e.summary.Failed() && !e.isUnexplained()
	return tools[at].Untrusted && !e.summary.Passed && !showsFailure
}

// stoppedBefore reports whether the run may have failed before it came to where an error used to be.
func (e *evidence) stoppedBefore(trouble *Trouble) bool {
	switch {
	case !e.summary.Failed():
		return false
	case trouble.Kind == Diagnostic:
		return !e.compiledAgain(trouble)
	case e.firstNew == nil:
		return e.isUnexplained() && e.summary.Lines < trouble.Line
	case trouble.Scope.Tool == string(pipeline.Logs) && e.firstNew.Kind == LogError:
		return e.summary.Lines < trouble.Line
	}
	return !e.ranAgain(trouble) && e.firstNew.Kind != Test && e.firstNew.Line <= trouble.Line
}

func (e *evidence) ranAgain(trouble *Trouble) bool {
	return slices.ContainsFunc(e.summary.Tools, func(tool *pipeline.Tool) bool {
		return tool.Name == trouble.Scope.Tool && tool.Family != pipeline.Logs
	})
}

// isUnexplained reports whether the run shows no failed test and no error.
func (e *evidence) isUnexplained() bool {
	return e.summary.Counts.Failed == 0 && e.summary.Counts.Errors == 0
}

// passedUnnamed reports whether a test that the output does not name has
// passed: the output names no passes, its scope ran to the end, no test around
// it failed, and the counts agree.
func (e *evidence) passedUnnamed(trouble *Trouble) bool {
	tests, scope := &e.summary.Tests, trouble.Scope
	ending, ended := tests.Ending(scope)
	failures := len(e.failing[scope])
	if !ended && !e.scoped[wholeRun(scope)] {
		ending, ended = tests.Ending(wholeRun(scope))
		failures = e.summary.Counts.Failed
	}
	if !ended || ending.Partial || ending.NamesPasses || e.isDeleted(trouble) {
		return false
	}
	asked := e.selectionOf(scope.Tool)
	mayHaveStopped := asked.MaxFailures > 0 && failures > 0 && e.summary.Counts.Failed >= asked.MaxFailures
	if mayHaveStopped || !asked.Selects(trouble.Test, trouble.Selection) {
		return false
	}
	if e.failsAround(trouble) {
		return false
	}
	if asked.Mark.Filters != 0 && asked.Mark.Filters != trouble.Selection.Filters {
		return e.skippedNothing(scope) // The earlier counts are of other tests.
	}
	// The counts speak only of what failed last time.
	return trouble.last() == Passed || e.countsAgree(scope)
}

// failsAround reports whether something that holds a test has failed: a parent test, or a
// file or folder that could not be loaded. A name with "::" holds its path, and so counts in any scope.
func (e *evidence) failsAround(test *Trouble) bool {
	failing, name := e.failing[test.Scope], test.Test
	holdsPath := strings.Contains(name, "::")
	if holdsPath {
		failing = e.failingInRun[wholeRun(test.Scope)]
	}
	for end := range len(name) {
		endsPart := name[end] == '/' || holdsPath && strings.HasPrefix(name[end:], "::")
		if endsPart && failing[name[:end]] {
			return true
		}
	}
	return false
}

// isDeleted asks the working tree about a test of plain go test, which prints no counts that would tell.
func (e *evidence) isDeleted(test *Trouble) bool {
	sources := e.history.origin.Sources
	return sources != nil && test.Scope.Tool == "gotest" && sources.LacksGoTest(test.Scope.Name, test.Test)
}

// countsAgree reports whether enough more tests pass to account for all that
// stopped failing. If some were skipped or deleted, nothing tells which.
// Without earlier counts, some test must have passed.
func (e *evidence) countsAgree(scope pipeline.Scope) bool {
	for _, counted := range []pipeline.Scope{scope, wholeRun(scope)} {
		before, known := e.before[counted]
		if now := e.summary.Tests.Endings[counted]; known && now.Totals != nil {
			accounted := now.Totals.Passed - before.Counts.Passed + e.appeared[counted] + before.Extra - now.Extra
			return accounted >= e.vanished[counted] && now.Totals.Skipped <= before.Counts.Skipped
		}
	}
	totals := e.totalsOf(scope)
	return totals == nil || totals.Passed > 0
}

// totalsOf returns this run's counts for a scope, or else for its whole run, or nil.
func (e *evidence) totalsOf(scope pipeline.Scope) *pipeline.TestCounts {
	return cmp.Or(e.summary.Tests.Endings[scope].Totals, e.summary.Tests.Endings[wholeRun(scope)].Totals)
}

// skippedNothing reports whether a filtered run has passed tests and skipped none.
// Runners of JavaScript count what a filter leaves out as skipped, so their skips say nothing.
func (e *evidence) skippedNothing(scope pipeline.Scope) bool {
	totals := e.totalsOf(scope)
	if totals == nil {
		return true
	}
	skipsFiltered := scope.Tool == "jest" || scope.Tool == "vitest"
	return totals.Passed > 0 && (totals.Skipped == 0 || skipsFiltered)
}
