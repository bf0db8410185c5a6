package rust_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

const (
	compiling = "   Compiling kiln v0.1.0\n"
	running   = "     Running unittests src/lib.rs (target/debug/deps/kiln-0123456789abcdef)\n"
	oneFails  = "running 1 test\ntest a ... FAILED\nfailures:\n    a\ntest result: FAILED. 0 passed; 1 failed; 0 ignored\n"
	onePasses = "test result: ok. 1 passed; 0 failed; 0 ignored\n"
	starting  = "    Starting 2 tests across 1 binary\n"
)

func TestReports(t *testing.T) {
	// Each input maps to what its report must hold.
	for input, wants := range map[string][]string{
		compiling: {"cut off"},
		compiling + "error: could not compile `kiln`\n\n  Error: disk full\n":                 {"- Error: disk full"},
		compiling + "wrapper speaks\nerror[E0463]: can't find crate for `core`\n":             {"1 error\n", "- error[E0463]"},
		"error: no such file\n --> app.py:1:2\n   Compiling assets\n":                         {"[pith] log"},
		"error: bad\n --> src\\a.rs:1:2\n  |\n1 | x\n  | ^ here\nwarning: odd\n --> b.rs:3:4": {`- src\a.rs:1:2: error: bad: here`, "- b.rs:3:4: warning: odd"},
		`{"reason":"build-finished","success":false}`:                                         {"1 error"},
		`{"reason":"compiler-message","message":{"level":"error","message":"too long","spa`:   {"- error: too long"},

		"     Running target\\debug\\deps\\kiln-0123456789abcdef.exe\n" + oneFails:                                           {"- a (kiln)"},
		"running 1 test\n" + running + "test a ... FAILED\ntest result: FAILED. 0 passed; 1 failed\n":                        {"- a (kiln)"},
		"running 1 test\nthread 'a' has overflowed its stack\nerror: test failed, to rerun pass `--lib`\nError: disk full\n": {"- Error: disk full"},
		running + oneFails + running + oneFails:                                                                              {"- a (kiln)", "- a (kiln #2)"},
		"running 1 test\ntest a ... \nFAILED\nok\n" + onePasses:                                                              {"tests: 1 passed\n"},
		"running 2 tests\ntest a has been running for over 60 seconds\ntest b ... ok\nerror: disk full\n":                    {"- a (did not finish)", "- error: disk full", "cut off"},
		"running 1 test\nF\nfailures:\n---- a stdout ----\nthread 'a' panicked at 'too cold', src/lib.rs:3:5\nfailures:\n    a\n" +
			"test result: FAILED. 0 passed; 1 failed\n": {"- a\n    panicked at 'too cold', src/lib.rs:3:5"},

		starting + "        FAIL [   0.006s] kiln a\n--- STDERR:              kiln a ---\nthread 'a' panicked at src/lib.rs:1:1:\ntoo cold\n" +
			"     TIMEOUT [  60.006s] kiln b\n     Summary [  60.009s] 2 tests run: 0 passed, 1 failed, 1 timed out, 0 skipped\n": {"2 failed\n", "too cold", "- b (kiln, TIMEOUT)"},
		starting + "  TRY 1 FAIL [   0.006s] kiln a\n  TRY 2 PASS [   0.006s] kiln a\n     Summary [   0.009s] 1 test run: 1 passed (1 flaky), 0 skipped\n": {"tests: 1 passed; 1 warning\n", "passed on a rerun: a"},
		starting + "        FAIL [   0.006s] (1/1) kiln a\n── stdout ──\n" + oneFails + "── stderr ──\n" + panicked(3, "too cold") +
			"     Summary [   0.009s] 1 test run: 0 passed, 1 failed\n": {"tests: 1 failed\n", "- a (kiln)", "too cold"},
		starting + "        FAIL [   0.006s] [1/2] (1/1) kiln a\n Stress test [   0.006s] iteration 1/2: 1 test run: 0 passed, 1 failed\n" +
			"        PASS [   0.006s] [2/2] (1/1) kiln a\n Stress test [   0.006s] iteration 2/2: 1 test run: 1 passed\n" +
			"     Summary [   0.012s] 2/2 stress run iterations: 1 passed, 1 failed\n        FAIL [   0.006s] [1/2] (1/1) kiln a\n": {"tests: 1 passed, 1 failed\n", "- a (kiln)"},
		starting + "        SLOW [> 60.000s] kiln a\n": {"- a (kiln, did not finish)", "cut off"},
	} {
		got := formattest.Reduced(t, formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}))
		for _, want := range wants {
			if !strings.Contains(got, want) {
				t.Errorf("%s\ngave no %q in:\n%s", input, want, got)
			}
		}
	}
}

func panicked(line int, message string) string {
	return fmt.Sprintf("thread 'a' panicked at src/lib.rs:%d:5:\n%s\n\n", line, message)
}

func TestNamesakesKeepTheirCauses(t *testing.T) {
	const (
		result    = "test a ... FAILED\n"
		heading   = "---- a stdout ----\n"
		bothFail  = "failures:\n    a\n    a\ntest result: FAILED. 0 passed; 2 failed; 0 ignored\n"
		quietEnd  = "failures:\n    a\ntest result: FAILED. 0 passed; 1 failed; 0 ignored\n"
		quiet     = "running 1 test\na --- FAILED\nfailures:\n" + heading
		jsonFails = `{ "type": "test", "name": "a", "event": "failed", "stdout": %q }` + "\n"
		status    = "        FAIL [   0.006s] %s a\n--- STDERR:              %[1]s a ---\n"
		summary   = "     Summary [   0.009s] 2 tests run: 0 passed, 2 failed, 0 skipped\n"
	)
	cold, hot := panicked(3, "too cold"), panicked(8, "too hot")
	for name, input := range map[string]string{
		"captured":      "running 2 tests\n" + result + result + "failures:\n" + heading + cold + heading + hot + bothFail,
		"not captured":  "running 2 tests\n" + cold + result + hot + result + "failures:\n" + bothFail,
		"quiet":         quiet + cold + quietEnd + quiet + hot + quietEnd,
		"events":        "running 2 tests\n" + fmt.Sprintf(jsonFails+jsonFails, cold, hot) + bothFail,
		"nextest":       starting + fmt.Sprintf(status, "kiln") + cold + fmt.Sprintf(status, "glaze") + hot + summary,
		"nextest again": starting + fmt.Sprintf(status, "kiln") + cold + fmt.Sprintf(status, "kiln") + hot + summary,
	} {
		got := formattest.Reduced(t, formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}))
		for _, want := range []string{"2 failed", "src/lib.rs:3:5", "too cold", "src/lib.rs:8:5", "too hot"} {
			if !strings.Contains(got, want) {
				t.Errorf("%s: no %q in:\n%s", name, want, got)
			}
		}
	}
}

func TestAPrintedErrorDoesNotDisplaceThePanicsPlace(t *testing.T) {
	// The budget has room for two lines of each failure.
	const failures, budget = 15, 1500
	things := strings.Fields("cone glaze slip bisque shelf stilt wheel kiln lid vase bowl plate mug jug tile")
	states := strings.Fields("cold wet thin raw bent loose slow empty warped leaky chipped flat tall heavy cracked")
	var input strings.Builder
	fmt.Fprintf(&input, "running %d tests\nfailures:\n", failures)
	for i := range failures {
		fmt.Fprintf(&input, "---- t%d stdout ----\nerror: no such shelf\nerror: no such kiln\n", i)
		input.WriteString(panicked(100+i, things[i]+" too "+states[i]))
	}
	fmt.Fprintf(&input, "failures:\ntest result: FAILED. 0 passed; %d failed; 0 ignored\n", failures)
	got := formattest.Reduce(t, []byte(input.String()), pith.Options{NoStore: true, Budget: budget}).Text
	if strings.Count(got, "src/lib.rs:") != failures || strings.Count(got, " too ") != failures {
		t.Errorf("a place or a message is missing from:\n%s", got)
	}
}

func TestFixedAgainstNotRun(t *testing.T) {
	rebuilt := strings.Replace(running, "0123", "ffff", 1)
	nextest := func(status, tally string) string {
		return starting + "        " + status + " [   0.006s] kiln a\n     Summary [   0.009s] " + tally + "\n"
	}
	for runs, want := range map[[2]string]int{
		{running + oneFails, rebuilt + "running 1 test\ntest a ... ok\n" + onePasses}:                            1,
		{running + oneFails, running + "running 1 test\ntest b ... ok\n" + onePasses}:                            0,
		{running + oneFails, running + "running 1 test\n"}:                                                       0,
		{oneFails, "running 1 test\n.\n" + onePasses}:                                                            1,
		{oneFails, "running 1 test\ni\ntest result: ok. 0 passed; 0 failed; 1 ignored\n"}:                        0,
		{nextest("FAIL", "1 test run: 0 passed, 1 failed"), nextest("PASS", "1 test run: 1 passed")}:             1,
		{nextest("FAIL", "1 test run: 0 passed, 1 failed"), nextest("SKIP", "0 tests run: 0 passed, 1 skipped")}: 0,
	} {
		var report *pith.Report
		for options, i := (pith.Options{Store: t.TempDir(), Key: "k"}), 0; i < len(runs); i++ {
			report = formattest.Reduce(t, []byte(runs[i]), options)
		}
		if got := report.Changes; len(got.Fixed) != want || len(got.NotRun) != 1-want {
			t.Errorf("%q: fixed %v, not run %v", runs, got.Fixed, got.NotRun)
		}
	}
}
