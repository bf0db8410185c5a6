package runners

func jsLayouts() []Layout {
	const (
		jestTotals    = `^Test Suites: `
		vitestTotals  = `^ Test Files `
		vitestOpening = "\n RUN  v3.2.4 /home/dev/shop\n\n"
	)
	return []Layout{
		{Name: "jest", Ending: jestTotals, startSuite: jestVerboseFile, test: jestVerboseTest, endSuite: jestFailures, end: jestEnd},
		{Name: "jest/default", Ending: jestTotals, startSuite: jestDefaultFile, endSuite: jestFailures, end: jestEnd},
		{Name: "vitest", Ending: vitestTotals, opening: vitestOpening, test: vitestVerboseTest, end: vitestEnd},
		{Name: "vitest/default", Ending: vitestTotals, opening: vitestOpening, test: vitestOutput, endSuite: vitestFile, end: vitestEnd},
		{
			Name: "mocha", Ending: `^  \d+ passing`, opening: "\n", test: mochaTest, end: mochaEnd,
			startSuite: func(p *Printer, s Suite) { p.printf("\n  %s\n", s.Name) },
		},
	}
}

func jsFile(s Suite) string { return "test/" + s.Name + ".test.js" }

func jestConsole(p *Printer, s Suite, indent, heading string) {
	for _, t := range s.Tests {
		for _, line := range t.Output {
			p.printf("%s%sconsole.log\n%[2]s  %[3]s\n\n      at Object.log (%s:1:11)\n\n", heading, indent, line, jsFile(s))
			heading = ""
		}
	}
}

func jestVerboseFile(p *Printer, s Suite) {
	jestConsole(p, s, "  ", "")
	p.printf("%s %s\n", s.Totals().word("PASS", "FAIL"), jsFile(s))
}

func jestDefaultFile(p *Printer, s Suite) {
	p.printf("%s %s\n", s.Totals().word("PASS", "FAIL"), jsFile(s))
	jestConsole(p, s, "    ", "  ● Console\n\n")
}

func jestVerboseTest(p *Printer, _ Suite, t Test) {
	if t.Result == Skipped {
		p.printf("  ○ skipped %s\n", t.Name)
		return
	}
	p.printf("  %s %s (%d ms)\n", t.word("✓", "✕", ""), t.Name, p.millis())
}

func jestFailures(p *Printer, s Suite) {
	for _, f := range p.failuresOf(s) {
		p.printf("\n  ● %s\n\n    %s\n\n    > %d |   check(cart);\n          |   ^\n\n", f.Name, f.Message, f.Line)
		p.printf("      at Object.check (%s:%d:3)\n", jsFile(s), f.Line)
	}
	p.printf("\n")
}

func jestEnd(p *Printer) {
	counts := func(t Totals) string { return t.list(", ", "%d failed", "%d passed", "%d skipped") }
	p.printf("Test Suites: %s, %d total\nTests:       %s, %d total\n", counts(p.suites), p.suites.all(), counts(p.tests), p.tests.all())
	p.printf("Snapshots:   0 total\nTime:        0.%03d s\nRan all test suites.\n", p.millis())
}

func vitestOutput(p *Printer, s Suite, t Test) {
	if len(t.Output) > 0 {
		p.printf("stdout | %s > %s\n", jsFile(s), t.Name)
		p.output("", t)
		p.printf("\n")
	}
}

func vitestVerboseTest(p *Printer, s Suite, t Test) {
	vitestOutput(p, s, t)
	if t.Result == Skipped {
		p.printf(" ↓ %s > %s\n", jsFile(s), t.Name)
		return
	}
	p.printf(" %s %s > %s %dms\n", t.word("✓", "×", ""), jsFile(s), t.Name, p.millis())
	if t.Result == Failed {
		p.printf("   → %s\n", t.Message)
	}
}

func vitestFile(p *Printer, s Suite) {
	totals := s.Totals()
	p.printf(" %s %s (%d tests%s) %dms\n", totals.word("✓", "❯"), jsFile(s), totals.all(), totals.list("", " | %d failed", "", " | %d skipped"), p.millis())
	for _, f := range p.failuresOf(s) {
		p.printf("   × %s %dms\n     → %s\n", f.Name, p.millis(), f.Message)
	}
}

func vitestEnd(p *Printer) {
	if len(p.failures) > 0 {
		p.printf("\n⎯⎯⎯⎯⎯⎯⎯ Failed Tests %d ⎯⎯⎯⎯⎯⎯⎯\n", len(p.failures))
	}
	for i, f := range p.failures {
		p.printf("\n FAIL  %s > %s\nAssertionError: %s\n ❯ %[1]s:%[4]d:23\n\n", jsFile(f.suite), f.Name, f.Message, f.Line)
		p.printf("⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯[%d/%d]⎯\n", i+1, len(p.failures))
	}
	counts := func(t Totals) string { return t.list(" | ", "%d failed", "%d passed", "%d skipped") }
	p.printf("\n Test Files  %s (%d)\n      Tests  %s (%d)\n", counts(p.suites), p.suites.all(), counts(p.tests), p.tests.all())
	p.printf("   Start at  10:00:00\n   Duration  %dms\n\n", p.millis())
}

func mochaTest(p *Printer, _ Suite, t Test) {
	p.output("", t)
	if t.Result == Failed {
		p.printf("    %d) %s\n", len(p.failures), t.Name)
		return
	}
	p.printf("    %s %s\n", t.word("✔", "", "-"), t.Name)
}

func mochaEnd(p *Printer) {
	p.printf("\n\n  %d passing (%dms)\n", p.tests.Passed, p.millis())
	p.printf("%s%s\n", p.tests.list("", "", "", "  %d pending\n"), p.tests.list("", "  %d failing\n", "", ""))
	for i, f := range p.failures {
		p.printf("  %d) %s\n       %s:\n     AssertionError: %s\n", i+1, f.suite.Name, f.Name, f.Message)
		p.printf("      at Context.<anonymous> (%s:%d:23)\n      at process.processImmediate (node:internal/timers:483:21)\n\n", jsFile(f.suite), f.Line)
	}
}
