package php_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

const banner = "PHPUnit 11.5.2 by Sebastian Bergmann and contributors.\n"

func failure(progress, name string) string {
	return banner + progress + "\nThere was 1 failure:\n1) " + name + "\nFailed asserting that 1 is 2.\n/app/vendor/a.php:1\n/app/T.php:9\n" +
		"FAILURES!\nTests: 2, Assertions: 2, Failures: 1.\n"
}

func TestReports(t *testing.T) {
	for _, c := range [][2]string{
		{failure(".F 2 / 2 (100%)", "T::testA#1 with data (3, 7)"), "- T::testA#1\n    /app/T.php:9\n    Failed asserting that 1 is 2.\n    with data (3, 7)"},
		{failure(".F 2 / 2 (100%)", `T::testA with data set "a (b)" (3)`), `- T::testA with data set "a (b)"` + "\n"},
		{failure("T (App\\T)\n ✔ B\n ✘ A\n   │ Failed asserting", "T::testA"), "1 passed, 1 failed\nFAILED (1):\n- T::testA"},
		{banner + "D 1 / 1 (100%)\n1 test triggered 1 PHP deprecation:\n1) /app/A.php:15\nold call\nTriggered by:\n* T::testA\n" +
			"OK, but there were issues!\nTests: 1, Assertions: 1, Deprecations: 1, PHPUnit Errors: 2.\n", "tests: 1 passed; 1 warning\n"},
		{banner + ".PHP Fatal error:  no memory in /a.php on line 5\nFatal error: no memory in /a.php on line 5\n", "1 passed; 1 error; output cut off"},
		{banner + "There was 1 error:\n1) T::testA\ntearDown is stuck\n--\nThere was 1 failure:\n1) T::testA\nFailed asserting that 1 is 2.\n" +
			"ERRORS!\nTests: 1, Assertions: 1, Errors: 1, Failures: 1.\n", "tearDown is stuck\n    Failed asserting that 1 is 2."},
		{banner + "T (App\\T)\n ✘ A\n   │ too hot\n ✘ A\n   │ door stuck\nTests: 2, Assertions: 2, Failures: 2.\n", "too hot\n- A #2 (App\\T)\n    door stuck"},
		{banner + "Runtime: PHP 8.3.1\n--- ERROR: T::testA\ntoo hot\n/app/T.php:9\nERRORS (4 tests, 2 assertions, 1 error, 1 skipped)\n",
			"2 passed, 1 failed, 1 skipped\nFAILED (1):\n- T::testA\n    /app/T.php:9\n    too hot"},
		{banner + "\nRuntime:       PHP 8.3.1\n", "cut off"},
		{banner + "\n..saved the cart\n", "cut off"},
		{banner + "\n./deploy.sh\ndone\n", "[pith] log"},
		{"There was 1 failure:\n1) testA(com.example.T)\n", "[pith] log"},
	} {
		if got := formattest.Reduced(t, formattest.Reduce(t, []byte(c[0]), pith.Options{NoStore: true})); !strings.Contains(got, c[1]) {
			t.Errorf("want %q in:\n%s", c[1], got)
		}
	}
}

func TestTheVersionAloneIsNoRun(t *testing.T) {
	if report := formattest.Reduce(t, []byte(banner), pith.Options{NoStore: true}); report.Failed() {
		t.Errorf("it reads as failed:\n%s", report.Text)
	}
}

func TestAnEarlyStopFixesNothing(t *testing.T) {
	options := pith.Options{Store: t.TempDir(), Key: "k"}
	var fixed []int
	for _, run := range []string{failure(".F 2 / 2 (100%)", "T::testA"), failure(".F", "T::testB"), banner + ".. 2 / 2 (100%)\nOK (2 tests, 2 assertions)\n"} {
		fixed = append(fixed, len(formattest.Reduce(t, []byte(run), options).Changes.Fixed))
	}
	if fixed[1] != 0 || slices.Max(fixed) == 0 {
		t.Errorf("the runs fixed %v tests, want none before the last", fixed)
	}
}
