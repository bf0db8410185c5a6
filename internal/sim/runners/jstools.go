package runners

func jsToolLayouts() []Layout {
	return []Layout{
		{
			Name: "playwright/list", Ending: `^  \d+ (failed|skipped|passed)|^    \S+ › .* ─`,
			opening: "\nRunning 90 tests using 1 worker\n\n", test: playwrightTest, end: playwrightEnd,
		},
		{
			Name: "bun-test", Ending: `^ \d+ (pass|skip|fail)|^Ran \d+ tests`,
			opening: "bun test v1.5.0 (9749a871a)\n", startSuite: bunFile, test: bunTest, end: bunEnd,
		},
		{Name: "deno-test", Ending: `^(ok|FAILED) \| |^error: Test failed`, startSuite: denoFile, test: denoTest, end: denoEnd},
		{Name: "ava", Ending: `^  \d+ tests? (passed|failed|skipped)`, opening: "\n", test: avaTest, end: avaEnd},
	}
}

func playwrightTitle(s Suite, t Test) string {
	return jsFile(s) + ":3:1 › " + s.Name + " › " + t.Name
}

func playwrightTest(p *Printer, s Suite, t Test) {
	p.output("", t)
	p.printf("  %s  %d %s%s\n", t.word("✓", "✘", "-"), p.tests.all(), playwrightTitle(s, t), t.word(" (4ms)", " (9ms)", ""))
}

func playwrightEnd(p *Printer) {
	for i, f := range p.failures {
		p.printf("\n  %d) %s ────\n\n    Error: %s\n\n", i+1, playwrightTitle(f.suite, f.Test), f.Message)
		p.printf("        at %s:%d:23\n", jsFile(f.suite), f.Line)
	}
	p.printf("\n%s", p.tests.list("", "  %d failed\n", "", ""))
	for _, f := range p.failures {
		p.printf("    %s ────\n", playwrightTitle(f.suite, f.Test))
	}
	p.printf("%s  %d passed (%dms)\n", p.tests.list("", "", "", "  %d skipped\n"), p.tests.Passed, p.millis())
}

func bunFile(p *Printer, s Suite) { p.printf("\n%s:\n", jsFile(s)) }

func bunTest(p *Printer, s Suite, t Test) {
	p.output("", t)
	if t.Result == Failed {
		p.printf("%d |   check(cart);\n        ^\nerror: %s\n      at <anonymous> (%s:%d:3)\n", t.Line, t.Message, jsFile(s), t.Line)
	}
	p.printf("(%s) %s%s\n", t.word("pass", "fail", "skip"), t.Name, t.word(" [0.04ms]", " [0.90ms]", ""))
}

func bunEnd(p *Printer) {
	p.printf("\n %d pass\n%s %d fail\n", p.tests.Passed, p.tests.list("", "", "", " %d skip\n"), p.tests.Failed)
	p.printf("Ran %d tests across %d files. [%d.00ms]\n", p.tests.all(), p.suites.all(), p.millis())
}

func denoFile(p *Printer, s Suite) { p.printf("running %d tests from ./%s\n", len(s.Tests), jsFile(s)) }

func denoTest(p *Printer, _ Suite, t Test) {
	if len(t.Output) > 0 {
		p.printf("%s ...\n------- output -------\n", t.Name)
		p.output("", t)
		p.printf("----- output end -----\n")
	}
	p.printf("%s ... %s (%dms)\n", t.Name, t.word("ok", "FAILED", "ignored"), p.millis())
}

func denoEnd(p *Printer) {
	p.printf("%s", p.tests.word("", "\n ERRORS \n"))
	for _, f := range p.failures {
		p.printf("\n%s => ./%s:3:6\nerror: Error: %s\n", f.Name, jsFile(f.suite), f.Message)
		p.printf("    at file:///app/%s:%d:9\n", jsFile(f.suite), f.Line)
	}
	p.printf("%s", p.tests.word("", "\n FAILURES \n\n"))
	for _, f := range p.failures {
		p.printf("%s => ./%s:3:6\n", f.Name, jsFile(f.suite))
	}
	ignored := p.tests.list("", "", "", " | %d ignored")
	p.printf("\n%s | %d passed | %d failed%s (%dms)\n\n", p.tests.word("ok", "FAILED"), p.tests.Passed, p.tests.Failed, ignored, p.millis())
	p.printf("%s", p.tests.word("", "error: Test failed\n"))
}

func avaTest(p *Printer, s Suite, t Test) {
	p.output("", t)
	p.printf("  %s %s › %s%s\n", t.word("✔", "✘ [fail]:", "- [skip]"), s.Name, t.Name, t.word("", " "+t.Message, ""))
}

func avaEnd(p *Printer) {
	p.printf("  ─\n\n")
	for i, f := range p.failures {
		if i > 0 {
			p.printf("\n\n")
		}
		p.printf("  %s › %s\n\n  %s\n\n  › file://%s:%d:5\n\n", f.suite.Name, f.Name, f.Message, jsFile(f.suite), f.Line)
	}
	if p.tests.Failed > 0 {
		p.printf("  ─\n\n  %d tests failed\n", p.tests.Failed)
	} else {
		p.printf("  %d tests passed\n", p.tests.Passed)
	}
	p.printf("%s", p.tests.list("", "", "", "  %d tests skipped\n"))
}
