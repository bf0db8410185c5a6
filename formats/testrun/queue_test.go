package testrun_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/internal/property"
	"github.com/pith/pith/pipeline"
)

// A describedRun keeps its records, with the input that each covers.
type describedRun struct {
	*testrun.Run
	records []string
}

func newDescribedRun() *describedRun {
	run := &describedRun{}
	out := formats.NewOutput(&pipeline.Tool{}, "", func(record *pipeline.Record) {
		text := fmt.Sprint(describe(record), record.Line, record.Lines, record.Span)
		if record.Body != nil {
			text += fmt.Sprint(record.Scope, record.MoreSpans, record.Heading)
		}
		run.records = append(run.records, text)
	})
	run.Run = testrun.New(out, testrun.Options{SubtestSeparator: "/"})
	return run
}

func TestQueueGivesTheRecordsOfStart(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		started, queued := newDescribedRun(), newDescribedRun()
		scope := rapid.SampledFrom([]string{"", "cart"}).Draw(t, "scope")
		lineSize := rapid.SampledFrom([]int64{1, 300_000}).Draw(t, "line size")
		var open []testrun.ID
		for number := range rapid.IntRange(1, 60).Draw(t, "lines") {
			line := func() *pipeline.Line {
				start := int64(number) * lineSize
				return &pipeline.Line{Text: strconv.Itoa(number), Number: number + 1, Span: pipeline.Span{Start: start, End: start + lineSize}}
			}
			action := rapid.SampledFrom([]string{"start", "start", "start", "pass", "pass", "pass", "skip", "fail", "output"}).Draw(t, "action")
			if action == "start" || len(open) == 0 {
				id := testrun.ID{Scope: scope, Name: "test" + strconv.Itoa(number)}
				if len(open) > 0 {
					id.Name = open[0].Name + "/" + id.Name
				}
				open = append(open, id)
				started.Start(line(), id)
				queued.Queue(line(), id)
				continue
			}
			at := rapid.SampledFrom([]int{0, 0, 0, len(open) - 1}).Draw(t, "test")
			id := open[at]
			for _, run := range []*describedRun{started, queued} {
				switch action {
				case "output":
					run.Output(line(), id, "printed")
				default:
					if !run.IsRunning(id) {
						t.Fatalf("%s is not running", id.Name)
					}
					run.Result(line(), id, map[string]pipeline.Level{"pass": pipeline.Pass, "skip": pipeline.Skip, "fail": pipeline.Fail}[action])
				}
			}
			if action != "output" {
				open = slices.Delete(open, at, at+1)
			}
		}
		ending := pipeline.Ending{Partial: rapid.Bool().Draw(t, "partial")}
		started.End(ending)
		queued.End(ending)
		if !slices.Equal(queued.records, started.records) {
			t.Fatalf("got %q, want %q", queued.records, started.records)
		}
	})
}
