package pith_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/internal/catalog"
	"github.com/pith/pith/internal/store"
)

func TestABranchStartsFromItsBaseAndThenGoesItsOwnWay(t *testing.T) {
	location := t.TempDir()
	for _, step := range []struct {
		branch, base string
		failing      []string
		want         string
	}{
		{"main", "main", []string{"TestOld"}, "run 1; nothing earlier"},
		{"main", "main", []string{"TestOld"}, "run 2, identical to run 1:"},
		{"tax", "main", []string{"TestOld", "TestNew"}, "run 1; since run 2 of main: 1 new, 1 still failing"},
		{"main", "main", []string{"TestOld"}, "run 3, identical to run 2:"},
		{"tax", "main", []string{"TestOld"}, "run 2; since run 1: 1 fixed"},
		{"docs", "main", []string{"TestOld"}, "run 1, identical to run 3 of main:"},
		{"stacked", "tax", []string{"TestOld"}, "run 1, identical to run 2 of tax:"},
		{"orphan", "unknown", []string{"TestOld"}, "run 1; nothing earlier"},
		{"", "", []string{"TestOld"}, "run 1; nothing earlier"},
	} {
		report := formattest.Reduce(t, failingTests(step.failing...), pith.Options{Store: location, Key: "shop", Branch: step.branch, Base: step.base})
		if !strings.Contains(report.Text, step.want) {
			t.Fatalf("%+v gives:\n%s", step, report.Text)
		}
	}
	h, err := catalog.BranchHistory(t.Context(), location, "shop", "tax")
	if err != nil {
		t.Fatal(err)
	}
	if text := h.Text(false); !strings.Contains(text, " F F  TestOld") || !strings.Contains(text, " F .  TestNew") {
		t.Errorf("the history of the branch is:\n%s", text)
	}
}

func TestATestThatHasChangedIsCountedOnce(t *testing.T) {
	location := t.TempDir()
	fails := func(name, message string) string {
		return "--- FAIL: " + name + " (0.00s)\n    a_test.go:4: " + message + "\n"
	}
	const passes = "--- PASS: TestA (0.00s)\n"
	for _, step := range []struct {
		results, inReport, inHistory string
		still                        int
	}{
		{fails("TestA", "no total"), "no total", "-", 0},
		{fails("TestA", "no rate"), ": 1 still failing (1 changed, longest for 2 runs)", "1 still failing (1 changed)", 1},
		{passes + fails("TestB", "no tax"), ": 1 new, 1 fixed", "1 new, 1 fixed", 0},
		{fails("TestA", "no rate") + fails("TestB", "no tax"), ": 1 new, 1 still failing (longest", "1 new, 1 still failing", 1},
		{passes + fails("TestB", "no tax"), ": 1 flaky, 1 still failing (longest", "1 flaky, 1 still failing", 1},
		{fails("TestA", "no till") + fails("TestB", "no tax"), ": 1 flaky (1 changed), 1 still failing (longest", "1 flaky, 1 still failing (1 of these 2 changed)", 1},
	} {
		report := formattest.Reduce(t, []byte(step.results+"FAIL\nFAIL\tshop\t0.003s\n"), pith.Options{Store: location, Key: "shop"})
		if !strings.Contains(report.Text, step.inReport) || report.Document().History.Still != step.still {
			t.Errorf("want %q, and %d still in JSON:\n%s", step.inReport, step.still, report.Text)
		}
		h, err := catalog.BranchHistory(t.Context(), location, "shop", "")
		if err != nil {
			t.Fatal(err)
		}
		if got := h.Runs[len(h.Runs)-1].News(); got != step.inHistory {
			t.Errorf("got %q, want %q", got, step.inHistory)
		}
	}
}

func TestAnErrorThatIsGoneFromManyFilesIsListedOnce(t *testing.T) {
	options, broken := pith.Options{Store: t.TempDir(), Key: "shop"}, "# shop\n"
	for i := range 12 {
		broken += fmt.Sprintf("cart%02d.go:3:2: undefined: rate\n", i)
	}
	formattest.Reduce(t, []byte(broken+"tax.go:9:1: missing return\n"), options)
	options.Exit = new(0)
	text := formattest.Reduce(t, []byte("ok  \tshop\t0.003s\n"), options).Text
	wantAll(t, text, "13 gone", "gone: cart00.go:3:2: undefined: rate and 11 more of its kind [ref ", "gone: tax.go:9:1: missing return [ref ")
	if lines := strings.Count(text, "\ngone: "); lines != 2 {
		t.Errorf("%d lines say what is gone:\n%s", lines, text)
	}
}

func TestFindHistory(t *testing.T) {
	location := t.TempDir()
	for _, name := range [][2]string{{"go test", "main"}, {"go test -race", ""}, {"go test -race", "main"}, {"make", "main"}, {"make", "tax"}} {
		formattest.Reduce(t, failingTests(), pith.Options{Store: location, Key: name[0], Branch: name[1]})
	}
	for ask, want := range map[[2]string]string{
		{"go test", ""}: "go test on main", {"race", ""}: "go test -race", {"race", "main"}: "go test -race on main", {"e", "tax"}: "make on tax",
		{"go", ""}: `2 keys have "go" in them; name one: go test; go test -race`, {"race", "tax"}: `the history "race" on tax is not in the store`,
		{"make", ""}: `"make" has a history on several branches; name one: main, tax`,
	} {
		h, err := catalog.FindHistory(t.Context(), location, ask[0], ask[1])
		got := fmt.Sprint(err)
		if err == nil {
			got = h.Key + h.Where()
		}
		if got != want {
			t.Errorf("%q gives %+v, %v", ask, h, err)
		}
	}
}

func TestNamesArePlainText(t *testing.T) {
	for _, bad := range []string{"a\nb", "a\x1b[2Jb", "a\x7f", "a\u009bb", "a\xffb", "a\x00", strings.Repeat("a", 5000)} {
		for _, options := range []pith.Options{{Key: bad}, {Key: "k", Branch: bad}, {Key: "k", Base: bad}} {
			if err := options.Validate(); !errors.As(err, new(*pith.UsageError)) {
				t.Errorf("%.20q: %v", bad, err)
			}
		}
	}
}

func TestADefaultKeyIsNeverRefused(t *testing.T) {
	location, args := t.TempDir(), []string{"a\xff", "a\xfe", "a\x7f", "a\u009b", "a\nb", strings.Repeat("é", 5000)}
	for _, arg := range args {
		report, err := pith.Run(t.Context(), pith.Command{Args: []string{os.Args[0], "-test.run=^$", arg}}, pith.Options{Store: location})
		if err != nil || report.Changes.Run != 1 {
			t.Errorf("%.20q: %v", arg, err)
		}
	}
}

func TestTheOneLineReportTellsNamesakesApart(t *testing.T) {
	var input string
	for _, name := range []string{"cart", "tax"} {
		input += "--- FAIL: TestTotal (0.00s)\n    a_test.go:1: no\nFAIL\nFAIL\tshop/" + name + "\t0.010s\n"
	}
	options := pith.Options{Store: t.TempDir(), Key: "shop"}
	formattest.Reduce(t, []byte(input), options)
	if text := formattest.Reduce(t, []byte(input), options).Text; !strings.Contains(text, ": TestTotal (shop/cart), TestTotal (shop/tax); first cause: ") {
		t.Errorf("the report is:\n%s", text)
	}
}

func TestAHistoryGivesNoReferenceToAPrunedOriginal(t *testing.T) {
	options := pith.Options{Store: t.TempDir(), Key: "shop"}
	pruned := formattest.Reduce(t, failingTests("TestA"), options).Ref
	if _, err := catalog.Prune(t.Context(), options.Store, store.Limits{}); err != nil {
		t.Fatal(err)
	}
	kept := formattest.Reduce(t, failingTests("TestB"), options).Ref
	h, err := pith.History(t.Context(), options.Store, options.Key)
	if text, _ := json.Marshal(h); err != nil || bytes.Contains(text, []byte(pruned)) || !bytes.Contains(text, []byte(kept)) {
		t.Errorf("%s was pruned and %s was not, but the history is %s (%v)", pruned, kept, text, err)
	}
}

func TestTheOneLineReportPointsToWhatWasKept(t *testing.T) {
	options := pith.Options{Store: t.TempDir(), Key: "shop"}
	formattest.Reduce(t, failingTests("TestA"), options)
	options.Keep = []string{"^--- FAIL"}
	if report := formattest.Reduce(t, failingTests("TestA"), options); !strings.HasSuffix(report.Text, "; 1 line matched --keep [ref "+report.Ref+":keep]\n") {
		t.Errorf("the report is:\n%s", report.Text)
	}
}

func TestADeletedGoTestIsNotFixed(t *testing.T) {
	const header = "package cart\nimport \"testing\"\n"
	dir, options := t.TempDir(), pith.Options{Store: t.TempDir()}
	run := func(tests string) *pith.Report {
		for name, text := range map[string]string{"go.mod": "module shop\n", "cart_test.go": header + tests} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		report, err := pith.Run(t.Context(), pith.Command{Args: []string{"go", "test", "-vet=off"}, Dir: dir}, options)
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	run("func TestTax(t *testing.T) { t.Fail() }\nfunc TestTotal(t *testing.T) { t.Fail() }\n")
	changes := run("func TestTax(t *testing.T) {}\n").Changes
	if len(changes.Fixed) != 1 || len(changes.NotRun) != 1 || changes.NotRun[0].Name != "TestTotal (shop)" {
		t.Errorf("fixed %v, not run %v", changes.Fixed, changes.NotRun)
	}
}
