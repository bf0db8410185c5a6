package js_test

import (
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

func TestFixedOrNotRun(t *testing.T) {
	const (
		otherJestFailure = "FAIL b.test.js\n  ● rounds\n\n    no price\n\n"
		vitestFailure    = "⎯⎯ Failed Tests 1 ⎯⎯\n FAIL  a.test.ts > cart > sums\nError: no total\n"
		mochaFailure     = "\n  cart\n    ✔ adds\n    1) sums\n\n  1 passing (2ms)\n  1 failing\n\n  1) cart\n       sums:\n     Error: no total\n"
		mochaHook        = "\n  0 passing (2ms)\n  1 failing\n\n  1) cart\n       \"before all\" hook for \"adds\":\n     Error: no pool\n"
	)
	vitestCounts := func(files, tests string) string { return " Test Files  " + files + "\n      Tests  " + tests + "\n" }
	jestBefore := jestFailure + otherJestFailure + jestCounts("2 failed, 2", "2 failed, 1 passed, 3")
	vitestBefore := vitestBanner + " ❯ a.test.ts (2 tests | 1 failed) 3ms\n" + vitestFailure + vitestCounts("1 failed (1)", "1 failed | 1 passed (2)")
	nodeBefore := "▶ cart\n  ✖ sums (0.123456ms)\n✖ cart (0.223456ms)\n" + nodeCounts("ℹ", 0, 1)
	tapBefore := "TAP version 13\n# Subtest: a.js\nnot ok 1 - a.js\n  ---\n  error: 'test failed'\n  ...\n1..1\n" + nodeCounts("#", 0, 1)

	for _, c := range []struct {
		name, before, after string
		fixed, notRun       int
	}{
		{"jest passes the file", jestBefore, "PASS a.test.js\n" + otherJestFailure + jestCounts("1 failed, 1 passed, 2", "1 failed, 2 passed, 3"), 1, 0},
		{"jest names only failing files", jestBefore, otherJestFailure + jestCounts("1 failed, 1 passed, 2", "1 failed, 2 passed, 3"), 1, 0},
		{"jest skips the test", jestBefore, "PASS a.test.js\n" + otherJestFailure + jestCounts("1 failed, 1 passed, 2", "1 failed, 1 skipped, 1 passed, 3"), 0, 1},
		{"jest bails", jestBefore, otherJestFailure + jestCounts("1 failed, 1 of 2", "1 failed, 5 passed, 6"), 0, 1},
		{"jest cannot load the file", jestBefore, "FAIL a.test.js\n  ● Test suite failed to run\n\n    no module\nPASS b.test.js\n" +
			jestCounts("1 failed, 1 passed, 2", "9 passed, 9"), 1, 1},
		{"jest lists the tests", jestBefore, "PASS a.test.js\n  cart\n    ✓ sums (1 ms)\nPASS b.test.js\n  ✓ other\n" + jestCounts("2 passed, 2", "3 passed, 3"), 1, 1},
		{"vitest lists only a slow test", vitestBefore, vitestBanner + " ✓ a.test.ts (2 tests) 900ms\n   ✓ cart > adds  890ms\n" + vitestCounts("1 passed (1)", "2 passed (2)"), 1, 0},
		{"vitest lists no suites", vitestBefore, vitestBanner + " ✓ a.test.ts (2 tests) 9ms\n     ✓ adds 1ms\n     ✓ sums 1ms\n" + vitestCounts("1 passed (1)", "2 passed (2)"), 1, 0},
		{"vitest lists every test", vitestBefore, vitestBanner + " ✓ a.test.ts > cart > sums 1ms (retry x1)\n" + vitestCounts("1 passed (1)", "1 passed (1)"), 1, 0},
		{"vitest has the test renamed", vitestBefore, vitestBanner + " ✓ a.test.ts (2 tests) 9ms\n   ✓ cart (2)\n     ✓ adds 1ms\n     ✓ totals 1ms\n" +
			vitestCounts("1 passed (1)", "2 passed (2)"), 0, 1},
		{"vitest runs another file", vitestBefore, vitestBanner + " ✓ b.test.ts (5 tests) 9ms\n" + vitestCounts("1 passed (1)", "5 passed (5)"), 0, 1},
		{"mocha names the pass", mochaFailure, "\n> shop@1.0.0 test\n> mocha\n\n\n\n  cart\n{\n  id: 1\n}\n    ✔ sums (80ms)\n    - adds\n\n  1 passing (2ms)\n  1 pending\n", 1, 0},
		{"mocha has the test renamed", mochaFailure, "\n  cart\n    ✔ adds\n    ✔ totals\n\n  2 passing (2ms)\n", 0, 1},
		{"mocha's first suite is missed", mochaFailure, "a\nb\nc\nd\ne\nf\n  cart\n    ✔ adds\n    ✔ sums\n\n  2 passing (2ms)\n", 1, 0},
		{"mocha's hook is mended", mochaHook, "\n  cart\n    ✔ adds\n\n  1 passing (2ms)\n", 1, 0},
		{"node names the pass", nodeBefore, "▶ cart\n  ✔ sums (0.123456ms)\n✔ cart (0.223456ms)\n" + nodeCounts("ℹ", 1, 0), 1, 0},
		{"node's test is to do", nodeBefore, "▶ cart\n  ✖ sums (0.123456ms) # TODO\n✔ cart (0.223456ms)\n" + nodeCounts("ℹ", 0, 0), 0, 1},
		{"node loads the file", tapBefore, "TAP version 13\n# Subtest: sums\nok 1 - sums\n1..1\n" + nodeCounts("#", 1, 0), 1, 0},
		{"node is cut off", tapBefore, "TAP version 13\n# Subtest: sums\nok 1 - sums\n", 0, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			options := pith.Options{Store: t.TempDir(), Key: "tests"}
			formattest.Reduce(t, []byte(c.before), options)
			report := formattest.Reduce(t, []byte(c.after), options)
			if history := report.Document().History; len(history.Fixed) != c.fixed || len(history.NotRun) != c.notRun {
				t.Errorf("want %d fixed and %d not run:\n%s", c.fixed, c.notRun, report.Text)
			}
		})
	}
}
