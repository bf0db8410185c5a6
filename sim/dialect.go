package sim

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/pith/pith/internal/sim/runners"
)

// A dialect prints a world's run as one tool would. To add a format to the
// simulation, write its function, which prints through package runners and notes
// what the output tells, and list it in dialects.
type dialect struct {
	name            string
	modules, checks int
	print           func(w *world, t *transcript)
	// label returns what pith should call a test in its lists.
	label func(id subject) string
}

func dialects() []dialect {
	return []dialect{
		{"go test -v", 4, 10, goTestVerbose, goLabel},
		{"go test", 4, 10, goTestPlain, goLabel},
		{"go test -json", 4, 10, goTestJSON, goLabel},
		{"pytest -q", 4, 10, pytestQuiet, pytestLabel},
		{"jest", 4, 10, jest, jestLabel},
		{"cargo test", 4, 10, cargoTest, cargoLabel},
		{"maven", 4, 10, maven, mavenLabel},
		{"log", 1, 25, serviceLog, nil},
	}
}

// A subject is a test in its scope, or an error.
type subject struct {
	scope, name string
	isError     bool
}

// A transcript is a run's output, together with what a careful reader could
// tell from it. The oracle works from the latter alone.
type transcript struct {
	bytes.Buffer
	exit int
	// failed holds each failure's message, in the order of failing.
	failed  map[subject]int
	order   []subject
	passed  map[subject]bool
	skipped map[subject]bool
	// reached holds the scopes whose last line is printed, and ended those of
	// them that ran all their tests and name only the failures.
	reached, ended map[string]bool
	// totals are by scope, or under "" for the whole run.
	totals map[string]runners.Totals
	// prints holds the debug prints that the output has, and logged counts a log's errors.
	prints []string
	logged int
	// unbuilt holds the error of each module that kept the whole run from its tests.
	unbuilt map[string]subject
}

func newTranscript() *transcript {
	return &transcript{
		failed: map[subject]int{}, passed: map[subject]bool{}, skipped: map[subject]bool{},
		reached: map[string]bool{}, ended: map[string]bool{}, totals: map[string]runners.Totals{},
		unbuilt: map[string]subject{},
	}
}

func (t *transcript) printf(format string, args ...any) { fmt.Fprintf(&t.Buffer, format, args...) }

// noMessage is the message of a test that was killed before it could say anything.
const noMessage = -1

func (t *transcript) fail(id subject, message int) {
	t.failed[id] = message
	t.order = append(t.order, id)
}

func (t *transcript) hasResult(id subject) bool {
	_, failed := t.failed[id]
	return failed || t.passed[id] || t.skipped[id]
}

// noteFailures notes the failed checks, for output that names only those.
func (t *transcript) noteFailures(scope string, checks []check) {
	for _, c := range checks {
		if c.status == fails {
			t.fail(subject{scope: scope, name: c.name}, c.message)
		}
	}
}

// notePrints notes the debug prints of the checks that end in one of the given ways.
func (t *transcript) notePrints(checks []check, shown ...status) {
	for _, c := range checks {
		if c.debug != "" && slices.Contains(shown, c.status) {
			t.prints = append(t.prints, c.debug)
		}
	}
}

// noteResults notes all the checks, for output that spells out each result.
func (t *transcript) noteResults(scope string, checks []check) {
	for _, c := range checks {
		t.noteResult(subject{scope: scope, name: c.name}, c)
	}
}

func (t *transcript) noteResult(id subject, c check) {
	switch c.status {
	case passes:
		t.passed[id] = true
	case skipped:
		t.skipped[id] = true
	default:
		t.fail(id, c.message)
	}
}

// missing is the name whose lack keeps a module from building.
func (m module) missing() string { return m.name + []string{"", "Rate", "Limit", "Total"}[m.fault] }

func anyFails(checks []check) bool {
	return slices.ContainsFunc(checks, func(c check) bool { return c.status == fails })
}

// suite returns the checks as a runner's tests. A failure's time varies from run to run, and its line with its message.
func (w *world) suite(name string, checks []check) runners.Suite {
	results := map[status]runners.Result{passes: runners.Passed, fails: runners.Failed, skipped: runners.Skipped}
	// With one file name, namesakes in two Go packages can fail with the same message.
	// What a Go test logs could not be told from its message.
	suite := runners.Suite{Name: name, GoFile: "shop_test.go", GoPrintsAll: true}
	for _, c := range checks {
		message := fmt.Sprintf("total = %d, want 9 (after %dms)", c.message, w.IntN(50))
		test := runners.Test{Name: c.name, Result: results[c.status], Message: message, Line: 1 + c.message}
		if c.debug != "" && c.status != skipped {
			test.Output = []string{c.debug}
		}
		suite.Tests = append(suite.Tests, test)
	}
	return suite
}

func serviceLog(w *world, t *transcript) {
	w.each(func(_ module, finished []check, _ *check, _ bool) {
		for _, c := range finished {
			stamp := fmt.Sprintf("2026-05-%02dT%02d:%02d:00.%03dZ", 1+w.IntN(28), w.IntN(24), w.IntN(60), w.IntN(1000))
			t.printf("time=%s level=INFO msg=\"request served\" request=%016x\n", stamp, w.Uint64())
			t.prints = append(t.prints, "request served")
			if c.debug != "" {
				t.printf("time=%s level=DEBUG msg=%q\n", stamp, c.debug)
				t.prints = append(t.prints, c.debug)
			}
			if c.status != fails {
				continue
			}
			t.fail(subject{name: "queue " + c.name + " refused", isError: true}, c.message)
			repeats := 2
			if w.oneIn(20) {
				repeats++
			}
			t.logged += repeats
			for range repeats {
				t.printf("time=%s level=ERROR msg=\"queue %s refused\" status=%d peer=10.0.%d.%d request=%016x\n",
					stamp, c.name, 500+c.message, w.IntN(256), w.IntN(256), w.Uint64())
			}
		}
	})
}
