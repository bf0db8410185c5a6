package rust

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	nextestRuler = "────────────"
	nextestID    = " Nextest run ID "
)

var nextest = &formats.Format{
	Name:   libtest.Name,
	Title:  libtest.Title,
	Family: pipeline.Tests,
	Signs:  formats.Prefixes("Starting ", "Summary [", nextestID, nextestRuler),
	Opens: func(line *pipeline.Line, ahead iter.Seq[string]) bool {
		if line.Text == nextestRuler {
			for next := range ahead {
				return strings.HasPrefix(next, nextestID)
			}
		}
		verb, rest := cutStatus(line.Text)
		return strings.HasPrefix(line.Text, nextestID) || isNextestStart(verb, rest) || isNextestSummary(verb, rest)
	},
	New: func(out *formats.Output) formats.Parser { return &nextestRun{roster: roster{out: out}} },
}

func isNextestStart(verb, rest string) bool {
	return verb == "Starting" && scan.Contains(rest, " tests across ", " test across ")
}

func isNextestSummary(verb, rest string) bool {
	return verb == "Summary" && scan.Contains(rest, " tests run: ", " test run: ")
}

// A nextestRun is one run of cargo nextest, which gives each test a process.
type nextestRun struct {
	roster
	// current is the test whose output may follow, unless that passed.
	current *test
	// inOutput says that a test's output has begun, and margin how it is indented.
	inOutput bool
	margin   string
	started  bool
	// totals are set by the summary, after which the failures are listed again.
	totals  *pipeline.TestCounts
	partial bool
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
	case isOutput:
		n.inOutput = true
		n.margin = margin
		if n.current != nil {
			n.current.Cover(line)
			n.current.inMessage = false
		}
	case text == "error: test run failed":
		n.out.EmitLine(line, pipeline.WrapUp, pipeline.Error)
		return formats.TakeLast
	case text == nextestRuler || text == "------------" || line.Blank():
	case scan.HasPrefix(verb, "Cancel", "Killing") || strings.HasPrefix(text, "warning: ") && strings.Contains(text, " not run due to "):
		n.inOutput = false
		n.partial = true
		n.out.EmitLine(line, pipeline.Entry, pipeline.Info)
	case n.inOutput && strings.HasPrefix(text, n.margin) && (n.margin != "" || !logs.IsWrapUp(text)):
		n.readOutput(line, text[len(n.margin):])
	case n.totals != nil:
		return formats.Leave
	default:
		return formats.Pass
	}
	return formats.Take
}

// outputHeading knows the line above a test's output in each version, and how that is indented.
func outputHeading(text string) (margin string, ok bool) {
	if scan.HasPrefix(text, "  stdout ─", "  stderr ─", "  output ─", "  stdout --", "  stderr --", "  output --", "  execfail ") {
		return "    ", true
	}
	return "", scan.HasPrefix(text, "--- ", "──── ") && scan.Contains(text, "STDOUT:", "STDERR:", "OUTPUT:")
}

// readStatus reads "  TRY 2 FAIL [   0.014s] (5/6) binary name".
func (n *nextestRun) readStatus(line *pipeline.Line) bool {
	status, rest, ok := strings.Cut(line.Text, " [")
	if !ok || len(status) < statusWidth || len(status) > 2*statusWidth || scan.At(rest, len("   0.014s")) != ']' {
		return false
	}
	_, rest, _ = strings.Cut(rest, "] ")
	if strings.HasPrefix(rest, "(") {
		_, rest, _ = strings.Cut(rest, ") ")
	}
	binary, name, _ := strings.Cut(scan.Unindent(rest), " ")
	level, name := nextestLevel(status[strings.LastIndexByte(status, ' ')+1:]), strings.TrimSpace(name)
	if level == pipeline.Unrated && !strings.Contains(status, "FLAKY") || name == "" {
		return false
	}
	n.current = nil
	n.inOutput = false
	switch {
	case strings.HasSuffix(status, "START"): // With --no-capture, the output follows bare.
		n.current = n.find(binary, name)
		n.inOutput = true
		n.margin = ""
		n.current.transcript = transcript{}
	case strings.HasSuffix(status, "SLOW") && n.totals == nil:
		n.find(binary, name).Cover(line)
	case level == pipeline.Fail:
		n.fail(binary, name, scan.Unindent(status), line)
	case level > pipeline.Info && n.totals == nil:
		n.result(binary, name, level, line)
	}
	return true
}

func (n *nextestRun) fail(binary, name, status string, line *pipeline.Line) {
	if n.totals != nil && n.tests[testKey{binary, name}] == nil && n.totals.Failed <= len(n.tests) {
		return // An attempt of a test that went on to pass.
	}
	failed := n.find(binary, name)
	repeated := failed.Level == pipeline.Fail
	n.result(binary, name, pipeline.Fail, line)
	n.current = failed
	if status != "FAIL" {
		failed.Note = strings.Clone(status)
	}
	if repeated && failed.explained {
		n.current = newTest("", "") // The first attempt has told it.
		n.current.Record = failed.Record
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
	if rest, ok := strings.CutPrefix(text, "test "+n.current.Text); ok {
		_, text, _ = strings.Cut(rest, " ... ")
	}
	if isSuiteStart(text) || levelOf(text) != pipeline.Unrated || scan.HasPrefix(text, resultPrefix, "failures:", "---- "+n.current.Text) ||
		text == "    "+n.current.Text {
		n.current.inMessage = false
	} else {
		n.current.add(text, line.Number)
	}
}

// summarise reads "[   0.017s] 4/13 tests run: 2 passed (1 flaky), 2 failed, 1 skipped".
func (n *nextestRun) summarise(text string) {
	ran, tally, _ := strings.Cut(text, " run: ")
	n.totals = &pipeline.TestCounts{}
	n.partial = strings.Contains(ran, "/")
	n.current = nil
	n.inOutput = false
	for word, count := range scan.Tally(tally) {
		switch word {
		case "passed":
			n.totals.Passed += count
		case "failed", "timed", "exec":
			n.totals.Failed += count
		case "skipped":
			n.totals.Skipped += count
		}
	}
}

func (n *nextestRun) Close() {
	if n.totals != nil && n.totals.Failed == 0 {
		n.tests = nil
	}
	n.release(n.totals != nil, pipeline.Info)
	n.out.End(pipeline.Ending{Totals: n.totals, Partial: n.partial || n.totals == nil})
	if n.totals == nil {
		n.out.CutOff()
	}
}
