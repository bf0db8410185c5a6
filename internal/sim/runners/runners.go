// Package runners prints made-up test runs in the layouts of real test runners.
// The properties, the simulation and the benchmarks' inputs all print through it.
package runners

import (
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Result is how a test ends.
type Result int

// The results.
const (
	Passed Result = iota
	Failed
	Skipped
)

// A Test is one test and what it did.
type Test struct {
	// Name is a few words. A runner that needs an identifier joins them.
	Name   string
	Result Result
	// Message and Line say how and where a failed test failed. The file is named after the suite.
	Message string
	Line    int
	// Output holds the lines that the test printed.
	Output []string
}

func (t Test) identifier() string { return strings.ReplaceAll(t.Name, " ", "_") }

// word picks the runner's word for the test's result.
func (t Test) word(passed, failed, skipped string) string {
	return [...]string{Passed: passed, Failed: failed, Skipped: skipped}[t.Result]
}

// A Suite is a package, file, class or crate. Its name is one word in lower case.
type Suite struct {
	Name  string
	Tests []Test
	// GoFile names a Go package's test file, if that is not named after the package.
	GoFile string
	// GoPrintsAll makes Go tests print their first line too, which they otherwise log.
	GoPrintsAll bool
}

// Class returns the suite's name in a language that puts tests in classes.
func (s Suite) Class() string { return strings.ToUpper(s.Name[:1]) + s.Name[1:] + "Test" }

// Totals count tests by their results.
type Totals struct{ Passed, Failed, Skipped int }

// Totals counts the suite's tests.
func (s Suite) Totals() (totals Totals) {
	for _, test := range s.Tests {
		totals.add(test.Result)
	}
	return totals
}

func (t *Totals) add(result Result) {
	switch result {
	case Passed:
		t.Passed++
	case Failed:
		t.Failed++
	case Skipped:
		t.Skipped++
	}
}

func (t Totals) all() int { return t.Passed + t.Failed + t.Skipped }

// word picks the runner's word for these tests as a whole.
func (t Totals) word(green, red string) string {
	if t.Failed > 0 {
		return red
	}
	return green
}

// list joins the counts that are not zero. Each argument is a format for one count.
func (t Totals) list(separator, failed, passed, skipped string) string {
	var parts []string
	formats := []string{failed, passed, skipped}
	for i, count := range []int{t.Failed, t.Passed, t.Skipped} {
		if count > 0 && formats[i] != "" {
			parts = append(parts, fmt.Sprintf(formats[i], count))
		}
	}
	return strings.Join(parts, separator)
}

// A Layout is one way in which a runner prints a run.
type Layout struct {
	// Name is the format's name, and after a slash, which of its layouts this is.
	Name string
	// Ending is a regular expression for the lines at which real output can end.
	Ending string
	// OnlyFailures says that the layout neither names nor counts the other tests.
	OnlyFailures bool
	// SkipsPass says that the layout counts a skipped test as passed.
	SkipsPass bool

	// opening starts the output.
	opening string
	// The rest print their parts of a run. Any of them may be nil.
	startSuite, endSuite func(*Printer, Suite)
	test                 func(*Printer, Suite, Test)
	end                  func(*Printer)
}

// All returns every layout.
func All() []Layout {
	return slices.Concat(goLayouts(), pythonLayouts(), jsLayouts(), jsToolLayouts(), nodeLayouts(), rustLayouts(), jvmLayouts(),
		reportLayouts(), harnessLayouts(),
		languageLayouts(), []Layout{rspec(), phpunit(), phpunitTestdox(), ctest(), gtest(), junit()})
}

// Named returns the layout of that name, and panics if there is none.
func Named(name string) Layout {
	for _, layout := range All() {
		if layout.Name == name {
			return layout
		}
	}
	panic("no layout is named " + name)
}

// A Printer prints one run, a suite at a time. Most layouts keep only the failed and skipped tests.
type Printer struct {
	layout Layout
	w      io.Writer
	// random draws the durations and addresses.
	random *rand.Rand

	// tests counts the tests so far, with the one being printed, and suites the suites that have ended.
	tests, suites   Totals
	failures, skips []suiteTest
	// held has the suites that a layout prints at its end.
	held []Suite
}

type suiteTest struct {
	Test
	suite Suite
	// number is its position in the run, from 1.
	number int
}

// Start starts a run. A caller that cares about write errors keeps them in w.
func (l Layout) Start(w io.Writer, random *rand.Rand) *Printer {
	p := &Printer{layout: l, w: w, random: random}
	p.printf("%s", l.opening)
	return p
}

// Suite prints a suite that runs to its end.
func (p *Printer) Suite(suite Suite) {
	p.UnfinishedSuite(suite)
	if p.layout.endSuite != nil {
		p.layout.endSuite(p, suite)
	}
	if suite.Totals().Failed > 0 {
		p.suites.add(Failed)
	} else {
		p.suites.add(Passed)
	}
}

// UnfinishedSuite prints a suite's start and its tests, but not its end.
func (p *Printer) UnfinishedSuite(suite Suite) {
	if p.layout.startSuite != nil {
		p.layout.startSuite(p, suite)
	}
	for _, test := range suite.Tests {
		p.tests.add(test.Result)
		switch test.Result {
		case Failed:
			p.failures = append(p.failures, suiteTest{test, Suite{Name: suite.Name}, p.tests.all()})
		case Skipped:
			p.skips = append(p.skips, suiteTest{test, Suite{Name: suite.Name}, p.tests.all()})
		}
		if p.layout.test != nil {
			p.layout.test(p, suite, test)
		}
	}
}

// Totals counts the tests so far.
func (p *Printer) Totals() Totals { return p.tests }

// End prints what follows the last suite.
func (p *Printer) End() {
	if p.layout.end != nil {
		p.layout.end(p)
	}
}

func (p *Printer) printf(format string, args ...any) { _, _ = fmt.Fprintf(p.w, format, args...) }

// output prints what a test printed.
func (p *Printer) output(indent string, test Test) {
	for _, line := range test.Output {
		p.printf("%s%s\n", indent, line)
	}
}

// millis returns a duration of less than a second.
func (p *Printer) millis() int { return p.random.IntN(1000) }

// failuresOf returns the failures of the suite that is being printed.
func (p *Printer) failuresOf(suite Suite) []suiteTest {
	return p.failures[len(p.failures)-suite.Totals().Failed:]
}
