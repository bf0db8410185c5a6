package runners

import (
	"fmt"
	"hash/crc32"
)

func nodeLayouts() []Layout {
	return []Layout{
		{
			Name: "node-test", Ending: `^ℹ tests `, test: nodeSpecTest, end: nodeSpecEnd,
			startSuite: nodeSpecSuite,
			endSuite: func(p *Printer, s Suite) {
				p.printf("%s %s (%s)\n", s.Totals().word("✔", "✖"), s.Name, nodeDuration(s.Name))
			},
		},
		{Name: "node-test/tap", Ending: `^1\.\.\d`, opening: "TAP version 13\n", test: nodeTAPTest, end: nodeTAPEnd},
	}
}

// nodeDuration follows from the name, since the list of failures repeats it.
func nodeDuration(name string) string {
	return fmt.Sprintf("0.%06dms", crc32.ChecksumIEEE([]byte(name))%1e6)
}

func nodePlace(s Suite, t Test) string {
	return fmt.Sprintf("/home/dev/shop/%s:%d:23", jsFile(s), t.Line)
}

func nodeTotals(p *Printer, mark string, suites int) {
	p.printf("%s tests %d\n%[1]s suites %[3]d\n%[1]s pass %[4]d\n%[1]s fail %[5]d\n", mark, p.tests.all(), suites, p.tests.Passed, p.tests.Failed)
	p.printf("%s cancelled 0\n%[1]s skipped %[2]d\n%[1]s todo 0\n%[1]s duration_ms %[3]d.5\n", mark, p.tests.Skipped, p.millis())
}

// nodeSpecSuite prints the tests' output first, since it overtakes their results.
func nodeSpecSuite(p *Printer, s Suite) {
	for _, t := range s.Tests {
		p.output("", t)
	}
	p.printf("▶ %s\n", s.Name)
}

func nodeSpecTest(p *Printer, _ Suite, t Test) {
	p.printf("  %s %s (%s)%s\n", t.word("✔", "✖", "﹣"), t.Name, nodeDuration(t.Name), t.word("", "", " # SKIP"))
}

func nodeSpecEnd(p *Printer) {
	nodeTotals(p, "ℹ", p.suites.all())
	p.printf("%s", p.tests.word("", "\n✖ failing tests:\n"))
	for _, f := range p.failures {
		p.printf("\ntest at %s:1:1\n✖ %s (%s)\n  Error: %s\n", jsFile(f.suite), f.Name, nodeDuration(f.Name), f.Message)
		p.printf("      at TestContext.<anonymous> (%s)\n      at Test.run (node:internal/test_runner/test:796:25)\n", nodePlace(f.suite, f.Test))
	}
}

func nodeTAPTest(p *Printer, s Suite, t Test) {
	p.output("# ", t)
	p.printf("# Subtest: %s\n%s %d - %[1]s%[4]s\n", t.Name, t.word("ok", "not ok", "ok"), p.tests.all(), t.word("", "", " # SKIP"))
	p.printf("  ---\n  duration_ms: 0.%06d\n  type: 'test'\n", p.random.IntN(1e6))
	if t.Result == Failed {
		p.printf("  location: '/home/dev/shop/%s:1:1'\n  failureType: 'testCodeFailure'\n  error: '%s'\n  code: 'ERR_TEST_FAILURE'\n", jsFile(s), t.Message)
		p.printf("  stack: |-\n    TestContext.<anonymous> (%s)\n    Test.run (node:internal/test_runner/test:796:25)\n", nodePlace(s, t))
	}
	p.printf("  ...\n")
}

func nodeTAPEnd(p *Printer) {
	p.printf("1..%d\n", p.tests.all())
	nodeTotals(p, "#", 0)
}
