package python

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// A section is a part of pytest's output.
type section uint8

const (
	progress section = iota
	failures
	warnings
	summary
	// harmless sections are about tests that did not fail.
	harmless
	// foreign sections are plugins', such as coverage, and are read as logs.
	foreign
)

// A session is one run of pytest.
type session struct {
	out     *formats.Output
	run     *testrun.Run
	section section
	// width is that of the banners, which tells pytest's own from a test's.
	width int
	// headed says that the header was printed, so a closing count is due too.
	started, headed bool
	root            string
	tests           progressState
	block           *block
	nested          nesting
	// showsPass says that a passing test's output is being shown.
	showsPass bool
	// errored says that the section is ERRORS.
	errored bool
	// summarised is the failure on the summary's last line.
	summarised *testrun.Test
	// quotesSummary says that the summary is all that tells of that failure.
	quotesSummary bool
	trouble       *trouble
	// accounts are the failures explained or summarised since the last run with -q
	// ended within this one, and guestFailures those before.
	accounts, guestFailures []*testrun.Test
	// stoppedEarly says why some tests did not run. It waits until it is known to be this run's.
	stoppedEarly *pipeline.Record
	// results are pytest-sugar's totals, once they have begun.
	results *pipeline.TestCounts
	// partial says that some tests did not run, and stopped that the run was broken off.
	partial, stopped, ended bool
}

func (s *session) Read(line *pipeline.Line) formats.Verdict {
	verdict := s.read(line)
	s.started = true
	return verdict
}

func (s *session) read(line *pipeline.Line) formats.Verdict {
	if s.results != nil || strings.HasPrefix(line.Text, sugarResults) && strings.HasSuffix(line.Text, "):") {
		return s.readResults(line)
	}
	if s.readNested(line) {
		return formats.Take
	}
	if s.trouble != nil {
		if s.trouble.take(line) {
			return formats.Take
		}
		s.endTrouble()
		if s.ended {
			return formats.Leave
		}
	}
	if totals, ok := closingCount(line.Text); ok && (!s.headed || line.Text[0] == '=') {
		if s.section != failures || totals.Failed > 0 { // Otherwise a failed test has printed it.
			s.end(line, totals)
			return formats.TakeLast
		}
	}
	if s.endsQuietGuest(line) {
		return formats.Take
	}
	if verdict, ok := s.readBanner(line); ok {
		return verdict
	}
	switch s.section {
	case progress:
		return s.readProgress(line)
	case failures:
		return s.readFailure(line)
	case warnings:
		return s.readWarning(line)
	case summary:
		return s.readSummary(line)
	case harmless:
		return formats.Take
	}
	return s.readStranger(line)
}

// readNested takes the lines of a run of pytest that a test itself made.
func (s *session) readNested(line *pipeline.Line) bool {
	inOutput := s.showsPass || s.block != nil && s.block.captured
	holds := s.nested.holds(line.Text, inOutput)
	if holds && s.block != nil {
		s.block.read(line)
	}
	// Without a header there may be no closing count, and the next run is no test's.
	goesOn := s.showsPass && s.headed
	s.showsPass = s.section == harmless && (goesOn || isCaptureTitle(line.Text))
	return holds
}

func (s *session) readBanner(line *pipeline.Line) (formats.Verdict, bool) {
	if title, ok := banner(line.Text, '='); ok {
		return s.enter(title, line)
	}
	if s.section == progress && isGluedHeader(line.Text) {
		return s.enter(sessionTitle, line)
	}
	if title, ok := banner(line.Text, '!'); ok && (s.block == nil || s.width == len(line.Text)) {
		return s.stop(title, line), true
	}
	if title, ok := banner(line.Text, '-'); ok && s.section != progress && scan.HasPrefix(title, "coverage: ", "generated ", "Generated ", "benchmark", "snapshot report") {
		s.endBlock()
		s.section = foreign
		return formats.Take, true
	}
	return formats.Take, false
}

func (s *session) enter(title string, line *pipeline.Line) (formats.Verdict, bool) {
	if s.block != nil && s.block.captured && s.section == failures && s.width != len(line.Text) {
		return formats.Pass, false
	}
	next := foreign
	switch title {
	case sessionTitle:
		if s.started && s.InTest() {
			return formats.Pass, true
		}
		if s.started {
			return formats.Leave, true
		}
		next = progress
		s.headed = true
	case "FAILURES", "ERRORS":
		next = failures
	case "warnings summary", "warnings summary (final)":
		next = warnings
	case summaryTitle:
		next = summary
	case "PASSES", "XPASSES", "XFAILURES", "RERUNS", "rerun test summary info":
		next = harmless
	default:
		if s.section == progress || s.width != len(line.Text) {
			return formats.Pass, false
		}
	}
	s.endBlock()
	s.section = next
	s.errored = title == "ERRORS"
	s.width = len(line.Text) - strings.IndexByte(line.Text, '=')
	return formats.Take, true
}

// stop reads the banner that says why the run ended early.
func (s *session) stop(title string, line *pipeline.Line) formats.Verdict {
	switch {
	case scan.Contains(title, "stopping after ", " during collection", "Interrupted: Test failed"):
		s.endBlock()
		s.emitStoppedEarly()
		s.stoppedEarly = pipeline.NewRecord(pipeline.WrapUp, pipeline.Error, title)
		s.stoppedEarly.Cover(line)
	case scan.Contains(title, "Interrupt", "Exit: "):
		s.endBlock()
		s.stopped = true
		s.trouble = newTrouble(title, line, interruption)
	default:
		return formats.Pass
	}
	s.partial = true
	s.section = foreign
	return formats.Take
}

func (s *session) emitStoppedEarly() {
	s.out.Emit(s.stoppedEarly)
	s.stoppedEarly = nil
}

func (s *session) readWarning(line *pipeline.Line) formats.Verdict {
	text := scan.Unindent(line.Text)
	if strings.HasPrefix(text, "-- Docs: ") {
		s.section = foreign
	}
	place, message, isPlace := scan.Place(text)
	category, _, _ := strings.Cut(strings.TrimPrefix(message, ": "), ": ")
	if isPlace && text != line.Text && strings.HasSuffix(category, "Warning") {
		record := pipeline.NewRecord(pipeline.Diagnostic, pipeline.Warn, strings.TrimPrefix(message, ": "))
		record.Place = place
		record.Cover(line)
		s.out.Emit(record)
	}
	return formats.Take
}

func (s *session) readSummary(line *pipeline.Line) formats.Verdict {
	if failed := s.readRecap(line); failed != nil {
		s.summarised = failed
		return formats.Take
	}
	word, id, _ := strings.Cut(line.Text, " ")
	if status, ok := statusWord(word); ok {
		s.summarised = nil
		if word == "PASSED" && status.level == pipeline.Pass && !s.tests.verbose {
			s.readPassed(line, id)
		}
		return formats.Take
	}
	// In CI, a message is printed with all its lines.
	if !s.continuesSummary(line.Text) {
		return s.readStranger(line)
	}
	s.summarised.Cover(line)
	if s.quotesSummary {
		s.summarised.Say(line.Text, pipeline.Cause)
	}
	return formats.Take
}

// readPassed reads a line of the summary that -rA adds.
func (s *session) readPassed(line *pipeline.Line, nodeID string) {
	s.run.Result(line, testrun.ID{Name: nodeID}, pipeline.Pass)
	if s.tests.dotted {
		s.run.Count(pipeline.TestCounts{Passed: -1}) // Its dot has been counted.
	}
}

func (s *session) continuesSummary(text string) bool {
	if s.summarised == nil {
		return false
	}
	return s.headed || scan.Indent(text) > 0 || says(&s.summarised.Record, text)
}

func says(record *pipeline.Record, text string) bool {
	for _, quote := range record.Detail.Quotes {
		if scan.Unindent(quote.Text) == text {
			return true
		}
	}
	return false
}

// readStranger passes on what is not pytest's own, but for the verdict of pytest-cov.
func (s *session) readStranger(line *pipeline.Line) formats.Verdict {
	switch text := line.Text; {
	case strings.HasPrefix(text, "FAIL Required test coverage"):
		s.out.EmitLine(line, pipeline.Diagnostic, pipeline.Error)
	case strings.HasPrefix(text, coverageTrouble):
		s.out.EmitLine(line, pipeline.WrapUp, pipeline.Error)
	case s.section != progress && strings.HasSuffix(text, "%]") && isProgress(text):
		return formats.Leave // The next run, after one with -qq.
	case s.beginTrouble(line), line.Blank():
	default:
		return formats.Pass
	}
	return formats.Take
}

func (s *session) end(line *pipeline.Line, totals pipeline.TestCounts) {
	s.endBlock()
	s.ended = true
	if totals == (pipeline.TestCounts{}) {
		level := pipeline.Warn
		s.partial = true
		if strings.Contains(line.Text, " collected") {
			level = pipeline.Info
		}
		s.out.EmitLine(line, pipeline.Entry, level)
	}
	s.endWithTotals(totals)
}

func (s *session) endWithTotals(totals pipeline.TestCounts) {
	s.emitStoppedEarly()
	// The totals leave out the tests that an interruption stopped.
	for _, test := range s.run.Unfinished() {
		s.run.Drop(test)
	}
	s.dropGuestFailures(totals.Failed)
	s.matchUntitled()
	s.run.FoldSurplus(totals.Failed)
	s.run.Totals(totals)
	s.endScopes(totals.Passed > 0)
}

func (s *session) endScopes(somePassed bool) {
	s.run.End(pipeline.Ending{Extra: countExtra(s.run.Failures()), Partial: s.partial})
	s.run.End(pipeline.Ending{Scope: subtestScope, Partial: s.partial})
	s.run.End(pipeline.Ending{Scope: collectionScope, Partial: s.stopped || !somePassed})
	if s.stopped {
		s.out.CutOff()
	}
}

// isWholeQuietRun reports whether the output is all of a run with -qq, which has no closing count.
func (s *session) isWholeQuietRun() bool {
	testsAreOver := s.tests.done || s.partial
	awaitsSummary := s.tests.failed && (s.section == progress || s.section == failures)
	return !s.headed && testsAreOver && !awaitsSummary
}

func (s *session) Close() {
	s.emitStoppedEarly()
	s.endBlock()
	explained := s.stopped || s.trouble != nil
	s.endTrouble()
	if s.ended {
		return
	}
	if s.results != nil {
		s.endWithTotals(*s.results)
		return
	}
	if !s.isWholeQuietRun() {
		hasBegun := s.headed || s.tests.begun || s.section == failures
		s.stopped = s.stopped || hasBegun
		s.partial = true
	}
	s.matchUntitled()
	stopsInFile := s.section == progress && s.tests.file != "" && !s.tests.done
	if s.stopped && stopsInFile && !explained {
		s.out.Emit(pipeline.NewRecord(pipeline.WrapUp, pipeline.Error, "the run stops in "+s.tests.file))
	}
	s.run.FailUnfinished()
	s.endScopes(s.tests.dotted)
}
