package declared_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/declared"
	"github.com/pith/pith/formats/formattest"
)

// padding makes an input too long to be shown whole.
var padding = strings.Repeat("one more step is under way\n", 300)

func reduceUntrusted(t *testing.T, rules, input string) *pith.Report {
	t.Helper()
	file, err := declared.Parse("theirs.toml", []byte("name = 'theirs'\nfamily = 'test-output'\nprefixes = ['SUITE', '=== RUN']\n"+rules), declared.Options{Untrusted: true})
	if err != nil {
		t.Fatal(err)
	}
	return formattest.Promises(t, []byte(input), pith.Options{Formats: []*formats.Format{file.Format}, Store: t.TempDir()})
}

func TestNoActionOfAnUntrustedFormatHidesAFailure(t *testing.T) {
	for _, action := range declared.ActionNames() {
		for _, before := range []string{"ignore", "start", "warning", "fail"} {
			rules := fmt.Sprintf(`rule = [
				{ match = '^SUITE', do = %q }, { match = '^one more', do = "noise" },
				{ match = '.', set = { name = "a", message = "fine", text = "fine", severity = "note", passed = "1" }, do = %q }]`, before, action)
			for _, line := range []string{"ERROR the disk is full", "connection refused by db"} {
				report := reduceUntrusted(t, rules, "SUITE s\n"+line+"\n"+padding)
				if !strings.Contains(report.Text, line) || report.Passed {
					t.Errorf("%s after %s hides %q, or passes:\n%s", action, before, line, report.Text)
				}
			}
		}
	}
}

func TestAnUntrustedFormatLeavesABuiltInToolAlone(t *testing.T) {
	const goTest = "=== RUN   TestA\n    a_test.go:9: 1 is not 2\n--- FAIL: TestA (0.00s)\nFAIL\nFAIL\texample.com/a\t0.1s\n"
	for _, input := range []string{goTest, "SUITE s\n" + goTest} {
		report := reduceUntrusted(t, "[[rule]]\nmatch = '.'\n", input+padding)
		if report.Counts.Failed != 1 || !strings.Contains(report.Text, "1 is not 2") {
			t.Errorf("got:\n%s", report.Text)
		}
	}
}

func TestAnUntrustedFormatMakesNoRunGreen(t *testing.T) {
	const rules = `retries = true
		rule = [{ match = '^SUITE|^one' }, { match = '^GOOD (?<name>.+)', do = "pass" }, { match = '^BAD (?<name>.+)', do = "fail" },
		{ match = '^AGAIN (?<name>.+)', do = "flaky" }, { match = '^DONE', do = "end" }]`
	for _, c := range []struct {
		lines          string
		failed, errors int
	}{
		{"GOOD a\n", 0, 0},
		{"ERROR no database\nGOOD a\n", 0, 1},
		{"BAD a\nAGAIN a\nGOOD a\n", 1, 0},
	} {
		report := reduceUntrusted(t, rules, "SUITE s\n"+padding+c.lines+"DONE\n")
		if report.Passed || report.Counts.Failed != c.failed || report.Counts.Errors != c.errors {
			t.Errorf("%q: passed is %t, and the counts are %+v", c.lines, report.Passed, report.Counts)
		}
		if !strings.Contains(report.Text, "(.pith/formats/theirs.toml)") {
			t.Errorf("the file is not named:\n%s", report.Text)
		}
	}
}

func TestTheManualNamesEveryActionAndKey(t *testing.T) {
	page := manual(t)
	for _, name := range slices.Concat(declared.ActionNames(), declared.KeyNames()) {
		if !strings.Contains(page, "`"+name+"`") && !strings.Contains(page, "`[["+name+"]]`") {
			t.Errorf("docs/declared-formats.md lacks %s", name)
		}
	}
}

func TestARunawayPatternCostsAWarning(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for the pattern's time limit")
	}
	file, err := declared.Parse("slow.toml", []byte(top+"rule = [{ match = '^A$' }, { match = '^(a+)+\\1$' }]"), declared.Options{Untrusted: true})
	if err != nil {
		t.Fatal(err)
	}
	input := "A\n" + strings.Repeat("a", 80) + "!\nERROR the disk is full\n"
	report, err := pith.Reduce(t.Context(), strings.NewReader(input), pith.Options{Formats: []*formats.Format{file.Format}, NoStore: true})
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(strings.Join(report.Notices, "\n"), "takes too long") || report.Counts.Errors != 1 {
		t.Errorf("the notices are %q, and the counts %+v", report.Notices, report.Counts)
	}
}
