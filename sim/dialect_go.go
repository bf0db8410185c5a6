package sim

import (
	"fmt"

	"github.com/pith/pith/internal/sim/runners"
)

func goLabel(id subject) string {
	if id.scope == "" {
		return "Test" + id.name
	}
	return "Test" + id.name + " (" + id.scope + ")"
}

func goBuildError(w *world, t *transcript, m module) (lines []string) {
	t.fail(subject{name: "undefined: " + m.missing(), isError: true}, 0)
	return []string{
		fmt.Sprintf("# %s [%[1]s.test]\n", runners.GoPackage(m.name)),
		fmt.Sprintf("%s/%[1]s.go:%d:9: undefined: %s\n", m.name, 1+w.IntN(90), m.missing()),
	}
}

func goBuildFailed(m module) string {
	return "FAIL\t" + runners.GoPackage(m.name) + " [build failed]\n"
}

// goText prints the build errors of the two text dialects, and leaves the tests to them.
func goText(w *world, t *transcript, tests func(m module, finished []check, hung *check, ends bool)) {
	w.each(func(m module, finished []check, hung *check, ends bool) {
		t.reached[runners.GoPackage(m.name)] = ends
		switch {
		case m.fault == 0:
			tests(m, finished, hung, ends)
		case ends:
			lines := goBuildError(w, t, m)
			t.printf("%s%s%s", lines[0], lines[1], goBuildFailed(m))
		}
	})
}

func goTestVerbose(w *world, t *transcript) {
	printer := runners.Named("gotest").Start(t, w.Rand)
	goText(w, t, func(m module, finished []check, hung *check, ends bool) {
		t.notePrints(finished, passes, fails)
		if ends {
			printer.Suite(w.suite(m.name, finished))
			t.noteResults(runners.GoPackage(m.name), finished)
			return
		}
		// A package is named only in its last line.
		printer.UnfinishedSuite(w.suite(m.name, finished))
		t.noteResults("", finished)
		if hung != nil {
			t.printf("=== RUN   Test%s\n", hung.name)
			t.fail(subject{name: hung.name}, noMessage)
		}
	})
}

func goTestPlain(w *world, t *transcript) {
	printer := runners.Named("gotest/plain").Start(t, w.Rand)
	goText(w, t, func(m module, finished []check, _ *check, ends bool) {
		// A package's output is held back until it ends.
		t.ended[runners.GoPackage(m.name)] = ends
		if ends {
			printer.Suite(w.suite(m.name, finished))
			t.noteFailures(runners.GoPackage(m.name), finished)
			t.notePrints(finished, fails)
		}
	})
}

func goTestJSON(w *world, t *transcript) {
	printer := runners.Named("gotest-json").Start(t, w.Rand)
	w.each(func(m module, finished []check, hung *check, ends bool) {
		scope := runners.GoPackage(m.name)
		if m.fault > 0 {
			for _, line := range goBuildError(w, t, m) {
				t.printf(`{"ImportPath":%q,"Action":"build-output","Output":%q}`+"\n", scope, line)
			}
			printer.GoEvent("output", m.name, fmt.Sprintf(`,"Output":%q`, goBuildFailed(m)))
			printer.GoEvent("fail", m.name, "")
			return
		}
		t.noteResults(scope, finished)
		t.notePrints(finished, passes, fails)
		if ends {
			printer.Suite(w.suite(m.name, finished))
			return
		}
		printer.UnfinishedSuite(w.suite(m.name, finished))
		if hung != nil {
			printer.GoEvent("run", m.name, `,"Test":"Test`+hung.name+`"`)
			t.fail(subject{scope: scope, name: hung.name}, noMessage)
		}
	})
}
