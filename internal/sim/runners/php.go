package runners

const (
	phpunitOpening = "PHPUnit 9.6.7 by Sebastian Bergmann and contributors.\n\n"
	// With --version, the opening is all.
	phpunitEnding = `^(OK|FAILURES!|PHPUnit )`
)

func phpunit() Layout {
	return Layout{Name: "phpunit", Ending: phpunitEnding, opening: phpunitOpening, test: phpunitDot, end: phpunitEnd}
}

func phpunitTestdox() Layout {
	return Layout{
		Name: "phpunit/testdox", Ending: phpunitEnding, opening: phpunitOpening, test: testdoxTest,
		startSuite: func(p *Printer, s Suite) { p.printf("%s (Shop\\Tests\\%[1]s)\n", s.Class()) },
		endSuite:   func(p *Printer, _ Suite) { p.printf("\n") },
		end: func(p *Printer) {
			phpunitTime(p)
			phpunitTotals(p)
		},
	}
}

func phpunitDot(p *Printer, _ Suite, t Test) {
	p.printf("%s", t.word(".", "F", "S"))
	p.output("", t)
}

func phpunitEnd(p *Printer) {
	p.printf("      %d / %[1]d (100%%)\n\n", p.tests.all())
	phpunitTime(p)
	switch {
	case p.tests.Failed == 1:
		p.printf("There was 1 failure:\n\n")
	case p.tests.Failed > 1:
		p.printf("There were %d failures:\n\n", p.tests.Failed)
	}
	for i, f := range p.failures {
		p.printf("%d) %s::test_%s\n%s\n\n/home/dev/shop/tests/%[2]s.php:%[5]d\n\n", i+1, f.suite.Class(), f.identifier(), f.Message, f.Line)
	}
	phpunitTotals(p)
}

func testdoxTest(p *Printer, s Suite, t Test) {
	p.printf(" %s %s\n", t.word("✔", "✘", "↩"), t.Name)
	if t.Result == Failed {
		p.printf("   │\n   │ %s\n   │\n   │ /home/dev/shop/tests/%s.php:%d\n   │\n\n", t.Message, s.Class(), t.Line)
	}
	p.output("", t)
}

func phpunitTime(p *Printer) { p.printf("Time: 00:00.%03d, Memory: 6.00 MB\n\n", p.millis()) }

func phpunitTotals(p *Printer) {
	if p.tests.Passed == p.tests.all() {
		p.printf("OK (%d tests, %[1]d assertions)\n", p.tests.Passed)
		return
	}
	p.printf("%s\n", p.tests.word("OK, but incomplete, skipped, or risky tests!", "FAILURES!"))
	p.printf("Tests: %d, Assertions: %[1]d, %s.\n", p.tests.all(), p.tests.list(", ", "Failures: %d", "", "Skipped: %d"))
}
