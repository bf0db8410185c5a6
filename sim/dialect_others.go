package sim

import (
	"github.com/pith/pith/internal/sim/runners"
)

func pytestLabel(id subject) string { return "tests/test_" + id.scope + ".py::test_" + id.name }

// pytestQuiet names its failures only at the end, so a kill leaves just dots.
func pytestQuiet(w *world, t *transcript) {
	printer := runners.Named("pytest/quiet").Start(t, w.Rand)
	w.each(func(m module, finished []check, _ *check, _ bool) {
		printer.Suite(w.suite(m.name, finished))
		if !w.killed() {
			t.ended[m.name] = true
			t.noteFailures(m.name, finished)
			t.notePrints(finished, fails)
		}
	})
	if w.killed() {
		t.prints = append(t.prints, t.String())
		return
	}
	printer.End()
	t.totals[""] = printer.Totals()
}

func jestLabel(id subject) string { return id.name + " (test/" + id.scope + ".test.js)" }

func jest(w *world, t *transcript) {
	printer := runners.Named("jest/default").Start(t, w.Rand)
	w.each(func(m module, finished []check, _ *check, ends bool) {
		// Until the summary, a file with a failure may have been left early.
		t.ended[m.name] = ends && (!w.killed() || !anyFails(finished))
		if ends {
			printer.Suite(w.suite(m.name, finished))
			t.noteFailures(m.name, finished)
			t.notePrints(finished, passes, fails)
		}
	})
	if !w.killed() {
		printer.End()
		t.totals[""] = printer.Totals()
	}
}

func cargoLabel(id subject) string { return "tests::" + id.name + " (" + id.scope + ")" }

// cargoTest builds every crate before it runs any.
func cargoTest(w *world, t *transcript) {
	for _, m := range w.modules {
		if m.fault > 0 {
			t.unbuilt[m.name] = subject{name: "`" + m.missing() + "`", isError: true}
			t.fail(t.unbuilt[m.name], 0)
			t.printf("error[E0425]: cannot find value `%s` in this scope\n --> %s/src/lib.rs:%d:5\n\n", m.missing(), m.name, 1+w.IntN(90))
			t.printf("error: could not compile `%s` (lib test) due to 1 previous error\n", m.name)
		}
	}
	if len(t.failed) > 0 {
		return
	}
	printer := runners.Named("cargo-test").Start(t, w.Rand)
	w.each(func(m module, finished []check, _ *check, ends bool) {
		if ends {
			printer.Suite(w.suite(m.name, finished))
			t.noteResults(m.name, finished)
			t.notePrints(finished, fails)
		}
	})
}

func mavenLabel(id subject) string {
	return id.name + "(com.example." + runners.Suite{Name: id.scope}.Class() + ") (" + id.scope + ")"
}

// maven goes on after a module fails, as with --fail-at-end.
func maven(w *world, t *transcript) {
	printer := runners.Named("maven").Start(t, w.Rand)
	w.each(func(m module, finished []check, _ *check, ends bool) {
		switch {
		case !ends:
			t.printf("%s", runners.MavenModule(m.name))
		case m.fault > 0:
			t.printf("%s[ERROR] COMPILATION ERROR : \n", runners.MavenModule(m.name))
			t.printf("[ERROR] /home/dev/shop/%s/src/main/java/Shop.java:[%d,5] package %s does not exist\n[INFO] 1 error\n", m.name, 1+w.IntN(90), m.missing())
			t.fail(subject{name: "package " + m.missing() + " ", isError: true}, 0)
		default:
			suite := w.suite(m.name, finished)
			printer.Suite(suite)
			t.ended[m.name] = true
			t.totals[m.name] = suite.Totals()
			t.noteFailures(m.name, finished)
			t.notePrints(finished, passes, fails)
		}
	})
	switch {
	case w.killed():
	case len(t.failed) > 0:
		// The printer knows nothing of the compiler's errors.
		t.printf("[INFO] BUILD FAILURE\n[INFO] Total time:  1.%03d s\n", w.IntN(1000))
	default:
		printer.End()
	}
}
