package runners

import "fmt"

// languageLayouts returns the layouts of the runners of Ruby, .NET, Swift, Elixir and Scala.
func languageLayouts() []Layout {
	const (
		minitestOpening = "Run options: %s--seed 7\n\n# Running:\n\n"
		minitestEnding  = `^\d+ runs, `
		assembly        = "/src/bin/Debug/net10.0/Shop.Tests.dll"
	)
	return []Layout{
		{Name: "minitest/dots", Ending: minitestEnding, opening: fmt.Sprintf(minitestOpening, ""), test: minitestDot, end: minitestEnd},
		{Name: "minitest/verbose", Ending: minitestEnding, opening: fmt.Sprintf(minitestOpening, "-v "), test: minitestTest, end: minitestEnd},
		{
			Name: "dotnet-test", Ending: `^(Passed|Failed)!  - `, test: vstestTest, end: vstestEnd,
			opening: "Test run for " + assembly + " (.NETCoreApp,Version=v10.0)\nStarting test execution, please wait...\n",
		},
		{
			Name: "testing-platform", Ending: `^  duration: `, test: testingPlatformTest, end: testingPlatformEnd,
			opening: "Running tests from " + assembly + " (net10.0|x64)\n",
		},
		{
			Name: "xctest", Ending: `^Test Suite 'All tests' (passed|failed) `,
			opening:    "Test Suite 'All tests' started at " + xctestTime + "\n",
			startSuite: xctestStartSuite, test: xctestTest, endSuite: xctestEndSuite, end: xctestEnd,
		},
		{
			Name: "swift-testing", Ending: `^. Test run with `, opening: "◇ Test run started.\n↳ Testing Library Version: 6.1\n",
			startSuite: swiftStartSuite, test: swiftTest, endSuite: swiftEndSuite, end: swiftEnd,
		},
		{Name: "exunit", Ending: `^\d+ tests, `, opening: "Running ExUnit with seed: 7, max_cases: 4\n\n", test: exunitTest, end: exunitEnd},
		{
			Name: "sbt/scalatest", Ending: `^\[info\] (welcome to sbt|Tests: succeeded) `,
			opening:    "[info] welcome to sbt 1.10.7 (Eclipse Adoptium Java 21.0.5)\n",
			startSuite: scalatestSuite, test: scalatestTest, end: scalatestEnd,
		},
	}
}

func minitestName(s Suite, t Test) string { return s.Class() + "#test_" + t.identifier() }

func minitestDot(p *Printer, _ Suite, t Test) {
	p.output("", t)
	p.printf("%s", t.word(".", "F", "S"))
}

// minitestTest prints a test under -v, where what the test prints splits its line.
func minitestTest(p *Printer, s Suite, t Test) {
	p.printf("%s = ", minitestName(s, t))
	p.output("", t)
	p.printf("0.00 s = %s\n", t.word(".", "F", "S"))
}

func minitestEnd(p *Printer) {
	p.printf("\n\nFinished in 0.%03ds, 215.5570 runs/s, 202.3089 assertions/s.\n", p.millis())
	for i, f := range p.failures {
		p.printf("\n%3d) Failure:\n%s [test/%s_test.rb:%d]:\n%s\n", i+1, minitestName(f.suite, f.Test), f.suite.Name, f.Line, f.Message)
	}
	p.printf("\n%d runs, %[1]d assertions, %d failures, 0 errors, %d skips\n", p.tests.all(), p.tests.Failed, p.tests.Skipped)
}

func dotnetName(s Suite, t Test) string { return "Shop." + s.Class() + "." + t.identifier() }

// vstestTest prints a test at the default verbosity, which leaves out those that pass.
func vstestTest(p *Printer, s Suite, t Test) {
	name := dotnetName(s, t)
	switch t.Result {
	case Passed:
	case Skipped:
		p.printf("[xUnit.net 00:00:00.20]     %s [SKIP]\n  Skipped %[1]s [1 ms]\n", name)
	case Failed:
		p.printf("[xUnit.net 00:00:00.20]     %s [FAIL]\n  Failed %[1]s [%d ms]\n", name, p.millis())
		p.printf("  Error Message:\n   %s\n  Stack Trace:\n     at %s() in /src/%s.cs:line %d\n", t.Message, name, s.Class(), t.Line)
		if len(t.Output) > 0 {
			p.printf("  Standard Output Messages:\n")
			p.output(" ", t)
		}
	}
}

func vstestEnd(p *Printer) {
	p.printf("\n%s!  - Failed: %5d, Passed: %5d, ", p.tests.word("Passed", "Failed"), p.tests.Failed, p.tests.Passed)
	p.printf("Skipped: %5d, Total: %5d, Duration: %d ms - Shop.Tests.dll (net10.0)\n", p.tests.Skipped, p.tests.all(), p.millis())
}

func testingPlatformTest(p *Printer, s Suite, t Test) {
	p.printf("%s %s (%dms)\n", t.word("passed", "failed", "skipped"), t.identifier(), p.millis())
	if t.Result == Failed {
		p.printf("  %s\n    at %s() in /src/%s.cs:%d\n", t.Message, dotnetName(s, t), s.Class(), t.Line)
	}
	if len(t.Output) > 0 {
		p.printf("  Standard output\n")
		p.output("    ", t)
		p.printf("  Error output\n")
	}
}

func testingPlatformEnd(p *Printer) {
	p.printf("\nTest run summary: %s!\n  total: %d\n  failed: %d\n", p.tests.word("Passed", "Failed"), p.tests.all(), p.tests.Failed)
	p.printf("  succeeded: %d\n  skipped: %d\n  duration: %dms\n", p.tests.Passed, p.tests.Skipped, p.millis())
}

const xctestTime = "2025-03-01 10:00:00.100"

func xctestStartSuite(p *Printer, s Suite) {
	p.printf("Test Suite '%s' started at %s\n", s.Class(), xctestTime)
}

func xctestTest(p *Printer, s Suite, t Test) {
	name := s.Class() + ".test_" + t.identifier()
	p.printf("Test Case '%s' started at %s\n", name, xctestTime)
	p.output("", t)
	if t.Result == Failed {
		p.printf("/src/Tests/%s.swift:%d: error: %s : failed - %s\n", s.Class(), t.Line, name, t.Message)
	}
	p.printf("Test Case '%s' %s (0.%03d seconds)\n", name, t.word("passed", "failed", "skipped"), p.millis())
}

func xctestEndSuite(p *Printer, s Suite) { xctestSummary(p, s.Class(), s.Totals()) }

func xctestEnd(p *Printer) { xctestSummary(p, "All tests", p.tests) }

func xctestSummary(p *Printer, suite string, totals Totals) {
	p.printf("Test Suite '%s' %s at %s\n", suite, totals.word("passed", "failed"), xctestTime)
	skipped := totals.list("", "", "", "%d tests skipped and ")
	p.printf("\t Executed %d tests, with %s%d failures (0 unexpected) in 0.003 (0.003) seconds\n", totals.all(), skipped, totals.Failed)
}

func swiftStartSuite(p *Printer, s Suite) { p.printf("◇ Suite %s started.\n", s.Class()) }

func swiftTest(p *Printer, s Suite, t Test) {
	if t.Result == Skipped {
		p.printf("➜ Test %q skipped.\n", t.Name)
		return
	}
	p.printf("◇ Test %q started.\n", t.Name)
	p.output("", t)
	if t.Result == Failed {
		p.printf("✘ Test %q recorded an issue at %s.swift:%d:9: Expectation failed: %s\n", t.Name, s.Class(), t.Line, t.Message)
	}
	var totals Totals
	totals.add(t.Result)
	swiftResult(p, fmt.Sprintf("Test %q", t.Name), totals)
}

func swiftEndSuite(p *Printer, s Suite) { swiftResult(p, "Suite "+s.Class(), s.Totals()) }

func swiftEnd(p *Printer) {
	swiftResult(p, fmt.Sprintf("Test run with %d tests", p.tests.all()), p.tests)
}

func swiftResult(p *Printer, subject string, totals Totals) {
	issues := totals.list("", " with %d issues", "", "")
	p.printf("%s %s %s after 0.%03d seconds%s.\n", totals.word("✔", "✘"), subject, totals.word("passed", "failed"), p.millis(), issues)
}

func exunitTest(p *Printer, s Suite, t Test) {
	p.output("", t)
	p.printf("%s", t.word(".", "", "*"))
	if t.Result == Failed {
		p.printf("\n\n%3d) test %s (%s)\n     test/%s_test.exs:%d\n", len(p.failures), t.Name, s.Class(), s.Name, t.Line-1)
		p.printf("     %s\n     code: check(cart)\n     stacktrace:\n       test/%s_test.exs:%d: (test)\n\n", t.Message, s.Name, t.Line)
	}
}

func exunitEnd(p *Printer) {
	p.printf("\nFinished in 0.1 seconds (0.00s async, 0.1s sync)\n")
	p.printf("%d tests, %d failures%s\n", p.tests.all(), p.tests.Failed, p.tests.list("", "", "", ", %d skipped"))
}

func scalatestSuite(p *Printer, s Suite) { p.printf("[info] %s:\n", s.Class()) }

func scalatestTest(p *Printer, s Suite, t Test) {
	p.output("", t)
	p.printf("[info] - %s%s\n", t.Name, t.word("", " *** FAILED ***", " !!! IGNORED !!!"))
	if t.Result == Failed {
		p.printf("[info]   %s (%s.scala:%d)\n", t.Message, s.Class(), t.Line)
	}
}

func scalatestEnd(p *Printer) {
	p.printf("[info] Run completed in %d milliseconds.\n", p.millis())
	p.printf("[info] Total number of tests run: %d\n[info] Suites: completed %d, aborted 0\n", p.tests.Passed+p.tests.Failed, p.suites.all())
	p.printf("[info] Tests: succeeded %d, failed %d, canceled 0, ignored %d, pending 0\n", p.tests.Passed, p.tests.Failed, p.tests.Skipped)
	if p.tests.Failed == 0 {
		p.printf("[info] All tests passed.\n[success] Total time: 3 s, completed Mar 1, 2025, 10:00:00 AM\n")
		return
	}
	p.printf("[info] *** %d TESTS FAILED ***\n[error] Failed tests:\n", p.tests.Failed)
	for i, f := range p.failures {
		if i == 0 || p.failures[i-1].suite.Name != f.suite.Name {
			p.printf("[error] \tshop.%s\n", f.suite.Class())
		}
	}
	p.printf("[error] (Test / test) sbt.TestsFailedException: Tests unsuccessful\n")
	p.printf("[error] Total time: 3 s, completed Mar 1, 2025, 10:00:00 AM\n")
}
