package pith_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/selection"
	"github.com/pith/pith/pipeline"
)

// changesUnder reduces output as if a command had printed it in the checkout that all calls share.
func changesUnder(t *testing.T, location, command, output string) *pipeline.Changes {
	t.Helper()
	origin := project.Origin{Command: command, Root: "shop", Selection: selection.Read(strings.Fields(command), "", nil)}
	report, err := pith.Reduce(project.WithOrigin(t.Context(), &origin), strings.NewReader(output), pith.Options{Store: location, Key: "shop: " + command})
	if err != nil {
		t.Fatal(err)
	}
	return report.Changes
}

// pytestFailure is a run in which one test fails with a message.
func pytestFailure(message string) string {
	return "..F [100%]\n=== FAILURES ===\n___ test_total ___\ntests/cart/test_sum.py:4: in test_total\n    assert total() == want\n" +
		"E   " + message + "\n=== short test summary info ===\nFAILED tests/cart/test_sum.py::test_total\n1 failed, 2 passed in 0.02s\n"
}

func TestATestThatCouldNotBeCollectedIsNotFixed(t *testing.T) {
	for _, c := range []struct {
		broken  string
		passed  int
		isFixed bool
	}{
		{"tests/cart/test_sum.py", 5, false},
		{"tests/cart", 5, false},
		{"gw0", 0, false},
		{"tests/cart/test_summary.py", 5, true},
		{"tests/car", 5, true},
	} {
		location := t.TempDir()
		changesUnder(t, location, "pytest -q", pytestFailure("assert 3 == 4"))
		output := fmt.Sprintf("=== test session starts ===\n=== ERRORS ===\n___ ERROR collecting %[1]s ___\nE   ImportError: no rates\n"+
			"=== short test summary info ===\nERROR %[1]s\n=== %d passed, 1 error in 0.02s ===\n", c.broken, c.passed)
		changes := changesUnder(t, location, "pytest -n 2", output)
		if isFixed := len(changes.Fixed) == 1; isFixed != c.isFixed || len(changes.Fixed)+changes.OtherFailures != 1 {
			t.Errorf("%+v: fixed %v, and %d not run", c, changes.Fixed, changes.OtherFailures)
		}
	}
}

func TestAMessageIsComparedOnlyWithOnePrintedInTheSameStyle(t *testing.T) {
	location := t.TempDir()
	for _, step := range []struct {
		command, message string
		changed, longest int
	}{
		{"pytest -q", "assert [1, 2, ...] == []", 0, 0},
		{"pytest -vv", "assert [1, 2, 3, 4] == []", 0, 2},
		{"pytest -q", "assert [1, 2, ...] == []", 0, 3},
		{"pytest -vv", "assert [7, 2, 3, 4] == []", 1, 4},
		{"pytest -q", "assert [7, 2, ...] == []", 1, 5},
		{"pytest tests -q", "assert [8, 2, ...] == []", 1, 6},
		{"pytest -q --tb line", "AssertionError: assert [8, 2, ...] == []", 0, 7},
	} {
		changes := changesUnder(t, location, step.command, pytestFailure(step.message))
		if len(changes.Changed) != step.changed || changes.Longest != step.longest {
			t.Fatalf("%+v: changed %v, failing for %d runs", step, changes.Changed, changes.Longest)
		}
	}
}
