package pith_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/builtin"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/internal/sim/runners"
	"github.com/pith/pith/pipeline"
)

// A testRun is a drawn run, as one runner prints it.
type testRun struct {
	layout   runners.Layout
	output   string
	totals   runners.Totals
	failures []failure
}

type failure struct {
	message string
	place   *regexp.Regexp
}

// isLike reports whether two failures have one message, numbers aside.
func (f failure) isLike(other failure) bool {
	return slices.Equal(strings.FieldsFunc(f.message, unicode.IsDigit), strings.FieldsFunc(other.message, unicode.IsDigit))
}

func (f failure) checkShown(t *rapid.T, report *pith.Report) {
	if !strings.Contains(report.Text, f.message) || !f.place.MatchString(report.Text) {
		t.Fatalf("%q or its place %s is missing from:\n%s", f.message, f.place, report.Text)
	}
}

var (
	testNames = rapid.SampledFrom([]string{"adds", "reports an error", "ERROR is logged", "FAIL is a word", "failed before", "does not panic"})
	// Failures that draw the same message differ only in a number.
	testMessages = rapid.SampledFrom([]string{"sum is %d", "wanted 3 parcels, got %d", "the shelf holds %d too many", "error %d was not returned"})
)

// testLines draws what a test prints.
func testLines(layout runners.Layout) *rapid.Generator[string] {
	lines := []string{"saved the cart", "ERROR disk full", "error: no such shelf", "WARN slow", "saw FAIL", "saw panic: boom", "saw fatal error: x"}
	// Without -v, this line above a failure is just what a test that prints "saw " and fails leaves.
	if layout.Name != "gotest/plain" {
		lines = append(lines, "saw --- FAIL: TestOther (0.00s)")
	}
	return rapid.SampledFrom(lines)
}

// drawResults returns the results of a run in which so many tests fail and at least one passes.
func drawResults(t *rapid.T, failing int) []runners.Result {
	results := slices.Concat(
		slices.Repeat([]runners.Result{runners.Passed}, rapid.IntRange(1, 90).Draw(t, "passing")),
		slices.Repeat([]runners.Result{runners.Skipped}, rapid.IntRange(0, 3).Draw(t, "skipped")),
		slices.Repeat([]runners.Result{runners.Failed}, failing),
	)
	return rapid.Permutation(results).Draw(t, "results")
}

func drawRun(t *rapid.T, layout runners.Layout, failing int) testRun {
	// Above this, no failure's line is the start of another's, or of a printer's own.
	const firstLine = 200
	suiteNames := []string{"cart", "errors", "stock"}
	results := drawResults(t, failing)
	suiteSize := 1 + len(results)/rapid.IntRange(1, len(suiteNames)).Draw(t, "suites")

	var output strings.Builder
	printer := layout.Start(&output, rand.New(rand.NewPCG(1, 0)))
	run := testRun{layout: layout}
	var all runners.Suite
	for i, chunk := range slices.Collect(slices.Chunk(results, suiteSize)) {
		suite := runners.Suite{Name: suiteNames[i]}
		for _, result := range chunk {
			number := len(all.Tests)
			test := runners.Test{Name: fmt.Sprint(testNames.Draw(t, "name"), " ", number), Result: result}
			if result != runners.Skipped {
				test.Output = rapid.SliceOfN(testLines(layout), 0, 2).Draw(t, "output")
			}
			if result == runners.Failed {
				test.Line = firstLine + 2*number
				test.Message = fmt.Sprintf(testMessages.Draw(t, "message"), 1000+number)
				place := fmt.Sprintf(`(?i)%s[\w/.]*(:|[: ]line |\.dart |", line )%d\b`, suite.Name, test.Line)
				run.failures = append(run.failures, failure{test.Message, regexp.MustCompile(place)})
			}
			suite.Tests = append(suite.Tests, test)
			all.Tests = append(all.Tests, test)
		}
		printer.Suite(suite)
	}
	printer.End()
	run.output = output.String()
	run.totals = all.Totals()
	return run
}

// cuts returns the lengths at which the output ends with a whole line, and the runner has plainly not finished.
func (r testRun) cuts() (cuts []int) {
	ending := regexp.MustCompile(r.layout.Ending)
	var pending []int
	length, looksComplete := 0, false
	for line := range strings.Lines(r.output) {
		length += len(line)
		if strings.TrimSpace(line) != "" {
			looksComplete = ending.MatchString(line)
		}
		if looksComplete {
			cuts = append(cuts, pending...)
			pending = nil
		} else {
			pending = append(pending, length)
		}
	}
	return cuts
}

func formatOf(layout runners.Layout) string {
	format, _, _ := strings.Cut(layout.Name, "/")
	return format
}

// eachLayout checks a property for every layout of every test runner.
func eachLayout(t *testing.T, check func(t *rapid.T, tb testing.TB, layout runners.Layout)) {
	t.Helper()
	for _, layout := range runners.All() {
		t.Run(layout.Name, func(t *testing.T) {
			t.Parallel()
			eachCase(t, func(t *rapid.T, tb testing.TB, _ string) { check(t, tb, layout) })
		})
	}
}

// reduceRun reduces output with one of the exit statuses, where nil is none.
func reduceRun(t *rapid.T, tb testing.TB, output string, exits ...*int) *pith.Report {
	t.Logf("input:\n%s", output)
	return formattest.Reduce(tb, []byte(output), pith.Options{NoStore: true, Exit: rapid.SampledFrom(exits).Draw(t, "exit")})
}

func (r testRun) checkCounts(t *rapid.T, report *pith.Report) {
	if formats := report.Document().Formats; !slices.Contains(formats, formatOf(r.layout)) {
		t.Fatalf("the run was read as %v", formats)
	}
	want := r.totals
	if r.layout.SkipsPass {
		want = runners.Totals{Passed: want.Passed + want.Skipped, Failed: want.Failed}
	}
	if r.layout.OnlyFailures {
		want = runners.Totals{Failed: want.Failed}
	}
	got := runners.Totals{Passed: report.Counts.Passed, Failed: report.Counts.Failed, Skipped: report.Counts.Skipped}
	if listed := len(report.Document().Failed); got != want || listed != want.Failed {
		t.Fatalf("counted %+v and listed %d failures, want %+v:\n%s", got, listed, want, report.Text)
	}
	if report.CutOff {
		t.Fatalf("a whole run reads as cut off:\n%s", report.Text)
	}
}

func TestEveryRunnerHasALayout(t *testing.T) {
	for _, format := range builtin.Formats() {
		hasLayout := slices.ContainsFunc(runners.All(), func(layout runners.Layout) bool { return formatOf(layout) == format.Name })
		if format.Family == pipeline.Tests && !hasLayout {
			t.Errorf("internal/sim/runners cannot print %s, so no property covers it", format.Name)
		}
	}
}

func TestAGreenRunNeverReadsAsRed(t *testing.T) {
	eachLayout(t, func(t *rapid.T, tb testing.TB, layout runners.Layout) {
		run := drawRun(t, layout, 0)
		report := reduceRun(t, tb, run.output, nil, new(0))
		run.checkCounts(t, report)
		if report.Failed() || report.Counts.Errors > 0 {
			t.Fatalf("a green run reads as red (failed: %v, errors: %d):\n%s", report.Failed(), report.Counts.Errors, report.Text)
		}
	})
}

func TestAStoppedRunNeverReadsAsGreen(t *testing.T) {
	const killed = 137
	eachLayout(t, func(t *rapid.T, tb testing.TB, layout runners.Layout) {
		run := drawRun(t, layout, rapid.IntRange(0, 2).Draw(t, "failing"))
		cut := rapid.SampledFrom(append(run.cuts(), len(run.output))).Draw(t, "cut")
		output := run.output[:cut]
		if report := reduceRun(t, tb, output, new(killed)); !report.Failed() || !strings.Contains(report.Text, fmt.Sprint("exit status ", killed)) {
			t.Fatalf("a killed run does not say so:\n%s", report.Text)
		}
		if cut == len(run.output) {
			return
		}
		// Output that stops before it shows whose it is reads as a log, which has no verdict.
		report := reduceRun(t, tb, output, nil, new(0))
		isTestRun := slices.Contains(report.Document().Formats, formatOf(layout))
		saysSo := report.Counts.Failed > 0 || strings.Contains(formattest.Reduced(tb, report), "cut off")
		if readsAsGreen := !report.Failed() || !saysSo; isTestRun && readsAsGreen {
			t.Fatalf("a run that was cut off does not say so:\n%s", report.Text)
		}
	})
}

func TestAFailedRunsFirstReportIsEnoughToActOn(t *testing.T) {
	// The default budget has room for the message and place of this many failures.
	const roomFor = 15
	eachLayout(t, func(t *rapid.T, tb testing.TB, layout runners.Layout) {
		run := drawRun(t, layout, rapid.IntRange(1, roomFor).Draw(t, "failing"))
		report := run.reduceFailed(t, tb)
		for _, f := range run.failures {
			f.checkShown(t, report)
		}
	})
}

func TestHoweverManyFailSomeHaveTheirMessage(t *testing.T) {
	const atLeast = 3
	eachLayout(t, func(t *rapid.T, tb testing.TB, layout runners.Layout) {
		run := drawRun(t, layout, rapid.IntRange(atLeast, 60).Draw(t, "failing"))
		report := run.reduceFailed(t, tb)
		shown := slices.DeleteFunc(slices.Clone(run.failures), func(f failure) bool { return !strings.Contains(report.Text, f.message) })
		// Messages that differ only in a number may be one cause, which one of them stands for.
		for _, f := range run.failures {
			at := slices.IndexFunc(shown, f.isLike)
			if at < 0 {
				t.Fatalf("no message like %q is in:\n%s", f.message, report.Text)
			}
			if layout.Name == "gotest" { // Go prints the place on the message's line.
				shown[at].checkShown(t, report)
			}
		}
		if len(shown) < min(atLeast, len(report.Document().Causes)) {
			t.Fatalf("only %d messages are in:\n%s", len(shown), report.Text)
		}
	})
}

// reduceFailed checks the counts and the verdict of a run with failures.
func (r testRun) reduceFailed(t *rapid.T, tb testing.TB) *pith.Report {
	// A pipe can hide the runner's status behind a 0.
	report := reduceRun(t, tb, r.output, nil, new(1), new(0))
	r.checkCounts(t, report)
	if !report.Failed() {
		t.Fatalf("a failed run reads as green:\n%s", report.Text)
	}
	return report
}
