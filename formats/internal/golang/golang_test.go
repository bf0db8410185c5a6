package golang_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

const (
	addFails = "=== RUN   TestAdd\n    cart_test.go:4: total is wrong\n--- FAIL: TestAdd (0.00s)\n"
	runPay   = "=== RUN   TestPay\n"
	payOK    = "--- PASS: TestPay (0.00s)\n"
	cartOK   = "PASS\nok  \tshop/cart\t0.002s\n"
	cartDies = "FAIL\tshop/cart\t0.003s\nFAIL\n"
)

// afterPass returns the events of a package that prints lines between a test's pass and its event, and fails.
func afterPass(lines ...string) string {
	const event = `{"Action":%q,"Package":"shop/cart","Test":"TestPay","Output":%q}` + "\n"
	var events strings.Builder
	fmt.Fprintf(&events, event, "run", "")
	fmt.Fprintf(&events, event, "output", payOK)
	for _, line := range lines {
		fmt.Fprintf(&events, event, "output", line+"\n")
	}
	fmt.Fprintf(&events, event, "pass", "")
	return events.String() + `{"Action":"fail","Package":"shop/cart"}` + "\n"
}

func TestResults(t *testing.T) {
	dots := strings.Repeat(".", 5000)
	var rows strings.Builder
	for row := range 400 {
		fmt.Fprintf(&rows, "    cart_test.go:9: row %d is fine\n", row)
	}
	for name, test := range map[string]struct{ input, want, shows string }{
		"a test prints verdicts": {runPay + "FAIL\nPASS\nok  \tother\t0.010s\nFAIL\tother\t0.010s\n" + payOK + cartOK, "1 0, 0 errors", "1 passed"},
		"a test prints a panic":  {runPay + "panic: recovered in handler\nFAIL\n" + payOK + cartOK, "1 0, 0 errors", "1 passed"},
		"a result behind output": {runPay + "  indented" + payOK + cartOK, "1 0, 0 errors", "1 passed"},
		"an exit within a test":  {addFails + runPay + "cannot open config\n" + cartDies, "0 2, 0 errors", "cannot open config"},
		"an exit after a failure, without -v": {
			"--- FAIL: TestAdd (0.00s)\n    cart_test.go:4: total is wrong\ncannot open config\n" + cartDies, "0 1, 1 errors", "cannot open config",
		},
		"an exit in the first package's TestMain": {"go: downloading a v1.0.0\nno database\nexit status 1\n" + cartDies, "0 0, 1 errors", "\n    no database"},
		"an exit in a later package's TestMain":   {cartOK + "no database\nexit status 1\n" + cartDies, "0 0, 1 errors", "\n    no database"},
		"a panic that is put down to a pass":      {afterPass("panic: closed twice", "", "goroutine 7 [running]:"), "1 0, 1 errors", "closed twice"},
		"an exit that is put down to a pass":      {afterPass("cannot drop the schema"), "1 0, 1 errors", "cannot drop the schema"},
		"a message above much logging": {
			runPay + "    cart_test.go:8: Total() = 7, not 10\n" + rows.String() + "--- FAIL: TestPay (0.00s)\nFAIL\n" + cartDies, "0 1, 0 errors", "7, not 10",
		},
		"a benchmark with -v": {
			runPay + payOK + "BenchmarkAdd\n    cart_test.go:5: no fixture\n--- FAIL: BenchmarkAdd\nFAIL\nexit status 1\n" + cartDies, "1 1, 0 errors", "no fixture",
		},
		"a benchmark that fails late, with -v": {
			runPay + payOK + "BenchmarkAdd\n    cart_test.go:5: no fixture\n--- FAIL: BenchmarkAdd-2\nFAIL\nexit status 1\n" + cartDies, "1 1, 0 errors", "no fixture",
		},
		"a benchmark that fails late": {
			"BenchmarkAdd-2  \t--- FAIL: BenchmarkAdd-2\n    cart_test.go:5: no fixture\nFAIL\nexit status 1\n" + cartDies, "0 1, 0 errors", "no fixture",
		},
		"an exit within the last subtest": {
			runPay + "=== RUN   TestPay/a\n=== RUN   TestPay/a/x\n=== RUN   TestPay/b\ncannot open config\n" + cartDies, "0 2, 0 errors", "FAILED (1 and 1 parent test):\n- TestPay/b",
		},
		"an exit within a parallel subtest": {
			runPay + "=== RUN   TestPay/a\n=== PAUSE TestPay/a\n=== RUN   TestPay/b\n=== CONT  TestPay/a\ncannot open config\n" + cartDies, "0 3, 0 errors", "- TestPay/a",
		},
		"a first result behind much output": {dots + "--- FAIL: TestAdd (0.00s)\n    cart_test.go:4: no\nFAIL\n" + cartDies, "0 1, 0 errors", "TestAdd"},
		"a message behind much output":      {runPay + dots + "    cart_test.go:4: no tax\n--- FAIL: TestPay (0.00s)\nFAIL\n" + cartDies, "0 1, 0 errors", "no tax"},
		"a start behind output":             {runPay + payOK + "setup... " + addFails + "FAIL\n" + cartDies, "1 1, 0 errors", "\n    cart_test.go:4: total is wrong"},
		"a verdict behind output":           {"--- FAIL: TestAdd (0.00s)\ndoneFAIL\n" + cartDies, "0 1, 0 errors", "TestAdd"},
		"a timeout behind output": {
			"waitingpanic: test timed out after 2s\n\trunning tests:\n\t\tTestPay (2s)\n\ngoroutine 7 [sleep]:\ntesting.tRunner(0x1)\n" + cartDies, "0 1, 0 errors", "- TestPay",
		},
		"a first result behind a space": {"setup... --- FAIL: TestAdd (0.00s)\n    cart_test.go:4: no\nFAIL\n" + cartDies, "0 1, 0 errors", "TestAdd"},
		"a printed result without -v":   {"saw --- FAIL: TestAdd (0.00s)\n" + cartOK, "0 0, 0 errors", "no failures"},
		"a quoted result":               {runPay + "    cart_test.go:4: saw --- FAIL: TestAdd (0.00s)\n" + payOK + cartOK, "1 0, 0 errors", "1 passed"},
		"two causes under -count": {
			addFails + payOK + strings.Replace(addFails, "total is wrong", "no tax", 1) + "FAIL\n" + cartDies, "1 2, 0 errors", "no tax",
		},
		"a fuzzer's finding": {
			"--- FAIL: FuzzAdd (0.01s)\n    --- FAIL: FuzzAdd (0.00s)\n        cart_test.go:3: too big\n    \n    Failing input written to testdata/fuzz/FuzzAdd/5b\nFAIL\n" + cartDies,
			"0 1, 0 errors", "testdata/fuzz/FuzzAdd/5b",
		},
	} {
		t.Run(name, func(t *testing.T) {
			report := formattest.Reduce(t, []byte(test.input), pith.Options{NoStore: true})
			got := fmt.Sprintf("%d %d, %d errors", report.Counts.Passed, report.Counts.Failed, report.Counts.Errors)
			if text := formattest.Reduced(t, report); got != test.want || !strings.Contains(text, test.shows) {
				t.Errorf("got %s, want %s and %q in:\n%s", got, test.want, test.shows, text)
			}
		})
	}
}

func TestAnEarlyExitFixesNothing(t *testing.T) {
	options := pith.Options{Store: t.TempDir(), Key: "go"}
	formattest.Reduce(t, []byte("--- FAIL: TestAdd (0.00s)\n--- FAIL: TestPay (0.00s)\nFAIL\n"+cartDies), options)
	changes := formattest.Reduce(t, []byte("--- FAIL: TestAdd (0.00s)\ncannot open config\n"+cartDies), options).Changes
	if len(changes.Fixed) != 0 || len(changes.NotRun) != 1 {
		t.Errorf("fixed %v, not run %v", changes.Fixed, changes.NotRun)
	}
}
