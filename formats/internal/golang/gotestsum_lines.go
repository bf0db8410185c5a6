package golang

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// The headings of gotestsum's summary.
const (
	skippedHeading = "=== Skipped"
	failedHeading  = "=== Failed"
	errorsHeading  = "=== Errors"
)

// An attempt is one run of a test, as gotestsum names it. A package's own failure has no name.
type attempt struct {
	id      testrun.ID
	level   pipeline.Level
	elapsed string
	// rerun is 0 for the first attempt.
	rerun int
}

// parseTiming reads "(0.01s)" or "(re-run 2) (0.01s)".
func (a *attempt) parseTiming(text string) bool {
	if rest, isRerun := strings.CutPrefix(text, "(re-run "); isRerun {
		var number string
		number, text, _ = strings.Cut(rest, ") ")
		a.rerun, _ = strconv.Atoi(number)
	}
	a.elapsed = strings.Trim(text, "()")
	if text == "(unknown)" {
		a.elapsed = formats.DidNotFinish
		return true
	}
	return scan.At(text, 0) == '(' && strings.HasSuffix(text, "s)") && !strings.Contains(text, " ")
}

// parseProgress reads "PASS shop/cart.TestTotal (0.01s)".
func parseProgress(text string) (a attempt, ok bool) {
	status, rest := cutWord(scan.Unindent(strings.TrimPrefix(text, "::group::")))
	a.level = levelOf(status)
	if a.level == pipeline.Unrated {
		return a, false
	}
	name, timing := cutWord(rest)
	a.id = splitTestName(name)
	if a.id.Name == "" {
		return a, false
	}
	ok = a.parseTiming(timing)
	return a, ok
}

// splitTestName cuts "shop/cart.TestTotal" in two, though both parts may hold
// dots. The module's root package is left out there, and is "." in the summary.
func splitTestName(text string) testrun.ID {
	name := text
	for name != "" && !scan.HasPrefix(name, "Test", "Example", "Fuzz", "Benchmark") {
		_, name, _ = strings.Cut(name, ".")
	}
	scope := strings.TrimSuffix(text[:len(text)-len(name)], ".")
	return testrun.ID{Scope: cmp.Or(scope, "."), Name: name}
}

// parseSummaryEntry reads "=== FAIL: shop/cart TestTotal (0.01s)".
func parseSummaryEntry(text string) (a attempt, ok bool) {
	rest, ok := scan.CutPrefix(text, "=== FAIL: ", "=== SKIP: ")
	if !ok {
		return a, false
	}
	a.level = levelOf(text[len("=== "):len("=== FAIL")])
	a.id.Scope, rest = cutWord(rest)
	a.id.Name, rest = cutWord(rest)
	ok = a.parseTiming(rest)
	return a, ok
}

// A tally is gotestsum's DONE line, which counts every attempt so far.
type tally struct{ runs, tests, skipped, failures int }

// parseDone reads "DONE 2 runs, 7 tests, 1 skipped, 2 failures, 1 error in 0.653s".
func parseDone(text string) (t tally, ok bool) {
	rest, isDone := strings.CutPrefix(text, "DONE ")
	if !isDone {
		return t, false
	}
	counts, elapsed, _ := strings.Cut(rest, " in ")
	for count := range strings.SplitSeq(counts, ", ") {
		digits, noun := cutWord(count)
		number, err := strconv.ParseUint(digits, 10, 31)
		if err != nil {
			return t, false
		}
		switch strings.TrimSuffix(noun, "s") {
		case "run":
			t.runs = int(number)
		case "test":
			t.tests = int(number)
			ok = true
		case "skipped":
			t.skipped = int(number)
		case "failure":
			t.failures = int(number)
		}
	}
	return t, ok && strings.HasSuffix(elapsed, "s")
}

func isSummaryHeading(text string) bool {
	return text == skippedHeading || text == failedHeading || text == errorsHeading
}

func startsSummary(text string) bool {
	_, isDone := parseDone(text)
	return isDone || isSummaryHeading(text)
}

// packageMarks start a package's line in the pkgname formats, and testMarks a test's in testdox.
var (
	packageMarks = []string{"✓  ", "✖  ", "∅  "}
	testMarks    = []string{" ✓ ", " ✖ ", " ∅ "}
)

// isMarked knows the lines of the pkgname, testdox and dots formats, which the summary makes needless.
func isMarked(text string) bool {
	if rest, isPackage := scan.CutPrefix(text, packageMarks...); isPackage {
		_, note := cutWord(rest)
		return note == "" || note[0] == '('
	}
	if scan.HasPrefix(text, testMarks...) {
		return strings.HasSuffix(text, "s)")
	}
	return scan.At(text, 0) == '[' && scan.Contains(text, "]·", "]✖", "]↷")
}

// isPackageHeading knows the line above a package's tests in testdox.
func isPackageHeading(text string) bool {
	return strings.HasSuffix(text, ":") && !strings.Contains(text, " ")
}

// isPackageResult knows "PASS shop/cart (cached)" and "  FAIL Package shop/cart (6ms)".
func isPackageResult(text string) bool {
	rest, ok := scan.CutPrefix(scan.Unindent(text), "PASS ", "FAIL ", "SKIP ", "EMPTY ")
	_, note := cutWord(strings.TrimPrefix(rest, "Package "))
	return ok && (note == "" || note[0] == '(')
}

func opensGotestsum(line *pipeline.Line, lines iter.Seq[string]) bool {
	text, ahead := line.Text, formats.Ahead(lines)
	_, isProgress := parseProgress(text)
	switch {
	case isProgress:
		return true
	case text == errorsHeading || isMarked(text):
		return ahead.Until(func(next string) bool { return !mayPrecedeSummary(text, next) }).Any(startsSummary)
	case isSummaryHeading(text):
		_, isEntry := parseSummaryEntry(ahead.Next())
		return isEntry
	}
	return startsSummary(text) || opensText(line, lines) && isRelayed(ahead)
}

// mayPrecedeSummary keeps another tool's check marks from opening the stretch.
func mayPrecedeSummary(opening, text string) bool {
	if !scan.HasPrefix(opening, testMarks...) {
		return true
	}
	return text == "" || isMarked(text) || isPackageHeading(text) || startsSummary(text)
}

// isRelayed reports whether the go test output ahead was printed by gotestsum,
// as its standard formats do, and the others for a failure.
func isRelayed(ahead formats.Ahead) bool {
	previous := ""
	for text := range ahead {
		progress, isProgress := parseProgress(text)
		switch {
		case previous == "FAIL" && !scan.HasPrefix(text, "FAIL\t", "FAIL ", "coverage: ", "exit status "):
			return false // go test itself has had the last word.
		case isProgress:
			return progress.level == pipeline.Fail
		case isMarked(text):
			return strings.HasPrefix(text, "✖  ")
		case startsSummary(text):
			return true
		}
		previous = text
	}
	return false
}

var gotestsumSigns = slices.Concat(testText.Signs,
	formats.Prefixes("PASS ", "SKIP ", "✓ ", "✖ ", "∅ ", "DONE ", skippedHeading, failedHeading, errorsHeading),
	[]formats.Sign{{Suffix: "·"}})
