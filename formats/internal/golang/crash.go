package golang

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// maxPreamble is how many lines a panic's message may have before its trace.
const maxPreamble = 20

// A crash is a panic or a timeout. Go prints it after the results that it
// belongs to, or instead of them, so it finds its test when the package ends.
type crash struct {
	*test
	title string
	// owner is the test that was printing when the crash began.
	owner *test
	// hung are the tests that a timeout names.
	hung    []string
	listing bool
	// traced says that frames have come, and inSubtest that they are a subtest's.
	traced, inSubtest bool
}

func newCrash(title string, owner *test) *crash {
	return &crash{test: &test{}, title: strings.Clone(title), owner: owner}
}

// goesOn reports whether the next line can be part of the crash.
func (c *crash) goesOn() bool { return c.traced || c.record.Lines < maxPreamble }

func (c *crash) add(line *pipeline.Line, text string) {
	c.record.Cover(line)
	switch {
	case text == "\trunning tests:":
		c.listing = true
		return
	case c.listing && strings.HasPrefix(text, "\t\t") && len(c.hung) < maxHeld:
		name, _, _ := scan.CutLast(scan.Unindent(text), " (")
		c.hung = append(c.hung, strings.Clone(name))
		return
	case trace.IsGoroutine(text):
		c.traced = true
	case strings.HasPrefix(text, "created by testing.(*T).Run"):
		c.inSubtest = !strings.HasSuffix(text, " in goroutine 1")
	case strings.HasPrefix(text, "exit status "):
		return
	}
	c.listing = false
	c.print(text, line.Number)
}

// settle gives the crash to the test that caused it, and reports whether there is one.
func (c *crash) settle(s *suite) bool {
	culprit := c.culprit(s)
	if culprit == nil {
		return false
	}
	culprit.record.Level = pipeline.Fail
	culprit.absorb(c.test)
	return true
}

func (c *crash) culprit(s *suite) *test {
	// The testing package recovers a test's own panic, to print its result first.
	if strings.Contains(c.title, "[recovered") && len(s.held) > 0 {
		return c.amongFailed(s.held)
	}
	var first *test
	for _, name := range c.hung {
		hung := s.test(name)
		switch {
		case slices.ContainsFunc(c.hung, func(other string) bool { return strings.HasPrefix(other, name+"/") }):
		case first == nil:
			first = hung
		default:
			hung.print(c.title, 0)
		}
	}
	if first == nil && (s.running.find(c.owner.record.Text) == c.owner || slices.Contains(s.held, c.owner) && !c.traced) {
		return c.owner
	}
	return first
}

// amongFailed picks the top-level test, or the innermost one that failed last.
func (c *crash) amongFailed(held []*test) *test {
	top := topLevel(held[len(held)-1].record.Text)
	for _, failed := range slices.Backward(held) {
		name := failed.record.Text
		isParent := slices.ContainsFunc(held, func(other *test) bool { return strings.HasPrefix(other.record.Text, name+"/") })
		if c.inSubtest && !isParent || !c.inSubtest && name == top {
			return failed
		}
	}
	return held[len(held)-1]
}
