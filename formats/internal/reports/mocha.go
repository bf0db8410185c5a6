package reports

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/pipeline"
)

var mocha = &formats.Format{
	Name:   "mocha-json",
	Title:  "Mocha report",
	Family: pipeline.Tests,
	About:  "Mocha's json reporter: every test, and failed hooks",
	Signs:  append(formats.Prefixes(`{"stats"`), formats.Sign{Suffix: "{"}),
	Opens:  opensMocha,
	New: func(out *formats.Output) formats.Parser {
		return &mochaParser{jsonParser: jsonParser{out: out, report: &mochaReport{tally: newTally(out)}}}
	},
	Pieces: true,
	Data:   true,
}

// opensMocha wants Mocha's counts, and then a list of tests.
func opensMocha(line *pipeline.Line, ahead iter.Seq[string]) bool {
	if !strings.HasPrefix(line.Text, "{") {
		return false
	}
	countsPasses := false
	return peek(line, ahead, func(w *walker) (opens, known bool) {
		switch path := string(w.path); path {
		case "", ".stats":
		case ".stats.passes":
			countsPasses = true
		case ".tests":
			return countsPasses && w.Kind == jsonscan.Array, true
		default:
			return false, !strings.HasPrefix(path, ".stats.")
		}
		return false, false
	})
}

// A mochaParser spares the scanner the lines that no result needs, which are
// most of a report. It knows them by the layout in which Mocha writes it.
type mochaParser struct {
	jsonParser
	// inAllTests and inPasses say which list the lines are in.
	inAllTests, inPasses bool
}

func (p *mochaParser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	switch {
	case line.Continued:
		if p.inAllTests {
			return formats.Take
		}
	case !strings.HasPrefix(text, "    "):
		p.inAllTests = text == `  "tests": [`
		p.inPasses = text == `  "passes": [`
	case p.inAllTests, p.inPasses && !line.Unfinished && isIdleMember(text):
		return formats.Take
	}
	return p.jsonParser.Read(line)
}

// isIdleMember reports whether text is a whole member of a test that passed, other than its name and its last.
func isIdleMember(text string) bool {
	key, isMember := strings.CutPrefix(text, `      "`)
	return isMember && strings.HasSuffix(key, ",") && !strings.HasPrefix(key, "fullTitle")
}

// A mochaReport reads the lists of pending, failed and passed tests. The list
// of all tests, which comes first, gives no results and leaves out hooks.
type mochaReport struct {
	tally
	stats pipeline.TestCounts
	test  testCase
	err   mochaError
	ended bool
}

type mochaError struct{ message, stack, actual, expected string }

func (r *mochaReport) read(at *cursor) {
	switch string(at.path) {
	case "":
		if at.endsObject() {
			r.ended = true
			r.declared = r.stats.Failed
			r.end(at.extent(), at.line, at.position())
		}
	case ".stats.passes":
		r.stats.Passed = at.number()
	case ".stats.pending":
		r.stats.Skipped = at.number()
	case ".stats.failures":
		r.stats.Failed = at.number()
	case ".passes":
		r.readTest(at, pipeline.Pass)
	case ".pending":
		r.readTest(at, pipeline.Skip)
	case ".failures":
		r.readTest(at, pipeline.Fail)
	case ".passes.fullTitle", ".pending.fullTitle", ".failures.fullTitle":
		r.test.name = strings.TrimSpace(at.text())
	case ".failures.err.message":
		r.err.message = at.lines()
	case ".failures.err.stack":
		r.err.stack = at.lines()
	case ".failures.err.actual":
		r.err.actual = at.lines()
	case ".failures.err.expected":
		r.err.expected = at.lines()
	}
}

func (r *mochaReport) readTest(at *cursor, level pipeline.Level) {
	switch {
	case at.Kind == jsonscan.Object:
		r.test.begin(at.extent())
		r.test.level = level
		r.err = mochaError{}
	case at.endsObject():
		if level == pipeline.Fail {
			r.err.explain(&r.test)
		}
		r.emit(&r.test, at.line, at.position())
	}
}

func (e mochaError) explain(test *testCase) {
	class, _, _ := strings.Cut(e.stack, ":")
	test.failure.beginFailure(test.name, class, e.message)
	// Chai shortens long values in its message, and Node's has a diff of several lines.
	isComparison := e.actual != "" && e.expected != ""
	hasValues := strings.Contains(e.message, e.actual) && strings.Contains(e.message, e.expected)
	if isComparison && !hasValues && !strings.Contains(e.message, "\n") {
		test.failure.add("expected: "+oneLine(e.expected), pipeline.Clue)
		test.failure.add("actual: "+oneLine(e.actual), pipeline.Clue)
	}
	test.failure.take(inFailure, e.stack)
}

func oneLine(text string) string { return printable(strings.Join(strings.Fields(text), " ")) }

// flush gives a report that was cut off the counts at its top.
func (r *mochaReport) flush() {
	if !r.ended {
		r.run.End(pipeline.Ending{Totals: &r.stats, Partial: true})
	}
}
