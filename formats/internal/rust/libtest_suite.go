package rust

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// A suite is the output of one test binary. Its tests get their scope when it ends.
type suite struct {
	out   *formats.Output
	run   *testrun.Run
	scope string
	// open is the test whose line waits for its result, as with one thread.
	open *testrun.Test
	// panicking is the test whose panic is being printed, as with --nocapture.
	panicking *testrun.Test
	// returned is the last "Error: " line, which a test prints just before it fails.
	returned pipeline.Quote
	// list is "failures:" or "successes:", once the results are over.
	list string
	// captured is the test whose output is being listed, and inBlock says that any is.
	captured *testrun.Test
	inBlock  bool
	terse    bool
}

// readOwn reads a line of libtest's, or one that it has captured, and reports whether it was one.
func (s *suite) readOwn(line *pipeline.Line) bool {
	switch line.Text {
	case "failures:", "successes:", "failures (time limit exceeded):":
		s.endOutput()
		s.endBlock()
		s.list = strings.Clone(line.Text)
		return true
	}
	if s.list == "" {
		return s.readResult(line)
	}
	return s.readList(line)
}

// endOutput says that what follows is no longer the output of a running test.
func (s *suite) endOutput() {
	s.open = nil
	s.panicking = nil
}

func (s *suite) endBlock() {
	if s.captured != nil {
		s.captured.Weigher().Finish()
	}
	s.captured = nil
	s.inBlock = false
}

// readList reads what follows the results: each test's output, then the names.
func (s *suite) readList(line *pipeline.Line) bool {
	text := line.Text
	listsFailures := s.list != "successes:"
	switch name, ok := strings.CutPrefix(text, "---- "); {
	case ok && strings.HasSuffix(name, " stdout ----"):
		s.endBlock()
		s.inBlock = true
		if listsFailures {
			s.captured = s.run.Explain(line, testrun.ID{Name: strings.TrimSuffix(name, " stdout ----")})
			s.captured.Weigher().Finish()
		}
	case s.inBlock && isCargoLine(text):
		return false // Cargo's own stream has overtaken the tests'.
	case s.captured != nil:
		s.captured.Print(line, text)
	case s.inBlock:
	case scan.Indent(text) == len("    ") && !line.Blank() && !strings.HasPrefix(text, "    `"):
		if listsFailures {
			s.run.Recap(line, testrun.ID{Name: scan.Unindent(text)})
		}
	default:
		return false
	}
	return true
}

func isCargoLine(text string) bool {
	isRerunHint := isWrapUp(text) && strings.Contains(text, "to rerun pass")
	return isRerunHint || strings.HasPrefix(text, "     Running ")
}

// read reads a line among the results.
func (s *suite) read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	if s.readTerse(line) || s.readPanic(line, text) || line.Blank() {
		return formats.Take
	}
	// What else a test prints is a log, since the binary may have died and another tool begun.
	if s.open != nil && !logs.IsWrapUp(text) {
		s.open.Weigher().Add(text, line.Number)
	} else if strings.HasPrefix(text, "Error: ") {
		s.returned = pipeline.Quote{Text: pipeline.Copy(text), Line: line.Number}
	}
	return formats.Pass
}

func (s *suite) readResult(line *pipeline.Line) bool {
	rest, ok := strings.CutPrefix(line.Text, "test ")
	if !ok {
		if level := levelOf(line.Text); s.open != nil && level != pipeline.Unrated {
			s.finish(s.open.Text, level, line)
			return true
		}
		return false
	}
	if name, passed := strings.CutSuffix(rest, " ... ok"); passed && strings.IndexByte(name, ' ') < 0 {
		s.finish(name, pipeline.Pass, line)
		return true
	}
	name, printed, ok := strings.Cut(rest, " ... ")
	if !ok {
		if name, _, isSlow := strings.Cut(rest, " has been running for over "); isSlow {
			s.run.Start(line, testrun.ID{Name: name})
			return true
		}
		name, ok = strings.CutSuffix(rest, " ...")
		if !ok {
			return false
		}
	}
	name = strings.TrimRight(name, " ")
	if strings.IndexByte(name, ' ') >= 0 {
		for _, mode := range [...]string{" - should panic", " - compile fail", " - compile"} {
			name = strings.TrimSuffix(name, mode)
		}
	}
	if strings.HasPrefix(printed, "bench: ") {
		s.out.EmitLine(line, pipeline.Entry, pipeline.Info)
	} else if level := levelOf(printed); level != pipeline.Unrated {
		s.finish(name, level, line)
	} else {
		s.open = s.run.Start(line, testrun.ID{Name: name})
		s.panicking = nil
		if !s.readPanic(line, printed) {
			s.open.Print(line, printed)
		}
	}
	return true
}

func levelOf(result string) pipeline.Level {
	if strings.HasSuffix(result, "s>") {
		result, _, _ = strings.Cut(result, " <")
	}
	switch {
	case result == "ok":
		return pipeline.Pass
	case result == "FAILED" || result == "FAILED (time limit exceeded)":
		return pipeline.Fail
	case result == "ignored" || strings.HasPrefix(result, "ignored, "):
		return pipeline.Skip
	}
	return pipeline.Unrated
}

// finish records a result, and returns the test if it failed.
func (s *suite) finish(name string, level pipeline.Level, line *pipeline.Line) *testrun.Test {
	s.endOutput()
	failed := s.run.Result(line, testrun.ID{Name: name}, level)
	if failed == nil {
		return nil
	}
	output := weigherOf(failed)
	output.Finish()
	if !output.explained {
		failed.Detail.Add(s.returned)
		s.returned = pipeline.Quote{}
	}
	return failed
}

// readTerse reads what -q prints: rows of dots, and the failures by name.
func (s *suite) readTerse(line *pipeline.Line) bool {
	if name, ok := strings.CutSuffix(line.Text, " --- FAILED"); ok {
		s.terse = true
		s.finish(name, pipeline.Fail, line)
		return true
	}
	marks, count, _ := strings.Cut(line.Text, " ")
	ran, all, _ := strings.Cut(count, "/")
	isCount := scan.All(ran, scan.IsDigit) && scan.All(all, scan.IsDigit)
	isUnfinishedRow := marks != "" && count == ""
	isRow := isCount || isUnfinishedRow
	if !isRow || strings.Trim(marks, ".iF") != "" {
		return false
	}
	s.terse = true
	s.panicking = nil
	s.run.Count(pipeline.TestCounts{Passed: strings.Count(marks, "."), Skipped: strings.Count(marks, "i"), Failed: strings.Count(marks, "F")})
	return true
}

// readPanic follows a panic that was not captured.
func (s *suite) readPanic(line *pipeline.Line, text string) bool {
	thread, _, isPanic := cutPanic(text)
	switch {
	case isPanic:
		s.panicking = s.ownerOf(thread, line)
	case s.panicking == nil:
		return false
	case s.endsPanic(text):
		s.panicking.Weigher().Finish()
		s.panicking = nil
		return false
	}
	s.panicking.Print(line, text)
	return true
}

// ownerOf returns the test of a thread that panics. Unless one test runs at a
// time, the thread has the test's name. Its panic goes to another stream than
// its result, so either may come first.
func (s *suite) ownerOf(thread string, line *pipeline.Line) *testrun.Test {
	if s.open != nil {
		return s.open
	}
	id := testrun.ID{Name: thread}
	if test := s.run.Find(id); test != nil && !weigherOf(test).explained {
		return test
	}
	return s.run.Start(line, id)
}

func (s *suite) endsPanic(text string) bool {
	output := weigherOf(s.panicking)
	if output.inMessage {
		return text == "" && !output.message.Empty() && s.open == nil
	}
	return scan.Indent(text) == 0 && !isBacktraceHint(text)
}

// end closes the suite. Without totals, it was cut short.
func (s *suite) end(totals *pipeline.TestCounts) {
	ending := pipeline.Ending{Scope: s.scope, Totals: totals, Partial: totals == nil, NamesPasses: !s.terse}
	switch {
	case totals == nil:
		s.run.FailUnfinished()
		s.run.Flush()
		ending.Totals = new(s.run.Counted())
	case totals.Failed == 0:
		for _, printed := range s.run.Failures() {
			s.run.Drop(printed)
		}
	case s.terse: // A test that should panic has no result to say so.
		emitStrayPanics(s.out, s.run, pipeline.Info)
	default:
		emitStrayPanics(s.out, s.run, pipeline.Warn)
	}
	s.run.End(ending)
}

// emitStrayPanics reports the threads that panicked and failed no test. Call it
// once all tests have had their result.
func emitStrayPanics(out *formats.Output, run *testrun.Run, level pipeline.Level) {
	for _, thread := range run.Unfinished() {
		thread.Weigher().Finish()
		run.Drop(thread)
		if len(thread.Detail.Quotes) > 0 {
			thread.Role = pipeline.Entry
			thread.Level = level
			thread.Text = "thread '" + thread.Text + "' panicked"
			out.Emit(&thread.Record)
		}
	}
}
