package sim

import "fmt"

func goPackage(m module) string { return "example.com/shop/" + m.name }

func goLabel(id subject) string {
	if id.scope == "" {
		return "Test" + id.name
	}
	return "Test" + id.name + " (" + id.scope + ")"
}

// goResult returns a test's log and result lines, whose place and time vary.
func goResult(w *world, c check) (lines []string) {
	if c.status == fails {
		lines = append(lines, fmt.Sprintf("    shop_test.go:%d: total = %d, want 9 (after %dms)\n", 1+w.IntN(200), c.message, w.IntN(50)))
	}
	return append(lines, fmt.Sprintf("--- %s: Test%s (0.0%ds)\n", []string{"PASS", "FAIL", "SKIP"}[c.status], c.name, w.IntN(10)))
}

func goBuildError(w *world, t *transcript, m module) (lines []string) {
	t.fail(subject{name: "undefined: " + m.missing(), isError: true}, 0)
	return []string{
		fmt.Sprintf("# %s [%[1]s.test]\n", goPackage(m)),
		fmt.Sprintf("%s/%[1]s.go:%d:9: undefined: %s\n", m.name, 1+w.IntN(90), m.missing()),
	}
}

func goVerdict(w *world, m module, finished []check) string {
	if anyFails(finished) {
		return fmt.Sprintf("FAIL\nFAIL\t%s\t0.%03ds\n", goPackage(m), w.IntN(1000))
	}
	return fmt.Sprintf("ok  \t%s\t0.%03ds\n", goPackage(m), w.IntN(1000))
}

// goText prints what the two text dialects share, and leaves the tests to them.
func goText(w *world, t *transcript, tests func(m module, finished []check, hung *check, ends bool)) {
	w.each(func(m module, finished []check, hung *check, ends bool) {
		t.reached[goPackage(m)] = ends
		switch {
		case m.fault == 0:
			tests(m, finished, hung, ends)
			if ends {
				t.printf("%s", goVerdict(w, m, finished))
			}
		case ends:
			lines := goBuildError(w, t, m)
			t.printf("%s%sFAIL\t%s [build failed]\n", lines[0], lines[1], goPackage(m))
		}
	})
}

func goTestVerbose(w *world, t *transcript) {
	goText(w, t, func(m module, finished []check, hung *check, ends bool) {
		// A package is named only in its last line.
		scope := ""
		if ends {
			scope = goPackage(m)
		}
		for _, c := range finished {
			t.printf("=== RUN   Test%s\n", c.name)
			for _, line := range goResult(w, c) {
				t.printf("%s", line)
			}
			t.name(subject{scope: scope, name: c.name}, c)
		}
		if hung != nil {
			t.printf("=== RUN   Test%s\n", hung.name)
			t.fail(subject{name: hung.name}, noMessage)
		}
	})
}

func goTestPlain(w *world, t *transcript) {
	goText(w, t, func(m module, finished []check, _ *check, ends bool) {
		// A package's output is held back until it ends.
		t.ended[goPackage(m)] = ends
		if !ends {
			return
		}
		for _, c := range finished {
			if c.status == fails {
				lines := goResult(w, c)
				t.printf("%s%s", lines[1], lines[0])
				t.name(subject{scope: goPackage(m), name: c.name}, c)
			}
		}
	})
}

func goTestJSON(w *world, t *transcript) {
	w.each(func(m module, finished []check, hung *check, ends bool) {
		event := func(action, test, output string) {
			t.printf(`{"Time":"2026-05-04T10:00:%02dZ","Action":%q,"Package":%q`, w.IntN(60), action, goPackage(m))
			if test != "" {
				t.printf(`,"Test":"Test%s"`, test)
			}
			if output != "" {
				t.printf(`,"Output":%q`, output)
			}
			t.printf("}\n")
		}
		if m.fault > 0 {
			for _, line := range goBuildError(w, t, m) {
				t.printf(`{"ImportPath":%q,"Action":"build-output","Output":%q}`+"\n", goPackage(m), line)
			}
			event("output", "", "FAIL\t"+goPackage(m)+" [build failed]\n")
			event("fail", "", "")
			return
		}
		event("start", "", "")
		for _, c := range finished {
			event("run", c.name, "")
			for _, line := range goResult(w, c) {
				event("output", c.name, line)
			}
			event([]string{"pass", "fail", "skip"}[c.status], c.name, "")
			t.name(subject{scope: goPackage(m), name: c.name}, c)
		}
		switch {
		case hung != nil:
			event("run", hung.name, "")
			t.fail(subject{scope: goPackage(m), name: hung.name}, noMessage)
		case ends && anyFails(finished):
			event("output", "", "FAIL\n")
			event("fail", "", "")
		case ends:
			event("pass", "", "")
		}
	})
}
