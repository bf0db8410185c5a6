package golang

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// maxHeld is how many failures wait for a parent's result or a panic.
const maxHeld = 10_000

// A suite follows the tests of one package, for both formats.
type suite struct {
	out *formats.Output
	// name is empty in text output, which names a package only at its end.
	name    string
	running running
	// held are the failures under the current top-level test, in order.
	held []*test
	// loose is output that belongs to no test.
	loose *test
	crash *crash
	// finished says that the test binary got to its last word, PASS or FAIL.
	finished bool
	verbose  bool
	failed   bool
}

func newSuite(out *formats.Output, name string) *suite {
	return &suite{out: out, name: strings.Clone(name)}
}

func (s *suite) outside() *test {
	if s.loose == nil {
		s.loose = &test{}
	}
	return s.loose
}

// test returns the running test of that name, and starts it if need be.
func (s *suite) test(name string) *test {
	found := s.running.find(name)
	if found == nil {
		found = s.running.start(name)
	}
	return found
}

// print adds a line of output to owner, unless it is part of a crash.
func (s *suite) print(owner *test, line *pipeline.Line, text string) {
	if at := strings.Index(text, timeoutTitle); at > 0 && scan.Indent(text) == 0 && s.crash == nil {
		owner.print(text[:at], line.Number)
		text = text[at:]
	}
	switch {
	case s.crash == nil && isCrash(text):
		s.crash = newCrash(text, owner)
	case s.crash != nil && s.crash.goesOn():
	default:
		s.dismissCrash()
		owner.record.Cover(line)
		owner.print(text, line.Number)
		return
	}
	s.crash.add(line, text)
}

// dismissCrash hands back what only looked like a crash: the run went on.
func (s *suite) dismissCrash() {
	if s.crash != nil && !s.crash.traced {
		s.crash.owner.absorb(s.crash.test)
		s.crash = nil
	}
}

// finish records a test's result, and returns the test.
func (s *suite) finish(name string, level pipeline.Level, elapsed string, line *pipeline.Line) *test {
	// A benchmark that fails after its first round has the number of cores added.
	if strings.HasPrefix(name, "Benchmark") && s.running.find(name) == nil {
		if base, cores, _ := scan.CutLast(name, "-"); scan.All(cores, scan.IsDigit) && s.running.find(base) != nil {
			name = base
		}
	}
	done := s.test(name)
	s.running.stop(done)
	done.record.Level = level
	done.record.Cover(line)
	if s.crash != nil && s.crash.owner == done && level != pipeline.Fail {
		s.crash = nil // It printed a trace, and passed.
	}
	if len(s.held) >= maxHeld || len(s.held) > 0 && s.crash == nil && topLevel(s.held[0].record.Text) != topLevel(name) {
		s.release()
	}
	if level != pipeline.Fail {
		s.emit(done)
		return done
	}
	done.body().Note = strings.Clone(elapsed)
	s.hold(done)
	return done
}

func (s *suite) hold(failed *test) {
	s.failed = true
	failed.detach()
	s.held = append(s.held, failed)
	for name, ok := parentOf(failed.record.Text); ok; name, ok = parentOf(name) {
		if parent := s.running.find(name); parent != nil {
			parent.failedChild = true
		}
	}
}

// release emits the held failures. A parent is listed only if it has a message.
func (s *suite) release() {
	parents := map[string]bool{}
	for _, failed := range s.held {
		for name, ok := parentOf(failed.record.Text); ok; name, ok = parentOf(name) {
			parents[name] = true
		}
	}
	for _, failed := range s.held {
		if (failed.failedChild || parents[failed.record.Text]) && !failed.spoke() {
			failed.record.Role = pipeline.Parent
		}
		if failed.transcript != nil {
			failed.transcript.stress(&failed.body().Detail)
		}
		s.emit(failed)
	}
	s.held = nil
}

func (s *suite) emit(done *test) {
	if s.name != "" {
		done.body().Scope = s.name
	}
	s.out.Emit(&done.record)
}

// An outcome is how a package ended.
type outcome uint8

const (
	passed outcome = iota
	failed
	// ranNothing is a package with no tests, or none that match -run.
	ranNothing
	unbuilt
	cutOff
)

// end closes the package. Line is its last, or nil if the output stopped.
func (s *suite) end(name string, how outcome, line *pipeline.Line) {
	partial := how >= ranNothing
	if how == failed || how == cutOff {
		partial = partial || !s.finished || s.crash != nil || s.unfinished() != nil
		s.blame(name, how, line)
	}
	s.release()
	if how == unbuilt {
		record := pipeline.NewRecord(pipeline.WrapUp, pipeline.Error, "FAIL "+name+" [build failed]")
		record.Absorb(&s.outside().record)
		record.Cover(line)
		s.out.Emit(record)
	}
	s.out.End(pipeline.Ending{Scope: name, Partial: partial, NamesPasses: s.verbose})
	if how == cutOff {
		s.out.CutOff()
	}
}

// blame fails the tests that never finished, and finds an owner for a crash
// or for a failure that no test reported.
func (s *suite) blame(name string, how outcome, line *pipeline.Line) {
	// A binary that exits early has failed in a way that no result shows.
	explained := s.failed && (s.finished || s.loose == nil)
	if s.crash != nil && s.crash.settle(s) {
		s.crash = nil
		explained = true
	}
	for _, hung := range s.unfinished() {
		if hung.hasReturned() && hung.record.Level != pipeline.Fail && !hung.complained() {
			continue // Its result is lost, but it is not what stopped the run.
		}
		explained = true
		hung.record.Level, hung.body().Note = pipeline.Fail, formats.DidNotFinish
		s.hold(hung)
	}
	var record *pipeline.Record
	switch {
	case s.crash != nil:
		record = pipeline.NewRecord(pipeline.Entry, pipeline.Error, s.crash.title)
		record.Absorb(&s.crash.record)
	case !explained && how == failed:
		record = pipeline.NewRecord(pipeline.Entry, pipeline.Error, "the test binary failed by itself")
		// Its last words, and the status or signal that go test adds.
		quotes := s.outside().body().Detail.Quotes
		for i := max(len(quotes)-2, 0); i < len(quotes); i++ {
			quotes[i].Weight = pipeline.Cause
		}
	default:
		return
	}
	record.Scope = strings.Clone(name)
	record.Absorb(&s.outside().record)
	if line != nil {
		record.Cover(line)
	}
	s.out.Emit(record)
}

// unfinished returns the running tests in input order. A benchmark never gets
// a result, so it counts only if it crashed.
func (s *suite) unfinished() []*test {
	tests := slices.DeleteFunc(s.running.all(), func(t *test) bool {
		return strings.HasPrefix(t.record.Text, "Benchmark") && t.record.Level != pipeline.Fail
	})
	slices.SortFunc(tests, func(a, b *test) int {
		return cmp.Or(cmp.Compare(a.record.Line, b.record.Line), cmp.Compare(a.record.Text, b.record.Text))
	})
	if len(tests) == 0 {
		return nil
	}
	return tests
}

func parentOf(name string) (string, bool) {
	parent, _, ok := scan.CutLast(name, "/")
	return parent, ok
}

func topLevel(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}
