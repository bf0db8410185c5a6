package pith_test

import (
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

func TestQuietPytestKeepsItsOwnFailure(t *testing.T) {
	const input = ".--- FAIL: TestB (0.00s)\n    a_test.go:3: bad\nFAIL\nFAIL\tin\t0.047s\n.F\n" +
		"=== FAILURES ===\n___ test_c ___\nE   assert 1 == 2\n\ntest_o.py:4: AssertionError\n1 failed, 2 passed in 0.18s\n"
	got := formattest.Reduced(t, formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}))
	if want := "2 passed, 1 failed\nFAILED (1):\n- test_o.py::test_c"; !strings.Contains(got, want) {
		t.Errorf("want %q in:\n%s", want, got)
	}
}

func TestRunnersAroundQuietPytest(t *testing.T) {
	const failure = "=== FAILURES ===\n___ test_b ___\nE   assert 1 == 2\n\ntest_in.py:4: AssertionError\n" +
		"=== short test summary info ===\nFAILED test_in.py::test_b - assert 1 == 2\n"
	ruler := strings.Repeat("-", 70) + "\n"
	runners := map[string]string{
		"pytest":    "=== test session starts ===\ncollected 2 items\n\ntest_in.py .F [100%]\n\n" + failure + "=== 1 failed, 1 passed in 0.14s ===\n",
		"pytest -q": ".F [100%]\n" + failure + "1 failed, 1 passed in 0.18s\n",
		"unittest": ".F\n" + strings.Repeat("=", 70) + "\nFAIL: test_b (test_in.T.test_b)\n" + ruler +
			"Traceback (most recent call last):\n  File \"test_in.py\", line 4, in test_b\nAssertionError: 1 != 2\n\n" +
			ruler + "Ran 2 tests in 0.001s\n\nFAILED (failures=1)\n",
		"go test": "--- FAIL: TestB (0.00s)\n    a_test.go:3: bad\nFAIL\nexit status 1\nFAIL\tin\t0.047s\n",
	}
	layouts := []struct {
		name, text string
		isNested   bool
	}{
		{"in the middle test", ".RUNNER..\n", true},
		{"in the last test", "..RUNNER.\n", true},
		{"in two tests", ".RUNNER.RUNNER.\n", true},
		{"after printed text", "hello\n.hello\nRUNNER.hello\n.\n", true},
		{"before -q", "RUNNER... [100%]\n", false},
		{"before -q, after stray dots", "...\nRUNNER... [100%]\n", false},
		{"before -q -s", "RUNNER...\n", false},
		{"before -q -s with printed text", "./check\nRUNNERhello\n.hello\n..\n", false},
		{"before the last line alone", "...\nRUNNER", false},
		{"between two runs", "..\n2 passed in 0.10s\nRUNNER...\n", false},
	}
	for runner, output := range runners {
		for _, layout := range layouts {
			t.Run(runner+" "+layout.name, func(t *testing.T) {
				input := strings.ReplaceAll(layout.text, "RUNNER", output) + "3 passed in 3.06s\n"
				got := formattest.Reduced(t, formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}))
				want := "1 failed"
				if layout.isNested {
					want = ": 3 passed\n"
				}
				if !strings.Contains(got, want) {
					t.Errorf("want %q in:\n%s", want, got)
				}
			})
		}
	}
}
