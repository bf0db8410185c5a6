package rust

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A suite is the output of one test binary. Its tests get their scope when it ends.
type suite struct {
	roster
	scope string
	// open is the test whose line waits for its result, as with one thread.
	open *test
	// panicking is the test whose panic is being printed, as with --nocapture.
	panicking *test
	// returned is the last "Error: " line, which a test prints just before it fails.
	returned pipeline.Quote
	// list is "failures:" or "successes:", once the results are over.
	list string
	// captured is the test whose output is being listed, and inBlock says that any is.
	captured *test
	inBlock  bool
	terse    bool
	// seen counts the results, in case the binary never does.
	seen pipeline.TestCounts
}

// readCaptured reads what follows the results: each test's output, then the names.
func (s *suite) readCaptured(line *pipeline.Line) bool {
	text := line.Text
	if text == "failures:" || text == "successes:" || text == "failures (time limit exceeded):" {
		s.list = strings.Clone(text)
		s.inBlock = false
		s.captured = nil
		s.open = nil
		s.panicking = nil
		return true
	}
	if s.list == "" {
		return false
	}
	failures := s.list[0] == 'f'
	switch name, ok := strings.CutPrefix(text, "---- "); {
	case ok && strings.HasSuffix(name, " stdout ----"):
		if s.captured != nil {
			s.captured.detail.Trim(maxDetail)
		}
		s.inBlock = true
		s.captured = nil
		if failures {
			s.captured = s.result("", strings.TrimSuffix(name, " stdout ----"), pipeline.Fail, line)
			s.captured.inMessage = false
		}
	case s.inBlock && (isWrapUp(text) && strings.Contains(text, "to rerun pass") || strings.HasPrefix(text, "     Running ")):
		return false // Cargo's own stream has overtaken the tests'.
	case s.captured != nil:
		s.captured.read(line, text)
	case s.inBlock:
	case scan.Indent(text) == len("    ") && !line.Blank() && !strings.HasPrefix(text, "    `"):
		if failures {
			failed := s.find("", scan.Unindent(text))
			failed.Level = pipeline.Fail
			failed.Cover(line)
		}
	default:
		return false
	}
	return true
}

// read reads a line among the results.
func (s *suite) read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	if s.readTerse(line) || s.readPanic(line, text) || line.Blank() {
		return formats.Take
	}
	// What else a test prints is a log, since the binary may have died and another tool begun.
	if s.open != nil && !logs.IsWrapUp(text) {
		s.open.add(text, line.Number)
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
			s.find("", name).Cover(line)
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
		s.open = s.find("", name)
		s.panicking = nil
		if !s.readPanic(line, printed) {
			s.open.read(line, printed)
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

func (s *suite) finish(name string, level pipeline.Level, line *pipeline.Line) {
	if failed := s.result("", name, level, line); failed != nil && !failed.explained {
		failed.detail.Add(s.returned)
		s.returned = pipeline.Quote{}
	}
	s.open = nil
	s.panicking = nil
	s.seen.Count(level)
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
	if strings.Trim(marks, ".iF") != "" || !isCount && (count != "" || marks == "") {
		return false
	}
	s.terse = true
	s.panicking = nil
	s.seen.Add(pipeline.TestCounts{Passed: strings.Count(marks, "."), Skipped: strings.Count(marks, "i"), Failed: strings.Count(marks, "F")})
	return true
}

// readPanic follows a panic that was not captured. Its thread has the test's name.
func (s *suite) readPanic(line *pipeline.Line, text string) bool {
	if thread, _, ok := cutPanic(text); ok {
		s.panicking = s.open
		if s.open == nil {
			s.panicking = s.find("", thread)
		}
	} else if s.panicking == nil {
		return false
	} else if p := s.panicking; text == "" && !p.message.Empty() && s.open == nil || !p.inMessage && scan.Indent(text) == 0 && !isBacktraceHint(text) {
		p.inMessage = false
		s.panicking = nil
		return false
	}
	s.panicking.read(line, text)
	return true
}

// end closes the suite. Without totals, it was cut short.
func (s *suite) end(totals *pipeline.TestCounts) {
	ending := pipeline.Ending{Scope: s.scope, Totals: totals, Partial: totals == nil, NamesPasses: !s.terse}
	if totals == nil {
		ending.Totals = &s.seen
	} else if totals.Failed == 0 {
		s.tests = nil // Whatever the tests printed.
	}
	stray := pipeline.Warn
	if s.terse {
		stray = pipeline.Info // It may be that of a test which should panic.
	}
	s.release(totals != nil, stray)
	s.out.End(ending)
}
