package python

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// maxRunning bounds the tests that xdist's workers have started.
const maxRunning = 256

// A testRun is what pytest prints while the tests run.
type testRun struct {
	// running are the tests that -v has named but given no status yet.
	running []*pipeline.Record
	// file is the last that a row of marks was for.
	file string
	// marks counts the results, in case pytest never does.
	marks                   pipeline.TestCounts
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
	if s.readInstant(line) || tests.readWorker(s, line) {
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
		tests.finish(s, id, result, line)
	case named:
		tests.start(id, rest, line)
		s.beginTrouble(line)
	case isResult && len(tests.running) > 0:
		tests.finish(s, tests.latest().Text, result, line)
	case text == "", tests.readMarks(text), s.readHeader(line.Text), tests.readLiveLog(line):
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
		tests.count(rest[:marksBefore(rest)])
		if inFile {
			tests.file, _, _ = strings.Cut(text, " ")
		}
	} else if len(tests.running) > 0 && strings.HasSuffix(text, "PASSED") {
		tests.finish(s, tests.latest().Text, status{level: pipeline.Pass}, line) // Output without a line end.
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
		"asyncio: ", "django: ", "benchmark: ", "hypothesis profile ", "metadata: ", "timeout: ", "timeout method: ", "timeout func_only: ", sugarHeader)
}

// readWorker reads xdist's "[gw0] [ 15%] FAILED id".
func (t *testRun) readWorker(s *session, line *pipeline.Line) bool {
	if !strings.HasPrefix(line.Text, "[gw") {
		return false
	}
	_, rest, _ := strings.Cut(line.Text, "] ")
	if share, after, ok := strings.Cut(rest, "] "); ok && strings.HasPrefix(share, "[") {
		rest = after
		t.done = t.done || share == "[100%"
	}
	word, id, _ := strings.Cut(strings.TrimRight(rest, " "), " ")
	result, ok := statusWord(word)
	t.parallel = true
	if ok {
		t.finish(s, id, result, line)
	}
	return ok
}

func (t *testRun) readMarks(text string) bool {
	marks, inFile := cutFile(text)
	if !scan.All(marks, isMark) && (!inFile || marks != "") {
		return false
	}
	t.count(marks)
	if inFile {
		t.file, _, _ = strings.Cut(text, " ")
	}
	return true
}

func (t *testRun) count(marks string) {
	t.begun = true
	t.marks.Passed += strings.Count(marks, ".") + strings.Count(marks, "X")
	t.marks.Failed += strings.Count(marks, "F") + strings.Count(marks, "E")
	t.marks.Skipped += strings.Count(marks, "s") + strings.Count(marks, "x")
}

// readLiveLog gives the running test its log, which is no news if it passes.
func (t *testRun) readLiveLog(line *pipeline.Line) bool {
	if title, ok := banner(line.Text, '-'); ok && strings.HasPrefix(title, "live log ") {
		t.live = true
		return true
	}
	if !t.live || len(t.running) == 0 || logs.Level(line.Text) == pipeline.Unrated || logs.IsWrapUp(line.Text) {
		return false
	}
	t.latest().Add(line, pipeline.Context)
	return true
}

func (t *testRun) latest() *pipeline.Record { return t.running[len(t.running)-1] }

func (t *testRun) start(id, printed string, line *pipeline.Line) {
	t.begun = true
	t.verbose = true
	t.live = false
	if !t.parallel || len(t.running) >= maxRunning {
		t.running = t.running[:0]
	}
	record := pipeline.NewRecord(pipeline.Test, pipeline.Fail, id)
	record.Cover(line)
	record.Detail.Add(pipeline.Quote{Text: printed, Line: line.Number, Weight: pipeline.Context})
	t.running = append(t.running, record)
}

func (t *testRun) finish(s *session, id string, result status, line *pipeline.Line) {
	t.begun = true
	t.verbose = true
	t.live = false
	var started *pipeline.Record
	if at := slices.IndexFunc(t.running, func(r *pipeline.Record) bool { return r.Text == id }); at >= 0 {
		started = t.running[at]
		t.running = slices.Delete(t.running, at, at+1)
	}
	if result.level == pipeline.Info {
		return
	}
	t.marks.Count(result.level)
	if result.level == pipeline.Fail {
		failed, _ := s.ledger.mention(inProgress, key{titleOf(id), result.errored}, line)
		failed.id = pipeline.Copy(id)
		if started != nil {
			failed.Absorb(started)
		}
		return
	}
	if started == nil {
		s.out.EmitTest(line, result.level, "", id)
		return
	}
	started.Level = result.level
	started.Cover(line)
	s.out.Emit(started)
}

// abandon fails the tests that never finished, and returns the counts so far.
func (t *testRun) abandon(out *formats.Output) pipeline.TestCounts {
	for _, hung := range t.running {
		hung.Note = formats.DidNotFinish
		out.Emit(hung)
	}
	t.marks.Failed += len(t.running)
	return t.marks
}
