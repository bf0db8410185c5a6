package python_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

// The banners of one run have one width.
const (
	header   = "=== test session starts ===\n"
	failures = "========== FAILURES ===========\n"
	summary  = "=== short test summary info ===\n"
	failingA = failures + "___ test_a ___\nt.py:3: in test_a\n    assert f()\nE   assert False\n"
	endA     = summary + "FAILED t.py::test_a - assert False\n=== 1 failed, 1 passed in 0.10s ===\n"
)

var (
	thick = strings.Repeat("=", 70) + "\n"
	thin  = strings.Repeat("-", 70) + "\n"
)

func TestReports(t *testing.T) {
	for _, c := range []struct{ name, input, want, not string }{
		{"a heading that a test printed", header + failingA + "--- Captured stdout call ---\n___ step two ___\nhello\n" + endA,
			"1 passed, 1 failed\nFAILED (1)", "- step two"},
		{"a banner and a count that a test printed", ".F [100%]\n" + failingA + "--- Captured stdout call ---\n= ERRORS =\n5 passed in 0.01s\n" +
			"___ test_b ___\nE   boom\n2 failed in 0.10s\n", "tests: 2 failed\nFAILED (2)", "OTHER"},
		{"--tb=line under xdist", failures + "[gw0] linux -- Python 3.12.1 /bin/python\n/t.py:3: assert False\n" + endA, "t.py::test_a\n    /t.py:3\n", "[gw0]"},
		{"a run within a test", header + failingA + "--- Captured stdout call ---\n" + header + "=== 5 passed in 0.10s ===\n" + endA,
			"tests: 1 passed, 1 failed\n", "cut off"},
		{"a run within a passing test", header + "=== PASSES ===\n--- Captured stdout call ---\n" + header + failingA + endA + "=== 3 passed in 0.10s ===\n",
			"tests: 3 passed\n", "cut off"},
		{"a kill among the dots", header + "a.py .. [ 50%]\nb.py .\n", "the run stops in b.py", "green"},
		{"a passing test prints FAILED", header + "t.py::test_a step\nFAILED\nPASSED\n=== 1 passed in 0.10s ===\n", "tests: 1 passed\n", "failed"},
		{"a message of many lines in the summary", header + failingA + summary +
			"FAILED t.py::test_a - assert False\nERROR in the second line\n=== 1 failed in 0.10s ===\n", "FAILED (1)", "(collection)"},
		{"no traces", ".F [100%]\n" + summary + "FAILED t.py::test_a[x] - y] - OSError: full\n1 failed, 1 passed in 0.10s\n", "OSError: full", "cut off"},
		{"Windows", header + "tests\\t.py F [100%]\n" + failures + "___ T.test_a ___\nC:\\ferry\\tests\\test_t.py:3: in test_a\nE   boom\n" +
			summary + "FAILED tests/t.py::T::test_a\n=== 1 failed in 61.00s (0:01:01) ===\n", "tests/t.py::T::test_a\n    C:\\ferry\\tests\\test_t.py:3", "cut off"},
		{"an installed package", failures + "___ test_a ___\n/v/site-packages/ferry/test_t.py:3: in test_a\n/v/site-packages/ferry/core.py:9: in f\n" +
			"/v/site-packages/yaml/load.py:1: in g\nE   boom\n" + endA, "ferry/core.py:9", "yaml/load.py"},
		{"two runs with -qq", ".. [100%]\n.s [ 50%]\n.. [100%]\n", "5 passed, 1 skipped", "cut off"},
		{"a tool after -qq", ".F [100%]\n" + failingA + summary + "FAILED t.py::test_a\nerror: disk full\n", "- error: disk full", "cut off"},
		{"a tool after a kill", header + "t.py::test_a PASSED [ 50%]\nt.py::test_b \nerror: disk full\n", "test_b (did not finish)\nERRORS (1", "green"},
		{"a run after a kill", header + "t.py .\n" + header + "t.py .. [100%]\n=== 2 passed in 0.10s ===\n", "tests: 3 passed; 1 error; output cut off", "failed"},
		{"a syntax error behind conftest", "ImportError while loading conftest '/shop/conftest.py'.\nconftest.py:1: in <module>\n    import cart\n" +
			"E     File \"/shop/cart.py\", line 2\nE       def f(\nE            ^\nE   SyntaxError: '(' was never closed\n",
			"- SyntaxError: '(' was never closed (while loading conftest)\n", "ImportError"},
		{"a syntax error in a file of tests", header + "=== ERRORS ===\n___ ERROR collecting t.py ___\n/usr/lib/python3.12/ast.py:50: in parse\n    return compile(source)\n" +
			"E     File \"/shop/t.py\", line 2\nE       def (\nE           ^\nE   SyntaxError: invalid syntax\n=== 1 error in 0.10s ===\n",
			"(collection)\n    /shop/t.py:2: def (\n    SyntaxError: invalid syntax\n", "ast.py"},
		{"the header of --lf and --sw", header + "run-last-failure: rerun previous 1 failure\nstepwise: skipping 1 already passed items.\n" + failingA + endA,
			"1 passed, 1 failed\n", "LAST LINES"},
		{"only the count", "12 passed, 1 xfailed in 3.20 seconds\n", "12 passed, 1 skipped", "cut off"},
		{"another tool's count", "3 errors in 1.20s\n=== FAILURES ===\nnone today\nfetching [ 50%]\n", "[pith] log", "pytest"},
		{"unittest: a failure and its teardown", thick + "ERROR: test_a (t.T)\n" + thin + "OSError: busy\n" + thick + "FAIL: test_a (t.T)\n" + thin +
			"AssertionError: no\n" + thin + "Ran 2 tests in 0.001s\nFAILED (failures=1, errors=1)\n", "1 passed, 1 failed\nFAILED (1):\n- test_a (t.T)\n    OSError: busy\n    AssertionError: no", "x2"},
		{"one title in two files", header + failingA + "___ test_a ___\nu.py:5: in test_a\nE   OSError: full\n" + summary +
			"FAILED t.py::test_a\nFAILED u.py::test_a\n=== 2 failed in 0.10s ===\n", "u.py::test_a\n    u.py:5 in test_a\n    OSError: full", "#2"},
		{"one ID with two causes", header + failingA + "___ test_a ___\nt.py:5: in test_a\nE   OSError: full\n" + summary +
			"FAILED t.py::test_a\nFAILED t.py::test_a\n=== 2 failed in 0.10s ===\n", "t.py::test_a #2\n    t.py:5 in test_a\n    OSError: full", "x2"},
		{"a failure and its teardown", header + "=========== ERRORS ============\n___ ERROR at teardown of test_a ___\nE   OSError: busy\n" + failingA + summary +
			"FAILED t.py::test_a\nERROR t.py::test_a\n=== 1 failed, 1 error in 0.10s ===\n", "assert False\n    at teardown:\n    OSError: busy", "FAILED (2)"},
		{"a failure and its teardown, without traces", header + summary +
			"FAILED t.py::test_a - assert False\nERROR t.py::test_a - OSError: busy\n=== 1 failed, 1 error in 0.10s ===\n",
			"assert False\n    at teardown:\n    OSError: busy", "FAILED (2)"},
		{"a failure and its teardown are one test", header + "t.py FE. [100%]\n" + summary +
			"FAILED t.py::test_a - no\nERROR t.py::test_a - busy\n=== 1 failed, 1 passed, 1 error in 0.10s ===\n", "1 passed, 1 failed\nFAILED (1):", "counted"},
		{"a failure and its teardown, with -qq", "FE. [100%]\n" + summary + "FAILED t.py::test_a - no\nERROR t.py::test_a - busy\n",
			"1 passed, 1 failed\nFAILED (1):", "counted"},
		{"a run within a passing test, beside a failure", header + "t.py " + header + "u.py F [100%]\n" + summary +
			"FAILED u.py::test_inner\n=== 1 failed in 0.10s ===\n.F\n" + failingA + endA, "1 passed, 1 failed\nFAILED (1):\n- t.py::test_a", "test_inner"},
		{"a quiet run within a passing test, beside a failure", header + "t.py F [100%]\n" + summary +
			"FAILED u.py::test_inner\n1 failed in 0.10s\n.F\n" + failingA + endA, "1 passed, 1 failed\nFAILED (1):\n- t.py::test_a", "test_inner"},
		{"a failing run after a kill", header + "t.py .\n" + header + "t.py .F [100%]\n" + failingA + endA, "FAILED (1):\n- t.py::test_a", "green"},
		{"a failing quiet run after a kill", header + "t.py .\n.F [100%]\n" + failingA + summary + "FAILED t.py::test_a\n1 failed, 1 passed in 0.10s\n",
			"FAILED (1):\n- t.py::test_a", "green"},
		{"a status in a message, without traces", header + summary +
			"FAILED t.py::test_a - no\nERROR twice\nFAILED t.py::test_b - full\n=== 2 failed in 0.10s ===\n", "t.py::test_b\n    full", "(collection)"},
		{"passes with -qq -rA", "..s [100%]\n" + summary + "PASSED t.py::test_a\nPASSED t.py::test_b\n", "tests: 2 passed, 1 skipped\n", "cut off"},
		{"unittest: a failure and its teardown, with -v", "test_a (t.T) ... FAIL\ntest_a (t.T) ... ERROR\n" + thick + "ERROR: test_a (t.T)\n" + thin + "OSError: busy\n" +
			thick + "FAIL: test_a (t.T)\n" + thin + "AssertionError: no\n" + thin + "Ran 1 test in 0.001s\nFAILED (failures=1, errors=1)\n",
			"tests: 1 failed\nFAILED (1):\n- test_a (t.T)\n    OSError: busy\n    AssertionError: no", "passed"},
		{"unittest: two subtests with one label", thick + "FAIL: test_a (t.T) [x]\n" + thin + "AssertionError: no\n" + thick + "FAIL: test_a (t.T) [x]\n" + thin +
			"AssertionError: never\n" + thin + "Ran 1 test in 0.001s\nFAILED (failures=2)\n", "[x] #2 (subtest)\n    AssertionError: never", "x2"},
		{"unittest: a passing test prints FAIL", "test_a (t.T) ... FAIL\nok\n" + thin + "Ran 1 test in 0.001s\nOK\n", "tests: 1 passed\n", "FAILED"},
		{"unittest: other rulers", thick + "ERROR: no disk\nplease free some\n" + thin + "Ran 3 tests across 2 files\n", "[pith] log", "unittest"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := formattest.Reduced(t, formattest.Reduce(t, []byte(c.input), pith.Options{NoStore: true}))
			if !strings.Contains(got, c.want) || strings.Contains(got, c.not) {
				t.Errorf("want %q and not %q in:\n%s", c.want, c.not, got)
			}
		})
	}
}

func TestFixedAgainstNotRun(t *testing.T) {
	const (
		unimportable = header + "=== ERRORS ===\n___ ERROR collecting t.py ___\nE   SyntaxError\n" + summary +
			"ERROR t.py\n!!! Interrupted: 1 error during collection !!!\n=== 1 error in 0.10s ===\n"
		twoPass = "=== 2 passed in 0.10s ===\n"
	)
	unitFailure := func(name string) string {
		return thick + "FAIL: " + name + "\n" + thin + "AssertionError\n" + thin + "Ran 2 tests in 0.001s\nFAILED (failures=1)\n"
	}
	for _, c := range []struct {
		name, before, after string
		fixed               bool
	}{
		{"one more passes", failingA + endA, twoPass, true},
		{"named as passed", failingA + endA, header + "t.py::test_a PASSED [100%]\n=== 1 passed in 0.10s ===\n", true},
		{"others are named", failingA + endA, header + "t.py::test_b PASSED\nt.py::test_c PASSED\n" + twoPass, false},
		{"interrupted", failingA + endA, header + "!!! KeyboardInterrupt !!!\n" + twoPass, false},
		{"not collected", failingA + endA, unimportable, false},
		{"collected again, with -v", unimportable, header + "t.py::test_a PASSED\nt.py::test_b PASSED\n" + twoPass, true},
		{"a teardown", header + "=== ERRORS ===\n___ ERROR at teardown of test_a ___\nE   OSError\n=== 2 passed, 1 error in 0.10s ===\n", twoPass, true},
		{"unittest passes", unitFailure("test_a (t.T)"), "Ran 2 tests in 0.001s\nOK\n", true},
		{"unittest skips", unitFailure("test_a (t.T)"), "Ran 2 tests in 0.001s\nOK (skipped=1)\n", false},
		{"a subtest, with -v", unitFailure("test_a (t.T) (n=1)"), "test_a (t.T) ... ok\ntest_b (t.T) ... ok\nRan 2 tests in 0.001s\nOK\n", true},
	} {
		options := pith.Options{Store: t.TempDir(), Key: "k"}
		formattest.Reduce(t, []byte(c.before), options)
		changes := formattest.Reduce(t, []byte(c.after), options).Changes
		if len(changes.Fixed)+len(changes.NotRun) != 1 || c.fixed != (len(changes.Fixed) == 1) {
			t.Errorf("%s: fixed %v, not run %v", c.name, changes.Fixed, changes.NotRun)
		}
	}
}

func TestSubtestsAreFixedTogether(t *testing.T) {
	before := "Ran 2 tests in 0.001s\nFAILED (failures=3)\n"
	for _, n := range "123" {
		before = thick + "FAIL: test_a (t.T) (n=" + string(n) + ")\n" + thin + "AssertionError\n" + before
	}
	for after, fixed := range map[string]int{"Ran 2 tests in 0.001s\nOK\n": 3, "Ran 1 test in 0.001s\nOK\n": 0} {
		options := pith.Options{Store: t.TempDir(), Key: "k"}
		formattest.Reduce(t, []byte(before), options)
		if changes := formattest.Reduce(t, []byte(after), options).Changes; len(changes.Fixed) != fixed || len(changes.NotRun) != 3-fixed {
			t.Errorf("%q: fixed %v, not run %v", after, changes.Fixed, changes.NotRun)
		}
	}
}

func TestMoreFailuresThanAreHeld(t *testing.T) {
	const count = 20_010
	var input strings.Builder
	input.WriteString(header + summary)
	for n := range count {
		fmt.Fprintf(&input, "FAILED t.py::test_a[%d] - no\n  more\n", n)
	}
	fmt.Fprintf(&input, "=== %d failed in 9.00s ===\n", count)
	if got := formattest.Reduce(t, []byte(input.String()), pith.Options{NoStore: true}).Text; !strings.Contains(got, "FAILED (20,010, 1 cause)") {
		t.Errorf("not all are listed:\n%s", got)
	}
}

func TestAnAssertionsHelperIsNotThePlace(t *testing.T) {
	failure := func(name, line, message string) string {
		return strings.Repeat("=", 70) + "\nFAIL: " + name + " (t.T." + name + ")\n" + strings.Repeat("-", 70) +
			"\nTraceback (most recent call last):\n  File \"t.py\", line " + line + ", in " + name + "\n    self.assertRenders()\n" +
			"  File \"tools.py\", line 7, in assertRenders\n    self.assertTrue(ok)\nAssertionError: " + message + "\n\n"
	}
	input := "FF\n" + failure("test_a", "3", "no title") + failure("test_b", "5", "the table is empty") +
		strings.Repeat("-", 70) + "\nRan 2 tests in 0.001s\n\nFAILED (failures=2)\n"
	text := formattest.Reduced(t, formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}))
	for _, want := range []string{"t.py:3 in test_a", "t.py:5 in test_b", "no title", "the table is empty"} {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}
