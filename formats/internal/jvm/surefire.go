package jvm

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// maxRunning bounds the classes that have started and not ended.
const maxRunning = 64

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

// A surefire reads what Surefire and Failsafe print. It holds a scope's
// failures until its end, when it is known which of them passed on a rerun.
type surefire struct {
	out   *formats.Output
	scope string
	results
	// running are the classes that have started, and class is the last that ended.
	running []string
	class   string
	// testing says that lines of unknown shape are what tests print.
	testing bool
	output  tail
	current *failure
	// listing is the heading of the list of results being read.
	listing listing
	// spoke says that there have been tests, and scoped that their modules are known.
	spoke, scoped bool
}

func newSurefire(out *formats.Output) *surefire { return &surefire{out: out} }

func (s *surefire) capturing() bool { return s.testing }

// inMessage reports whether an exception's message, which may say anything, is being read.
func (s *surefire) inMessage() bool {
	return s.current != nil && s.current.message > 0 && s.current.framed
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
		s.current = nil
		s.testing = true
		s.spoke = true
		if len(s.running) < maxRunning {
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
			s.current = nil
			s.testing = false
			return true
		}
	}
	if s.current != nil && level == pipeline.Unrated && s.current.goesOn(text) {
		s.current.add(line, text)
		return true
	}
	s.current = nil
	return s.readListing(line, level, text)
}

// isClass tells a class from the rest of a sentence that starts with "Running".
func (s *surefire) isClass(level pipeline.Level, name string) bool {
	return level <= pipeline.Info && (s.spoke || s.scoped) && !strings.Contains(name, " ") && scan.IsUpper(scan.At(outerClass(name), 0)) &&
		(s.testing || strings.Contains(name, "."))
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
	if _, text := cutTag(line.Text); text == "" || strings.HasPrefix(text, "----------") || scan.HasPrefix(text, "\tat ") {
		s.output.cover(line)
	} else {
		s.output.add(line, line.Text)
	}
	return true
}

func (s *surefire) readTally(t tally) {
	s.current = nil
	s.listing = notListing
	s.spoke = true
	if !t.ofClass {
		s.total(t.TestCounts)
		s.testing = s.testing && len(s.running) > 0 && !s.scoped
		return
	}
	s.classes.Add(t.TestCounts)
	s.counted = true
	if at := slices.Index(s.running, t.class); at >= 0 {
		s.running = slices.Delete(s.running, at, at+1)
	} else if len(s.running) > 0 {
		s.running = s.running[:len(s.running)-1]
	}
	s.class = t.class
	if t.Failed == 0 || s.output.empty() {
		s.output.drop()
		return
	}
	// Nothing says which of the class's tests printed a line, so none is shown.
	record := pipeline.NewRecord(pipeline.Entry, pipeline.Info, strings.TrimSpace("output of the tests in "+t.class))
	s.output.give(record, pipeline.Noise)
	s.out.Emit(record)
}

// readFailure reads "name  Time elapsed: 0.01 s  <<< FAILURE!".
func (s *surefire) readFailure(line *pipeline.Line, text string) bool {
	name, _, ok := scan.CutLast(text, " Time elapsed: ")
	if !ok || !scan.HasSuffix(text, "<<< FAILURE!", "<<< ERROR!") {
		return false
	}
	name = strings.TrimSpace(strings.TrimSuffix(name, " --"))
	if bare, _, _ := strings.Cut(name, "["); !strings.Contains(bare, ".") && s.class != "" && s.class != "TestSuite" && !strings.Contains(name, s.class) {
		name = strings.TrimSuffix(s.class+"."+name, ".")
	}
	class, _ := splitName(name)
	s.current = s.fail(s.out, newFailure(line, name, class), s.scope)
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
	s.current = nil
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
		s.output.give(record, pipeline.Context)
		s.out.Emit(record)
	} else if !s.output.empty() && (died || len(s.running) > 0) {
		record := pipeline.NewRecord(pipeline.Entry, pipeline.Info, "output of the tests")
		s.output.give(record, pipeline.Context)
		s.out.Emit(record)
	}
	s.output.drop()
	s.end(s.out, s.scope, partial || len(s.running) > 0)
	s.running = nil
}

// close ends the run. Incomplete says that some of its modules may not have been tested.
func (s *surefire) close(incomplete, died bool) {
	s.settle(!s.scoped && (incomplete || died), died)
	if s.scoped || !s.spoke {
		s.out.End(pipeline.Ending{Partial: true}) // Only the modules that said so have run their tests.
	}
}
