package history

import (
	"slices"

	"github.com/pith/pith/formats/scan"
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
	// failing holds the names of the failed tests of each scope.
	failing map[pipeline.Scope]map[string]bool
	before  map[pipeline.Scope]Totals
	// firstNew is the first thing to fail that did not fail before.
	firstNew *occurrence
}

func wholeRun(scope pipeline.Scope) pipeline.Scope {
	scope.Name = ""
	return scope
}

func (c *comparison) weighEvidence() *evidence {
	e := &evidence{
		comparison: c, scoped: map[pipeline.Scope]bool{}, vanished: map[pipeline.Scope]int{}, appeared: map[pipeline.Scope]int{},
		failing: map[pipeline.Scope]map[string]bool{}, before: map[pipeline.Scope]Totals{},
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
		if e.failing[now.Scope] == nil {
			e.failing[now.Scope] = map[string]bool{}
		}
		e.failing[now.Scope][now.Test] = true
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
	case holds(tests.Parents, trouble.Key):
		return Failed
	case holds(tests.Passed, trouble.Key), trouble.PassKey != 0 && holds(tests.Passed, trouble.PassKey):
		passed = true
	default:
		passed = !holds(tests.Skipped, trouble.Key) && !e.overflowed[pipeline.Fail] && e.passedUnnamed(trouble)
	}
	if passed {
		return Passed
	}
	return NotRun
}

// stoppedBefore reports whether the run failed in a new way before it came to
// where an error used to be. A compiler that ran again has had its say.
func (e *evidence) stoppedBefore(trouble *Trouble) bool {
	if e.firstNew == nil || !e.summary.Failed() {
		return false
	}
	if trouble.Scope.Tool == string(pipeline.Logs) && e.firstNew.Kind == LogError {
		return e.summary.Lines < trouble.Line
	}
	ranAgain := slices.ContainsFunc(e.summary.Tools, func(tool *pipeline.Tool) bool {
		return tool.Name == trouble.Scope.Tool && tool.Family != pipeline.Logs
	})
	return !ranAgain && e.firstNew.Kind != Test && e.firstNew.Line <= trouble.Line
}

// passedUnnamed reports whether a test that the output does not name has
// passed: the output names no passes, its scope ran to the end, no test around
// it failed, and the counts agree.
func (e *evidence) passedUnnamed(trouble *Trouble) bool {
	tests, scope := &e.summary.Tests, trouble.Scope
	ending, ended := tests.Ending(scope)
	if !ended && !e.scoped[wholeRun(scope)] {
		ending, ended = tests.Ending(wholeRun(scope))
	}
	if !ended || ending.Partial || ending.NamesPasses {
		return false
	}
	for name, nested := trouble.Test, true; nested; {
		name, _, nested = scan.CutLast(name, "/")
		if nested && e.failing[scope][name] {
			return false
		}
	}
	// The counts speak only of what failed last time.
	return trouble.last() == Passed || e.countsAgree(scope)
}

// countsAgree reports whether enough more tests pass to account for all that
// stopped failing. If some were skipped or deleted, nothing tells which.
func (e *evidence) countsAgree(scope pipeline.Scope) bool {
	for _, counted := range []pipeline.Scope{scope, wholeRun(scope)} {
		before, known := e.before[counted]
		if now := e.summary.Tests.Endings[counted]; known && now.Totals != nil {
			accounted := now.Totals.Passed - before.Counts.Passed + e.appeared[counted] + before.Extra - now.Extra
			return accounted >= e.vanished[counted] && now.Totals.Skipped <= before.Counts.Skipped
		}
	}
	return true
}
