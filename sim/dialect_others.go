package sim

import "strings"

func tally(checks []check) (totals counts, failed int) {
	for _, c := range checks {
		switch c.status {
		case passes:
			totals.passed++
		case skipped:
			totals.skipped++
		default:
			failed++
		}
	}
	return totals, failed
}

// eachFailure visits the failed checks, and notes them.
func (t *transcript) eachFailure(scope string, checks []check, visit func(check)) {
	for _, c := range checks {
		if c.status == fails {
			t.fail(subject{scope: scope, name: c.name}, c.message)
			visit(c)
		}
	}
}

func pytestLabel(id subject) string { return "tests/test_" + id.scope + ".py::test_" + id.name }

// pytestQuiet names its failures only at the end, so a kill leaves just dots.
func pytestQuiet(w *world, t *transcript) {
	var all []check
	w.each(func(_ module, finished []check, _ *check, _ bool) { all = append(all, finished...) })
	for _, c := range all {
		t.printf("%c", ".Fs"[c.status])
	}
	if w.killed() {
		return
	}
	t.printf("  [100%%]\n")
	totals, failed := tally(all)
	t.totals[""] = totals
	if failed > 0 {
		t.printf("=================================== FAILURES ===================================\n")
	}
	var summary strings.Builder
	w.each(func(m module, finished []check, _ *check, _ bool) {
		t.ended[m.name] = true
		t.eachFailure(m.name, finished, func(c check) {
			t.printf("______________________________ test_%s ______________________________\n", c.name)
			t.printf("tests/test_%s.py:%d: in test_%s\n    assert total() == 9\nE   assert %d == 9\n", m.name, 1+w.IntN(200), c.name, c.message)
			summary.WriteString("FAILED " + pytestLabel(subject{scope: m.name, name: c.name}) + " - assert...\n")
		})
	})
	if failed > 0 {
		t.printf("=========================== short test summary info ============================\n%s%d failed, ", &summary, failed)
	}
	t.printf("%d passed, %d skipped in 0.%02ds\n", totals.passed, totals.skipped, w.IntN(100))
}

func jestLabel(id subject) string { return "adds " + id.name + " (test/" + id.scope + ".test.js)" }

func jest(w *world, t *transcript) {
	var all []check
	failedFiles := 0
	w.each(func(m module, finished []check, _ *check, ends bool) {
		// Until the summary, a file with a failure may have been left early.
		t.ended[m.name] = ends && (!w.killed() || !anyFails(finished))
		if !ends {
			return
		}
		all = append(all, finished...)
		if anyFails(finished) {
			failedFiles++
		}
		t.printf("%s test/%s.test.js\n", map[bool]string{false: "PASS", true: "FAIL"}[anyFails(finished)], m.name)
		t.eachFailure(m.name, finished, func(c check) {
			t.printf("  ● adds %s\n\n    expect(received).toBe(expected)\n\n    Expected: 9\n    Received: %d\n\n", c.name, c.message)
			t.printf("      at Object.toBe (test/%s.test.js:%d:5)\n\n", m.name, 1+w.IntN(200))
		})
	})
	if totals, failed := tally(all); !w.killed() {
		t.totals[""] = totals
		t.printf("\nTest Suites: %d failed, %d passed, %d total\n", failedFiles, len(w.modules)-failedFiles, len(w.modules))
		t.printf("Tests:       %d failed, %d skipped, %d passed, %d total\n", failed, totals.skipped, totals.passed, len(all))
		t.printf("Snapshots:   0 total\nTime:        0.%03d s\nRan all test suites.\n", w.IntN(1000))
	}
}

func cargoLabel(id subject) string { return "tests::" + id.name + " (" + id.scope + ")" }

// cargoTest builds every crate before it runs any.
func cargoTest(w *world, t *transcript) {
	for _, m := range w.modules {
		if m.fault > 0 {
			t.fail(subject{name: "`" + m.missing() + "`", isError: true}, 0)
			t.printf("error[E0425]: cannot find value `%s` in this scope\n --> %s/src/lib.rs:%d:5\n\n", m.missing(), m.name, 1+w.IntN(90))
			t.printf("error: could not compile `%s` (lib test) due to 1 previous error\n", m.name)
		}
	}
	if len(t.failed) > 0 {
		return
	}
	w.each(func(m module, finished []check, _ *check, ends bool) {
		if !ends {
			return
		}
		t.printf("     Running unittests src/lib.rs (target/debug/deps/%s-%016x)\n\nrunning %d tests\n", m.name, w.Uint64(), len(finished))
		for _, c := range finished {
			t.printf("test tests::%s ... %s\n", c.name, []string{"ok", "FAILED", "ignored"}[c.status])
			if c.status != fails {
				t.name(subject{scope: m.name, name: c.name}, c)
			}
		}
		totals, failed := tally(finished)
		verdict := "ok"
		if failed > 0 {
			verdict = "FAILED"
			t.printf("\nfailures:\n")
		}
		t.eachFailure(m.name, finished, func(c check) {
			t.printf("\n---- tests::%s stdout ----\n\nthread 'tests::%[1]s' (%d) panicked at %s/src/lib.rs:%d:9:\n", c.name, w.IntN(9000), m.name, 1+w.IntN(200))
			t.printf("assertion `left == right` failed\n  left: %d\n right: 9\n", c.message)
		})
		if failed > 0 {
			t.printf("\n\nfailures:\n")
		}
		for _, id := range t.order[len(t.order)-failed:] {
			t.printf("    tests::%s\n", id.name)
		}
		t.printf("\ntest result: %s. %d passed; %d failed; %d ignored; 0 measured; 0 filtered out; finished in 0.00s\n\n", verdict, totals.passed, failed, totals.skipped)
	})
}

func mavenLabel(id subject) string {
	return "checks" + id.name + "(com.example.ShopTest) (" + id.scope + ")"
}

// maven goes on after a module fails, as with --fail-at-end.
func maven(w *world, t *transcript) {
	t.printf("[INFO] Scanning for projects...\n")
	w.each(func(m module, finished []check, _ *check, ends bool) {
		t.printf("[INFO] -------------------------< com.example:%s >-------------------------\n", m.name)
		if !ends {
			return
		}
		t.printf("[INFO] --- maven-compiler-plugin:3.10.1:compile (default-compile) @ %s ---\n", m.name)
		if m.fault > 0 {
			t.fail(subject{name: "package " + m.missing() + " ", isError: true}, 0)
			t.printf("[ERROR] COMPILATION ERROR : \n[ERROR] /home/dev/shop/%s/Shop.java:[%d,5] package %s does not exist\n[INFO] 1 error\n", m.name, 1+w.IntN(90), m.missing())
			return
		}
		totals, failed := tally(finished)
		t.ended[m.name] = true
		t.totals[m.name] = totals
		t.printf("[INFO] --- maven-surefire-plugin:2.22.3:test (default-test) @ %s ---\n[INFO]  T E S T S\n[INFO] Running com.example.ShopTest\n", m.name)
		level := map[bool]string{false: "INFO", true: "ERROR"}[failed > 0]
		t.printf("[%s] Tests run: %d, Failures: %d, Errors: 0, Skipped: %d, Time elapsed: 0.1 s - in com.example.ShopTest\n", level, len(finished), failed, totals.skipped)
		t.eachFailure(m.name, finished, func(c check) {
			t.printf("[ERROR] checks%s(com.example.ShopTest)  Time elapsed: 0.0%d s  <<< FAILURE!\n", c.name, w.IntN(10))
			t.printf("java.lang.AssertionError: expected:<9> but was:<%d>\n\tat com.example.ShopTest.checks%s(ShopTest.java:%d)\n\n", c.message, c.name, 1+w.IntN(200))
		})
		t.printf("[INFO] Results:\n[%s] Tests run: %d, Failures: %d, Errors: 0, Skipped: %d\n", level, len(finished), failed, totals.skipped)
	})
	if !w.killed() {
		t.printf("[INFO] BUILD %s\n[INFO] Total time:  1.%03d s\n", map[bool]string{false: "SUCCESS", true: "FAILURE"}[len(t.failed) > 0], w.IntN(1000))
	}
}
