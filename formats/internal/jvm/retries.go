package jvm

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// attempts are the failures of one test. Gradle prints and counts each, and does
// not say that it retries.
type attempts []*testrun.Test

// joinRetries makes one failure of a test's attempts, and a warning of a test
// that passed in the end. Succeeded says that the build did, and explained that
// it failed and said why.
func (t *tasks) joinRetries(succeeded, explained bool) {
	byTask := t.attemptsByTask()
	for _, task := range t.all {
		tests := byTask[task.name]
		passedAlone := explained && task.passedDespiteFailures()
		passed := !t.ignored && (succeeded || passedAlone)
		rounds := task.rounds(tests)
		for _, test := range tests {
			for _, later := range test[1:] {
				test[0].AbsorbAttempt(later)
			}
			task.uncount(len(test) - 1)
			if passed || task.totals != nil && len(test) < rounds {
				test[0].MarkFlaky()
				task.uncount(1)
			}
		}
		if passed && task.totals != nil {
			task.totals.Failed = 0
		}
	}
}

func (t *tasks) attemptsByTask() map[string][]attempts {
	byTask := map[string][]attempts{}
	positions := map[testrun.ID]int{}
	for _, failed := range t.run.Failures() {
		id := testrun.ID{Scope: failed.Scope, Name: failed.Text}
		tests := byTask[id.Scope]
		at, seen := positions[id]
		if seen && t.byName[id.Scope].isRetry(tests[at][0], failed) {
			tests[at] = append(tests[at], failed)
			continue
		}
		positions[id] = len(tests)
		byTask[id.Scope] = append(tests, attempts{failed})
	}
	return byTask
}

// isRetry tells another attempt from another test with the same display name.
func (t *task) isRetry(first, later *testrun.Test) bool {
	return t.countedRounds > 1 || isMethod(first) || haveOneCause(first, later)
}

// rounds returns how often the tests that never passed were run, or 0 unless
// it is certain that the task retries all that fail.
func (t *task) rounds(tests []attempts) (rounds int) {
	for _, test := range tests {
		repeatsItself := isMethod(test[0]) && haveOneCause(test[0], test[len(test)-1])
		if t.countedRounds > 1 || repeatsItself {
			rounds = max(rounds, len(test))
		}
	}
	return rounds
}

// isMethod knows JUnit 5's name for a test without parameters, which runs once in a round.
func isMethod(test *testrun.Test) bool { return strings.HasSuffix(test.Text, "()") }

func haveOneCause(a, b *testrun.Test) bool {
	return slices.EqualFunc(a.Detail.Quotes, b.Detail.Quotes, func(a, b pipeline.Quote) bool { return a.Text == b.Text })
}

// passedDespiteFailures is for a build that another task has failed.
func (t *task) passedDespiteFailures() bool {
	return t.name != "" && t.totals != nil && t.outcome == "" && !t.blamed
}

// uncount takes failures off the task's counts.
func (t *task) uncount(failures int) {
	t.named.Failed -= failures
	if t.totals != nil {
		t.totals.Failed = max(t.totals.Failed-failures, 0)
	}
}
