package pith_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/pith/pith"
)

var colourEscape = regexp.MustCompile("\x1b\\[[0-9;]+m")

// checkColour holds colour to being nothing but escapes.
func checkColour(t *testing.T, report *pith.Report) {
	t.Helper()
	if got := colourEscape.ReplaceAllString(report.Coloured(), ""); got != report.Text {
		t.Errorf("without its colour, the report is:\n%s\nwant:\n%s", got, report.Text)
	}
}

func TestColourComesFromTheStructure(t *testing.T) {
	options := pith.Options{Store: t.TempDir(), Key: "shop", Full: true}
	passes := strings.Repeat("--- PASS: TestOrder (0.00s)\n", 200)
	reduce := func(input string, parts ...string) {
		t.Helper()
		report, err := pith.Reduce(t.Context(), strings.NewReader(input), options)
		if err != nil {
			t.Fatal(err)
		}
		checkColour(t, report)
		got := strings.NewReplacer("\x1b[0m", "»", "\x1b[", "«", report.Ref, "ID").Replace(report.Coloured())
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Errorf("%q is not in:\n%s", part, got)
			}
		}
	}
	reduce(passes+"PASS\nok  \texample.com/shop\t0.012s\n", "«2mref ID»\n", "\n«32mtests: 200 passed")
	reduce(passes+"--- FAIL: TestTax (0.00s)\n    tax_test.go:3: FAILED (9): (new) [ref 3e35712ad529:g1]\nFAIL\nFAIL\texample.com/shop\t0.012s\n",
		"\n«31mtests: 200 passed, 1 failed»\n«1;31mFAILED (1):»\n«31m- TestTax (example.com/shop)»«1;33m (new)»«31m »«2m[ref ID:g",
		"\n    tax_test.go:3: FAILED (9): (new) [ref 3e35712ad529:g1]\n", "\n«2mnot shown: ")
	reduce(passes+"--- PASS: TestTax (0.00s)\nPASS\nok  \texample.com/shop\t0.012s\n", "\n«32mfixed: TestTax (example.com/shop)»«2m [ref ")

	const whole = "FAILED (1):\n- TestTax (new)\n"
	report, err := pith.Reduce(t.Context(), strings.NewReader(whole), pith.Options{NoStore: true})
	if err != nil || report.Coloured() != report.Text {
		t.Errorf("input that is shown whole: %v, %+v", err, report)
	}
}
