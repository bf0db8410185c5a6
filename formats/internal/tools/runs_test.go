package tools_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/pipeline"
)

func reduce(t *testing.T, input string) *pith.Report {
	t.Helper()
	return formattest.Reduce(t, []byte(input), pith.Options{NoStore: true})
}

func TestOnlyTheLastRoundOfAStoppedWebpackCounts(t *testing.T) {
	const (
		asset  = "asset main.js 3.2 KiB [emitted] (name: main)\n"
		cached = "cached modules 15 bytes [cached] 1 module\n"
		red    = "\nERROR in ./a.js 1:0-19\nModule not found: Error: no b\n\nwebpack 5.99.0 compiled with 1 error in 52 ms\n"
		green  = "./a.js 16 bytes [built] [code generated]\nwebpack 5.99.0 compiled successfully in 51 ms\n"
	)
	for _, c := range []struct {
		name, input string
		errors      int
	}{
		{"mended", asset + red + asset + cached + green, 0},
		{"broken twice", asset + red + asset + cached + red, 1},
		{"two configurations", asset + red + "\n" + asset + cached + green, 1},
		{"two builds", asset + red + asset + green, 1},
		{"a script between two builds", asset + red + "> b@1.0.0 build\n" + asset + cached + green, 1},
	} {
		interrupted := pith.Options{NoStore: true, Exit: new(130)}
		if counts := formattest.Reduce(t, []byte(c.input), interrupted).Counts; counts.Errors != c.errors {
			t.Errorf("%s: got %+v", c.name, counts)
		}
		if report := reduce(t, c.input); !report.Failed() {
			t.Errorf("%s: reads as green, though nothing says that webpack was watching", c.name)
		}
	}
}

func TestPlaywrightMayStartAnywhereInItsFailures(t *testing.T) {
	recording, err := os.ReadFile("../../../testdata/formats/playwright/list-retries/input.txt")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(recording), "  1) ")
	for strings.Contains(rest, "\n  2 failed") {
		_, rest, _ = strings.Cut(rest, "\n")
		if counts := reduce(t, rest).Counts; counts.Failed != 2 || counts.Errors != 0 {
			t.Errorf("from %.60q: got %+v", rest, counts)
		}
	}
}

func TestOtherLayoutsAndMissingStarts(t *testing.T) {
	const sbtCounts = "[info] Run completed in 1 second.\n[info] Tests: succeeded 4, failed 0, canceled 0, ignored 0, pending 0\n[info] All tests passed.\n"
	for _, c := range []struct{ name, input, want string }{
		{"dotnet", "  Failed Shop.Cart.Sums [9 ms]\n  Error Message:\n   no total\n", "0/1/0 Shop.Cart.Sums"},
		{"XCTest", "/a/Cart.swift:3: error: -[Shop.Cart testSums] : no total\nTest Case '-[Shop.Cart testSums]' failed (0.3 seconds).\n", "0/1/0 Cart.testSums"},
		{"Swift Testing", "✘ Test sums() recorded an issue at Cart.swift:5:5: Expectation failed: 1 == 2\n", "0/1/0 sums()"},
		{"Minitest", "# Running:\n\n  1) Failure:\nCart#test_sums [a.rb:4]:\nno total\n\n3 runs, 9 assertions, 1 failures, 0 errors, 0 skips\n", "2/1/0 Cart#test_sums"},
		{"ScalaTest", "[info] - sums *** FAILED *** (6 milliseconds)\n[error] Failed: Total 2, Failed 1, Errors 0, Passed 1\n", "1/1/0 sums"},
		{"sbt's second module", sbtCounts + "[info] CartSpecs:\n[info] - sums\n", "5/0/0"},
		{"sbt's forked run", sbtCounts + "[info] Passed: Total 0, Failed 0, Errors 0, Passed 0\n[success] Total time: 1 s\n", "4/0/0"},
		{"Psalm for Emacs", "a.php:3:10:error - NullArgument: No null (see https://psalm.dev/057)\n", "0/0/1 a.php:3:10: No null (NullArgument)"},
		{"Psalm with no column", "ERROR: NullArgument - a.php:3 - No null\n", "0/0/1 a.php:3: No null (NullArgument)"},
		{
			"PHPStan", " ------ -----\n  Line   my cart.php\n ------ -----\n  2      No total\n ------ -----\n\n ------------\n  Error\n ------------\n  one\n  two\n ------------\n",
			"0/0/3 my cart.php:2: No total one two",
		},
	} {
		report := reduce(t, c.input)
		got := fmt.Sprintf("%d/%d/%d", report.Counts.Passed, report.Counts.Failed, report.Counts.Errors)
		for _, group := range report.Groups {
			if group.Level >= pipeline.Error {
				got += " " + group.Name()
			}
		}
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

// outcome lists the counts of tests and errors, and each failure with its place and lines.
func outcome(report *pith.Report) string {
	counts := report.Counts
	text := fmt.Sprintf("%d/%d/%d/%d", counts.Passed, counts.Failed, counts.Skipped, counts.Errors)
	if report.CutOff {
		text += " cut off"
	}
	for _, group := range report.Groups {
		if group.Level != pipeline.Fail {
			continue
		}
		text += "; " + group.Name()
		for _, place := range group.Places {
			text += " @" + place.String()
		}
		for _, quote := range group.Detail.Quotes {
			text += " | " + quote.Text
		}
	}
	return text
}

type outcomeCase struct{ name, input, want string }

func checkOutcomes(t *testing.T, cases []outcomeCase) {
	t.Helper()
	for _, c := range cases {
		if got := outcome(reduce(t, c.input)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestScalaTestsReminderCountsNothingAgain(t *testing.T) {
	const (
		suite    = "[info] CartSpec:\n[info] A cart\n"
		sums     = "[info] - sums *** FAILED ***\n[info]   no total (Cart.scala:4)\n"
		rounds   = "[info] - rounds *** FAILED ***\n[info]   no rate (Cart.scala:9)\n"
		ships    = "[info] - ships !!! CANCELED !!!\n[info]   no carrier (Cart.scala:12)\n"
		red      = "[info] Tests: succeeded 0, failed 2, canceled 1, ignored 0, pending 0\n[info] *** 2 TESTS FAILED ***\n"
		green    = "[info] Tests: succeeded 0, failed 0, canceled 1, ignored 0, pending 0\n[info] No tests were executed.\n"
		reminder = suite + sums + "[info] CartSpec:\n[info]\n" + rounds + suite + ships
		failed   = "[error] Failed tests:\n[error] \tshop.CartSpec\n"
		success  = "[success] Total time: 1 s\n"
		taxes    = "[info] TaxSpec:\n[info] - taxes *** FAILED ***\n[info] Tests: succeeded 3, failed 1, canceled 0, ignored 0, pending 0\n" + failed

		sumsFailed   = "; CartSpec sums @Cart.scala:4 | no total (Cart.scala:4)"
		roundsFailed = "; CartSpec rounds @Cart.scala:9 | no rate (Cart.scala:9)"
	)
	checkOutcomes(t, []outcomeCase{
		{"whole", suite + sums + rounds + ships + red + reminder + failed, "0/2/1/0" + sumsFailed + roundsFailed},
		{"from the second failure", suite + rounds + ships + red + reminder + failed, "0/2/1/0" + roundsFailed + sumsFailed},
		{"from the counts", red + reminder + failed, "0/2/1/0" + sumsFailed + roundsFailed},
		{"before another module", suite + sums + rounds + ships + red + reminder + failed + taxes, "3/3/1/0" + sumsFailed + roundsFailed + "; TaxSpec taxes"},
		{"after a green run", suite + ships + green + suite + ships + success, "0/0/1/0"},
		{"none, but another module", suite + ships + green + taxes, "3/1/1/0; TaxSpec taxes"},
		{"none, but a module that stops", suite + ships + green + suite + "Bye\n", "0/0/1/0 cut off"},
	})
}

func TestGinkgosSummaryNamesWhatIsMissing(t *testing.T) {
	const (
		title   = "Summarizing 1 Failure:\n"
		entry   = "  [FAIL] cart [It] sums\n  /a/cart_test.go:9\n"
		ran     = "\nRan 3 of 4 Specs in 0.023 seconds\n"
		red     = ran + "FAIL! -- 2 Passed | 1 Failed | 0 Pending | 1 Skipped\n--- FAIL: TestCart (0.02s)\nFAIL\n"
		noSpec  = ran + "FAIL! -- 3 Passed | 0 Failed | 0 Pending | 1 Skipped\n--- FAIL: TestCart (0.02s)\nFAIL\n"
		entryV1 = "\n[Fail] cart [It] sums \n/a/cart_test.go:9\n"
		// Ginkgo 1 gives each container a line here, and one line to all in the summary.
		accountV1 = "• Failure [0.001 seconds]\ncart\n/a/cart_test.go:5\n  sums [It]\n  /a/cart_test.go:8\n\n  no total\n------------------------------\n\n"
	)
	checkOutcomes(t, []outcomeCase{
		{"alone", title + entry + red, "2/1/1/0; cart sums @/a/cart_test.go:9"},
		{"without its title", entry + red, "2/1/1/0; cart sums @/a/cart_test.go:9"},
		{"of Ginkgo 1", title + entryV1 + red, "2/1/1/0; cart sums @/a/cart_test.go:9"},
		{"of Ginkgo 1 after the account", accountV1 + title + entryV1 + red, "2/1/1/0; cart sums | no total"},
		{"of a suite's node", title + "  [FAIL] [AfterSuite] \n  /a/suite_test.go:20\n" + noSpec, "3/1/1/0; [AfterSuite] @/a/suite_test.go:20"},
		{"counts alone", red, "2/1/1/0"},
		{"counts of a suite that fails with no spec", noSpec, "3/0/1/1"},
		{"green counts", ran + "SUCCESS! -- 3 Passed | 0 Failed | 1 Pending | 0 Skipped\nPASS\n", "3/0/1/0"},
		{"another tool's with marks", "Summarizing 1 Failure:\n  [FAIL] disk check [sda]\n", "0/0/0/2"},
		{"another tool's", "Summarizing 2 Failures:\n  disk\n  network\n", "0/0/0/0"},
	})
}

func TestBunAndDenoNeedNoBanner(t *testing.T) {
	const (
		bunFailure = "\x1b[31m✗\x1b[0m sums \x1b[2m[0.39ms]\x1b[0m\n"
		bunCounts  = "\n\x1b[32m 4 pass\x1b[0m\n 1 fail\nRan 5 tests across 1 file. [15.00ms]\n"
		denoResult = "sums ... \x1b[31mFAILED\x1b[0m \x1b[38;5;245m(9ms)\x1b[0m\n"
		denoError  = "sums => ./cart_test.ts:4:6\nerror: no total\n\n"
		denoRecap  = " FAILURES \n\nsums => ./cart_test.ts:4:6\n\nFAILED | 4 passed | 1 failed (20ms)\n"
	)
	checkOutcomes(t, []outcomeCase{
		{"Bun's standard error", "\ncart.test.ts:\n3 | sum();\n    ^\nerror: no total\n" + bunFailure + bunCounts, "4/1/0/0; sums (cart.test.ts) | no total"},
		{"Bun from a result", bunFailure + "\x1b[32m✓\x1b[0m adds [0.01ms]\n" + bunCounts, "4/1/0/0; sums"},
		{"Bun's counts", bunCounts, "4/1/0/0"},
		{"another tool's heading and counts", "cart.test.ts:\n  2 lines changed\n3 pass\n", "0/0/0/0"},
		{"Deno from a result", denoResult + "\n ERRORS \n\n" + denoError + denoRecap, "4/1/0/0; sums @./cart_test.ts:4 | no total"},
		{"Deno from an account", denoError + denoRecap, "4/1/0/1; sums @./cart_test.ts:4"},
		{"a server's route", "GET /cart => ./routes/cart.ts:12:3\nlistening\n", "0/0/0/0"},
		{"another tool's result before Deno", "seeding ... ok (12ms)\nrunning 1 test from ./a_test.ts\nadds ... ok (1ms)\n\nok | 1 passed | 0 failed (3ms)\n", "1/0/0/0"},
		{"another tool's failure mark", "✗ lint failed [12.34ms]\n", "0/0/0/0"},
		{"a linter's heading before Bun", "a.test.ts:\nerror: unused name\nbun test v1.1.0\n" + bunFailure + bunCounts, "4/1/0/1; sums"},
		{"Deno's closing list", denoRecap, "4/1/0/0; sums @./cart_test.ts:4"},
		{"another tool's result", "starting the database ... ok (12ms)\n", "0/0/0/0"},
	})
}

func TestXCTestNeedsNoOpeningLines(t *testing.T) {
	const (
		passes = "Test Case 'Cart.testAdds' passed (0.001 seconds)\n"
		fails  = "/a/Cart.swift:14: error: Cart.testSums : XCTAssertTrue failed\nTest Case 'Cart.testSums' failed (0.002 seconds)\n"
		red    = "Test Suite 'All tests' failed at 2025-03-01 10:00:00.105\n\t Executed 5 tests, with 2 failures (0 unexpected) in 0.003 (0.003) seconds\n"
		green  = "Test Suite 'All tests' passed at 2025-03-01 10:00:00.105\n" +
			"\t Executed 5 tests, with 1 test skipped and 0 failures (0 unexpected) in 0.003 (0.003) seconds\n"
		retries = "Test Case 'Cart.testAdds' started (Iteration 2 of 3).\n"
		crashes = "Test Case 'Cart.testSums' started.\nRestarting after unexpected exit, crash, or test timeout\n" +
			"Test Suite 'Selected tests' started at 2025-03-01 10:00:00.100\n"
	)
	checkOutcomes(t, []outcomeCase{
		{"from a message on Linux", fails + passes + red, "1/1/0/0; Cart.testSums @/a/Cart.swift:14 | XCTAssertTrue failed"},
		{"another tool's message", "config.yml:12: error: server.port : failed to parse\n", "0/0/0/1"},
		{"after the failure", passes + red, "1/1/0/0"},
		{"red counts", red, "0/1/0/0"},
		{"green from a result", passes + green, "4/0/1/0"},
		{"green counts", green, "4/0/1/0"},
		{"from a retry that passes", retries + passes + red, "1/0/0/0"},
		{"red after a crash", passes + crashes + red, "1/1/0/0; Cart.testSums"},
		{"green after a crash", passes + crashes + green, "5/1/1/0; Cart.testSums"},
	})
}

func TestABuildWithNoTestsIsNotCutOff(t *testing.T) {
	report := reduce(t, "[info] welcome to sbt 1.9.0\n[info] compiling 2 Scala sources to /a ...\n[success] Total time: 3 s\n")
	if report.CutOff {
		t.Error(report.Text)
	}
}
