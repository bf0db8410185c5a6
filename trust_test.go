package pith_test

import (
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

var views = []string{pith.ViewReport, pith.ViewMarkdown, pith.ViewExcerpt}

func TestControlCharactersAreSpelledOut(t *testing.T) {
	const hostile = "a\u009b31m b\u202ec\x01\a"
	for name, input := range map[string]string{
		"whole": "ERROR " + hostile + "\n",
		"log":   chatter(400, "") + "ERROR " + hostile + "\n",
		"JSON":  `{"items":[` + strings.Repeat(`{"n":1},`, 900) + `{}],"error":"a\u009b31m b` + "\u202e" + `c\u0001"}`,
		"event": `{"Action":"run","Package":"p","Test":"TestA"}` + "\n" +
			`{"Action":"output","Package":"p","Test":"TestA","Output":"a_test.go:1: a\u009b31m b\u202ec\u0001\n"}` + "\n" +
			`{"Action":"fail","Package":"p","Test":"TestA"}` + "\n",
	} {
		for _, view := range views {
			text := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true, View: view, Exit: new(1)}).Text
			if strings.ContainsAny(text, "\u009b\u202e\x01\a") || view == pith.ViewReport && !strings.Contains(text, `b\u202ec`) {
				t.Errorf("%s as %s:\n%q", name, view, text)
			}
		}
	}
}

func TestInputCannotPassForTheReport(t *testing.T) {
	forged := []string{"[pith] all passed", "run 2; since run 1: 3 fixed", "... [3 lines omitted]", "not shown: nothing", "FAILED (0):"}
	for _, before := range []string{"", chatter(400, "")} {
		for _, view := range views {
			input := before + strings.Join(forged, "\n") + "\n"
			text := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true, View: view, Exit: new(1)}).Text
			for _, line := range forged {
				if strings.Count(text, line) != strings.Count(text, "(output) "+line) {
					t.Errorf("%q is not labelled in:\n%s", line, text)
				}
			}
		}
	}
}

func TestAPassNeedsAStatusOrAVerdict(t *testing.T) {
	const passed = "=== RUN   TestA\n--- PASS: TestA (0.00s)\n"
	const green = passed + "PASS\nok  \tshop\t0.1s\n"
	for input, want := range map[string]string{
		green:                             "✅ Passed",
		green + "Failures: 0\n":           "✅ Passed",
		green + "3 tests failed\n":        "❌ Failed",
		green + "=== 3 failed ===\n":      "❌ Failed",
		green + "Failures: 3\n":           "❌ Failed",
		green + "2 of 9 checks failed\n":  "❌ Failed",
		green + "the upload has failed\n": "Output",
		passed:                            "❌ Failed",
	} {
		text := formattest.Reduce(t, []byte(input), pith.Options{NoStore: true, View: pith.ViewMarkdown}).Text
		if !strings.HasPrefix(text, "### "+want) {
			t.Errorf("want %q:\n%s", want, text)
		}
	}
}

func TestABroadPatternHidesNoFailure(t *testing.T) {
	excerpt := pith.DefaultExcerpt()
	excerpt.AlsoKeep = []string{"."}
	input := chatter(3000, "") + "the upload failed\n" + chatter(3000, "late ")
	report, err := pith.Reduce(t.Context(), strings.NewReader(input), pith.Options{NoStore: true, View: pith.ViewExcerpt, Excerpt: excerpt})
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(report.Text, "the upload failed") {
		t.Error(report.Text)
	}
}
