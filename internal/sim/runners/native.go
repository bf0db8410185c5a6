package runners

import "strings"

func gtestName(s Suite, t Test) string { return s.Class() + "." + t.identifier() }

func gtest() Layout {
	return Layout{
		Name: "gtest", Ending: `^\[=+\] .* ran\.`, test: gtestTest, end: gtestEnd,
		opening:    "[==========] Running 1000 tests from 12 test suites.\n[----------] Global test environment set-up.\n",
		startSuite: func(p *Printer, s Suite) { p.printf("[----------] %d tests from %s\n", len(s.Tests), s.Class()) },
		endSuite: func(p *Printer, s Suite) {
			p.printf("[----------] %d tests from %s (%d ms total)\n\n", len(s.Tests), s.Class(), p.millis())
		},
	}
}

func gtestTest(p *Printer, s Suite, t Test) {
	p.printf("[ RUN      ] %s\n", gtestName(s, t))
	p.output("", t)
	if t.Result == Failed {
		p.printf("/home/dev/shop/%s_test.cc:%d: Failure\nFailed\n%s\n", s.Name, t.Line, t.Message)
	}
	p.printf("[%s] %s (%d ms)\n", t.word("       OK ", "  FAILED  ", "  SKIPPED "), gtestName(s, t), p.millis())
}

func gtestEnd(p *Printer) {
	p.printf("[----------] Global test environment tear-down\n")
	p.printf("[==========] %d tests from %d test suites ran. (%d ms total)\n[  PASSED  ] %d tests.\n", p.tests.all(), p.suites.all(), p.millis(), p.tests.Passed)
	gtestList(p, "[  SKIPPED ]", p.skips)
	gtestList(p, "[  FAILED  ]", p.failures)
	p.printf("%s", p.tests.list("", "\n %d FAILED TESTS\n", "", ""))
}

func gtestList(p *Printer, mark string, tests []suiteTest) {
	if len(tests) > 0 {
		p.printf("%s %d tests, listed below:\n", mark, len(tests))
	}
	for _, t := range tests {
		p.printf("%s %s\n", mark, gtestName(t.suite, t.Test))
	}
}

// ctest runs with --output-on-failure, and each of its tests is a GoogleTest case.
func ctest() Layout {
	return Layout{Name: "ctest", Ending: `^\d+% tests passed`, opening: "Test project /home/dev/shop/build\n", test: ctestTest, end: ctestEnd}
}

func ctestTest(p *Printer, s Suite, t Test) {
	const nameWidth, minDots = 32, 3
	name := gtestName(s, t)
	p.printf("    Start %d: %s\n%[1]d/999999 Test #%[1]d: %[2]s %s", p.tests.all(), name, strings.Repeat(".", max(nameWidth-len(name), minDots)))
	p.printf("%s    0.%02d sec\n", t.word("   Passed", "***Failed", "***Skipped"), p.random.IntN(100))
	if t.Result == Failed {
		gtestTest(p, s, t)
		p.printf("\n")
	}
}

func ctestEnd(p *Printer) {
	all := p.tests.all()
	p.printf("\n%d%% tests passed, %d tests failed out of %d\n\nTotal Test time (real) =   0.03 sec\n", 100*(all-p.tests.Failed)/all, p.tests.Failed, all)
	ctestList(p, "did not run", "Skipped", p.skips)
	ctestList(p, "FAILED", "Failed", p.failures)
	p.printf("%s", p.tests.word("", "Errors while running CTest\n"))
}

func ctestList(p *Printer, heading, result string, tests []suiteTest) {
	if len(tests) > 0 {
		p.printf("\nThe following tests %s:\n", heading)
	}
	for _, t := range tests {
		p.printf("\t%3d - %s (%s)\n", t.number, gtestName(t.suite, t.Test), result)
	}
}
