package testrun_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

func TestTailsOfAFailedScopeOutlastLaterOutput(t *testing.T) {
	var tails testrun.Tails
	say := func(scope, name, text string) {
		line := &pipeline.Line{Text: text, Number: 1}
		tails.Begin(line, testrun.ID{Scope: scope, Name: name}, "out: ")
		tails.Add(line)
	}
	say("a.js", "adds", "another test's")
	for i := range 10 {
		say("a.js", "sums", strconv.Itoa(i))
	}
	tails.Keep("a.js")
	for i := range 1000 {
		say("b.js", strconv.Itoa(i), "later")
	}

	failure := pipeline.NewRecord(pipeline.Test, pipeline.Fail, "sums")
	tails.MoveTo(failure, testrun.ID{Scope: "a.js", Name: "sums"})
	var got []string
	for _, quote := range failure.Detail.Quotes {
		got = append(got, quote.Text)
	}
	want := []string{"out: 2", "out: 3", "out: 4", "out: 5", "out: 6", "out: 7", "out: 8", "out: 9"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
