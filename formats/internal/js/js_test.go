package js_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/formats/internal/js"
	"github.com/pith/pith/pipeline"
)

// findings lists the counts of tests, and then each failure, error and warning.
func findings(report *pith.Report) []string {
	counts := report.Counts
	found := []string{fmt.Sprintf("%d/%d/%d", counts.Passed, counts.Failed, counts.Skipped)}
	if report.CutOff {
		found[0] += " cut off"
	}
	for _, group := range report.Groups {
		switch {
		case group.Explained:
			found = append(found, "wrap-up: "+group.Name())
		case group.Level >= pipeline.Warn && group.Role != pipeline.Parent:
			found = append(found, group.Level.String()+": "+group.Name())
		}
	}
	return found
}

const (
	jestFailure  = "FAIL a.test.js\n  ● cart › sums\n\n    no total\n\n      at sum (a.js:1:2)\n\n"
	vitestBanner = " RUN  v3.2.4 /home/dev/shop\n\n"
	mochaCounts  = "\n  0 passing (2ms)\n  1 failing\n\n"
	mochaWaits   = "ℹ [mocha] waiting for changes...\n"
	nextTool     = "ERROR upload was refused\n"
	nextError    = "error: ERROR upload was refused"
)

func jestCounts(suites, tests string) string {
	return "Test Suites: " + suites + " total\nTests:       " + tests + " total\n"
}

func nodeCounts(mark string, passed, failed int) string {
	return fmt.Sprintf("%s tests %d\n%[1]s pass %[3]d\n%[1]s fail %[4]d\n%[1]s duration_ms 1.5\n", mark, passed+failed, passed, failed)
}

func TestEdges(t *testing.T) {
	const nodeRestart = "\nRestarted at 1/2/2027, 8:15:21 PM\n"
	nodeRed := "✖ sums (0.123456ms)\n" + nodeCounts("ℹ", 0, 1)
	nodeGreen := "✔ sums (0.123456ms)\n" + nodeCounts("ℹ", 1, 0)
	nodeOtherRun := strings.Replace(nodeGreen, "duration_ms 1.5", "duration_ms 1.75", 1)
	tapRed := "TAP version 13\n# Subtest: sums\nnot ok 1 - sums\n1..1\n" + nodeCounts("#", 0, 1)
	tapGreen := "# Subtest: sums\nok 1 - sums\n1..1\n" + nodeCounts("#", 1, 0)
	jestRed := jestFailure + jestCounts("1 failed, 1", "1 failed, 1") + "Ran all test suites.\n"
	mochaRed := mochaCounts + "  1) cart sums:\n     Error: no total\n\n"
	jestGreen := "PASS a.test.js\n" + jestCounts("1 passed, 1", "1 passed, 1") + "Ran all test suites.\n"
	for _, c := range []struct {
		name, input string
		want        []string
	}{
		{"TAP behind output", "ok 1 a\nok 2 b\nloading...not ok 3 c\n  no total\n1..3\n", []string{"2/1/0", "fail: c"}},
		{"TAP whose first points are behind output", "1..3\n.ok 1 a\nloadingnot ok 2 b\nok 3 c\n", []string{"2/1/0", "fail: b"}},
		{"TAP with output that ends in ok", "1..2\nok 1 a\nit took 2 seconds\nok 2 b\n", []string{"2/0/0"}},
		{"node's first result behind output", "loading...✖ sums (0.123456ms)\n  no total\n" + nodeCounts("ℹ", 0, 1), []string{"0/1/0", "fail: sums"}},
		{"TAP that starts behind output", "loading...not ok 1 a\n.ok 2 b\nok 3 c\n1..3\n", []string{"2/1/0", "fail: a"}},
		{"a suite behind output", "✔ a (0.123456ms)\nloading...▶ cart\n  ✖ sums (0.123456ms)\n    no total\n✖ cart (1.123456ms)\n" + nodeCounts("ℹ", 1, 1),
			[]string{"1/1/0", "fail: cart > sums"}},
		{"a suite whose start is lost", "loading...▶ cart\n  ✖ sums (0.123456ms)\n    no total\n✖ cart (1.123456ms)\n" + nodeCounts("ℹ", 0, 1), []string{"0/1/0", "fail: sums"}},
		{"a title of two lines", "▶ cart\n  ✔ a (0.123456ms)\n  ✖ two\nlines (0.123456ms)\n    no total\n✖ cart (1.123456ms)\n" + nodeCounts("ℹ", 1, 1), []string{"1/1/0", "fail: cart > two"}},
		{"mocha after node's recap", "✖ sums (0.123456ms)\n" + nodeCounts("ℹ", 0, 1) + "\n✖ failing tests:\n\n✖ sums (0.123456ms)\n  no total\n\n\n  cart\n    ✔ adds\n\n  1 passing (2ms)\n",
			[]string{"1/1/0", "fail: sums"}},
		{"jest behind output", "loading..." + jestFailure + jestCounts("1 failed, 1", "1 failed, 1"), []string{"0/1/0", "fail: cart › sums (a.test.js)"}},
		{"jest on Windows", "FAIL src\\a.test.js (5.2s)\n  √ adds (1ms)\n  × sums (2ms)\n\n  ● sums\n\n    no total\n" +
			jestCounts("1 failed, 1", "1 failed, 1 passed, 2"), []string{"1/1/0", `fail: sums (src\a.test.js)`}},
		{"jest killed before it explains", "FAIL a.test.js\n  cart\n    ✕ sums (2 ms)\n" + nextTool,
			[]string{"0/1/0 cut off", "fail: cart › sums (a.test.js)", nextError}},
		{"jest explains one test twice", jestFailure + "  ● cart › sums\n\n    no pool\n" + jestCounts("1 failed, 1", "1 failed, 1"),
			[]string{"0/1/0", "fail: cart › sums (a.test.js)"}},
		{"jest twice without a last line", strings.Repeat("PASS a.test.js\n"+jestCounts("1 passed, 1", "2 passed, 2"), 2), []string{"4/0/0"}},
		{"jest twice with blank lines", jestRed + "\n" + jestGreen + "\n", []string{"1/1/0", "fail: cart › sums (a.test.js)"}},
		{"jest's last round on a terminal", jestGreen + "\nWatch Usage\n › Press q to quit watch mode.\n RUNS  ...\n" + jestRed,
			[]string{"0/1/0", "fail: cart › sums (a.test.js)"}},
		{"jest stopped in a round", jestRed + "\nWatch Usage\nPASS a.test.js\n", []string{"0/0/0 cut off"}},
		{"jest cut off in a second run", jestRed + "\nPASS a.test.js\n", []string{"0/1/0 cut off", "fail: cart › sums (a.test.js)"}},
		{"jest twice on one file", jestRed + jestGreen, []string{"1/1/0", "fail: cart › sums (a.test.js)"}},
		{"jest twice on two files", jestRed + "\n" + strings.Replace(jestGreen, "a.test", "b.test", 1), []string{"1/1/0", "fail: cart › sums (a.test.js)"}},
		{"jest in two workspaces", jestRed + "\n> b@1.0.0 test\n> jest\n\n" + jestGreen, []string{"1/1/0", "fail: cart › sums (a.test.js)"}},
		{"TAP whose first point is within a word", "loadingnot ok 1 a\nok 2 b\n1..2\n", []string{"1/1/0", "fail: a"}},
		{"TAP that starts late behind a space", strings.Repeat("starting\n", 9) + "loading... not ok 1 a\nok 2 b\n1..2\n", []string{"1/1/0", "fail: a"}},
		{"node's expected failures", "✔ a (0.123456ms) # EXPECTED FAILURE\n✖ b (0.123456ms) # EXPECTED FAILURE\n✖ c (0.123456ms) # TODO\n",
			[]string{"1/1/1 cut off", "fail: b"}},
		{"expected failures in TAP", "1..2\nok 1 - a # EXPECTED FAILURE\nnot ok 2 - b # EXPECTED FAILURE\n", []string{"1/1/0", "fail: b"}},
		{"jest interrupted", jestCounts("1 passed, 1 of 2", "1 passed, 1") + "Test run was interrupted.\n", []string{"1/0/0 cut off"}},
		{"jest console after the counts", jestCounts("1 passed, 1", "1 passed, 1") + "Ran all test suites.\n  console.error\n    Error: late\n",
			[]string{"1/0/0"}},
		{"jest console after the script", jestCounts("1 passed, 1", "1 passed, 1") + "built\n  console.error a.js:3\n    late\nuploaded\n", []string{"1/0/0"}},
		{"jest killed while a test prints", "  console.log\n    waiting\n", []string{"0/0/0 cut off"}},
		{"jest lists open handles", jestCounts("1 passed, 1", "1 passed, 1") + "Jest has detected the following 1 open handle:\n\n" +
			"  ●  Timeout\n\n      at wait (a.js:1:2)\n", []string{"1/0/0", "warn: Jest has detected the following 1 open handle:", "warn: Timeout"}},
		{"jest recap without the files", "Summary of all failing tests\n" + jestFailure + jestCounts("1 failed, 30 passed, 31", "1 failed, 9 passed, 10"),
			[]string{"9/1/0", "fail: cart › sums (a.test.js)"}},
		{"vitest killed in its listing", vitestBanner + " ❯ a.test.ts (2 tests | 1 failed) 3ms\n   × cart > sums 2ms\n     → no total\n\n" + nextTool,
			[]string{"0/1/0 cut off", "fail: cart > sums (a.test.ts)", nextError}},
		{"vitest cut off in a trace", vitestBanner + "⎯⎯ Failed Tests 2 ⎯⎯\n FAIL  a.test.ts > sums\nError: no total\n ❯ a.test.ts:1:2\n" + nextTool,
			[]string{"0/1/0 cut off", "fail: sums (a.test.ts)", nextError}},
		{"vitest's last round", " DEV  v3.2.4 /a\n⎯⎯ Failed Tests 1 ⎯⎯\n FAIL  a.test.ts > sums\nError: no total\n Test Files  1 failed (1)\n" +
			"      Tests  1 failed (1)\n   Duration  1s\n RERUN  a.ts\n Test Files  1 passed (1)\n      Tests  1 passed (1)\n", []string{"1/0/0"}},
		{"vitest and then mocha", vitestBanner + " Test Files  1 passed (1)\n      Tests  1 passed (1)\n   Duration  1s\n\n  cart\n    ✓ sums\n\n  1 passing (2ms)\n",
			[]string{"2/0/0"}},
		{"mocha's last round", mochaRed + mochaWaits + "\n\n  0 passing (1ms)\n\n\n  cart\n    ✔ sums\n\n  1 passing (2ms)\n\n" + mochaWaits, []string{"1/0/0"}},
		{"mocha waits after a failure", "  1 passing (2ms)\n" + mochaWaits + mochaRed + mochaWaits + nextTool, []string{"0/1/0", "fail: cart sums", nextError}},
		{"mocha 2", mochaCounts + "  1) cart sums:\n     Error: no total\n      at sum (a.js:1:2)\n" + nextTool,
			[]string{"0/1/0", "fail: cart sums", nextError}},
		{"mocha without a trace", mochaCounts + "  1) cart:\n       sums:\n     Error: first\nError: second\n\n\n" + nextTool,
			[]string{"0/1/0", "fail: cart: sums", nextError}},
		{"node spec killed", "▶ cart\n  ✖ sums (0.123456ms)\n" + nextTool, []string{"0/1/0 cut off", "fail: cart > sums", nextError}},
		{"node parent with its own error", "▶ cart\n  ✔ adds (0.123456ms)\n✖ cart (1.123456ms)\n\n  Error: no total\n" + nodeCounts("ℹ", 1, 1),
			[]string{"1/1/0", "fail: cart"}},
		{"TAP from Bats", "1..3\nok 1 adds\nnot ok 2 sums\n# (in test file a.bats, line 6)\nok 3 rounds # skip later\n" + nextTool,
			[]string{"1/1/1", "fail: sums", nextError}},
		{"TAP short of its plan", "1..3\nok 1\nnot ok 2\n", []string{"1/1/0 cut off", "fail: 2"}},
		{"node's last round", nodeRed + "\n✖ failing tests:\n\n✖ sums (0.123456ms)\n  no total\n" + nodeRestart + nodeRestart + "hello\n" + nodeGreen, []string{"1/0/0"}},
		{"node's last round has no tests", nodeRed + nodeRestart + nodeCounts("ℹ", 0, 0), []string{"0/1/0", "fail: sums"}},
		{"node stopped in a round", nodeGreen + nodeRestart + "✔ sums (0.123456ms)\n", []string{"1/0/0 cut off"}},
		{"node's unannounced rounds", nodeRed + nodeGreen + nodeGreen, []string{"1/0/0"}},
		{"node's green rounds", nodeGreen + nodeGreen + "hello\n\n" + nodeGreen, []string{"1/0/0"}},
		{"node's red round after a green one", nodeGreen + "hello\n▶ cart\n  ✖ sums (0.123456ms)\n✖ cart (1.123456ms)\n" + nodeCounts("ℹ", 0, 1),
			[]string{"0/1/0", "fail: cart > sums"}},
		{"node prints after a red round", nodeRed + "hello\n" + nodeGreen, []string{"1/0/0"}},
		{"node's error in an unannounced round", nodeGreen + "✔ sums (0.123456ms)\nℹ Error: it generated asynchronous activity\n" + nodeCounts("ℹ", 1, 0),
			[]string{"1/0/0", "error: ℹ Error: it generated asynchronous activity"}},
		{"node spec twice", nodeGreen + nodeOtherRun + "hello\n" + nodeGreen, []string{"3/0/0"}},
		{"node stopped in what may be another run", nodeGreen + "✔ adds (0.123456ms)\n", []string{"2/0/0 cut off"}},
		{"another tool's marks after node", nodeGreen + "▶ upload\n" + nextTool + "✔ done\n", []string{"1/0/0", nextError}},
		{"another tool's marks after node's rounds", nodeGreen + nodeGreen + nextTool + "✔ done\n", []string{"1/0/0", nextError}},
		{"node twice", nodeRed + "\n✖ failing tests:\n\n✖ sums (0.123456ms)\n  no total\n" + nodeGreen, []string{"1/1/0", "fail: sums"}},
		{"node's last round in TAP", tapRed + "# hello\n" + tapGreen, []string{"1/0/0"}},
		{"node twice in TAP", tapRed + "TAP version 13\n" + tapGreen, []string{"1/1/0", "fail: sums"}},
		{"TAP bails out", "TAP version 14\n1..2\nok 1\nBail out! no database\n", []string{"1/0/0", "error: Bail out! no database"}},
		{"TAP cut off in a block", "TAP version 13\nnot ok 1 - sums\n  ---\n  error: |-\n    no total\n" + nextTool,
			[]string{"0/1/0 cut off", "fail: sums", nextError}},
		{"tsc's watch mode is mended", "18:00:01 - Starting compilation in watch mode...\na.ts(1,2): error TS2304: No name.\n" +
			"18:00:02 - Found 1 error. Watching for file changes.\n[18:00:03] File change detected. Starting incremental compilation...\n" +
			"[18:00:04] Found 0 errors. Watching for file changes.\n", []string{"0/0/0"}},
		{"tsc stopped while it compiles", "6:00:01 PM - Starting compilation in watch mode...\n", []string{"0/0/0 cut off"}},
		{"tsc's first errors are missing", "C:\\a (b)\\c.ts(1,2): error TS2304: No name.\n\nFound 9 errors in 2 files.\n",
			[]string{"0/0/0", `error: C:\a (b)\c.ts:1:2: error TS2304: No name.`, "wrap-up: Found 9 errors in 2 files."}},
		{"eslint on Windows", "C:\\shop\\a.tsx\n  1:2  warning  Missing  key  react/jsx-key\n\n✖ 1 problem (0 errors, 1 warning)\n",
			[]string{"0/0/0", `warn: C:\shop\a.tsx:1:2: Missing  key (react/jsx-key)`}},
		{"eslint's unix messages of several lines",
			"/a.js:1:2: Error: Cannot read a ref\n\nMove it. [Warning/refs]\n/a.js:3:4: Unused. [Error/unused]\n/b.js:5:6: Bad call\n [Error/calls]\n\n3 problems\n",
			[]string{"0/0/0", "warn: /a.js:1:2: Error: Cannot read a ref (refs)", "error: /a.js:3:4: Unused. (unused)", "error: /b.js:5:6: Bad call (calls)"}},
		{"next lint", "./app/page.tsx\n3:7  Error: 'a' is unused.  no-unused-vars\n" + nextTool,
			[]string{"0/0/0", "error: ./app/page.tsx:3:7: 'a' is unused. (no-unused-vars)", nextError}},
		{"npm only says that a script failed", nextTool + "npm ERR! code ELIFECYCLE\nnpm ERR! errno 1\nnpm ERR! a@1.0.0 up: `up`\nnpm ERR! Exit status 1\n",
			[]string{"0/0/0", nextError, "wrap-up: npm ERR! code ELIFECYCLE: a@1.0.0 up: `up`"}},
		{"npm fails twice", "npm ERR! Test failed.  See above.\nnpm ERR! missing script: up\n",
			[]string{"0/0/0", "wrap-up: npm ERR! Test failed.  See above.", "error: npm ERR! missing script: up"}},
		{"npm overrides a peer", "npm warn ERESOLVE overriding peer dependency\nnpm warn While resolving: a@1.0.0\nnpm warn Found: b@2.0.0\n" +
			"npm warn\nnpm warn peer b@\"1\" from a@1.0.0\nnpm warn deprecated c@1.0.0: old\n",
			[]string{"0/0/0", "warn: npm warn ERESOLVE overriding peer dependency", "warn: npm warn deprecated c@1.0.0: old"}},
		{"pnpm without thin spaces", " ELIFECYCLE  Command failed.\n" + nextTool, []string{"0/0/0", "wrap-up: ELIFECYCLE Command failed.", nextError}},
		{"yarn leaves a script's errors", "yarn run v1.22.22\n$ up\n" + nextTool + "error Command failed with exit code 1.\n",
			[]string{"0/0/0", nextError, "wrap-up: error Command failed with exit code 1."}},
		{"yarn can do without a package", "➤ YN0009: │ a@npm:1 couldn't be built\n➤ YN0000: · Done with warnings in 1s\n",
			[]string{"0/0/0", "warn: YN0009: a@npm:1 couldn't be built"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := findings(formattest.Reduce(t, []byte(c.input), pith.Options{NoStore: true})); !slices.Equal(got, c.want) {
				t.Errorf("found %q\nwant  %q", got, c.want)
			}
		})
	}
}

func claims(report *pith.Report) (names []string) {
	for _, format := range js.Formats() {
		if slices.Contains(report.Document().Formats, format.Name) {
			names = append(names, format.Name)
		}
	}
	return names
}

func TestLookalikesAreNotClaimed(t *testing.T) {
	for _, input := range []string{
		"function f() {\n  console.log\n  console.log('x');\n}\n",
		"step.ok 1 item\nstep.ok 2 items\n",
		"PASS the salt\nFAIL to plan\n",
		"● nginx.service - web server\n  ● b.service\n",
		"▶ Build\n✔ Compiled (120ms)\n✖ Deployed (1.5ms)\n",
		"  Cart\n    ✓ sums\n    ✗ rounds\n\nExecuted 2 of 2 specs (1 FAILED) in 1 sec.\n",
		"  ✓  1 [chromium] › a.spec.ts:3:1 › sums (1s)\n\n  1 passed (2s)\n",
		"> A quote\n\n  1) first\n  2) second\n",
		"ok 1 more thing\nnot ok then\n1..5 is a range\n",
		"/srv/a.js\n/srv/b.js\n  1:2 is a ratio\n",
		"a.c:1:2: error: no TS1: here [-Werror]\nrun.sh: line 3: x: not found\n",
		"yarn add left-pad\nnpm errors are long\nadded 3 packages in the cart\n",
	} {
		if names := claims(formattest.Reduce(t, []byte(input), pith.Options{NoStore: true})); names != nil {
			t.Errorf("%v claimed:\n%s", names, input)
		}
	}
}

func TestAFailedAfterHookKeepsBothMessages(t *testing.T) {
	const cause, hook = "Error: no total\n      at sum (a.js:1:2)\n", "Error: pool is open\n      at close (a.js:8:2)\n"
	for name, input := range map[string]string{
		"jest":   jestFailure + "  ● cart › sums\n\n    " + hook + jestCounts("1 failed, 1", "1 failed, 1"),
		"vitest": vitestBanner + "⎯⎯ Failed Tests 1 ⎯⎯\n FAIL  a.test.ts > sums\n" + cause + " FAIL  a.test.ts > sums\n" + hook,
		"mocha":  "  0 passing (2ms)\n  2 failing\n\n  1) sums:\n     " + cause + "\n  2) \"after each\" hook for \"sums\":\n     " + hook,
	} {
		text := formattest.Reduced(t, formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}))
		if !strings.Contains(text, "no total") || !strings.Contains(text, "pool is open") {
			t.Errorf("%s: a message is missing from:\n%s", name, text)
		}
	}
}

// Behind pnpm's prefix there are no blank lines, and the findings must not depend on them.
func TestBlankLinesDoNotMatter(t *testing.T) {
	for _, name := range []string{"jest", "vitest", "mocha", "node-test", "tsc", "eslint"} {
		files, _ := filepath.Glob("../../../testdata/formats/" + name + "/*/input.txt")
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			lines := slices.DeleteFunc(strings.SplitAfter(string(data), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
			want := formattest.Reduce(t, data, pith.Options{NoStore: true})
			got := formattest.Reduce(t, []byte(strings.Join(lines, "")), pith.Options{NoStore: true})
			if !slices.Equal(findings(got), findings(want)) {
				t.Errorf("%s: found %q\nwant %q", file, findings(got), findings(want))
			}
		}
	}
}

func TestJestsRequireStackIsLeftToTheTrace(t *testing.T) {
	for message, isShown := range map[string]bool{
		"Cannot find module './rates' from 'src/tax.js'\n\n    Require stack:\n      src/tax.js\n      a.test.js": false,
		"Cannot find module './rates'\n    Require stack:\n    - /shop/src/tax.js":                                true,
	} {
		input := "FAIL a.test.js\n  ● Test suite failed to run\n\n    " + message +
			"\n\n      at Object.<anonymous> (src/tax.js:1:9)\n\n" + jestCounts("1 failed, 1", "0")
		got := formattest.Reduced(t, formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}))
		if strings.Contains(got, "Require stack") != isShown || !strings.Contains(got, "src/tax.js:1:9") {
			t.Errorf("the report is:\n%s", got)
		}
	}
}

func TestJestsConsoleOutputGoesWithTheFailureThatMayHaveLoggedIt(t *testing.T) {
	for call, owner := range map[string]string{
		"a.test.js:2:3": "adds", "src/cart.js:80:3": "adds", "a.test.js:8:3": "taxes", "a.test.js:12:3": "ships", "a.test.js:90:3": "ships",
	} {
		input := "FAIL a.test.js\n  ● Console\n\n    console.log\n      rate 7\n\n      at Object.log (" + call + ")\n\n"
		for i, name := range []string{"adds", "taxes", "ships"} {
			input += fmt.Sprintf("  ● %s\n\n    it never %[1]s\n\n      at sum (src/cart.js:3:1)\n      at Object.<anonymous> (a.test.js:%d:5)\n\n", name, 5*i+4)
		}
		report := formattest.Reduce(t, []byte(input+jestCounts("1 failed, 1", "3 failed, 3")), pith.Options{NoStore: true})
		var owners []string
		for _, group := range report.Groups {
			if slices.ContainsFunc(group.Detail.Quotes, func(quote pipeline.Quote) bool { return quote.Text == "console.log: rate 7" }) {
				owners = append(owners, group.Text)
			}
		}
		if !slices.Equal(owners, []string{owner}) {
			t.Errorf("a call at %s goes with %q, not with %s", call, owners, owner)
		}
	}
}
