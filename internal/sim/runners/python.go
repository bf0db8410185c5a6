package runners

import (
	"fmt"
	"strings"
)

func pythonLayouts() []Layout {
	const pytestTotals = `\d+ (passed|failed|skipped).* in \d`
	return []Layout{
		{
			Name: "pytest", Ending: pytestTotals, test: pytestVerboseTest, end: pytestVerboseEnd,
			opening: PytestBanner("=", "test session starts") + "platform linux -- Python 3.11.2, pytest-8.3.4, pluggy-1.5.0\nrootdir: /home/dev/shop\n\n",
		},
		// With -qq, pytest prints no totals.
		{Name: "pytest/quiet", Ending: pytestTotals + `|^[.s]+ +\[100%\]`, test: pytestQuietTest, end: pytestQuietEnd},
		{Name: "unittest", Ending: `^(OK|FAILED)\b`, test: unittestTest, end: unittestEnd},
	}
}

// PytestBanner returns a line that has the title in its middle.
func PytestBanner(fill, title string) string {
	const width = 78
	side := strings.Repeat(fill, max((width-len(title))/2, 1))
	return side + " " + title + " " + side + "\n"
}

func pytestID(s Suite, t Test) string { return "tests/test_" + s.Name + ".py::test_" + t.identifier() }

func pytestVerboseTest(p *Printer, s Suite, t Test) {
	p.printf("%-72s [%3d%%]\n", pytestID(s, t)+" "+t.word("PASSED", "FAILED", "SKIPPED (not today)"), p.tests.all()%100)
}

func pytestVerboseEnd(p *Printer) {
	p.printf("\n")
	pytestFailures(p)
	p.printf("%s", PytestBanner("=", pytestTotals(p)))
}

func pytestQuietTest(p *Printer, _ Suite, t Test) {
	const dotsPerLine = 72
	if before := p.tests.all() - 1; before > 0 && before%dotsPerLine == 0 {
		p.printf(" [ 50%%]\n")
	}
	p.printf("%s", t.word(".", "F", "s"))
}

func pytestQuietEnd(p *Printer) {
	p.printf("  [100%%]\n")
	pytestFailures(p)
	p.printf("%s\n", pytestTotals(p))
}

func pytestTotals(p *Printer) string {
	return fmt.Sprintf("%s in 0.%02ds", p.tests.list(", ", "%d failed", "%d passed", "%d skipped"), p.random.IntN(100))
}

func pytestFailures(p *Printer) {
	if len(p.failures) == 0 {
		return
	}
	p.printf("%s", PytestBanner("=", "FAILURES"))
	for _, f := range p.failures {
		p.printf("%s\n    def test_%s():\n>       assert check(cart), why\n", PytestBanner("_", "test_"+f.identifier()), f.identifier())
		p.printf("E       AssertionError: %s\n\ntests/test_%s.py:%d: AssertionError\n", f.Message, f.suite.Name, f.Line)
		if len(f.Output) > 0 {
			p.printf("%s", PytestBanner("-", "Captured stdout call"))
			p.output("", f.Test)
		}
	}
	p.printf("%s", PytestBanner("=", "short test summary info"))
	for _, f := range p.failures {
		p.printf("FAILED %s - AssertionError...\n", pytestID(f.suite, f.Test))
	}
}

func unittestID(s Suite, t Test) string {
	return fmt.Sprintf("test_%s (tests.test_%s.%s.test_%[1]s)", t.identifier(), s.Name, s.Class())
}

func unittestTest(p *Printer, s Suite, t Test) {
	p.printf("%s ... ", unittestID(s, t))
	p.output("", t)
	p.printf("%s\n", t.word("ok", "FAIL", "skipped 'not today'"))
}

func unittestEnd(p *Printer) {
	const width = 70
	thick, thin := strings.Repeat("=", width), strings.Repeat("-", width)
	for _, f := range p.failures {
		p.printf("\n%s\nFAIL: %s\n%s\nTraceback (most recent call last):\n", thick, unittestID(f.suite, f.Test), thin)
		p.printf("  File \"/home/dev/shop/tests/test_%s.py\", line %d, in test_%s\n", f.suite.Name, f.Line, f.identifier())
		p.printf("    self.fail(why)\nAssertionError: %s\n", f.Message)
	}
	verdict := p.tests.word("OK", "FAILED")
	if counts := p.tests.list(", ", "failures=%d", "", "skipped=%d"); counts != "" {
		verdict += " (" + counts + ")"
	}
	p.printf("\n%s\nRan %d tests in 0.%03ds\n\n%s\n", thin, p.tests.all(), p.millis(), verdict)
}
