package pith_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/formattest"
)

// secondReport returns the report of the second of two runs under one key.
func secondReport(t *testing.T, first, second string, exit int) *pith.Report {
	t.Helper()
	options := pith.Options{Store: t.TempDir(), Key: "loop", Exit: &exit}
	formattest.Reduce(t, []byte(first), options)
	return formattest.Reduce(t, []byte(second), options)
}

func goPasses(count int) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, "=== RUN   TestShelf%d\n--- PASS: TestShelf%[1]d (0.00s)\n", n)
	}
	return text.String()
}

func goRun(printed, result string) string {
	end := "PASS\nok  \tshop\t0.01s\n"
	if result == "FAIL" {
		printed += "    cart_test.go:9: total is 4, want 5\n"
		end = "FAIL\nFAIL\tshop\t0.01s\n"
	}
	return goPasses(120) + "=== RUN   TestTotal\n" + printed + "--- " + result + ": TestTotal (0.00s)\n" + end
}

func TestWhatTheLastRunDidNotPrintIsNews(t *testing.T) {
	event := func(output string) string {
		return `{"Action":"run","Package":"shop","Test":"TestA"}` + "\n" + `{"Action":"output","Package":"shop","Test":"TestA","Output":"` + output + `\n"}` + "\n" +
			strings.Repeat(`{"Action":"output","Package":"shop","Test":"TestA","Output":"=== CONT  TestA\n"}`+"\n", 60) +
			`{"Action":"pass","Package":"shop","Test":"TestA"}` + "\n" + `{"Action":"pass","Package":"shop"}` + "\n"
	}
	undefined := func(count int) string {
		var text strings.Builder
		for n := range count {
			fmt.Fprintf(&text, "cart.go:%d:2: undefined: rate\n", 10+n)
		}
		return text.String()
	}
	bench := func(time string) string {
		return goPasses(120) + "BenchmarkPack-2   \t    1000\t      " + time + " ns/op\nPASS\nok  \tshop\t0.01s\n"
	}
	for name, c := range map[string]struct {
		first, second, want string
		exit                int
	}{
		"a print in a failing test": {goRun("", "FAIL"), goRun("rate is 17\n", "FAIL"), "rate is 17", 1},
		"a print in a passing test": {goRun("", "PASS"), goRun("rate is 17\n", "PASS"), "rate is 17", 0},
		"another printed value":     {goRun("rate is 17\n", "PASS"), goRun("rate is 18\n", "PASS"), "rate is 18", 0},
		"a print within JSON":       {event("rate is 17"), event("rate is 18"), "  rate is 18\n", 0},
		"fewer errors":              {undefined(167), undefined(149), "errors 167 → 149", 1},
		"more logged errors":        {"ERROR jam\n", strings.Repeat("ERROR jam\n", 5000), "errors 1 → 5,000", 0},
		"fewer tests":               {goRun("", "PASS"), goPasses(1) + "PASS\nok  \tshop\t0.01s\n", "tests 121 → 1", 0},
		"a slower benchmark":        {bench("105.0"), bench("2100"), "105.0 ns/op → 2100 ns/op", 0},
	} {
		report := secondReport(t, c.first, c.second, c.exit)
		if report.Changes.Unchanged || strings.Count(report.Text, c.want) != 1 {
			t.Errorf("%s: want %q once in:\n%s", name, c.want, report.Text)
		}
	}
}

func TestNoiseIsNoNews(t *testing.T) {
	first := "2026-05-04 10:00:01 up in 1.2s\nwrote /tmp/TestA123/001/x\nat 0xc000123456\nsecond\nthird\n"
	second := "2026-05-05 11:30:09 up in 350ms\nwrote /tmp/TestA98/002/x\nat 0xc000abcdef\nthird\nsecond\n"
	report := secondReport(t, goRun(first, "FAIL"), goRun(second, "FAIL"), 1)
	if !report.Changes.Unchanged || strings.Count(report.Text, "\n") != 1 || !strings.Contains(report.Text, "total is 4") || len(report.Text) > 400 {
		t.Errorf("want one line with the cause:\n%s", report.Text)
	}
}

func TestWithoutAnOriginalTheReportIsWhole(t *testing.T) {
	options := pith.Options{Store: t.TempDir(), Key: "loop", NoStore: true}
	formattest.Reduce(t, []byte(goRun("", "FAIL")), options)
	if text := formattest.Reduce(t, []byte(goRun("", "FAIL")), options).Text; !strings.Contains(text, "FAILED (1)") {
		t.Error(text)
	}
}

func TestWhatAGreenRunPrintedIsNotTheCause(t *testing.T) {
	usual := "ERROR the mirror is down, trying the next\n" + chatter(200, "")
	red := chatter(100, "early ") + "the ledger is 3 cents off\n" + usual
	green := chatter(100, "early ") + usual
	store := t.TempDir()
	ref := formattest.Reduce(t, []byte(green), pith.Options{Store: store, Key: "job", Exit: new(0)}).Ref
	for name, options := range map[string]pith.Options{
		"history":   {Key: "job"},
		"reference": {Baseline: ref},
		"reader":    {BaselineInput: strings.NewReader(green)},
	} {
		options.Store = store
		options.Exit = new(1)
		text := formattest.Reduce(t, []byte(red), options).Text
		if !strings.Contains(text, "3 cents off") || strings.Contains(text, "mirror is down") || len(text) > 700 {
			t.Errorf("by %s:\n%s", name, text)
		}
	}
}

func TestAnotherStatusThanTheGreenRunsIsTheCause(t *testing.T) {
	green := chatter(100, "") + "ERROR request failed status=404\n"
	red := chatter(100, "") + "ERROR request failed status=500\nERROR giving up\n"
	options := pith.Options{NoStore: true, Exit: new(1), BaselineInput: strings.NewReader(green)}
	if text := formattest.Reduce(t, []byte(red), options).Text; !strings.Contains(text, "status=500") {
		t.Error(text)
	}
}
