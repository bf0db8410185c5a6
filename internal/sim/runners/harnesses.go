package runners

import (
	"fmt"
	"strings"
)

func harnessLayouts() []Layout {
	return []Layout{
		{
			Name: "gotestsum/testname", Ending: `^DONE \d+ tests`, test: gotestsumTest, end: gotestsumEnd,
			endSuite: func(p *Printer, s Suite) { p.printf("%s %s\n", s.Totals().word("PASS", "FAIL"), s.Name) },
		},
		{Name: "ginkgo", Ending: `^(SUCCESS|FAIL)! -- `, startSuite: ginkgoSuite, test: ginkgoSpec, endSuite: ginkgoSummary},
		{Name: "prove", Ending: `^Files=\d+, |^Result: `, SkipsPass: true, test: proveTest, endSuite: proveScript, end: proveEnd},
		{Name: "meson-test/errorlogs", Ending: `^(Ok|Fail|Skipped): |^Full log written`, endSuite: (*Printer).hold, end: mesonRun},
	}
}

func gotestsumTest(p *Printer, s Suite, t Test) {
	if t.Result == Failed {
		goVerboseTest(p, s, t)
	}
	p.printf("%s %s.Test%s (0.00s)\n", t.word("PASS", "FAIL", "SKIP"), s.Name, t.identifier())
}

func gotestsumList(p *Printer, heading, result string, tests []suiteTest) {
	if len(tests) > 0 {
		p.printf("\n=== %s", heading)
	}
	for _, t := range tests {
		p.printf("\n=== %s: %s Test%s (0.00s)\n%s", result, t.suite.Name, t.identifier(), strings.Join(goLog(t.suite, t.Test), ""))
	}
}

func gotestsumEnd(p *Printer) {
	gotestsumList(p, "Skipped", "SKIP", p.skips)
	gotestsumList(p, "Failed", "FAIL", p.failures)
	p.printf("\nDONE %d tests%s%s in 0.%03ds\n",
		p.tests.all(), p.tests.list("", "", "", ", %d skipped"), p.tests.list("", ", %d failures", "", ""), p.millis())
}

const ginkgoRule = "------------------------------\n"

func ginkgoPlace(s Suite, line int) string {
	return fmt.Sprintf("/app/%[1]s/%[1]s_test.go:%[2]d", s.Name, line)
}

func ginkgoSuite(p *Printer, s Suite) {
	heading := fmt.Sprintf("Running Suite: %[1]s - /app/%[1]s", s.Name)
	p.printf("%s\n%s\nRandom Seed: 1798913300\n\n", heading, strings.Repeat("=", len(heading)))
	p.printf("Will run %d of %d specs\n", len(s.Tests)-s.Totals().Skipped, len(s.Tests))
}

func ginkgoSpec(p *Printer, s Suite, t Test) {
	if t.Result != Failed {
		p.printf("%s", t.word("•", "", "S"))
		return
	}
	const when = " @ 05/04/26 10:00:20.753\n"
	place := ginkgoPlace(s, t.Line)
	p.printf("\n%s• [FAILED] [0.%03d seconds]\n%s [It] %s\n%s\n\n", ginkgoRule, p.millis(), s.Name, t.Name, ginkgoPlace(s, 3))
	if len(t.Output) > 0 {
		p.printf("  Timeline >>\n")
		p.output("  ", t)
		p.printf("  [FAILED] in [It] - %s%s  << Timeline\n\n", place, when)
	}
	p.printf("  [FAILED] %s\n  In [It] at: %s%s%s", t.Message, place, when, ginkgoRule)
}

func ginkgoSummary(p *Printer, s Suite) {
	totals := s.Totals()
	p.printf("\n%s", totals.list("", "\nSummarizing %d Failures:\n", "", ""))
	for _, f := range p.failuresOf(s) {
		p.printf("  [FAIL] %s [It] %s\n  %s\n", s.Name, f.Name, ginkgoPlace(s, f.Line))
	}
	p.printf("\nRan %d of %d Specs in 0.%03d seconds\n", totals.Passed+totals.Failed, totals.all(), p.millis())
	p.printf("%s! -- %d Passed | %d Failed | 0 Pending | %d Skipped\n", totals.word("SUCCESS", "FAIL"), totals.Passed, totals.Failed, totals.Skipped)
}

func perlScript(s Suite) string { return "t/" + s.Name + ".t" }

// proveTest prints only diagnostics: prove keeps a script's standard output to itself.
func proveTest(p *Printer, s Suite, t Test) {
	if t.Result == Failed {
		p.printf("\n#   Failed test '%s'\n#   at %s line %d.\n# %s\n", t.Name, perlScript(s), t.Line, t.Message)
	}
}

func proveScript(p *Printer, s Suite) {
	totals := s.Totals()
	if totals.Failed == 0 {
		p.printf("%s .. ok\n", perlScript(s))
		return
	}
	p.hold(s)
	p.printf("# Looks like you failed %d tests of %d.\n%s .. \n", totals.Failed, totals.all(), perlScript(s))
	p.printf("Dubious, test returned %d (wstat %d, %#[2]x)\n", totals.Failed, waitStatus(totals.Failed))
	p.printf("Failed %d/%d subtests \n", totals.Failed, totals.all())
}

// waitStatus returns what wait(2) says of a process that exits with the status.
func waitStatus(exit int) int { return exit << 8 }

func proveEnd(p *Printer) {
	p.printf("%s\n", p.tests.word("All tests successful.", "\nTest Summary Report\n-------------------"))
	for _, s := range p.held {
		var numbers []string
		for i, t := range s.Tests {
			if t.Result == Failed {
				numbers = append(numbers, fmt.Sprint(i+1))
			}
		}
		failed := len(numbers)
		p.printf("%s (Wstat: %d (exited %d) Tests: %d Failed: %[3]d)\n", perlScript(s), waitStatus(failed), failed, len(s.Tests))
		p.printf("  Failed tests:  %s\n  Non-zero exit status: %d\n", strings.Join(numbers, ", "), failed)
	}
	p.printf("Files=%d, Tests=%d,  0 wallclock secs ( 0.02 usr  0.00 sys +  0.09 cusr  0.02 csys =  0.13 CPU)\n", p.suites.all(), p.tests.all())
	p.printf("Result: %s\n", p.tests.word("PASS", "FAIL"))
}

func mesonResult(p *Printer, t suiteTest) {
	total := fmt.Sprint(p.tests.all())
	p.printf("%*d/%s %-40s %-15s 0.05s%s\n", len(total), t.number, total, t.suite.Name+" - shop:"+t.identifier(),
		t.word("OK", "FAIL", "SKIP"), t.word("", "   exit status 1", "   exit status 77"))
}

func mesonLog(p *Printer, s Suite, t Test) {
	const halfRule = "―――――――――――――――――――――――――――――――――――――"
	p.printf(">>> MALLOC_PERTURB_=24 /app/build/%s\n%s ✀  %[2]s\nstderr:\n", s.Name, halfRule)
	p.output("", t)
	p.printf("../%s.c:%d: %s\n%s――――%[4]s\n\n", s.Name, t.Line, t.Message, halfRule)
}

func mesonRun(p *Printer) {
	number := 0
	for _, s := range p.held {
		for _, t := range s.Tests {
			number++
			mesonResult(p, suiteTest{t, s, number})
			if t.Result == Failed {
				mesonLog(p, s, t)
			}
		}
	}
	p.printf("%s", p.tests.word("", "\nSummary of Failures:\n\n"))
	for _, f := range p.failures {
		mesonResult(p, f)
	}
	p.printf("\nOk:                %-4d\nFail:              %-4d\n", p.tests.Passed, p.tests.Failed)
	p.printf("%s\nFull log written to /app/build/meson-logs/testlog.txt\n", p.tests.list("", "", "", "Skipped:           %-4d\n"))
}
