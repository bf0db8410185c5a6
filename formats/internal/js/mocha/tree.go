package mocha

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	// maxResultGap is how many lines in a row without a result end the search for Mocha's counts.
	maxResultGap = 40
	// manyResults are enough to go by when the counts are out of sight.
	manyResults = 60
)

// opens finds a run as early as it can. Mocha has no banner, and its first suite's
// title has no sign, so it also tries the echo of a script and the input's first lines.
func opens(line *pipeline.Line, ahead iter.Seq[string]) bool {
	text := line.Text
	if word, _, ok := parseCount(text); ok {
		return word == "passing"
	}
	level, _ := parseResult(text)
	indent := scan.Indent(text)
	mayBeFirstSuite := indent == 2 && line.Number <= formats.LeadingLines
	isNestedPass := indent > 2 && level == pipeline.Pass
	mayOpen := isEcho(text) || mayBeFirstSuite || isNestedPass
	return mayOpen && isTree(formats.Ahead(ahead))
}

func isEcho(text string) bool { return scan.HasPrefix(text, "> ", "$ ") }

// isTree reports whether results lead up to Mocha's counts. Without those, it
// takes very many results, or a numbered failure among passes.
func isTree(ahead formats.Ahead) bool {
	var search treeSearch
	if last, stopped := ahead.Find(search.stopsAt); stopped {
		word, _, isCount := parseCount(last)
		return isCount && word == "passing"
	}
	results := search.results
	return results.Passed >= manyResults || results.Passed > 0 && results.Failed > 0
}

// A treeSearch counts the results on the way to Mocha's counts.
type treeSearch struct {
	results pipeline.TestCounts
	// gap counts the lines since the last result.
	gap int
}

// stopsAt takes a line, and reports whether it is a count or rules out a tree.
func (s *treeSearch) stopsAt(text string) bool {
	if _, _, isCount := parseCount(text); isCount {
		return true
	}
	level, _ := parseResult(text)
	if level == pipeline.Pass && scan.Indent(text) > 2 || level == pipeline.Fail {
		s.results.Count(level)
		s.gap = 0
		return false
	}
	s.gap++
	isForeign := isCrossed(text) || endsOtherRunner(text) || startsOtherRunner(text)
	return s.gap > maxResultGap || isEcho(text) || isForeign
}

// isCrossed knows a failure in other runners' trees. Mocha numbers its own.
func isCrossed(text string) bool {
	return scan.Indent(text) > 0 && scan.HasPrefix(scan.Unindent(text), "✗ ", "✖ ", "✕ ", "× ")
}

// startsOtherRunner knows the lines above the trees of Jest, Vitest, Node and Jasmine.
func startsOtherRunner(text string) bool {
	return scan.HasPrefix(scan.Unindent(text), "PASS ", "FAIL ", "RUN  v", "▶ ", "Jasmine started", "START:")
}

// endsOtherRunner knows the counts of runners whose trees look like Mocha's.
func endsOtherRunner(text string) bool {
	text = scan.Unindent(text)
	if _, rest, ok := scan.Number(text); ok {
		return scan.HasPrefix(rest, " tests passed", " test passed", " passed (", " specs, ")
	}
	return scan.HasPrefix(text, "Test Suites: ", "Test Files  ", "ℹ tests ", "SUMMARY:", "passing:  ") ||
		strings.HasPrefix(text, "Executed ") && strings.Contains(text, " spec")
}

func parseResult(text string) (level pipeline.Level, title string) {
	indent := scan.Indent(text)
	text = text[indent:]
	if indent == 0 || indent%2 != 0 {
		return pipeline.Unrated, ""
	}
	if title, ok := scan.CutPrefix(text, "✔ ", "✓ ", "√ "); ok && scan.Indent(title) == 0 {
		return pipeline.Pass, title
	}
	if title, ok := strings.CutPrefix(text, "- "); ok {
		return pipeline.Skip, title
	}
	if _, title, ok := parseNumbered(text); ok {
		return pipeline.Fail, title
	}
	return pipeline.Unrated, ""
}

// A tree reads the suites and tests that the spec reporter lists as they run,
// among whatever the tests print.
type tree struct {
	started bool
	// foreign says that the tree has turned out to be another runner's.
	foreign bool
	// whole says that the tree was read from its top, so that names are complete.
	// Otherwise passes are only counted.
	whole bool
	path  runner.Path
	names runner.Names
	seen  pipeline.TestCounts
	// afterOutput says that the line before was a test's own, and inObject
	// that it has opened a bracket at the margin.
	afterOutput, inObject bool
}

func (t *tree) read(run *testrun.Run, line *pipeline.Line) formats.Verdict {
	text := line.Text
	indent := scan.Indent(text)
	if !t.started {
		t.started = true
		t.whole = indent <= 2
		if indent == 0 {
			return formats.Take
		}
	}
	level, title := parseResult(text)
	depth := indent/2 - 1
	switch {
	case indent == len(text):
	case level == pipeline.Pass, level == pipeline.Skip && !t.afterOutput:
		t.seen.Count(level)
		if t.whole {
			t.path.Leave(depth)
			run.Result(line, testrun.ID{Name: t.names.Of(&t.path, withoutTime(title))}, level)
		}
	case level == pipeline.Fail && t.isNextFailure(text[indent:]):
		t.path.Leave(depth)
		t.seen.Failed++
		number, _, _ := parseNumbered(text[indent:])
		failed := run.Result(line, failureID(number, t.path.Name(title)), pipeline.Fail)
		failed.Scope = scopeOf(failed.Text)
	case endsOtherRunner(text):
		t.foreign = true
		return formats.Leave
	default:
		return t.readOther(text, indent)
	}
	t.afterOutput = false
	t.inObject = false
	return formats.Take
}

func (t *tree) isNextFailure(text string) bool {
	number, _, _ := parseNumbered(text)
	return number == t.seen.Failed+1 || !t.whole && number > t.seen.Failed
}

// readOther tells a suite's title from output. One that directly follows output
// may be either, so it is noted but left to the log.
func (t *tree) readOther(text string, indent int) formats.Verdict {
	depth := indent/2 - 1
	if indent == 0 {
		t.inObject = scan.HasSuffix(text, "{", "[")
	}
	isAligned := indent > 0 && indent%2 == 0
	isTooDeep := t.whole && depth > t.path.Depth()
	fitsTree := isAligned && !isTooDeep
	if !fitsTree || t.inObject || trace.IsFrame(text) || isCrossed(text) {
		t.afterOutput = true
		return formats.Pass
	}
	t.path.Enter(depth, text[indent:], " ")
	if t.afterOutput {
		return formats.Pass
	}
	return formats.Take
}

// withoutTime takes off " (95ms)", or the list reporter's ": 95ms".
func withoutTime(title string) string {
	if !strings.HasSuffix(title, "ms") && !strings.HasSuffix(title, "ms)") {
		return title
	}
	if rest, time, _ := scan.CutLast(title, ": "); scan.All(strings.TrimSuffix(time, "ms"), scan.IsDigit) {
		return rest
	}
	title, _ = runner.CutDuration(title)
	return title
}
