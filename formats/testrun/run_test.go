package testrun_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

func lineAt(number int) *pipeline.Line {
	return &pipeline.Line{Text: "line", Number: number, Span: pipeline.Span{Start: int64(number), End: int64(number + 1)}}
}

func describe(record *pipeline.Record) string {
	text := record.Level.String() + " " + record.Text
	switch {
	case record.Body == nil:
		return text
	case record.Event == pipeline.CutOff:
		return "cut off"
	case record.Ending != nil && record.Ending.Totals != nil:
		return fmt.Sprint("end ", *record.Ending.Totals)
	case record.Ending != nil:
		return "end"
	case record.Role == pipeline.Parent:
		return "parent " + record.Text
	case record.Note != "":
		text += " (" + record.Note + ")"
	}
	for _, quote := range record.Detail.Quotes {
		text += " | " + quote.Text
	}
	return text
}

// play runs actions of the form "verb name message", and describes the records.
func play(options testrun.Options, actions []string) (records []string) {
	out := formats.NewOutput(&pipeline.Tool{}, "", func(record *pipeline.Record) { records = append(records, describe(record)) })
	run := testrun.New(out, options)
	for i, action := range actions {
		words := strings.Split(action+"  ", " ")
		line, id, message := lineAt(i+1), testrun.ID{Name: words[1]}, words[2]
		if key, name, isKeyed := strings.Cut(id.Name, "="); isKeyed {
			id = testrun.ID{Key: key, Name: name}
		}
		switch words[0] {
		case "start":
			run.Start(line, id)
		case "output":
			run.Output(line, id, message)
		case "pass":
			run.Result(line, id, pipeline.Pass)
		case "fail":
			run.Result(line, id, pipeline.Fail).Show(line, message, pipeline.Cause)
		case "list":
			run.Result(line, id, pipeline.Fail)
		case "explain":
			run.Explain(line, id).Show(line, message, pipeline.Cause)
		case "more":
			run.ExplainMore(line, id).Show(line, message, pipeline.Cause)
		case "teardown":
			failed := run.Explain(line, id)
			failed.Phase = "teardown"
			failed.Show(line, message, pipeline.Cause)
		case "recap":
			run.Recap(line, id)
		case "match":
			run.MatchInOrder(func(*testrun.Test) string { return "" }, func(_, _ *testrun.Test) {})
		case "fold":
			failed, _ := strconv.Atoi(id.Name)
			run.FoldSurplus(failed)
		case "dot":
			run.Count(pipeline.TestCounts{Passed: 1})
		case "totals":
			failed, _ := strconv.Atoi(id.Name)
			run.Totals(pipeline.TestCounts{Failed: failed})
		case "flush":
			run.Flush()
		case "end":
			run.End(pipeline.Ending{})
		}
	}
	run.Close()
	return records
}

func TestActions(t *testing.T) {
	retries, subtests := testrun.Options{Retries: true}, testrun.Options{SubtestSeparator: "/"}
	for name, test := range map[string]struct {
		options       testrun.Options
		actions, want string
	}{
		"three mentions are one failure": {actions: "list a; pass b; explain a x; recap a; end", want: "pass b; fail a | x; end"},
		"a recap alone":                  {actions: "recap a; totals 1", want: "fail a; end {0 1 0}"},
		"two spellings":                  {actions: "list 1=a; explain 1=suite.a x; recap 1=; end", want: "fail suite.a | x; end"},
		"namesakes":                      {actions: "list a; list a; explain a x; explain a y; end", want: "fail a | x; fail a #2 | y; end"},
		"namesakes across a flush":       {actions: "fail a x; flush; fail a y; fail a x; end", want: "fail a | x; fail a #2 | y; fail a | x; end"},
		"one name in two scopes":         {actions: "fail a x; end; fail a y; end", want: "fail a | x; end; fail a | y; end"},
		"a namesake that passes":         {actions: "fail a x; pass a; end", want: "pass a; fail a | x; end"},
		"two errors of one test":         {actions: "list a; more a x; more a y; end", want: "fail a | x | y; end"},
		"errors of listed namesakes":     {actions: "list a; list a; more a x; more a y; end", want: "fail a | x; fail a #2 | y; end"},
		"a failure and a teardown":       {actions: "teardown a y; explain a x; end", want: "fail a | x | at teardown: | y; end"},
		"a teardown alone":               {actions: "teardown a y; end", want: "fail a (teardown) | y; end"},
		"unfinished":                     {actions: "start a; start b; output a x; pass b", want: "pass b; fail a (did not finish) | x; end; cut off"},
		"a lost result":                  {actions: "start a; end", want: "end"},
		"dots without totals":            {actions: "dot; dot; start a", want: "fail a (did not finish); end {2 1 0}; cut off"},
		"flaky":                          {retries, "fail a x; start a; pass a; end", "pass a; warn passed on a rerun: a | x; end"},
		"attempts":                       {retries, "fail a x; fail a x; fail a y; end", "fail a | x | y; end"},
		"a parent before its subtest":    {subtests, "list a; fail a/b x; end", "parent a; fail a/b | x; end"},
		"a parent after its subtest":     {subtests, "fail a/b x; list a; end", "fail a/b | x; parent a; end"},
		"a parent with a message":        {subtests, "start a; fail a/b x; fail a y; end", "fail a/b | x; fail a | y; end"},
		"a printed result": {
			testrun.Options{ExplainsAll: true}, "list a; list b; list c; explain c x; recap b; totals 2", "fail b; fail c | x; end {0 2 0}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := strings.Join(play(test.options, strings.Split(test.actions, "; ")), "; ")
			if got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestCountedAddsUpNamedAndUnnamedResults(t *testing.T) {
	run := testrun.New(formats.NewOutput(&pipeline.Tool{}, "", func(*pipeline.Record) {}), testrun.Options{})
	run.Result(lineAt(1), testrun.ID{Name: "a"}, pipeline.Skip)
	run.Count(pipeline.TestCounts{Passed: 2})
	if got, want := run.Counted(), (pipeline.TestCounts{Passed: 2, Skipped: 1}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func numbered(format string, count int) (actions []string) {
	for i := range count {
		actions = append(actions, fmt.Sprintf(format, i))
	}
	return actions
}

func TestFailuresPastTheBoundCountOnce(t *testing.T) {
	const count = testrun.MaxHeld + 10
	actions := slices.Concat(numbered("list t%d", count), numbered("explain t%d x", count), numbered("recap t%d", count), []string{"end"})
	records := play(testrun.Options{}, actions)
	if len(records) != count+1 || !slices.Contains(records, "fail t0 | x") {
		t.Errorf("got %d records, want %d with the first one explained", len(records), count+1)
	}
}

func TestOutputIsKeptAmongManyRunningTests(t *testing.T) {
	actions := append(numbered("start t%d", testrun.MaxRunning+10), "output a x", "start b", "list a", "end")
	if got := play(testrun.Options{}, actions); got[0] != "fail a | x" {
		t.Errorf("got %q", got)
	}
}

func TestPassingTestsAllocateNothing(t *testing.T) {
	run := testrun.New(formats.NewOutput(&pipeline.Tool{}, "", func(*pipeline.Record) {}), testrun.Options{})
	id := testrun.ID{Scope: "cart", Name: "adds"}
	allocations := testing.AllocsPerRun(100, func() {
		run.Start(lineAt(1), id)
		run.Result(lineAt(2), id, pipeline.Pass)
		run.Result(lineAt(3), id, pipeline.Skip)
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestCaptureKeepsBothEnds(t *testing.T) {
	var capture testrun.Capture
	for i, text := range numbered("row %d", 2000) {
		capture.Add(lineAt(i+1), text)
	}
	capture.Truncate(1999)
	quotes := slices.Collect(capture.Quotes())
	if len(quotes) > 900 || quotes[0].Text != "row 0" || quotes[len(quotes)-1].Text != "row 1998" {
		t.Errorf("kept %d lines, from %v to %v", len(quotes), quotes[0], quotes[len(quotes)-1])
	}
	test := testrun.New(nil, testrun.Options{}).Unowned()
	capture.MoveTo(test)
	if shown := len(test.Detail.Quotes) + test.Detail.Dropped; shown != 1999 || test.Lines != 2000 || capture.Len() != 0 {
		t.Errorf("moved %d lines of text and %d of input, and left %d", shown, test.Lines, capture.Len())
	}
}
