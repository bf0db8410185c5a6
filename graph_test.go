package pith_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/reugn/go-streams"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/builtin"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/sinks"
	"github.com/pith/pith/stages"
)

// inEveryView checks the report of a failed run in each view, with the input
// whole and too large for that, and read at once and byte by byte.
func inEveryView(t *testing.T, input string, options pith.Options, check func(*pith.Report) bool) {
	t.Helper()
	options.NoStore = true
	options.Exit = new(1)
	options.Keep = []string{"invoice"}
	padded := input + strings.Repeat("step 1 of the import went well\n", 200) + input
	for _, options.View = range []string{pith.ViewReport, pith.ViewMarkdown, pith.ViewExcerpt} {
		for _, text := range []string{input, padded} {
			for _, reader := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
				report, err := pith.Reduce(t.Context(), reader, options)
				if err != nil {
					t.Fatal(err)
				}
				if !check(report) {
					t.Fatalf("the %s of %d bytes:\n%s", options.View, len(text), report.Text)
				}
			}
		}
	}
}

func withStage(change func(*pipeline.Record)) pith.Options {
	stage := func(g *pipeline.Graph) streams.Flow { return stages.EachRecord(g, "custom", change) }
	return pith.Options{Stages: []func(*pipeline.Graph) streams.Flow{stage}}
}

func scrub(text string) string { return strings.ReplaceAll(text, "Quillon", "CUSTOMER") }

func isScrubbed(report *pith.Report) bool {
	return !strings.Contains(report.Text, "Quillon") && strings.Contains(report.Text, "CUSTOMER")
}

var withCustomer = []string{
	"INFO invoice for Quillon\nERROR no address for Quillon\n",
	"2026-05-04T10:00:00.0000000Z ##[group]Run bill\n2026-05-04T10:00:00.0000000Z ##[endgroup]\n2026-05-04T10:00:00.0000000Z ERROR Quillon is unknown\n" +
		"2026-05-04T10:00:00.0000000Z ##[error]Process completed with exit code 1.\n",
	"bill.go:3:9: undefined: Quillon\nbill.go:4:9: undefined: Quillon\n",
	"Traceback (most recent call last):\n  File \"bill.py\", line 3, in send\n    find('Quillon')\nKeyError: 'Quillon'\n",
}

func TestAStageThatScrubsTextHoldsEverywhere(t *testing.T) {
	for _, input := range withCustomer {
		inEveryView(t, input, withStage(func(record *pipeline.Record) { record.Text = scrub(record.Text) }), isScrubbed)
	}
}

func TestAStageThatScrubsDetailHoldsEverywhere(t *testing.T) {
	options := withStage(func(record *pipeline.Record) {
		if record.Body == nil {
			return
		}
		for i, quote := range record.Detail.Quotes {
			record.Detail.Quotes[i].Text = scrub(quote.Text)
		}
	})
	inEveryView(t, "--- FAIL: TestBill (0.00s)\n    bill_test.go:9: no address for Quillon\nFAIL\nFAIL\tshop\t0.01s\n", options, isScrubbed)
}

func TestRewriteHoldsEverywhere(t *testing.T) {
	for _, input := range append(slices.Clone(withCustomer), `{"customers": [{"name": "Quillon"}]}`+"\n") {
		inEveryView(t, input, pith.Options{Rewrite: scrub, Title: "bill Quillon"}, isScrubbed)
	}
}

func TestADroppedRecordIsNotShown(t *testing.T) {
	drop := func(g *pipeline.Graph) streams.Flow {
		return stages.EachBatch(g, "drop", func(batch *pipeline.Batch) error {
			batch.Records = slices.DeleteFunc(batch.Records, func(record pipeline.Record) bool { return strings.Contains(record.Text, "Quillon") })
			return nil
		})
	}
	options := pith.Options{Stages: []func(*pipeline.Graph) streams.Flow{drop}}
	inEveryView(t, withCustomer[0]+"ERROR out of paper\n", options, func(report *pith.Report) bool {
		return !strings.Contains(report.Text, "Quillon") && strings.Contains(report.Text, "out of paper")
	})
}

func TestALoweredLevelLowersTheScore(t *testing.T) {
	var input strings.Builder
	for _, topic := range []string{"ERROR GET /healthz timed out", "ERROR GET /orders timed out"} {
		input.WriteString(topic + "\n")
		for n := range 30 {
			fmt.Fprintf(&input, "shelf %s is in order\n", strings.Repeat("x", n+1))
		}
	}
	options := withStage(func(record *pipeline.Record) {
		if strings.Contains(record.Text, "/healthz") {
			record.Level = pipeline.Info
		}
	})
	options.NoStore = true
	options.Exit = new(1)
	options.Budget = 800
	report, err := pith.Reduce(t.Context(), strings.NewReader(input.String()), options)
	if err != nil || strings.Contains(report.Text, "/healthz") || !strings.Contains(report.Text, "/orders") {
		t.Fatalf("%v:\n%s", err, report.Text)
	}
}

func TestAZeroRecordDoesNoHarm(t *testing.T) {
	add := func(g *pipeline.Graph) streams.Flow {
		return stages.EachBatch(g, "add", func(batch *pipeline.Batch) error {
			var said pipeline.Record
			said.Say("added", pipeline.Cause)
			ending := pipeline.Record{Body: &pipeline.Body{Ending: &pipeline.Ending{}}}
			batch.Records = append(batch.Records, pipeline.Record{}, said, ending)
			return nil
		})
	}
	options := pith.Options{Store: t.TempDir(), Key: "zero", Stages: []func(*pipeline.Graph) streams.Flow{add}}
	if report, err := pith.Reduce(t.Context(), strings.NewReader("ERROR jam\n"), options); err != nil || report.Counts.Errors != 1 {
		t.Fatalf("%v: %+v", err, report)
	}
}

// reduceWithout runs a graph of the standard stages, but for those named.
func reduceWithout(t *testing.T, input string, omitted ...string) (text string, err error) {
	t.Helper()
	g, registry := pipeline.NewGraph(t.Context()), builtin.Formats()
	view := sinks.ReportView(sinks.ReportOptions{Preserve: []pipeline.Level{pipeline.Fail, pipeline.Error, pipeline.Warn}})
	options := stages.GroupOptions{Exit: func() *pipeline.Exit { return &pipeline.Exit{Code: 1} }}
	source := pipeline.Read(g, strings.NewReader(input), pipeline.ReadOptions{})
	flow := source.Via(stages.EachBatch(g, "start", func(*pipeline.Batch) error { return nil }))
	add := func(name string, stage func() streams.Flow) {
		if !slices.Contains(omitted, name) {
			flow = flow.Via(stage())
		}
	}
	add("Strip", func() streams.Flow { return stages.Strip(g) })
	add("Detect", func() streams.Flow { return stages.Detect(g, registry) })
	add("Tokenize", func() streams.Flow { return stages.Tokenize(g, registry, stages.TokenizeOptions{}) })
	add("Classify", func() streams.Flow { return stages.Classify(g) })
	add("Fingerprint", func() streams.Flow { return stages.Fingerprint(g) })
	add("Group", func() streams.Flow { return stages.Group(g, options) })
	add("Judge", func() streams.Flow { return stages.Judge(g) })
	add("Rank", func() streams.Flow { return stages.Rank(g) })
	add("Allocate", func() streams.Flow { return sinks.Allocate(g, view, pith.DefaultBudget) })
	add("Render", func() streams.Flow { return sinks.Render(g) })
	flow.To(pipeline.Each(g, "report", func(report *sinks.Report) error {
		text = report.Text
		return nil
	}))
	err = g.Wait()
	return text, err
}

const threeLevels = "INFO up\nWARN slow\nERROR down\nthe valve is stuck\n"

func TestAMissingStageIsNamed(t *testing.T) {
	for _, name := range []string{"Strip", "Detect", "Tokenize", "Classify", "Fingerprint", "Group", "Allocate"} {
		_, err := reduceWithout(t, threeLevels, name)
		if missing, ok := errors.AsType[*pipeline.MissingStageError](err); !ok || !strings.HasSuffix(missing.Missing, "."+name) {
			t.Errorf("without %s: %v", name, err)
		}
	}
}

func TestJudgeAndRankMayBeLeftOut(t *testing.T) {
	want, _ := reduceWithout(t, threeLevels)
	got, err := reduceWithout(t, threeLevels, "Judge", "Rank")
	if err != nil || got != want || !strings.Contains(got, "1 error, 1 warning") || !strings.Contains(got, "valve") {
		t.Errorf("%v:\n%s\nwant:\n%s", err, got, want)
	}
}

func TestAStageThatScrubsAStepsNameHoldsInAnyBatching(t *testing.T) {
	input := "##[group]Run bill Quillon\n##[endgroup]\nERROR out of paper\n##[error]Process completed with exit code 1.\n"
	inEveryView(t, input, withStage(func(record *pipeline.Record) { record.Text = scrub(record.Text) }), func(report *pith.Report) bool {
		return !strings.Contains(report.Text, "Quillon")
	})
}

func TestATestIsFixedUnderItsRewrittenName(t *testing.T) {
	suite := func(cases string) string {
		return `<testsuite name="Quillon">` + "\n" + cases + "</testsuite>\n"
	}
	const start = `<testcase classname="Quillon" name="bills Quillon"`
	failing := func(message string) string { return start + `><failure message="` + message + `"/></testcase>` + "\n" }
	options := pith.Options{Store: t.TempDir(), Key: "bill", Rewrite: scrub}
	var report *pith.Report
	for _, input := range []string{suite(failing("no address") + failing("out of paper")), suite(start + "/>\n" + start + "/>\n")} {
		var err error
		report, err = pith.Reduce(t.Context(), strings.NewReader(input), options)
		if err != nil {
			t.Fatal(err)
		}
	}
	history := report.Document().History
	if len(history.Fixed) == 0 || len(history.NotRun) > 0 || !isScrubbed(report) {
		t.Fatalf("%+v:\n%s", history, report.Text)
	}
}
