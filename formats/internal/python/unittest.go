package python

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	thickRuler = "======================================================================"
	thinRuler  = "----------------------------------------------------------------------"
	// fixtureScope holds what fails around tests: an import, setUpClass.
	fixtureScope = "fixture"
)

var unittest = &formats.Format{
	Name:   "unittest",
	Family: pipeline.Tests,
	About:  "Python's unittest, and Django's and nose's runners: plain and -v, subtests, fixture and import errors",
	Signs:  formats.Prefixes("test", ".", "F.", "E.", thickRuler, thinRuler, "Ran "),
	Opens:  opensUnittest,
	New: func(out *formats.Output) formats.Parser {
		return &unitRun{out: out, run: testrun.New(out, testrun.Options{ExplainsAll: true})}
	},
}

func opensUnittest(line *pipeline.Line, lines iter.Seq[string]) bool {
	text, ahead := line.Text, formats.Ahead(lines)
	name, _, isStarted := strings.Cut(text, " ... ")
	// All but the first may stand in other output, so the next lines must go on as unittest's do.
	switch {
	case isStarted:
		return isTestName(name)
	case isTestName(text):
		return strings.Contains(ahead.Next(), " ... ") // The status follows the docstring.
	case isRanLine(text):
		return isVerdict(ahead.NonBlank().Next())
	case isUnitRuler(text):
		return followsRuler(text, ahead.NonBlank().Next(), ahead)
	case scan.All(text, isUnitMark):
		ruler := ahead.NonBlank().Next()
		if !isUnitRuler(ruler) {
			return false
		}
		next, _ := ahead.NonBlank().Limit(2).Find(func(next string) bool { return next != ruler })
		return followsRuler(ruler, next, ahead)
	}
	return false
}

func isUnitRuler(text string) bool { return text == thickRuler || text == thinRuler }

// followsRuler reports whether next is what unittest prints below a ruler.
func followsRuler(ruler, next string, ahead formats.Ahead) bool {
	if ruler == thinRuler {
		return isRanLine(next)
	}
	_, isHeading := cutHeading(next)
	return isHeading && (strings.HasPrefix(next, "UNEXPECTED") || isUnderlined(ahead))
}

// isUnderlined reports whether a thin ruler lies ahead, and after it a trace or the count.
func isUnderlined(ahead formats.Ahead) bool {
	ruled := false
	return ahead.Any(func(next string) bool {
		ruled = ruled || next == thinRuler
		return ruled && startsAccount(next)
	})
}

func startsAccount(text string) bool {
	return isRanLine(text) || trace.IsTraceback(text) || trace.IsException(text)
}

func isRanLine(text string) bool {
	_, ok := ranCount(text)
	return ok
}

func isUnitMark(c byte) bool { return strings.IndexByte(".FEsxuS", c) >= 0 }

// isTestName reports whether text is "test_a (module.Class)".
func isTestName(text string) bool {
	_, rest := cutTestName(text)
	return rest == "" && text != ""
}

// cutTestName splits text after "test_a (module.Class)", where a subtest's label follows.
func cutTestName(text string) (name, rest string) {
	space := strings.IndexByte(text, ' ')
	end := strings.IndexByte(text, ')')
	if space <= 0 || end < space || text[space+1] != '(' {
		return "", text
	}
	if class := text[space+2 : end]; strings.IndexByte(class, '.') <= 0 || strings.IndexByte(class, ' ') >= 0 || scan.IsDigit(class[0]) {
		return "", text
	}
	return text[:end+1], text[end+1:]
}

func cutHeading(text string) (name string, ok bool) {
	name, ok = scan.CutPrefix(text, "FAIL: ", "ERROR: ", "UNEXPECTED SUCCESS: ")
	if ok {
		return name, true
	}
	// The XML runner adds the time: "FAIL [0.001s]: ".
	if timed, ok := scan.CutPrefix(text, "FAIL [", "ERROR ["); ok {
		_, name, ok = strings.Cut(timed, "s]: ")
		return name, ok
	}
	return "", false
}

// ranCount reads "Ran 6 tests in 0.005s".
func ranCount(text string) (int, bool) {
	rest, ok := strings.CutPrefix(text, "Ran ")
	count, rest, _ := scan.Number(rest)
	return count, ok && scan.HasPrefix(rest, " tests in ", " test in ") && strings.HasSuffix(rest, "s")
}

func isVerdict(text string) bool {
	return text == "OK" || text == "FAILED" || scan.HasPrefix(text, "OK (", "FAILED (", "NO TESTS RAN", "PASSED (")
}

// A unitRun is one run of unittest.
type unitRun struct {
	out *formats.Output
	run *testrun.Run
	// running is the test that -v has named but given no status yet.
	running *testrun.Test
	// failedBefore is its earlier failure: -v names a test again if its teardown fails too.
	failedBefore *testrun.Test
	// current is the failure whose trace is being read.
	current *testrun.Test
	trace   traceback
	// ruled says that the last line was the thick ruler, and titling that the heading goes on.
	ruled, titling bool
	// repeats counts the headings of tests that had one already. Fixtures counts
	// those of classes and modules, and setUps those of them that kept tests from running.
	repeats, fixtures, setUps int
	ran                       int
	// counted says that ran is known, and ended that the verdict is.
	counted, ended bool
}

func (r *unitRun) Read(line *pipeline.Line) formats.Verdict {
	text, ruled := line.Text, r.ruled
	r.ruled = text == thickRuler
	if name, ok := strings.CutSuffix(text, " ... ok"); ok && r.current == nil && !r.counted && isTestName(name) {
		r.dropRunning()
		r.run.Result(line, testrun.ID{Name: name}, pipeline.Pass)
		return formats.Take
	}
	if count, ok := ranCount(text); ok {
		if r.counted {
			return formats.Leave
		}
		r.endBlock()
		r.dropRunning()
		r.ran = count
		r.counted = true
		return formats.Take
	}
	name, isHeading := cutHeading(text)
	// Unexpected successes share one ruler.
	isFurtherSuccess := r.current != nil && strings.HasPrefix(text, "UNEXPECTED")
	switch {
	case r.counted && isVerdict(text):
		r.end(line)
		return formats.TakeLast
	case isHeading && (ruled || isFurtherSuccess):
		r.beginBlock(name, line)
	case r.ruled || text == thinRuler || line.Blank():
		r.titling = r.titling && text != thinRuler
		if r.current != nil {
			r.current.Cover(line)
		}
	case r.current != nil:
		r.readBlock(line)
	case r.counted || !r.readProgress(line):
		return formats.Pass
	}
	return formats.Take
}

func (r *unitRun) readProgress(line *pipeline.Line) bool {
	text := line.Text
	before, printed, isStarted := strings.Cut(line.Text, " ... ")
	if !isStarted {
		before, isStarted = strings.CutSuffix(text, " ...")
	}
	if isStarted && !isTestName(before) {
		if docstring, result, _ := scan.CutLast(line.Text, " ... "); unitLevel(result) != pipeline.Unrated {
			before = docstring
			printed = result
		}
	}
	name, label := cutTestName(scan.Unindent(before))
	switch level := unitLevel(text); {
	case name != "" && label == "":
		r.start(name)
		// Before Python 3.11, a test whose subtests failed ends no line.
		if next, result, ok := strings.Cut(printed, " ... "); ok && isTestName(next) {
			r.start(next)
			printed = result
		}
	case name != "" && isStarted:
		r.dropRunning() // A subtest has failed.
		return true
	case isStarted && r.running == nil && unitLevel(printed) != pipeline.Unrated:
		r.start(before)
	case isStarted && r.running != nil:
	case level != pipeline.Unrated:
		printed = text
	default:
		return scan.All(text, isUnitMark)
	}
	return r.finish(printed, line)
}

func (r *unitRun) start(name string) {
	r.dropRunning()
	id := testrun.ID{Name: name}
	r.failedBefore = r.run.Find(id)
	r.running = r.run.Start(nil, id)
}

// dropRunning forgets a test that will get no status.
func (r *unitRun) dropRunning() {
	if r.running != nil {
		r.run.Drop(r.running)
		r.running = nil
	}
}

// finish reads what follows the running test's name: its status, or its output.
func (r *unitRun) finish(printed string, line *pipeline.Line) bool {
	test, level := r.running, unitLevel(printed)
	if test == nil || trace.IsTraceback(printed) {
		return test == nil
	}
	test.Cover(line)
	if level == pipeline.Unrated {
		test.Detail.Add(pipeline.Quote{Text: printed, Line: line.Number, Weight: pipeline.Context})
		return true
	}
	if printed == "unexpected success" {
		test.Say(printed, pipeline.Cause)
	}
	if level == pipeline.Fail && r.failedBefore != nil {
		r.failedBefore.Absorb(test)
	} else {
		r.run.Result(line, testrun.ID{Name: test.Text, Key: test.MatchKey()}, level)
	}
	r.running = nil
	return true
}

func unitLevel(status string) pipeline.Level {
	switch {
	case status == "ok" || strings.HasPrefix(status, "ok ("):
		return pipeline.Pass
	case status == "FAIL" || status == "ERROR" || status == "unexpected success":
		return pipeline.Fail
	case status == "expected failure" || status == "SKIP" || scan.HasPrefix(status, "skipped '", `skipped "`, "skipped u'", "SKIP: "):
		return pipeline.Skip
	}
	return pipeline.Unrated
}

func (r *unitRun) Close() {
	if r.ended {
		return
	}
	r.endBlock()
	r.run.CutOff(pipeline.Ending{})
}
