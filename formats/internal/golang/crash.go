package golang

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// maxPreamble is how many lines a panic's message may have before its trace.
const maxPreamble = 20

// A crash is a panic or a timeout. Go prints it after the results that it
// belongs to, or instead of them, so it finds its test when the package ends.
type crash struct {
	output *testrun.Test
	title  string
	// owner is the test that was printing when the crash began.
	owner *testrun.Test
	// hung are the tests that a timeout names, and listing says that it is naming them.
	hung    []string
	listing bool
	// traced says that frames have come, and inSubtest that they are a subtest's.
	traced, inSubtest bool
	dump              dump
}

// goesOn reports whether the next line can be part of the crash.
func (c *crash) goesOn() bool { return c.traced || c.output.Lines < maxPreamble }

func (c *crash) add(line *pipeline.Line, text string) {
	c.output.Cover(line)
	if c.title == quitTitle {
		c.dump.add(line, text)
	}
	switch {
	case text == "\trunning tests:":
		c.listing = true
		return
	case c.listing && strings.HasPrefix(text, "\t\t") && len(c.hung) < testrun.MaxHeld:
		name, _, _ := scan.CutLast(scan.Unindent(text), " (")
		c.hung = append(c.hung, pipeline.Copy(name))
		return
	case trace.IsGoroutine(text):
		c.traced = true
	case strings.HasPrefix(text, "created by testing.(*T).Run"):
		c.inSubtest = !strings.HasSuffix(text, " in goroutine 1")
	case strings.HasPrefix(text, "exit status "):
		return
	}
	c.listing = false
	c.output.Print(line, text)
}

// blame gives the crash to the test that caused it, and reports whether there is one.
func (c *crash) blame(s *suite) bool {
	if hung := c.dump.blame(s); hung != nil {
		c.output.Detail = pipeline.Detail{} // The other goroutines stay behind the reference.
		c.giveTo(hung)
		return true
	}
	failures := s.run.Failures()
	// The testing package recovers a test's own panic, to print its result first.
	recovered := strings.Contains(c.title, "[recovered") && len(failures) > 0
	ownerIsRunning := s.running(c.owner.Text) == c.owner
	switch {
	case recovered:
		c.giveTo(c.amongFailed(failures))
	case len(c.hung) > 0:
		c.blameHung(s)
	case ownerIsRunning, !c.traced && slices.Contains(failures, c.owner):
		c.giveTo(c.owner)
	default:
		return false
	}
	return true
}

func (c *crash) giveTo(test *testrun.Test) {
	test.Level = pipeline.Fail
	test.Absorb(c.output)
}

// blameHung gives a timeout to the first innermost test that it names, and its title to the others.
func (c *crash) blameHung(s *suite) {
	parents := parentsOf(c.hung)
	given := false
	for _, name := range c.hung {
		test := s.run.Start(nil, s.id(name))
		switch {
		case parents[name]:
		case given:
			test.Weigher().Add(c.title, 0)
		default:
			c.giveTo(test)
			given = true
		}
	}
}

// amongFailed picks the top-level test, or the innermost one that failed last.
func (c *crash) amongFailed(failures []*testrun.Test) *testrun.Test {
	names := make([]string, len(failures))
	for i, test := range failures {
		names[i] = test.Text
	}
	parents, last := parentsOf(names), failures[len(failures)-1]
	for _, test := range slices.Backward(failures) {
		if c.inSubtest && !parents[test.Text] {
			return test
		}
		if !c.inSubtest && test.Text == topLevel(last.Text) {
			return test
		}
	}
	return last
}

// parentsOf returns the names of all tests around the given ones.
func parentsOf(names []string) map[string]bool {
	parents := map[string]bool{}
	for _, name := range names {
		for at := range len(name) {
			if name[at] == '/' {
				parents[name[:at]] = true
			}
		}
	}
	return parents
}

const timeoutTitle = "panic: test timed out after "

func isCrash(text string) bool {
	return scan.HasPrefix(text, "panic: ", "fatal error: ", "SIGSEGV: ", "SIGABRT: ", "SIGQUIT: ")
}
