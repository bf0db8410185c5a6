package golang

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// A suite follows the tests of one package, for both formats.
type suite struct {
	out *formats.Output
	run *testrun.Run
	// name is empty in text output, which names a package only at its end.
	name string
	// heldUnder is the top-level test whose failures the run holds, if any. They
	// wait for their parents' results and for a panic.
	heldUnder string
	// unowned is output that belongs to no test.
	unowned *testrun.Test
	crash   *crash
	// finished says that the test binary got to its last word, PASS or FAIL.
	finished bool
	verbose  bool
	failed   bool
	// lateResults says that a subtest's result is printed only with its parent's.
	lateResults bool
}

func newSuite(out *formats.Output, name string) *suite {
	run := testrun.New(out, testrun.Options{SubtestSeparator: "/", NewWeigher: newWeigher})
	return &suite{out: out, run: run, name: strings.Clone(name)}
}

func (s *suite) id(test string) testrun.ID { return testrun.ID{Scope: s.name, Name: test} }

// running returns the running test of that name, or nil.
func (s *suite) running(test string) *testrun.Test { return s.run.Running(s.id(test)) }

// outside returns what takes the output that belongs to no test.
func (s *suite) outside() *testrun.Test {
	if s.unowned == nil {
		s.unowned = s.run.Unowned()
	}
	return s.unowned
}

// print adds a line of output to owner, unless it is part of a crash.
func (s *suite) print(owner *testrun.Test, line *pipeline.Line, text string) {
	// A timeout may strike in the middle of a line, also within a JSON event.
	if at := max(strings.Index(text, timeoutTitle), strings.Index(text, quitTitle)); at > 0 && scan.Indent(text) == 0 && s.crash == nil {
		owner.Weigher().Add(text[:at], line.Number)
		text = text[at:]
	}
	if s.crash == nil && isCrash(text) {
		s.crash = &crash{output: s.run.Unowned(), title: strings.Clone(text), owner: owner}
	}
	if s.crash != nil && s.crash.goesOn() {
		s.crash.add(line, text)
		return
	}
	s.dismissCrash()
	owner.Print(line, text)
}

// dismissCrash hands back what only looked like a crash: the run went on.
func (s *suite) dismissCrash() {
	if s.crash != nil && !s.crash.traced {
		s.crash.owner.Absorb(s.crash.output)
		s.crash = nil
	}
}

// result records how a test ended, and returns the test if it failed.
func (s *suite) result(line *pipeline.Line, name string, level pipeline.Level) *testrun.Test {
	name = s.startedAs(name)
	if s.crash != nil && level != pipeline.Fail && s.crash.owner == s.running(name) {
		s.crash = nil // The test printed a trace, and passed.
	}
	if s.heldUnder != "" && s.crash == nil && s.heldUnder != topLevel(name) {
		s.run.Flush()
		s.heldUnder = ""
	}
	if level == pipeline.Fail && s.heldUnder == "" {
		s.failed = true
		s.heldUnder = strings.Clone(topLevel(name))
	}
	return s.run.Result(line, s.id(name), level)
}

// startedAs takes off the number of cores, which is added to the name of a
// benchmark that fails after its first round.
func (s *suite) startedAs(name string) string {
	if !isBenchmark(name) || s.running(name) != nil {
		return name
	}
	base, cores, _ := scan.CutLast(name, "-")
	if scan.All(cores, scan.IsDigit) && s.running(base) != nil {
		return base
	}
	return name
}

func isBenchmark(name string) bool { return strings.HasPrefix(name, "Benchmark") }

func isSubtestOf(name, parent string) bool {
	rest, ok := strings.CutPrefix(name, parent)
	return ok && strings.HasPrefix(rest, "/")
}

func topLevel(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}
