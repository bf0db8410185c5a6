// Package nodetest reads the output of Node's own test runner, and TAP from any producer.
package nodetest

import (
	"strings"

	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

const (
	name      = "node-test"
	separator = " > "
	// expectedFailure follows the result of a test that is meant to fail. That
	// result is the verdict already: such a test fails if it does not throw.
	expectedFailure = "EXPECTED FAILURE"
	// fileScope sets apart the files that fail as a whole. One that loads is
	// never named, so history must go by the counts for them.
	fileScope = "whole file"
)

// totals are the counts that both of Node's reporters end with.
type totals struct {
	pipeline.TestCounts
	// complete says that the last of them, which other producers of TAP lack, has come.
	complete bool
	duration string
}

// read takes a line such as "pass 2", without its mark.
func (t *totals) read(text string) bool {
	label, value, _ := strings.Cut(text, " ")
	count, rest, ok := scan.Number(scan.Unindent(value))
	if !ok || rest != "" && label != "duration_ms" {
		return false
	}
	switch label {
	case "tests":
		*t = totals{}
	case "pass":
		t.Passed = count
	case "fail", "cancelled":
		t.Failed += count
	case "skipped", "skip", "todo":
		t.Skipped += count
	case "duration_ms":
		t.complete = true
		t.duration = pipeline.Copy(value)
	default:
		return label == "suites"
	}
	return true
}

// end closes a run that was not cut off.
func (t *totals) end(run *testrun.Run, partial bool) {
	ending := pipeline.Ending{Partial: partial, NamesPasses: true}
	if t.complete {
		ending.Totals = &t.TestCounts
	}
	run.End(ending)
	if t.complete {
		run.End(pipeline.Ending{Scope: fileScope})
	}
}

// isFileFailure reports whether a failure stands for a test file that crashed.
func isFileFailure(failure *runner.Failure) bool {
	quotes := failure.Detail.Quotes
	return runner.IsScript(failure.Text) && len(quotes) > 0 && strings.Trim(quotes[0].Text, "'") == "test failed"
}

// locate adds where a test is declared, if its trace has not said where it failed.
func locate(failure *runner.Failure, place string) {
	if place != "" && failure.Place.File == "" && !runner.IsScript(failure.Text) {
		failure.Frame(place, 0)
	}
}
