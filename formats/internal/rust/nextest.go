package rust

import (
	"iter"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

const (
	nextestRuler = "────────────"
	nextestID    = " Nextest run ID "
	// A stress run repeats all tests. Its summary counts iterations, and each iteration counts its tests.
	stressTitle   = " Stress test "
	stressSummary = " stress run iteration"
)

var nextest = &formats.Format{
	Name:   libtest.Name,
	Title:  libtest.Title,
	Family: pipeline.Tests,
	Signs:  formats.Prefixes("Starting ", "Summary [", nextestID, nextestRuler),
	Opens: func(line *pipeline.Line, ahead iter.Seq[string]) bool {
		if line.Text == nextestRuler {
			return strings.HasPrefix(formats.Ahead(ahead).Next(), nextestID)
		}
		verb, rest := cutStatus(line.Text)
		return strings.HasPrefix(line.Text, nextestID) || isNextestStart(verb, rest) || isNextestSummary(verb, rest)
	},
	New: func(out *formats.Output) formats.Parser {
		run := testrun.New(out, testrun.Options{Retries: true, ExplainsAll: true, NewWeigher: newWeigher})
		return &nextestRun{out: out, run: run}
	},
}

func isNextestStart(verb, rest string) bool {
	return verb == "Starting" && scan.Contains(rest, " tests across ", " test across ")
}

func isNextestSummary(verb, rest string) bool {
	return verb == "Summary" && scan.Contains(rest, " tests run: ", " test run: ", stressSummary)
}

// A nextestRun is one run of cargo nextest, which gives each test a process.
type nextestRun struct {
	out *formats.Output
	run *testrun.Run
	// current is the test whose output may follow, unless that passed.
	current *testrun.Test
	// repeating says that this output has been shown before the summary.
	repeating bool
	// inOutput says that a test's output has begun, and margin how it is indented.
	inOutput bool
	margin   string
	started  bool
	// totals are set by the summary, after which the failures are listed again.
	totals  *pipeline.TestCounts
	partial bool
	// counted adds up the lines that count tests.
	counted pipeline.TestCounts
}

func (n *nextestRun) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	verb, rest := cutStatus(text)
	switch margin, isOutput := outputHeading(text); {
	case n.readStatus(line):
	case isNextestStart(verb, rest), strings.HasPrefix(text, nextestID):
		if n.started {
			return formats.Leave
		}
		n.started = verb == "Starting"
	case isNextestSummary(verb, rest):
		n.summarise(rest)
		if n.totals.Failed == 0 && !n.partial {
			return formats.TakeLast
		}
	case strings.HasPrefix(text, stressTitle):
		n.endOutput()
		n.count(text)
	case isOutput:
		n.inOutput = true
		n.margin = margin
		if n.current != nil {
			n.current.Cover(line)
			n.current.Weigher().Finish()
		}
	case text == "error: test run failed":
		n.out.EmitLine(line, pipeline.WrapUp, pipeline.Error)
		return formats.TakeLast
	case text == nextestRuler || text == "------------" || line.Blank():
	case isCancellation(verb, text):
		n.inOutput = false
		n.partial = true
		n.out.EmitLine(line, pipeline.Entry, pipeline.Info)
	case n.continuesOutput(text):
		n.readOutput(line, text[len(n.margin):])
	case n.totals != nil:
		return formats.Leave
	default:
		return formats.Pass
	}
	return formats.Take
}

func isCancellation(verb, text string) bool {
	countsNotRun := strings.HasPrefix(text, "warning: ") && strings.Contains(text, " not run due to ")
	return countsNotRun || scan.HasPrefix(verb, "Cancel", "Killing")
}

func (n *nextestRun) continuesOutput(text string) bool {
	if n.margin == "" {
		return n.inOutput && !logs.IsWrapUp(text)
	}
	return n.inOutput && strings.HasPrefix(text, n.margin)
}

// endOutput says that what follows is no longer the current test's.
func (n *nextestRun) endOutput() {
	if n.current != nil {
		n.current.Weigher().Finish()
	}
	n.current = nil
	n.inOutput = false
	n.repeating = false
}

// outputHeading knows the line above a test's output in each version, and how that is indented.
func outputHeading(text string) (margin string, ok bool) {
	if scan.HasPrefix(text, "  stdout ─", "  stderr ─", "  output ─", "  stdout --", "  stderr --", "  output --", "  execfail ") {
		return "    ", true
	}
	if rest, isRuled := scan.CutPrefix(text, "── ", "-- "); isRuled { // With --no-output-indent.
		stream, rule, _ := strings.Cut(rest, " ")
		return "", slices.Contains([]string{"stdout", "stderr", "output", "execfail"}, stream) && scan.HasPrefix(rule, "──", "--")
	}
	return "", scan.HasPrefix(text, "--- ", "──── ") && scan.Contains(text, "STDOUT:", "STDERR:", "OUTPUT:")
}

// readStatus reads "  TRY 2 FAIL [   0.014s] (5/6) binary name". A stress
// run puts its iteration, such as "[1/2]", before the counter.
func (n *nextestRun) readStatus(line *pipeline.Line) bool {
	status, rest, ok := strings.Cut(line.Text, " [")
	if !ok || len(status) < statusWidth || len(status) > 2*statusWidth || scan.At(rest, len("   0.014s")) != ']' {
		return false
	}
	_, rest, _ = strings.Cut(rest, "] ")
	iteration := ""
	if strings.HasPrefix(rest, "[") {
		iteration, rest, _ = strings.Cut(rest, "] ")
	}
	if strings.HasPrefix(rest, "(") {
		_, rest, _ = strings.Cut(rest, ") ")
	}
	binary, name, _ := strings.Cut(scan.Unindent(rest), " ")
	id := testrun.ID{Scope: binary, Name: strings.TrimSpace(name)}
	if iteration != "" {
		id.Key = iteration + " " + id.Name // A pass in a later iteration is no retry.
	}
	level := nextestLevel(status[strings.LastIndexByte(status, ' ')+1:])
	isStatus := level != pipeline.Unrated || strings.Contains(status, "FLAKY")
	if !isStatus || id.Name == "" {
		return false
	}
	n.endOutput()
	switch {
	case strings.HasSuffix(status, "START"): // With --no-capture, the output follows bare.
		n.current = n.run.Start(line, id)
		n.inOutput = true
		n.margin = ""
	case strings.HasSuffix(status, "SLOW") && n.totals == nil:
		n.run.Start(line, id)
	case level == pipeline.Fail:
		n.fail(line, id, scan.Unindent(status))
	case level > pipeline.Info && n.totals == nil:
		n.run.Result(line, id, level)
	}
	return true
}

func (n *nextestRun) fail(line *pipeline.Line, id testrun.ID, status string) {
	if n.totals == nil {
		n.current = n.run.Result(line, id, pipeline.Fail)
	} else {
		n.current = n.run.Recap(line, id)
		n.current.Announce(line)
		n.repeating = weigherOf(n.current).explained
	}
	if status != "FAIL" {
		n.current.Note = strings.Clone(status)
	}
}

func nextestLevel(word string) pipeline.Level {
	switch word {
	case "PASS", "LEAK", "TIMEOUT-PASS", "TMPASS":
		return pipeline.Pass
	case "SKIP":
		return pipeline.Skip
	case "FAIL", "XFAIL", "ABRT", "SEGV", "KILL", "TERM", "ILL", "BUS", "INT", "ABORT", "TIMEOUT", "TMT", "LEAK-FAIL", "LKFAIL", "FL+LK":
		return pipeline.Fail
	case "START", "SLOW", "RETRY", "TERMINATING", "TRMNTG":
		return pipeline.Info
	}
	if strings.HasPrefix(word, "SIG") {
		return pipeline.Fail
	}
	return pipeline.Unrated
}

// readOutput leaves out what libtest prints around its one test.
func (n *nextestRun) readOutput(line *pipeline.Line, text string) {
	if n.current == nil {
		return
	}
	n.current.Cover(line)
	if n.repeating {
		return
	}
	name := n.current.Text
	if rest, ok := strings.CutPrefix(text, "test "+name); ok {
		_, text, _ = strings.Cut(rest, " ... ")
	}
	isProgress := isSuiteStart(text) || levelOf(text) != pipeline.Unrated
	isSummary := scan.HasPrefix(text, resultPrefix, "failures:", "---- "+name) || text == "    "+name
	if isProgress || isSummary {
		n.current.Weigher().Finish()
	} else {
		n.current.Print(line, text)
	}
}

func (n *nextestRun) summarise(text string) {
	n.endOutput()
	if !strings.Contains(text, stressSummary) {
		n.counted = pipeline.TestCounts{}
		n.partial = false
		n.count(text)
	}
	n.totals = &n.counted
}

// count reads a line that ends in "4/13 tests run: 2 passed (1 flaky), 2 failed, 1 skipped".
func (n *nextestRun) count(text string) {
	before, tally, found := strings.Cut(text, " run: ")
	if !found {
		return
	}
	before, _, _ = scan.CutLast(before, " test")
	_, ran, _ := scan.CutLast(before, " ")
	n.partial = n.partial || strings.Contains(ran, "/")
	for word, count := range scan.Tally(tally) {
		switch word {
		case "passed":
			n.counted.Passed += count
		case "failed", "timed", "exec":
			n.counted.Failed += count
		case "skipped":
			n.counted.Skipped += count
		}
	}
}

func (n *nextestRun) Close() {
	if n.totals == nil {
		n.run.CutOff(pipeline.Ending{})
		return
	}
	emitStrayPanics(n.out, n.run, pipeline.Info)
	n.run.End(pipeline.Ending{Totals: n.totals, Partial: n.partial})
}
