package python

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// A progressState is what pytest has shown while the tests run.
type progressState struct {
	// current is the last test that -v has named, until it has a status.
	current *testrun.Test
	// file is the last that a row of marks was for.
	file string
	// failed says that a mark or a status was a failure's, and dotted that a mark was a pass's.
	failed, dotted          bool
	verbose, parallel, done bool
	// begun says that the header is over, and live that a test's log is being shown.
	begun, live bool
}

// isProgress reports whether text is a row of dots or a result, with its share of the run.
func isProgress(text string) bool {
	rest, found, _ := cutProgress(text)
	if _, result, ok := cutNodeID(rest); ok {
		_, ok = statusOf(result)
		return found && ok
	}
	rest, _ = cutFile(rest)
	return found && scan.All(rest, isMark)
}

func (s *session) readProgress(line *pipeline.Line) formats.Verdict {
	tests := &s.tests
	if s.readInstant(line) || s.readWorker(line) {
		return formats.Take
	}
	text, _, done := cutProgress(line.Text)
	if tests.done && !s.headed && !done && isProgress(line.Text) {
		return formats.Leave // The next run, after one with -qq.
	}
	id, rest, named := cutNodeID(text)
	result, isResult := statusOf(rest)
	switch {
	case named && isResult:
		s.finishTest(id, result, line)
	case named:
		s.startTest(id, rest, line)
		s.beginTrouble(line)
	case isResult && tests.current != nil:
		s.finishTest(tests.current.Text, result, line)
	case text == "", s.readMarks(text), s.readHeader(line.Text), tests.readLiveLog(line):
	default:
		return s.readOutput(line, text)
	}
	tests.done = tests.done || done
	return formats.Take
}

// readOutput reads what a test printed past pytest, as with -s.
func (s *session) readOutput(line *pipeline.Line, text string) formats.Verdict {
	tests := &s.tests
	if rest, inFile := cutFile(text); inFile || !s.started && strings.Contains(text, fatalError) {
		s.countMarks(rest[:marksBefore(rest)])
		if inFile {
			tests.file, _, _ = strings.Cut(text, " ")
		}
	} else if tests.current != nil && strings.HasSuffix(text, "PASSED") {
		s.finishTest(tests.current.Text, status{level: pipeline.Pass}, line) // Output without a line end.
		return formats.Take
	}
	return s.readStranger(line)
}

// marksBefore returns how many marks stand before what a test printed.
func marksBefore(text string) int {
	end := scan.Skip(text, 0, isMark)
	if scan.IsLetter(scan.At(text, end)) && scan.IsLetter(scan.At(text, end-1)) {
		end-- // The last is more likely the start of a word.
	}
	return end
}

func (s *session) readHeader(text string) bool {
	if s.tests.begun {
		return false
	}
	if root, ok := strings.CutPrefix(text, "rootdir: "); ok {
		root, _, _ = strings.Cut(root, ", ")
		s.root = pipeline.Copy(root)
		return true
	}
	if scan.HasPrefix(text, "gw0 ", "created: ", "scheduling tests via ", "bringing up nodes", "[gw") || strings.Contains(text, " workers [") {
		s.tests.parallel = true
		return true
	}
	return scan.HasPrefix(text, "platform ", "cachedir: ", "configfile: ", "testpaths: ", "plugins: ", "collecting ", "collected ",
		"run-last-failure: ", "stepwise: ",
		"asyncio: ", "django: ", "benchmark: ", "hypothesis profile ", "metadata: ", "timeout: ", "timeout method: ", "timeout func_only: ", sugarHeader)
}

// readWorker reads xdist's "[gw0] [ 15%] FAILED id".
func (s *session) readWorker(line *pipeline.Line) bool {
	if !strings.HasPrefix(line.Text, "[gw") {
		return false
	}
	_, rest, _ := strings.Cut(line.Text, "] ")
	if share, after, ok := strings.Cut(rest, "] "); ok && strings.HasPrefix(share, "[") {
		rest = after
		s.tests.done = s.tests.done || share == "[100%"
	}
	word, id, _ := strings.Cut(strings.TrimRight(rest, " "), " ")
	result, ok := statusWord(word)
	s.tests.parallel = true
	if ok {
		s.finishTest(id, result, line)
	}
	return ok
}

func (s *session) readMarks(text string) bool {
	marks, inFile := cutFile(text)
	if !scan.All(marks, isMark) && (!inFile || marks != "") {
		return false
	}
	s.countMarks(marks)
	if inFile {
		s.tests.file, _, _ = strings.Cut(text, " ")
	}
	return true
}

func (s *session) countMarks(marks string) {
	counts := pipeline.TestCounts{
		Passed:  strings.Count(marks, ".") + strings.Count(marks, "X"),
		Failed:  strings.Count(marks, "F") + strings.Count(marks, "E"),
		Skipped: strings.Count(marks, "s") + strings.Count(marks, "x"),
	}
	s.run.Count(counts)
	s.tests.begun = true
	s.tests.failed = s.tests.failed || counts.Failed > 0
	s.tests.dotted = s.tests.dotted || counts.Passed > 0
}

// readLiveLog gives the running test its log, which is no news if it passes.
func (t *progressState) readLiveLog(line *pipeline.Line) bool {
	if title, ok := banner(line.Text, '-'); ok && strings.HasPrefix(title, "live log ") {
		t.live = true
		return true
	}
	if !t.live || t.current == nil || logs.Level(line.Text) == pipeline.Unrated || logs.IsWrapUp(line.Text) {
		return false
	}
	t.current.Add(line, pipeline.Context)
	return true
}

// noteNamedTest records that a line has named a test, as only -v does.
func (t *progressState) noteNamedTest() {
	t.begun = true
	t.verbose = true
	t.live = false
}

func (s *session) startTest(nodeID, printed string, line *pipeline.Line) {
	tests := &s.tests
	tests.noteNamedTest()
	if tests.current != nil && !tests.parallel {
		s.run.Drop(tests.current) // Its status was lost in what it printed.
	}
	tests.current = s.run.Start(line, testrun.ID{Name: nodeID})
	tests.current.Detail.Add(pipeline.Quote{Text: printed, Line: line.Number, Weight: pipeline.Context})
}

func (s *session) finishTest(nodeID string, result status, line *pipeline.Line) {
	s.tests.noteNamedTest()
	id := testrun.ID{Name: nodeID}
	started := s.run.Running(id)
	if started == s.tests.current {
		s.tests.current = nil
	}
	switch result.level {
	case pipeline.Info:
		if started != nil {
			s.run.Drop(started)
		}
	case pipeline.Fail:
		s.tests.failed = true
		failed := s.run.Result(line, failureID(titleOf(nodeID), result.errored), pipeline.Fail)
		s.nameFailure(failed, nodeID, result.errored)
		if started != nil {
			failed.Absorb(started)
		}
	default:
		s.run.Result(line, id, result.level)
	}
}
