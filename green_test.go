package pith_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

func TestAPrintInASmallRunIsNeverDropped(t *testing.T) {
	runners := []struct{ start, test, end string }{
		{"", "=== RUN   Test%[1]d\n%[2]s--- PASS: Test%[1]d (0.00s)\n", "PASS\nok  \tshop\t0.1s\n"},
		{"running 20 tests\n", "%[2]stest case_%[1]d ... ok\n", "\ntest result: ok. 20 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n"},
		{"=== test session starts ===\n", "%[2]stest_a.py::test_%[1]d PASSED [ 50%%]\n", "=== 20 passed in 0.10s ===\n"},
	}
	eachCase(t, func(t *rapid.T, tb testing.TB, store string) {
		runner := rapid.SampledFrom(runners).Draw(t, "runner")
		prints := rapid.MapOfN(rapid.IntRange(0, 19), rapid.StringMatching(`(total|cart) is [a-c0-9]{1,6}\n`), 0, 8).Draw(t, "prints")
		input := runner.start
		for i := range 20 {
			input += fmt.Sprintf(runner.test, i, prints[i])
		}
		input += runner.end
		report := formattest.Reduce(tb, []byte(input), pith.Options{Store: store, Exit: new(0)})
		for _, printed := range prints {
			if !strings.Contains(report.Text, strings.TrimSpace(printed)) {
				t.Fatalf("%q is not in:\n%s", printed, report.Text)
			}
		}
		if len(prints) == 0 && report.Text == input {
			t.Fatal("a list of passing tests came back whole")
		}
	})
}

func TestAMarkerIsNoLongerThanWhatItHides(t *testing.T) {
	marker := regexp.MustCompile(`\.\.\. \[\d+ lines? omitted, ref \w+:L(\d+)(?:-(\d+))?\]`)
	line := rapid.OneOf(rapid.StringMatching(`[a-c]{0,70}`), rapid.Just(""), rapid.Just("wanted"))
	eachCase(t, func(t *rapid.T, tb testing.TB, store string) {
		lines := rapid.SliceOfN(line, 100, 300).Draw(t, "lines")
		options := pith.Options{Store: store, View: pith.ViewExcerpt, Keep: []string{"wanted"}, Budget: rapid.IntRange(600, 5000).Draw(t, "budget")}
		report := formattest.Reduce(tb, []byte(strings.Join(lines, "\n")+"\n"), options)
		for _, match := range marker.FindAllStringSubmatch(report.Text, -1) {
			first, _ := strconv.Atoi(match[1])
			last, _ := strconv.Atoi(match[2])
			if hidden := strings.Join(lines[first-1:max(first, last)], "\n"); len(hidden) < len(match[0]) {
				t.Fatalf("%s hides only %q", match[0], hidden)
			}
		}
	})
}

func TestAPassingBuildShowsItsVerdictAndNoProgress(t *testing.T) {
	for progress, verdict := range map[string]string{
		"   Compiling part%d v1.0.0\n":                   "Finished `release` profile [optimized] target(s) in 9.1s",
		"[ 50%%] Building CXX object src/part%d.cpp.o\n": "[100%] Built target shop",
		"gcc -O2 -c -o part%[1]d.o part%[1]d.c\n":        "the shop is ready",
	} {
		var input strings.Builder
		for i := range 300 {
			fmt.Fprintf(&input, progress, i)
		}
		report := formattest.Reduce(t, []byte(input.String()+verdict+"\n"), pith.Options{NoStore: true, Exit: new(0)})
		if !strings.Contains(report.Text, verdict) || strings.Contains(report.Text, "part") {
			t.Errorf("got:\n%s", report.Text)
		}
	}
}
