package pith_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/pipeline"
)

func TestOnlyTheLastRoundOfAWatchModeSaysWhatIsFixed(t *testing.T) {
	const (
		menu  = "Ran all test suites.\n\nWatch Usage: Press w to show more.\n"
		fails = "FAIL cart.test.js\n  ● adds\n\n    no total\n\nTest Suites: 1 failed, 1 total\nTests:       1 failed, 1 total\n" + menu
		green = "Test Suites: 1 passed, 1 total\nTests:       1 passed, 1 total\n" + menu

		passes      = "PASS cart.test.js\n" + green
		namesItPass = "PASS cart.test.js\n  ✓ adds (1 ms)\n\n" + green
		runsAnother = "PASS tax.test.js\n" + green
		breaks      = "FAIL cart.test.js\n  ● Test suite failed to run\n\n    SyntaxError: Unexpected token\n\n" +
			"Test Suites: 1 failed, 1 total\nTests:       0 total\n" + menu
		skipsIt = "PASS cart.test.js\nTest Suites: 1 passed, 1 total\nTests:       1 skipped, 1 total\n" + menu
	)
	for name, c := range map[string]struct {
		rounds  string
		isFixed bool
	}{
		"named as passed, then broken": {namesItPass + breaks, false},
		"passed, then left out":        {passes + runsAnother, false},
		"passed, then skipped":         {namesItPass + skipsIt, false},
		"broken, then passed":          {breaks + passes, true},
		"skipped, then passed":         {skipsIt + passes, true},
		"failed, then named as passed": {fails + namesItPass, true},
	} {
		options := pith.Options{Store: t.TempDir(), Key: "shop"}
		formattest.Reduce(t, []byte(fails), options)
		changes := formattest.Reduce(t, []byte(c.rounds), options).Changes
		if isFixed := len(changes.Fixed) == 1; isFixed != c.isFixed || len(changes.Fixed)+len(changes.NotRun) != 1 {
			t.Errorf("%s: fixed %v, not run %v", name, changes.Fixed, changes.NotRun)
		}
	}
}

func TestThePassesOfAWithdrawnRoundAreNotCounted(t *testing.T) {
	round := "PASS cart.test.js\n" + strings.Repeat("  ✓ adds an item to the cart (1 ms)\n", 100) +
		"\nTest Suites: 1 passed, 1 total\nTests:       100 passed, 100 total\nRan all test suites.\n\nWatch Usage: Press w to show more.\n"
	text := formattest.Reduce(t, []byte(round+round), pith.Options{Store: t.TempDir()}).Text
	wantAll(t, text, "tests: 100 passed", "not shown: 100 passed tests")
}

const (
	jestCounts = "Test Suites: 1 %[1]s, 1 total\nTests:       1 %[1]s, 1 total\nRan all test suites%[2]s.\n\n"
	ofChanges  = " related to changed files"
)

func jestFails(message, selection string) string {
	return "FAIL cart.test.js\n  ● adds\n\n    " + message + "\n\n" + fmt.Sprintf(jestCounts, "failed", selection)
}

func jestPasses(selection string) string {
	return "PASS cart.test.js\n" + fmt.Sprintf(jestCounts, "passed", selection)
}

func TestHowTheCommandEndedTellsRoundsFromSeparateRuns(t *testing.T) {
	const (
		interrupted = "PASS cart.test.js\nTest Suites: 1 passed, 1 of 2 total\nTests:       1 passed, 1 total\nTest run was interrupted.\n\n"
		undone      = "No tests found related to files changed since last commit.\n\n"
	)
	for name, input := range map[string]string{
		"all files":       jestFails("no total", "") + jestPasses(""),
		"three runs":      jestFails("no total", "") + jestPasses("") + jestPasses(""),
		"changed files":   jestFails("no total", ofChanges) + jestPasses(ofChanges),
		"changes undone":  jestFails("no total", ofChanges) + undone,
		"one interrupted": jestFails("no total", "") + interrupted + jestPasses(""),
	} {
		for _, c := range []struct {
			status string
			exit   *int
			failed int
		}{{"unknown", nil, 1}, {"0", new(0), 1}, {"1", new(1), 1}, {"124", new(124), 0}, {"130", new(130), 0}} {
			report := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true, Exit: c.exit})
			if report.Counts.Failed != c.failed || !report.Failed() {
				t.Errorf("%s, status %s: got %+v", name, c.status, report.Counts)
			}
		}
	}
}

func TestAStoppedWatchModeShowsNothingOfAnEarlierRound(t *testing.T) {
	input := jestFails("no total", "") + jestPasses("")
	text := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true, Exit: new(130)}).Text
	if !strings.Contains(text, "1 passed, 1 total") || strings.Contains(strings.ToLower(text), "fail") {
		t.Errorf("got:\n%s", text)
	}
}

func TestASeparateRunKeepsAFailureThatAWithdrawnRoundHadToo(t *testing.T) {
	const between = "> b@1.0.0 test\n\n"
	run, watch := jestFails("no total", ""), jestFails("no total", "")+jestPasses("")
	for _, input := range []string{watch + between + run, run + between + watch} {
		document := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true, Exit: new(130)}).Document()
		if len(document.Failed) != 1 || document.Counts.Failed != 1 || strings.Contains(document.Text, "x2") {
			t.Errorf("got %+v and:\n%s", document.Counts, document.Text)
		}
	}
}

func TestAnotherFailureOfOneTestInALaterRunIsListed(t *testing.T) {
	var input strings.Builder
	for _, message := range []string{"got 3 after 12ms", "got 4 after 12ms", "got 3 after 15ms", "got 4 after 9ms"} {
		input.WriteString("> shop@1.0.0 test\n\n" + jestFails(message, ""))
	}
	var names []string
	for _, failure := range formattest.Reduce(t, []byte(input.String()), pith.Options{NoStore: true}).Document().Failed {
		names = append(names, failure.Name)
	}
	if want := []string{"adds (cart.test.js)", "adds #2 (cart.test.js)"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestAllRunsOfAToolWithinATestAreNoPartOfTheRun(t *testing.T) {
	const (
		start  = "===== test session starts =====\ncollected 2 items\n\ntest_cli.py::test_help PASSED\ntest_cli.py::test_run \n"
		ending = "PASSED\n\n===== 2 passed in 0.60s =====\n"
	)
	input := start + jestFails("no total", "") + jestFails("no total", "") + jestPasses("") + ending
	if counts := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true, Exit: new(0)}).Counts; counts.Passed != 2 || counts.Failed != 0 {
		t.Errorf("got %+v", counts)
	}
	killed := formattest.Reduce(t, []byte(start+jestPasses("")+ending), pith.Options{NoStore: true, Exit: new(137)})
	if !slices.ContainsFunc(killed.Evidence, func(line pipeline.Evidence) bool { return line.Text == "PASSED" }) {
		t.Errorf("the host's lines are taken for an earlier round: %+v", killed.Evidence)
	}
}
