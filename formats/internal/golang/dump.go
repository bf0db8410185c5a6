package golang

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	quitTitle = "SIGQUIT: quit"
	// maxStackLines is above the 100 frames, of two lines each, that Go prints of a goroutine.
	maxStackLines = 256
)

// A dump is the stacks that a test binary prints on SIGQUIT. It names no test,
// so the tests that hung are told by their functions.
type dump struct {
	current *goroutine
	// tests are the goroutines that run a test.
	tests []*goroutine
}

type goroutine struct {
	id, creator string
	// test is its outermost function that is named like a test.
	test string
	// waits says that it only waits for its subtests or for its turn.
	waits bool
	lines []pipeline.Quote
}

func (d *dump) add(line *pipeline.Line, text string) {
	if trace.IsGoroutine(text) {
		d.current = &goroutine{id: strings.Clone(strings.Fields(text)[1])}
	}
	g := d.current
	if g == nil || text == "" || len(g.lines) == maxStackLines {
		d.current = nil
		return
	}
	g.lines = append(g.lines, pipeline.Quote{Text: pipeline.Copy(text), Line: line.Number, Weight: pipeline.Context})
	creator, isTest := strings.CutPrefix(text, "created by testing.(*T).Run")
	switch {
	case isTest && len(d.tests) < testrun.MaxHeld:
		g.creator = strings.Clone(strings.TrimPrefix(creator, " in goroutine "))
		d.tests = append(d.tests, g)
	case scan.HasPrefix(text, "testing.(*T).Run(", "testing.(*T).Parallel("):
		g.waits = true
	case strings.HasPrefix(text, "testing.tRunner.func"):
		g.waits = g.waits || g.test == ""
	case trace.IsGoFunction(text):
		g.test = cmp.Or(testOf(text), g.test)
	}
}

// testOf returns TestPay for "example.com/shop.TestPay.func1(0x1)", and "" for a helper.
func testOf(function string) string {
	name, _, _ := scan.CutLast(function, "(")
	parts := strings.Split(name[strings.LastIndexByte(name, '/')+1:], ".")
	if len(parts) < 2 || !scan.HasPrefix(parts[1], "Test", "Fuzz") {
		return ""
	}
	return strings.Clone(parts[1])
}

// topLevelTest follows a subtest's creators to the test function.
func topLevelTest(g *goroutine, byID map[string]*goroutine) string {
	const maxDepth = 32 // Made-up stacks may create each other.
	name := ""
	for depth := 0; g != nil && depth < maxDepth; depth++ {
		name = cmp.Or(g.test, name)
		g = byID[g.creator]
	}
	return name
}

// blame fails the tests that hung, each with its own stack, and returns the first.
func (d *dump) blame(s *suite) (first *testrun.Test) {
	byID := map[string]*goroutine{}
	for _, g := range d.tests {
		byID[g.id] = g
	}
	innermost := innermostRunning(s)
	for _, g := range d.tests {
		name := topLevelTest(g, byID)
		if g.waits || name == "" {
			continue
		}
		// Stacks do not tell subtests apart, so among several their parent is named.
		if running := innermost[name]; len(running) == 1 {
			name = running[0]
		}
		test := s.run.Start(nil, s.id(name))
		test.Level = pipeline.Fail
		test.Detail.Add(pipeline.Quote{Text: "still running at " + quitTitle, Weight: pipeline.Cause})
		for _, quote := range g.lines[1:] {
			test.Folder().Add(&test.Detail, quote)
		}
		first = cmp.Or(first, test)
	}
	return first
}

// innermostRunning lists the running tests that have no running subtest, by top-level test.
func innermostRunning(s *suite) map[string][]string {
	tests := s.run.Unfinished()
	returned := s.returned(tests)
	var names []string
	for _, test := range tests {
		if !returned[test] {
			names = append(names, test.Text)
		}
	}
	parents := parentsOf(names)
	innermost := map[string][]string{}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return parents[name] }) {
		innermost[topLevel(name)] = append(innermost[topLevel(name)], name)
	}
	return innermost
}
