package jvm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

const (
	scanning = "[INFO] Scanning for projects...\n"
	failure  = "[INFO] BUILD FAILURE\n"
	success  = "[INFO] BUILD SUCCESS\n"

	failsTwice = scanning + "[ERROR] shop.CartTest.total -- Time elapsed: 0 s <<< FAILURE!\njava.lang.AssertionError: first cause\n" +
		"[ERROR] shop.CartTest.total -- Time elapsed: 0 s <<< FAILURE!\njava.lang.AssertionError: second cause\n[INFO] Results:\n"

	cartFails  = "> Task :cart:test FAILED\nCartTest > total FAILED\n    java.lang.AssertionError at CartTest.java:8\n3 tests completed, 1 failed\n"
	stockFails = "> Task :stock:test FAILED\nStockTest > count FAILED\n    java.lang.AssertionError at StockTest.java:8\n2 tests completed, 1 failed\n"
	gradleRed  = "BUILD FAILED in 1s\n"
)

// module is a run of three tests by Surefire or Failsafe 3, of which the named one fails.
func module(goal, name, failed string) string {
	text := "[INFO] --- " + goal + " @ " + name + " ---\n[INFO]  T E S T S\n[INFO] Running shop.CartTest\n"
	if failed == "" {
		return text + "[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s -- in shop.CartTest\n" +
			"[INFO] Results:\n[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0\n"
	}
	return text + "[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 s <<< FAILURE! -- in shop.CartTest\n" +
		"[ERROR] shop.CartTest." + failed + " -- Time elapsed: 0.01 s <<< FAILURE!\njava.lang.AssertionError: wrong\n\tat shop.CartTest." + failed + "(CartTest.java:8)\n" +
		"[INFO] Results:\n[ERROR] Failures: \n[ERROR]   CartTest." + failed + ":8 wrong\n[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0\n"
}

func unit(name, failed string) string {
	return module("surefire:3.2.5:test (default-test)", name, failed)
}

func names(changes []pipeline.Change) string {
	var all []string
	for _, change := range changes {
		all = append(all, change.Name)
	}
	return strings.Join(all, "; ")
}

func TestResults(t *testing.T) {
	for name, test := range map[string]struct{ input, want, shows string }{
		"an old Surefire that only lists its failures": {
			scanning + " T E S T S\nRunning shop.CartTest\nTests run: 4, Failures: 1, Errors: 1, Skipped: 0, Time elapsed: 0.1 sec <<< FAILURE!\n\nResults :\n\n" +
				"Failed tests:   total(shop.CartTest): expected:<1> but was:<2>\n\nTests in error: \n  empty(shop.CartTest)\n\nTests run: 4, Failures: 1, Errors: 1, Skipped: 0\n" + failure,
			"2 2 0, 0 errors: total(shop.CartTest); empty(shop.CartTest)", "expected:<1> but was:<2>",
		},
		"two failures of one name in Surefire": {
			failsTwice + "[ERROR] Tests run: 2, Failures: 2, Errors: 0, Skipped: 0\n" + failure,
			"0 2 0, 0 errors: shop.CartTest.total; shop.CartTest.total #2", "second cause",
		},
		"a rerun that fails in another way": {
			failsTwice + "[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0\n" + failure,
			"0 1 0, 0 errors: shop.CartTest.total", "second cause",
		},
		"a third run that passes, beside a failure": {
			failsTwice + "[ERROR] Failures: \n[ERROR]   CartTest.empty:3 wrong\n[WARNING] Flakes: \n[WARNING] shop.CartTest.total\n" +
				"[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Flakes: 1\n" + failure,
			"1 1 0, 0 errors: CartTest.empty", "passed on a rerun: shop.CartTest.total",
		},
		"two failures of one name in Gradle": {
			"> Task :test FAILED\nCartTest > total FAILED\n    java.lang.Error: first cause\nCartTest > total FAILED\n    java.lang.Error: second cause\n" +
				"2 tests completed, 2 failed\n" + gradleRed,
			"0 2 0, 0 errors: CartTest > total (:test); CartTest > total #2 (:test)", "second cause",
		},
		"tasks that take turns, of which one has no counts": {
			"> Task :web:test\nWebTest > slow SKIPPED\n" + cartFails + "> Task :web:test\nWebTest > opens PASSED\n" + stockFails + gradleRed,
			"4 2 1, 0 errors: CartTest > total (:cart:test); StockTest > count (:stock:test)", "StockTest.java:8",
		},
		"a tally behind output, with -q": {
			"done[ERROR]" + strings.SplitN(unit("cart", "total"), "[ERROR]", 2)[1],
			"2 1 0, 0 errors: shop.CartTest.total", "CartTest.java:8",
		},
		"a test that runs a build": {
			scanning + strings.Replace(unit("cart", ""), "CartTest\n", "CartTest\nBUILD FAILED\ndone", 1) + success, "3 0 0, 0 errors: ", "3 passed",
		},
		"only the end of Maven's output": {
			"[ERROR] Failures: \n[ERROR]   CartTest.total:8->check:20 wrong\n[INFO] \n[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0\n" + failure,
			"2 1 0, 0 errors: CartTest.total", "wrong",
		},
		"a line that names the test's class after many foreign frames": {
			strings.Replace(scanning+unit("cart", "total"), "\tat shop", strings.Repeat("\tat com.parser.Tree.walk(Tree.java:1)\n", 30)+"\tat shop.Cart.load(Cart.java:4)\n\tat shop", 1) + failure,
			"2 1 0, 0 errors: shop.CartTest.total (cart)", "Cart.java:4",
		},
		"a passing test that prints a compiler's error": {
			strings.Replace(scanning+unit("cart", ""), "CartTest\n", "CartTest\nA.java:3: error: ';' expected\n[ERROR] expected\n", 1) + success,
			"3 0 0, 0 errors: ", "3 passed",
		},
		"two builds in a row": {
			scanning + unit("cart", "") + success + scanning + unit("stock", "count") + failure,
			"5 1 0, 0 errors: shop.CartTest.count (stock)", "wrong",
		},
		"a test that prints Running": {
			strings.Replace(scanning+unit("cart", "total"), "CartTest\n", "CartTest\nRunning Migrations\n", 1) + "[INFO] web ...... SKIPPED\n" + failure,
			"2 1 0, 0 errors: shop.CartTest.total (cart)", "wrong",
		},
		"two quiet builds in a row": {
			strings.Repeat("[ERROR] Errors: \n[ERROR]   CartTest.total:8 wrong\n[ERROR] Tests run: 3, Failures: 0, Errors: 1, Skipped: 0\n"+
				"[ERROR] Failed to execute goal x on project cart: There are test failures.\n[ERROR] -> [Help 1]\n", 2),
			"4 2 0, 0 errors: CartTest.total; CartTest.total", "wrong",
		},
		"Maven is killed, and another tool runs": {
			scanning + "[INFO]  T E S T S\n[INFO] Running shop.CartTest\nKilled\n--- FAIL: TestTotal (0.00s)\nFAIL\tshop\t0.001s\n",
			"0 1 0, 1 errors, cut off: TestTotal (shop)", "shop.CartTest did not finish",
		},
		"a goal that fails for its own reason": {
			scanning + failure + "[ERROR] Failed to execute goal on project cart: Could not resolve dependencies -> [Help 1]\n[ERROR] \n[ERROR] Re-run Maven using the -X switch\n",
			"0 0 0, 1 errors: ", "Could not resolve dependencies",
		},
		"kotlinc under Maven": {
			scanning + "[ERROR] /src/Cart.kt: (3, 5) Unresolved reference: total\n" + failure,
			"0 0 0, 1 errors: ", "/src/Cart.kt:3:5: Unresolved reference: total",
		},
		"kotlinc under Gradle": {
			"> Task :compileKotlin FAILED\ne: file:///src/Cart.kt:3:5 Unresolved reference 'total'.\nFAILURE: Build failed with an exception.\n* What went wrong:\n" +
				"Execution failed for task ':compileKotlin'.\n> A failure occurred while executing the compiler\n   > Compilation error. See log for more details\n" + gradleRed,
			"0 0 0, 1 errors: ", "/src/Cart.kt:3:5: Unresolved reference 'total'.",
		},
		"an old Gradle": {
			":compileJava\n:test\n\nshop.CartTest > total FAILED\n    java.lang.AssertionError at CartTest.java:8\n\n3 tests completed, 1 failed\n:test FAILED\nBUILD FAILED\n",
			"2 1 0, 0 errors: shop.CartTest > total (:test)", "CartTest.java:8",
		},
		"counts under another task's heading": {
			strings.Replace(cartFails, "3 tests", "> Task :web:test\n3 tests", 1) + gradleRed,
			"2 1 0, 0 errors: CartTest > total (:cart:test)", "1 failed",
		},
		"a test that passes when Gradle retries it": {
			strings.Replace(cartFails, "test FAILED", "test", 1) + "BUILD SUCCESSFUL in 1s\n",
			"2 0 0, 0 errors: ", "passed on a rerun: CartTest > total",
		},
		"a test that fails each of Gradle's retries, beside one that does not": {
			"> Task :test FAILED\nCartTest > empty() FAILED\n    java.lang.Error at CartTest.java:4\n" +
				strings.Repeat("CartTest > total() FAILED\n    java.lang.Error at CartTest.java:8\n", 3) + "6 tests completed, 4 failed\n" + gradleRed,
			"2 1 0, 0 errors: CartTest > total() (:test)", "passed on a rerun: CartTest > empty()",
		},
		"retries with counts after each round": {
			cartFails + "CartTest > total FAILED\n    java.lang.Error: second cause\n4 tests completed, 2 failed\n" + gradleRed,
			"2 1 0, 0 errors: CartTest > total (:cart:test)", "second cause",
		},
		"rows of one name that fail alike prove no retry of other tests": {
			"> Task :test FAILED\nCartTest > empty FAILED\n    java.lang.Error at CartTest.java:4\n" +
				strings.Repeat("CartTest > total FAILED\n    java.lang.Error at CartTest.java:8\n", 2) + "3 tests completed, 3 failed\n" + gradleRed,
			"0 2 0, 0 errors: CartTest > empty (:test); CartTest > total (:test)", "CartTest.java:4",
		},
		"a retry that passes, while another task fails": {
			strings.Replace(cartFails, "test FAILED", "test", 1) + stockFails +
				"* What went wrong:\nExecution failed for task ':stock:test'.\n> There were failing tests.\n" + gradleRed,
			"3 1 0, 0 errors: StockTest > count (:stock:test)", "passed on a rerun: CartTest > total",
		},
		"a class whose set-up passes on a rerun, beside a failure": {
			scanning + "[ERROR] shop.DbTest -- Time elapsed: 0 s <<< ERROR!\njava.lang.Error: not up\n" + strings.TrimPrefix(failsTwice, scanning) +
				"[WARNING] Flakes: \n[WARNING] shop.DbTest.<beforeAll>\n[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Flakes: 1\n" + failure,
			"1 1 0, 0 errors: shop.CartTest.total", "passed on a rerun: shop.DbTest",
		},
		"failures that Gradle is told to ignore": {
			strings.Replace(cartFails, "test FAILED", "test", 1) + "There were failing tests. See the report at: file:///index.html\nBUILD SUCCESSFUL in 1s\n",
			"2 1 0, 0 errors: CartTest > total (:cart:test)", "1 failed",
		},
		"a continuous build": {
			cartFails + gradleRed + "Waiting for changes to input files... (ctrl-d to exit)\nmodified: Cart.java\nChange detected, executing build...\n" + stockFails + gradleRed,
			"1 1 0, 0 errors: StockTest > count (:stock:test)", "StockTest.java:8",
		},
		"Gradle without a verdict": {"> Task :compileJava\n> Task :test\n", "0 0 0, 0 errors, cut off: ", "cut off"},
	} {
		t.Run(name, func(t *testing.T) {
			report := formattest.Reduce(t, []byte(test.input), pith.Options{NoStore: true})
			got := fmt.Sprintf("%d %d %d, %d errors", report.Counts.Passed, report.Counts.Failed, report.Counts.Skipped, report.Counts.Errors)
			if report.CutOff {
				got += ", cut off"
			}
			got += ": " + names(report.Document().Failed)
			if got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
			if text := formattest.Reduced(t, report); !strings.Contains(text, test.shows) {
				t.Errorf("%q is not shown in:\n%s", test.shows, text)
			}
		})
	}
}

func TestHistory(t *testing.T) {
	const integration = "failsafe:3.2.5:integration-test (default)"
	parallel := scanning + "[INFO] Using the MultiThreadedBuilder implementation with a thread count of 4\n"
	for name, test := range map[string]struct{ before, after, fixed, notRun string }{
		"a module passes": {scanning + unit("cart", "total") + failure, scanning + unit("cart", "") + success, "shop.CartTest.total (cart)", ""},
		"a module is not reached": {
			scanning + unit("cart", "") + unit("stock", "count") + failure, scanning + unit("cart", "total") + failure, "", "shop.CartTest.count (stock)",
		},
		"tests are skipped": {
			scanning + unit("cart", "total") + failure,
			scanning + "[INFO] --- surefire:3.2.5:test (default-test) @ cart ---\n[INFO] Tests are skipped.\n" + success, "", "shop.CartTest.total (cart)",
		},
		"unit tests stop the integration tests": {
			scanning + unit("cart", "") + module(integration, "cart", "pays") + failure, scanning + unit("cart", "total") + failure,
			"", "shop.CartTest.pays (cart:integration-test)",
		},
		"a parallel build passes": {parallel + unit("cart", "total") + unit("stock", "") + failure, parallel + unit("stock", "") + unit("cart", "") + success, "shop.CartTest.total", ""},
		"a parallel build skips a module": {
			parallel + unit("stock", "count") + failure, parallel + unit("web", "") + unit("cart", "total") + "[INFO] stock ........ SKIPPED\n" + failure, "", "shop.CartTest.count",
		},
		"one task passes in silence":  {cartFails + stockFails + gradleRed, "> Task :cart:test\n" + stockFails + gradleRed, "CartTest > total (:cart:test)", ""},
		"a task is not reached":       {cartFails + gradleRed, stockFails + gradleRed, "", "CartTest > total (:cart:test)"},
		"a task is skipped":           {cartFails + gradleRed, "> Task :cart:test SKIPPED\nBUILD SUCCESSFUL in 1s\n", "", "CartTest > total (:cart:test)"},
		"a task is cut off":           {cartFails + gradleRed, "> Task :cart:test\n", "", "CartTest > total (:cart:test)"},
		"a task fails without counts": {cartFails + gradleRed, "> Task :cart:test FAILED\n" + gradleRed, "", "CartTest > total (:cart:test)"},
	} {
		t.Run(name, func(t *testing.T) {
			options := pith.Options{Store: t.TempDir(), Key: "build"}
			formattest.Reduce(t, []byte(test.before), options)
			changes := formattest.Reduce(t, []byte(test.after), options).Changes
			if names(changes.Fixed) != test.fixed || names(changes.NotRun) != test.notRun {
				t.Errorf("fixed %q and not run %q, want %q and %q", names(changes.Fixed), names(changes.NotRun), test.fixed, test.notRun)
			}
		})
	}
}

func TestBothFamiliesSelectThem(t *testing.T) {
	for _, family := range []pipeline.Family{pipeline.Tests, pipeline.Build} {
		for _, input := range []string{scanning + unit("cart", "total") + failure, cartFails + gradleRed} {
			if counts := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true, Format: string(family)}).Counts; counts.Passed != 2 || counts.Failed != 1 {
				t.Errorf("with -format %s: %+v", family, counts)
			}
		}
	}
}

func TestMoreFailuresThanAreHeld(t *testing.T) {
	const count = testrun.MaxHeld + 500
	var maven, gradle strings.Builder
	for i := range count {
		fmt.Fprintf(&maven, "[ERROR] shop.CartTest.t%d -- Time elapsed: 0 s <<< FAILURE!\n", i)
		fmt.Fprintf(&gradle, "CartTest > t%d FAILED\n", i)
	}
	for _, input := range []string{
		scanning + maven.String() + fmt.Sprintf("[ERROR] Tests run: %d, Failures: %d, Errors: 0, Skipped: 0\n", count+2, count+1) + failure,
		stockFails + "> Task :cart:test\n" + gradle.String() + fmt.Sprintf("%d tests completed, %d failed\n", count, count) + gradleRed,
	} {
		if counts := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true}).Counts; counts.Failed != count+1 || counts.Passed != 1 {
			t.Errorf("%.40q: %+v", input, counts)
		}
	}
}

func TestLookalikesAreNotClaimed(t *testing.T) {
	for _, input := range []string{
		":end\n:fail", "[INFO] --- starting ---", "[ERROR] Failed to connect", "[ERROR] Errors:\n[ERROR] disk full", "Tests run: 3,  Failures: 1",
		"backup > upload FAILED\nretrying", "BUILD FAILED\nbuild.xml:86: Test failed", "3 uploads completed, 1 failed",
	} {
		formats := formattest.Reduce(t, []byte(input+"\n"), pith.Options{NoStore: true}).Document().Formats
		if slices.Contains(formats, "maven") || slices.Contains(formats, "gradle") {
			t.Errorf("%q was read as %v", input, formats)
		}
	}
}
