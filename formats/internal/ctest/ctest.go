// Package ctest reads the output of CTest, and of the GoogleTest and Catch2
// programs that it runs.
package ctest

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// maxHeld is how many failures wait for the end of the run, in case they are repeated.
	maxHeld = 10_000
	// maxRunning bounds the tests that have started and not ended.
	maxRunning = 256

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
		return &ctestParser{out: out, running: map[int]*test{}, failed: map[int]*pipeline.Record{}}
	},
}

func isProject(text string) bool {
	path, ok := strings.CutPrefix(text, "Test project ")
	return ok && (scan.At(path, 0) == '/' || scan.At(path, 1) == ':')
}

// A test is one that has started.
type test struct {
	name string
	// output is what -V shows.
	output transcript
}

type ctestParser struct {
	out     *formats.Output
	running map[int]*test
	// spare is a test that has ended, whose buffers the next one uses.
	spare *test
	// failed are the held failures, and last is the one whose output may follow.
	failed map[int]*pipeline.Record
	last   *pipeline.Record
	output transcript
	// named counts the results. CTest's total leaves out the disabled tests among the skipped.
	named    pipeline.TestCounts
	disabled int
	// totals is set by the summary.
	totals *pipeline.TestCounts
	// listing is the level of the tests in the list being read.
	listing pipeline.Level
	// latest is the number of the last test to start, and searching says that
	// CTest is listing where it has looked for its program.
	latest    int
	searching bool
	// ended says that no test is left to run.
	ended bool
}

func (p *ctestParser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	if number, rest, ok := scan.Number(text); ok && scan.At(rest, 0) == ':' && p.running[number] != nil {
		p.readVerbose(p.running[number], line, strings.TrimPrefix(rest[1:], " "))
		return formats.Take
	}
	switch {
	case p.ended:
		return p.readEnd(line)
	case isProject(text) && p.latest != 0 && p.last == nil:
		return formats.Leave
	case p.readProgress(line), p.readSummary(line):
	case text == "The following tests passed:":
		p.endOutput()
	case p.running[p.latest] != nil && (p.searching || strings.HasPrefix(text, "Could not find executable ")):
		p.searching = !strings.HasPrefix(text, "Unable to find executable: ")
		if p.searching {
			p.running[p.latest].output.lines.Cover(line)
		} else {
			p.running[p.latest].output.add(line, text)
		}
	case p.last != nil && !logs.IsWrapUp(text) && !scan.IsDeath(text):
		p.readOutput(line)
	case strings.HasPrefix(text, "\t") && len(p.running) == 0 && p.latest != 0: // -V lists the tests that passed.
	case !isRoutine(text):
		p.endOutput()
		return formats.Pass
	}
	return formats.Take
}

func (p *ctestParser) readVerbose(running *test, line *pipeline.Line, text string) {
	if len(running.output.rows) == 0 && scan.HasPrefix(text, "Test command:", "Working Directory:", "Test timeout computed", "Environment variable") {
		running.output.lines.Cover(line)
	} else {
		running.output.add(line, text)
	}
}

func (p *ctestParser) readOutput(line *pipeline.Line) {
	if len(p.output.rows) == 0 && strings.HasPrefix(line.Text, "]") && strings.HasSuffix(line.Text, " sec") {
		p.last.Cover(line) // The end of a result that quotes a regular expression.
	} else {
		p.output.add(line, line.Text)
	}
}

func (p *ctestParser) endOutput() {
	if p.last != nil {
		p.output.give(p.last)
		p.last = nil
	}
}

func isRoutine(text string) bool {
	number, isTest := strings.CutPrefix(text, "test ")
	return strings.TrimSpace(text) == "" || isTest && scan.All(number, scan.IsDigit) || scan.HasPrefix(text, "Test project ", "Constructing a list of tests",
		"Done constructing a list", "Updating test list for", "Added 0 tests to meet", "Checking test dependency graph", changingDirectory, "UpdateCTestConfiguration ",
		"Parse Config file:")
}

// readProgress reads a test's start or its result.
func (p *ctestParser) readProgress(line *pipeline.Line) bool {
	if number, name, ok := parseStart(line.Text); ok {
		p.latest = number
		p.searching = false
		p.endOutput()
		if len(p.running) < maxRunning {
			started := p.spare
			p.spare = nil
			if started == nil {
				started = &test{}
			}
			started.name, p.running[number] = name, started
			started.output.lines.Cover(line)
		}
		return true
	}
	r, ok := parseResult(line.Text)
	if !ok {
		return false
	}
	p.endOutput()
	p.settle(line, r)
	if done := p.running[r.number]; done != nil {
		if p.last != nil {
			done.output.give(p.last)
		}
		done.output.reset()
		p.spare = done
		delete(p.running, r.number)
	}
	return true
}

// settle records a result. With --repeat, a test's last one counts.
func (p *ctestParser) settle(line *pipeline.Line, r result) {
	if earlier := p.failed[r.number]; earlier != nil {
		delete(p.failed, r.number)
		if r.level == pipeline.Pass {
			p.out.Emit(formats.AsFlaky(earlier))
		}
		r.counted = true
	}
	switch {
	case r.level == pipeline.Fail:
		p.last = p.hold(line, r)
	case r.counted:
		p.named.Count(r.level)
		if r.reason == "Not Run (Disabled)" {
			p.disabled++
		}
		p.out.EmitTest(line, r.level, "", r.name)
	}
}

func (p *ctestParser) hold(line *pipeline.Line, r result) *pipeline.Record {
	if len(p.failed) >= maxHeld {
		p.release()
	}
	record := pipeline.NewRecord(pipeline.Test, pipeline.Fail, r.name)
	record.Cover(line)
	if reason, why, _ := strings.Cut(strings.TrimPrefix(r.reason, "Failed"), "  "); reason != "" {
		record.Note = strings.Clone(reason)
	} else {
		record.Say(why, pipeline.Cause)
	}
	p.failed[r.number] = record
	return record
}

func (p *ctestParser) release() {
	for _, record := range slices.SortedFunc(maps.Values(p.failed), func(a, b *pipeline.Record) int { return a.Line - b.Line }) {
		p.named.Failed++
		p.out.Emit(record)
	}
	clear(p.failed)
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
	case text == "No tests were found!!!" && p.last == nil:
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
		// The list matters only if the results were cut from the input.
		if p.listing == pipeline.Fail && p.failed[r.number] == nil && p.named.Failed == 0 {
			p.hold(line, r)
		}
	case text == "Errors while running CTest":
		if len(p.failed)+p.named.Failed == 0 {
			p.out.EmitLine(line, pipeline.WrapUp, pipeline.Error)
		}
	case line.Blank(), strings.Contains(text, " sec*proc"), strings.HasSuffix(text, " Time Summary:"),
		scan.HasPrefix(text, "Total Test time ", "Output from these tests are in: ", `Use "--rerun-failed`):
	default:
		return formats.Leave
	}
	return formats.Take
}

func (p *ctestParser) Close() {
	p.endOutput()
	p.release()
	for _, number := range slices.Sorted(maps.Keys(p.running)) {
		if hung := p.running[number]; !p.ended {
			record := pipeline.NewRecord(pipeline.Test, pipeline.Fail, hung.name)
			record.Note = formats.DidNotFinish
			hung.output.give(record)
			p.out.Emit(record)
		}
	}
	if p.totals != nil {
		p.totals.Skipped = p.named.Skipped
		p.totals.Passed -= p.named.Skipped - p.disabled
	}
	p.out.End(pipeline.Ending{Totals: p.totals, Partial: p.totals == nil, NamesPasses: true})
	if !p.ended {
		p.out.CutOff()
	}
}
