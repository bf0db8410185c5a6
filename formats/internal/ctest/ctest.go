// Package ctest reads the output of CTest, and of the GoogleTest and Catch2
// programs that it runs.
package ctest

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

const (
	// maxOutputs is more tests than ctest -j runs at once. Each may hold a full testrun.Capture.
	maxOutputs = 256

	failedList        = "The following tests FAILED:"
	changingDirectory = "Internal ctest changing into directory: "
)

// Formats returns the formats of this package.
func Formats() formats.Registry { return formats.Registry{ctest, gtest} }

var ctest = &formats.Format{
	Name:   "ctest",
	Title:  "CTest output",
	Family: pipeline.Tests,
	About:  "CTest, plain, -V and --output-on-failure, with GoogleTest's and Catch2's messages",
	Signs:  append(formats.Prefixes("Test project ", changingDirectory, failedList), formats.Sign{Suffix: " sec"}),
	Opens: func(line *pipeline.Line, _ iter.Seq[string]) bool {
		_, isResult := parseResult(line.Text)
		return isResult || line.Text == failedList || isProject(line.Text) || strings.HasPrefix(line.Text, changingDirectory)
	},
	New: func(out *formats.Output) formats.Parser {
		run := testrun.New(out, testrun.Options{Retries: true, NewWeigher: newWeigher})
		return &ctestParser{out: out, run: run, outputs: map[string]*output{}}
	},
}

func isProject(text string) bool {
	path, ok := strings.CutPrefix(text, "Test project ")
	return ok && (scan.At(path, 0) == '/' || scan.At(path, 1) == ':')
}

type ctestParser struct {
	out *formats.Output
	run *testrun.Run
	// outputs has what -V shows of each running test, by its number.
	outputs map[string]*output
	// spare is the output of a test that has ended, whose memory the next one uses.
	spare *output
	// failed is the test whose output may follow its result, as with --output-on-failure.
	failed       *testrun.Test
	failedOutput output
	// disabled counts the skipped tests that CTest's total leaves out.
	disabled int
	// totals is set by the summary.
	totals *pipeline.TestCounts
	// listing is the level of the tests in the list being read.
	listing pipeline.Level
	// latest is the number of the last test to start, and searching says that
	// CTest is listing where it has looked for its program.
	latest    string
	searching bool
	// ended says that no test is left to run.
	ended bool
}

func (p *ctestParser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	if number, rest, ok := cutNumbered(text, ":"); ok && p.isRunning(number) {
		p.readVerbose(p.outputOf(number), line, strings.TrimPrefix(rest, " "))
		return formats.Take
	}
	switch {
	case p.ended:
		return p.readEnd(line)
	case isProject(text) && p.latest != "" && p.failed == nil:
		return formats.Leave
	case p.readProgress(line), p.readSummary(line), p.readSearch(line):
	case text == "The following tests passed:":
		p.endOutput()
		p.listing = pipeline.Pass
	case p.failed != nil && !logs.IsWrapUp(text) && !scan.IsDeath(text):
		p.readOutput(line)
	case p.listing == pipeline.Pass && strings.HasPrefix(text, "\t"):
	case !isRoutine(text):
		p.endOutput()
		return formats.Pass
	}
	return formats.Take
}

func (p *ctestParser) isRunning(number string) bool {
	return p.run.Running(testrun.ID{Key: number}) != nil
}

// outputOf returns the output of a running test. Past maxOutputs, it is not kept.
func (p *ctestParser) outputOf(number string) *output {
	if known := p.outputs[number]; known != nil {
		return known
	}
	added := p.spare
	p.spare = nil
	if added == nil {
		added = &output{}
	}
	if len(p.outputs) < maxOutputs {
		p.outputs[strings.Clone(number)] = added
	}
	return added
}

func (p *ctestParser) readVerbose(printed *output, line *pipeline.Line, text string) {
	if printed.Len() == 0 && scan.HasPrefix(text, "Test command:", "Working Directory:", "Test timeout computed", "Environment variable") {
		printed.Cover(line)
	} else {
		printed.add(line, text)
	}
}

// readSearch reads where CTest has looked for a test's program, and keeps the last line.
func (p *ctestParser) readSearch(line *pipeline.Line) bool {
	isSearch := p.searching || strings.HasPrefix(line.Text, "Could not find executable ")
	if !isSearch || !p.isRunning(p.latest) {
		return false
	}
	p.searching = !strings.HasPrefix(line.Text, "Unable to find executable: ")
	if p.searching {
		p.outputOf(p.latest).Cover(line)
	} else {
		p.outputOf(p.latest).add(line, line.Text)
	}
	return true
}

func (p *ctestParser) readOutput(line *pipeline.Line) {
	if p.failedOutput.Len() == 0 && strings.HasPrefix(line.Text, "]") && strings.HasSuffix(line.Text, " sec") {
		p.failed.Cover(line) // The end of a result that quotes a regular expression.
	} else {
		p.failedOutput.add(line, line.Text)
	}
}

func (p *ctestParser) endOutput() {
	if p.failed != nil {
		p.failedOutput.giveTo(p.failed)
		p.failed = nil
	}
}

func isRoutine(text string) bool {
	number, isTest := strings.CutPrefix(text, "test ")
	if isTest {
		return scan.All(number, scan.IsDigit)
	}
	return strings.TrimSpace(text) == "" || scan.HasPrefix(text, "Test project ", "Constructing a list of tests",
		"Done constructing a list", "Updating test list for", "Added 0 tests to meet", "Checking test dependency graph",
		changingDirectory, "UpdateCTestConfiguration ", "Parse Config file:")
}

// readProgress reads a test's start or its result.
func (p *ctestParser) readProgress(line *pipeline.Line) bool {
	if id, ok := parseStart(line.Text); ok {
		p.endOutput()
		p.latest = id.Key
		p.searching = false
		p.run.Start(line, id)
		return true
	}
	r, ok := parseResult(line.Text)
	if !ok {
		return false
	}
	p.endOutput()
	p.recordResult(line, r)
	if printed := p.outputs[r.id.Key]; printed != nil {
		if p.failed != nil {
			printed.giveTo(p.failed)
		}
		printed.reset()
		p.spare = printed
		delete(p.outputs, r.id.Key)
	}
	return true
}

func (p *ctestParser) recordResult(line *pipeline.Line, r result) {
	if r.level == pipeline.Fail {
		p.failed = p.run.Result(line, r.id, r.level)
		addReason(p.failed, r.reason)
		return
	}
	if !r.counted {
		// A further round of --repeat is news only if an earlier one failed.
		if running := p.run.Running(r.id); running != nil {
			p.run.Drop(running)
		}
		if p.run.Find(r.id) == nil {
			return
		}
	}
	if r.reason == "Not Run (Disabled)" {
		p.disabled++
	}
	p.run.Result(line, r.id, r.level)
}

// addReason notes how a test failed, such as "Timeout", or says why if CTest does.
func addReason(failed *testrun.Test, reason string) {
	how, why, _ := strings.Cut(strings.TrimPrefix(reason, "Failed"), "  ")
	failed.Note = strings.Clone(how)
	if how == "" {
		failed.Say(why, pipeline.Cause)
	}
}

// readSummary reads the first line after the last test.
func (p *ctestParser) readSummary(line *pipeline.Line) bool {
	text := line.Text
	_, rest, _ := scan.Number(text)
	switch {
	case strings.HasPrefix(rest, "% tests passed") && strings.Contains(rest, " out of "):
		failed := scan.Labelled(rest, "passed, ")
		p.totals = &pipeline.TestCounts{Passed: scan.Labelled(rest, " out of ") - failed, Failed: failed}
	case text == failedList:
		p.listing = pipeline.Fail
	case text == "No tests were found!!!" && p.failed == nil:
		p.out.EmitLine(line, pipeline.Entry, pipeline.Warn)
	default:
		return false
	}
	p.endOutput()
	p.ended = true
	return true
}

// readEnd reads the times and the lists after the summary.
func (p *ctestParser) readEnd(line *pipeline.Line) formats.Verdict {
	text := line.Text
	r, isListed := parseListed(text)
	switch {
	case text == failedList:
		p.listing = pipeline.Fail
	case text == "The following tests did not run:":
		p.listing = pipeline.Skip
	case isListed && p.listing != pipeline.Unrated:
		if p.listing == pipeline.Fail {
			p.recap(line, r)
		}
	case text == "Errors while running CTest":
		if p.run.LastFailure() == nil {
			p.out.EmitLine(line, pipeline.WrapUp, pipeline.Error)
		}
	case line.Blank(), strings.Contains(text, " sec*proc"), strings.HasSuffix(text, " Time Summary:"),
		scan.HasPrefix(text, "Total Test time ", "Output from these tests are in: ", `Use "--rerun-failed`):
	default:
		return formats.Leave
	}
	return formats.Take
}

// recap reads an entry of the closing list, which says less than the result did.
func (p *ctestParser) recap(line *pipeline.Line, r result) {
	if known := p.run.Find(r.id); known != nil && known.Level == pipeline.Fail {
		p.run.Recap(line, testrun.ID{Key: r.id.Key})
	} else {
		addReason(p.run.Recap(line, r.id), r.reason)
	}
}

func (p *ctestParser) Close() {
	p.endOutput()
	for number, printed := range p.outputs {
		if unfinished := p.run.Running(testrun.ID{Key: number}); unfinished != nil {
			printed.giveTo(unfinished)
		}
	}
	if p.totals != nil {
		// CTest counts a skipped test as passed.
		p.totals.Skipped = p.run.Counted().Skipped
		p.totals.Passed -= p.totals.Skipped - p.disabled
	}
	p.run.End(pipeline.Ending{Totals: p.totals, Partial: p.totals == nil, NamesPasses: true})
	if !p.ended {
		p.out.CutOff()
	}
}
