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

func TestOnlyTheLastRoundOfWebpackCounts(t *testing.T) {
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
		if report := reduce(t, c.input); report.Counts.Errors != c.errors || report.Failed() != (c.errors > 0) {
			t.Errorf("%s: got %+v", c.name, report.Counts)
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

func TestABuildWithNoTestsIsNotCutOff(t *testing.T) {
	report := reduce(t, "[info] welcome to sbt 1.9.0\n[info] compiling 2 Scala sources to /a ...\n[success] Total time: 3 s\n")
	if report.CutOff {
		t.Error(report.Text)
	}
}
