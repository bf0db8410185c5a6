package pith_test

import (
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

func TestAnExcerptKeepsTheIndentationOfFailures(t *testing.T) {
	const (
		goMessage = "    cart_test.go:4: total is 4 with password=hunter22\n          want:\n        \t5\n"
		goFailure = "=== RUN   TestSums\n" + goMessage + "--- FAIL: TestSums (0.00s)\n"
		goEnd     = "FAIL\nFAIL\tshop\t0.003s\n"
		jsMessage = "    total is 4\n      and not 5\n"
	)
	goPasses := func(count int) string {
		return strings.Repeat("=== RUN   TestAdds\n--- PASS: TestAdds (0.00s)\n", count)
	}
	jsPasses := strings.Repeat("PASS b.test.js\n", 2000)
	goWanted := strings.Replace(goMessage, "hunter22", "***", 1)
	for name, c := range map[string]struct{ input, want string }{
		"Go, near the end":     {goPasses(20) + goFailure + goPasses(20) + goEnd, goWanted},
		"Go, far from the end": {goPasses(20) + goFailure + goPasses(20_000) + goEnd, goWanted},
		"Jest":                 {jsPasses + "FAIL a.test.js\n  ● sums\n\n" + jsMessage + "\n" + jsPasses, jsMessage},
	} {
		report := formattest.Reduce(t, []byte(c.input), pith.Options{NoStore: true, View: pith.ViewExcerpt})
		if !strings.Contains(report.Text, "\n"+c.want) {
			t.Errorf("%s: want %q in:\n%s", name, c.want, report.Text)
		}
	}
}
