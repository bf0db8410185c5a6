package jvm

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// maxOpenClasses is more than Surefire runs side by side. Further lines that
// say "Running" were printed by a test.
const maxOpenClasses = 64

// A tally is a line such as "Tests run: 4, Failures: 1, Errors: 0, Skipped: 0".
type tally struct {
	pipeline.TestCounts
	// ofClass tells one class's line from a module's. Old versions name no class.
	ofClass bool
	class   string
}

func parseTally(text string) (t tally, ok bool) {
	rest, ok := strings.CutPrefix(text, "Tests run: ")
	var counts [4]int
	for i, label := range [...]string{", Failures: ", ", Errors: ", ", Skipped: ", ""} {
		if ok {
			counts[i], rest, _ = scan.Number(rest)
			rest, ok = strings.CutPrefix(rest, label)
		}
	}
	if !ok {
		return t, false
	}
	t.Failed = counts[1] + counts[2]
	t.Skipped = counts[3]
	t.Passed = max(counts[0]-t.Failed-t.Skipped, 0)
	t.ofClass = strings.Contains(rest, "Time elapsed")
	_, t.class, _ = strings.Cut(rest, "- in ")
	return t, true
}

// results are what has been said about one module's tests.
type results struct {
	// classes sums the classes' counts, in which a rerun counts again, and totals those of the lists.
	classes, totals       pipeline.TestCounts
	hasClasses, hasTotals bool
	// hasException says that a failure came with its exception.
	hasException bool
	// listedOnly counts the failures that only a closing list names.
	listedOnly int
}

// A surefire reads what Surefire and Failsafe print.
type surefire struct {
	out     *formats.Output
	run     *testrun.Run
	scope   string
	results results
	// running are the classes that have started, and class is the last that ended.
	running []string
	class   string
	// testing says that lines of unknown shape are what tests print.
	testing bool
	output  testrun.Capture
	// exception is the one being read, and listed the failure that the list is explaining.
	exception *exception
	listed    *testrun.Test
	// listing is the heading of the list of results being read.
	listing listing
	// spoke says that there have been tests, and scoped that their modules are known.
	spoke, scoped bool
}

func newSurefire(out *formats.Output) *surefire {
	return &surefire{out: out, run: testrun.New(out, testrun.Options{CountsRetriesOnce: true, ExplainsAll: true})}
}

func (s *surefire) capturing() bool { return s.testing }

// inMessage reports whether an exception's message, which may say anything, is being read.
func (s *surefire) inMessage() bool {
	return s.exception != nil && s.exception.messageLines > 0 && s.exception.hasFrames
}

// read takes a line of Surefire's own.
func (s *surefire) read(line *pipeline.Line, level pipeline.Level, text string) bool {
	if t, ok := parseTally(text); ok {
		s.readTally(t)
		return true
	}
	if strings.HasSuffix(text, "!") && s.readFailure(line, text) {
		return true
	}
	if class, ok := strings.CutPrefix(text, "Running "); ok && s.isClass(level, class) {
		s.exception = nil
		s.testing = true
		s.spoke = true
		if len(s.running) < maxOpenClasses {
			s.running = append(s.running, class)
		}
		return true
	}
	switch strings.TrimSpace(text) {
	case "T E S T S":
		s.testing = true
		s.spoke = true
		return true
	case "Results:", "Results :":
		if len(s.running) == 0 || level == pipeline.Info || text == "Results :" {
			s.exception = nil
			s.testing = false
			return true
		}
	}
	if s.exception != nil && level == pipeline.Unrated && s.exception.continuesWith(text) {
		s.exception.add(line, text)
		return true
	}
	s.exception = nil
	return s.readListing(line, level, text)
}

// isClass tells a class from the rest of a sentence that starts with "Running".
func (s *surefire) isClass(level pipeline.Level, name string) bool {
	expectsTests := s.spoke || s.scoped
	if level > pipeline.Info || !expectsTests || strings.Contains(name, " ") {
		return false
	}
	return scan.IsUpper(scan.At(outerClass(name), 0)) && (s.testing || strings.Contains(name, "."))
}

// capture takes a line that a test may have printed. After what sounds like the
// end of a job it takes no more: Maven may have been killed.
func (s *surefire) capture(line *pipeline.Line) bool {
	if !s.testing {
		return false
	}
	// Ant's and Gradle's verdicts are those of a build that the test has run.
	if logs.IsWrapUp(line.Text) && !scan.HasPrefix(line.Text, "BUILD FAILED", "FAILURE: Build ") || scan.IsDeath(line.Text) {
		s.testing = false
		return false
	}
	_, text := cutTag(line.Text)
	capture(&s.output, line, text == "" || scan.HasPrefix(text, "----------", "\tat "))
	return true
}

func (s *surefire) readTally(t tally) {
	s.exception = nil
	s.listing = notListing
	s.spoke = true
	if !t.ofClass {
		s.results.totals.Add(t.TestCounts)
		s.results.classes = pipeline.TestCounts{}
		s.results.hasTotals = true
		s.testing = s.testing && len(s.running) > 0 && !s.scoped
		return
	}
	s.results.classes.Add(t.TestCounts)
	s.results.hasClasses = true
	if at := slices.Index(s.running, t.class); at >= 0 {
		s.running = slices.Delete(s.running, at, at+1)
	} else if len(s.running) > 0 {
		s.running = s.running[:len(s.running)-1]
	}
	s.class = t.class
	if t.Failed == 0 || s.output.Len() == 0 {
		s.output.Reset()
		return
	}
	// Nothing says which of the class's tests printed a line, so none is shown.
	record := pipeline.NewRecord(pipeline.Entry, pipeline.Info, strings.TrimSpace("output of the tests in "+t.class))
	s.output.MoveLastTo(record, 0)
	s.out.Emit(record)
}

// readFailure reads "name  Time elapsed: 0.01 s  <<< FAILURE!".
func (s *surefire) readFailure(line *pipeline.Line, text string) bool {
	name, _, ok := scan.CutLast(text, " Time elapsed: ")
	if !ok || !scan.HasSuffix(text, "<<< FAILURE!", "<<< ERROR!") {
		return false
	}
	name = strings.TrimSpace(strings.TrimSuffix(name, " --"))
	bare, _, _ := strings.Cut(name, "[")
	lacksClass := !strings.Contains(bare, ".") && !strings.Contains(name, s.class)
	if lacksClass && s.class != "TestSuite" {
		name = strings.TrimSuffix(s.class+"."+name, ".")
	}
	class, _ := splitName(name)
	failed := s.run.Explain(line, testrun.ID{Scope: s.scope, Name: name, Key: keyOf(name)})
	s.exception = newException(failed, class)
	s.results.hasException = true
	s.spoke = true
	return true
}

// enter begins a goal.
func (s *surefire) enter(scope string) {
	s.settle(false, false)
	s.scope = strings.Clone(scope)
	s.scoped = true
}

// rest says that no test is running any more.
func (s *surefire) rest() {
	s.exception = nil
	s.testing = false
	s.listing = notListing
}

// settle ends the scope. Died says that its tests may have been stopped: a class
// that is still running is no proof, since a test can print "Running" too.
func (s *surefire) settle(partial, died bool) {
	s.rest()
	if len(s.running) > 0 && died {
		record := pipeline.NewRecord(pipeline.Entry, pipeline.Error, s.running[len(s.running)-1]+" did not finish")
		record.Scope = s.scope
		s.output.MoveLastTo(record, shownOutput)
		s.out.Emit(record)
	} else if s.output.Len() > 0 && (died || len(s.running) > 0) {
		record := pipeline.NewRecord(pipeline.Entry, pipeline.Info, "output of the tests")
		s.output.MoveLastTo(record, shownOutput)
		s.out.Emit(record)
	}
	s.output.Reset()
	s.endTests(partial || len(s.running) > 0)
	s.running = nil
}

// endTests gives the scope's totals to the run, if it had tests.
func (s *surefire) endTests(partial bool) {
	said := s.results
	s.results = results{}
	s.listed = nil
	if said == (results{}) {
		return
	}
	totals := said.totals
	totals.Add(said.classes)
	switch {
	case said.hasTotals && totals.Failed == 0 && said.hasException:
		s.run.AllFlaky()
	case !said.hasTotals && !said.hasException:
		totals.Failed = max(totals.Failed, said.listedOnly)
	}
	s.run.End(pipeline.Ending{Scope: s.scope, Totals: &totals, Partial: partial || !said.hasTotals})
}

// close ends the run. Incomplete says that some of its modules may not have been tested.
func (s *surefire) close(incomplete, died bool) {
	s.settle(!s.scoped && (incomplete || died), died)
	if s.scoped || !s.spoke {
		s.out.End(pipeline.Ending{Partial: true}) // Only the modules that said so have run their tests.
	}
}
