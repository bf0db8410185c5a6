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
	return formattest.Promises(t, []byte(input), untrustedOptions(t, rules))
}

func untrustedOptions(t *testing.T, rules string) pith.Options {
	t.Helper()
	file, err := declared.Parse("theirs.toml", []byte("name = 'theirs'\nfamily = 'test-output'\nprefixes = ['SUITE', '=== RUN']\n"+rules), declared.Options{Untrusted: true})
	if err != nil {
		t.Fatal(err)
	}
	return pith.Options{Formats: []*formats.Format{file.Format}, Store: t.TempDir()}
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
		{ match = '^AGAIN (?<name>.+)', do = "flaky" }, { match = '^DONE', do = "end" }, { match = '^ANEW', do = "start-over" }]`
	for _, c := range []struct {
		lines          string
		failed, errors int
	}{
		{"GOOD a\n", 0, 0},
		{"ERROR no database\nGOOD a\n", 0, 1},
		{"BAD a\nANEW\n", 1, 0},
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

const resultRules = `rule = [{ match = '^SUITE|^one' }, { match = '^GOOD (?<name>.+)', do = "pass" }, { match = '^BAD (?<name>.+)', do = "fail" }]`

func TestAnUntrustedFormatAloneFixesNothing(t *testing.T) {
	const tapFailure = "TAP version 13\nnot ok 1 - a\n1..1\n"
	for _, c := range []struct {
		name, before, after string
		exit                *int
		fixed               int
	}{
		{"no status", "SUITE s\nBAD a\n", "SUITE s\nGOOD a\n", nil, 0},
		{"a failed run", "SUITE s\nBAD a\n", "SUITE s\nGOOD a\n", new(1), 0},
		{"a run that passed", "SUITE s\nBAD a\n", "SUITE s\nGOOD a\n", new(0), 1},
		{"another failure", "SUITE s\nBAD a\n", "SUITE s\nGOOD a\nBAD b\n", new(1), 1},
		{"another runner's test", tapFailure, "SUITE s\nGOOD a\n", new(0), 0},
	} {
		options := untrustedOptions(t, resultRules)
		options.Key = "tests"
		formattest.Reduce(t, []byte(c.before), options)
		options.Exit = c.exit
		report := formattest.Reduce(t, []byte(c.after), options)
		if len(report.Changes.Fixed) != c.fixed || len(report.Changes.NotRun) != 1-c.fixed || !strings.Contains(report.Text, "theirs.toml") {
			t.Errorf("%s: want %d fixed, and the file's name:\n%s", c.name, c.fixed, report.Text)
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
