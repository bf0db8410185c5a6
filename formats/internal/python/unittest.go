package python

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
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
		return &unitRun{out: out, byName: map[string]*pipeline.Record{}, told: map[*pipeline.Record]bool{}, broken: map[string]bool{}}
	},
}

func opensUnittest(line *pipeline.Line, ahead iter.Seq[string]) bool {
	text := line.Text
	name, _, isStarted := strings.Cut(text, " ... ")
	isDots := scan.All(text, isUnitMark)
	switch _, isCount := ranCount(text); {
	case isStarted || strings.HasPrefix(text, "test") && !isTestName(name):
		return isTestName(name)
	case !isDots && !isCount && text != thickRuler && text != thinRuler && !isTestName(text):
		return false
	}
	// Each of these may stand in other output, so the next lines must go on as unittest's do.
	for next := range ahead {
		_, isCount := ranCount(next)
		_, isHeading := cutHeading(next)
		switch {
		case next == "" && !isTestName(text):
		case isDots && (next == thickRuler || next == thinRuler):
			text = next
			isDots = false
		case text == thickRuler:
			return isHeading && (strings.HasPrefix(next, "UNEXPECTED") || isUnderlined(ahead))
		case text == thinRuler:
			return isCount
		default:
			return isTestName(text) && strings.Contains(next, " ... ") || strings.HasPrefix(text, "Ran ") && isVerdict(next)
		}
	}
	return false
}

// isUnderlined reports whether a thin ruler lies ahead, and after it a trace or the count.
func isUnderlined(ahead iter.Seq[string]) bool {
	ruled := false
	for next := range ahead {
		if _, isCount := ranCount(next); ruled && (isCount || trace.IsTraceback(next) || trace.IsException(next)) {
			return true
		}
		ruled = ruled || next == thinRuler
	}
	return false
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
	// running is the test that -v has named but given no status yet.
	running *pipeline.Record
	// failed are the failures in order, and told those of them that have a trace.
	failed []*pipeline.Record
	byName map[string]*pipeline.Record
	told   map[*pipeline.Record]bool
	// current is the failure whose trace is being read.
	current *pipeline.Record
	trace   traceback
	// ruled says that the last line was the thick ruler, and titling that the heading goes on.
	ruled, titling bool
	// extra counts the failures that ran no test or the same test as another.
	// setUps are those of them that kept tests from running, and broken holds the
	// tests that have failed.
	extra, setUps int
	broken        map[string]bool
	ran           int
	// counted says that ran is known, and ended that the verdict is.
	counted, ended bool
}

func (r *unitRun) Read(line *pipeline.Line) formats.Verdict {
	text, ruled := line.Text, r.ruled
	r.ruled = text == thickRuler
	if name, ok := strings.CutSuffix(text, " ... ok"); ok && r.current == nil && !r.counted && isTestName(name) {
		r.running = nil
		r.out.EmitTest(line, pipeline.Pass, "", name)
		return formats.Take
	}
	if count, ok := ranCount(text); ok {
		if r.counted {
			return formats.Leave
		}
		r.endBlock()
		r.ran = count
		r.counted = true
		return formats.Take
	}
	name, isHeading := cutHeading(text)
	switch {
	case r.counted && isVerdict(text):
		r.end(line)
		return formats.TakeLast
	case isHeading && (ruled || strings.HasPrefix(text, "UNEXPECTED") && r.current != nil):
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
			r.running.Text = pipeline.Copy(next)
			printed = result
		}
	case name != "" && isStarted:
		r.running = nil // A subtest has failed.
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
	r.running = pipeline.NewRecord(pipeline.Test, pipeline.Fail, name)
}

// finish reads what follows the running test's name: its status, or its output.
func (r *unitRun) finish(printed string, line *pipeline.Line) bool {
	test, level := r.running, unitLevel(printed)
	if test == nil || trace.IsTraceback(printed) {
		return test == nil
	}
	test.Cover(line)
	test.Level = level
	switch level {
	case pipeline.Unrated:
		test.Detail.Add(pipeline.Quote{Text: printed, Line: line.Number, Weight: pipeline.Context})
		return true
	case pipeline.Fail:
		if printed == "unexpected success" {
			test.Say(printed, pipeline.Cause)
		}
		if r.byName[test.Text] == nil {
			r.hold(test)
		}
	default:
		r.out.Emit(test)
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
	for _, record := range r.failed {
		r.out.Emit(record)
	}
	if hung := r.running; hung != nil && len(r.told) == 0 && !r.counted {
		hung.Level = pipeline.Fail
		hung.Note = formats.DidNotFinish
		r.out.Emit(hung)
	}
	r.out.End(pipeline.Ending{Partial: true})
	r.out.CutOff()
}
