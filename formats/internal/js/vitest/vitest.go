// Package vitest reads the output of Vitest's reporters for people.
package vitest

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

const (
	separator = " > "
	rule      = "⎯"
	// dots are the results of the dot reporter.
	dots       = "·x-*"
	filesLabel = "Test Files  "
)

// Format reads Vitest.
var Format = &formats.Format{
	Name:   "vitest",
	Title:  "Vitest output",
	Family: pipeline.Tests,
	About:  "Vitest's default, verbose, tree and dot reporters: failed tests and suites, unhandled errors, watch mode",
	Signs:  formats.Prefixes("RUN  v", "DEV  v", rule+rule, filesLabel),
	Opens:  opens,
	New: func(out *formats.Output) formats.Parser {
		return &parser{out: out, run: newRun(out), files: runner.Files{Out: out}, running: true}
	},
}

func newRun(out *formats.Output) *testrun.Run {
	return testrun.New(out, testrun.Options{ExplainsAll: true})
}

func opens(line *pipeline.Line, _ iter.Seq[string]) bool {
	text := scan.Unindent(line.Text)
	_, isBanner := parseBanner(text)
	isCounts := strings.HasPrefix(text, filesLabel) && strings.HasSuffix(text, ")")
	return isBanner || isCounts || scan.HasPrefix(ruleTitle(text), "Failed Tests ", "Failed Suites ", "Unhandled Errors", "Startup Error")
}

// parseBanner reads "RUN  v3.2.4 /path".
func parseBanner(text string) (major int, ok bool) {
	version, found := scan.CutPrefix(text, "RUN  v", "DEV  v")
	major, rest, ok := scan.Number(version)
	return major, found && ok && strings.HasPrefix(rest, ".")
}

// ruleTitle returns the words in a line such as "⎯⎯ Failed Tests 3 ⎯⎯".
func ruleTitle(text string) string {
	if !strings.HasPrefix(text, rule) {
		return ""
	}
	return strings.Trim(text, rule+" ")
}

type parser struct {
	out   *formats.Output
	run   *testrun.Run
	files runner.Files
	// untimed says that this version lists no time after a quick test.
	untimed  bool
	watching bool
	// started says that a line has been read, and running that a summary is due.
	started, running bool

	listing listing
	// verbose says that every test is listed with its file.
	verbose bool
	// marked is the failure just listed, which its message may follow.
	marked    *runner.Failure
	inMessage bool

	console console

	report      report
	fileCounts  runner.Tally
	summarizing bool
}

func (p *parser) Read(line *pipeline.Line) formats.Verdict {
	text := scan.Unindent(line.Text)
	switch {
	case text == "" && p.report.part == noPart:
		p.console.open = false
		p.inMessage = false
		return formats.Take
	case p.running && p.report.part == noPart:
		if p.readResult(line, text) || p.readConsole(line) {
			return formats.Take
		}
	}
	if major, ok := parseBanner(text); ok {
		if p.started {
			return formats.Leave
		}
		p.started = true
		p.untimed = major < 3
		p.watching = text[0] == 'D'
		if p.watching {
			p.out.StartOver()
		}
		return formats.Take
	}
	p.started = true
	if verdict, ok := p.readSummary(line, text); ok {
		return verdict
	}
	switch {
	case p.readReport(line, text), text == "":
	case p.report.stopped:
		return formats.Leave
	case strings.HasPrefix(text, "No test files found, exiting with code "):
		p.running = false
		if strings.HasSuffix(text, "0") {
			return formats.Leave
		}
		p.out.EmitLine(line, pipeline.Entry, pipeline.Error)
		return formats.TakeLast
	case runner.Interrupts(line.Text):
		p.console.open = false
		p.inMessage = false
		return formats.Pass
	case p.console.open:
		p.console.add(line)
	case p.inMessage:
		p.marked.Read(line)
	case strings.Trim(text, dots) != "":
		return formats.Pass
	}
	return formats.Take
}

// readConsole reads the header of console output, and a first line, which can only be output.
func (p *parser) readConsole(line *pipeline.Line) bool {
	if p.console.isDue() {
		p.console.add(line)
	} else if !p.console.begin(line) {
		return false
	}
	p.inMessage = false
	return true
}

func (p *parser) readSummary(line *pipeline.Line, text string) (verdict formats.Verdict, ok bool) {
	label, counts, _ := strings.Cut(text, "  ")
	continuesSummary := p.summarizing && len(text) < len(line.Text)
	switch {
	case label == "Test Files" && counts != "" && !p.isOver():
		p.endReport()
		p.fileCounts = readTally(counts)
		p.summarizing = true
	case label == "Tests" && p.summarizing:
		p.endListing()
		p.files.Finish(p.run, p.fileCounts, readTally(counts), p.verbose)
		p.running = false
	case label == "Duration" && p.summarizing:
		p.summarizing = false
	case runner.IsAnnotation(text):
	case label == "RERUN" && p.watching:
		p.endReport()
		p.run.Flush()
		p.out.StartOver()
		p.run = newRun(p.out)
		p.running = true
	case label == "FAIL" && strings.HasPrefix(counts, "Tests failed. Watching"):
		p.out.EmitLine(line, pipeline.WrapUp, pipeline.Error)
	case counts != "" && scan.HasPrefix(label, "Snapshots", "Errors", "Type Errors", "Start at", "Leaks") && label != line.Text[:len(label)]:
	case p.watching && !p.running && scan.HasPrefix(text, "PASS  Waiting", "press h to show help"):
	case p.isOver() && text != "" && !continuesSummary:
		return formats.Leave, true
	default:
		return formats.Take, isLiveCount(line.Text)
	}
	return formats.Take, true
}

// isOver reports whether the counts have come, and no further round will.
func (p *parser) isOver() bool { return !p.running && !p.watching }

// isLiveCount knows the counts that a terminal shows while the tests run.
func isLiveCount(text string) bool {
	rest, ok := scan.CutPrefix(text, " Test Files ", "      Tests ", "   Start at ", "   Duration ")
	return ok && scan.IsDigit(scan.At(rest, 0))
}

// readTally reads "1 failed | 2 passed (3)".
func readTally(text string) runner.Tally {
	tally := runner.ReadTally(text)
	tally.Total = scan.Labelled(text, "(")
	return tally
}

func (p *parser) Close() {
	p.endReport()
	p.endListing()
	p.run.Flush()
	if p.running && !p.report.stopped {
		p.out.CutOff()
	}
}
