package golang

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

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
	ending := pipeline.Ending{Scope: name, Partial: how != passed, NamesPasses: s.verbose}
	if how == failed || how == cutOff {
		stoppedEarly := s.explainFailure(name, how, line)
		ending.Partial = stoppedEarly
	}
	if how == unbuilt {
		s.run.Flush()
		s.emitWithOutput(pipeline.NewRecord(pipeline.WrapUp, pipeline.Error, unbuiltTitle(name)), line)
	}
	if how == cutOff {
		s.run.CutOff(ending)
	} else {
		s.run.End(ending)
	}
}

// explainFailure finds an owner for a crash, and reports a failure that no test
// did. It returns whether some tests may not have run.
func (s *suite) explainFailure(name string, how outcome, line *pipeline.Line) (stoppedEarly bool) {
	crashed := s.crash != nil
	// A binary that exits early has failed in a way that no result shows.
	explained := s.failed && (s.finished || s.unowned == nil)
	if crashed && s.crash.blame(s) {
		s.crash = nil
		explained = true
	}
	suspects := s.dropBlameless()
	stoppedEarly = !s.finished || crashed || suspects > 0

	var record *pipeline.Record
	switch {
	case s.crash != nil:
		record = pipeline.NewRecord(pipeline.Entry, pipeline.Error, s.crash.title)
		record.Absorb(&s.crash.output.Record)
	case how == failed && !explained && suspects == 0:
		record = pipeline.NewRecord(pipeline.Entry, pipeline.Error, binaryFailedTitle)
		stressLastWords(s.outside().Detail.Quotes)
	default:
		return stoppedEarly
	}
	record.Scope = strings.Clone(name)
	s.emitWithOutput(record, line)
	return stoppedEarly
}

// stressLastWords makes a cause of a binary's last line, and of the status or
// signal that go test adds below it.
func stressLastWords(quotes []pipeline.Quote) {
	const lastWords = 2
	for i := max(len(quotes)-lastWords, 0); i < len(quotes); i++ {
		quotes[i].Weight = pipeline.Cause
	}
}

// emitWithOutput emits an error of the package, with the output that belongs to no test.
func (s *suite) emitWithOutput(record *pipeline.Record, line *pipeline.Line) {
	record.Absorb(&s.outside().Record)
	if line != nil {
		record.Cover(line)
	}
	s.out.Emit(record)
}

// dropBlameless forgets the tests without a result that did not stop the run,
// and returns how many are left. A benchmark never gets a result, and a
// subtest that has returned has lost its own.
func (s *suite) dropBlameless() (left int) {
	tests := s.run.Unfinished()
	returned := s.returned(tests)
	for _, test := range tests {
		crashed := test.Level == pipeline.Fail
		complained := test.OwnMessage && test.HasCause()
		blameless := isBenchmark(test.Text) || returned[test] && !complained
		if blameless && !crashed {
			s.run.Drop(test)
		} else {
			left++
		}
	}
	return left
}

// returned finds the subtests that are over though their result has not come:
// those that a later sibling follows, unless they are parallel, and all below them.
func (s *suite) returned(tests []*testrun.Test) map[*testrun.Test]bool {
	if !s.lateResults {
		return nil
	}
	newestChild := map[string]*testrun.Test{}
	for _, test := range tests {
		newestChild[s.parentOf(test.Text)] = test
	}
	returned := map[*testrun.Test]bool{}
	for _, test := range tests {
		parent := s.parentOf(test.Text)
		isFollowed := parent != "" && !test.Parallel && newestChild[parent] != test
		returned[test] = isFollowed || returned[s.running(parent)]
	}
	return returned
}

// parentOf names the nearest running test around a subtest, or else the
// top-level one. A subtest's own name may hold slashes. It is "" at the top level.
func (s *suite) parentOf(name string) string {
	if !strings.Contains(name, "/") {
		return ""
	}
	for {
		parent, _, isSubtest := scan.CutLast(name, "/")
		if !isSubtest || s.running(parent) != nil {
			return parent
		}
		name = parent
	}
}

const binaryFailedTitle = "the test binary failed by itself"

func unbuiltTitle(name string) string { return "FAIL " + name + " [build failed]" }
