package rust

import (
	"iter"
	"strconv"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	resultPrefix = "test result: "
	// maxBinaries bounds the memory for telling apart binaries of one name.
	maxBinaries = 10_000
)

var libtest = &formats.Format{
	Name:   "cargo-test",
	Title:  "cargo test output",
	Family: pipeline.Tests,
	About:  "cargo test and nextest: workspaces, doctests, -q, --nocapture, JSON events, retries, crashes",
	Signs:  formats.Prefixes("running ", "Running ", "Doc-tests ", resultPrefix, suiteEvent),
	Opens: func(line *pipeline.Line, _ iter.Seq[string]) bool {
		_, isBinary := parseBinary(line.Text)
		_, isResult := parseTotals(line.Text)
		return isBinary || isResult || isSuiteStart(line.Text) || strings.HasPrefix(line.Text, suiteEvent+`, "event": "started"`)
	},
	New: func(out *formats.Output) formats.Parser { return &testRun{out: out, binaries: map[string]int{}} },
}

// parseBinary reads the line by which cargo announces a test binary, and names
// it without the hash, which changes with the build.
func parseBinary(text string) (scope string, ok bool) {
	verb, rest := cutStatus(text)
	if verb == "Doc-tests" {
		return "doc-tests " + rest, true
	}
	if verb != "Running" {
		return "", false
	}
	source, path, hasSource := strings.Cut(rest, " (")
	if !hasSource {
		source = ""
		path = rest
	}
	path = strings.ReplaceAll(path, `\`, "/")
	_, file, found := scan.CutLast(path, "/deps/")
	if !found {
		_, file, found = scan.CutLast(path, "/examples/")
	}
	if !found || strings.Contains(path, "--crate-name") {
		return "", false
	}
	file, _, _ = strings.Cut(file, " ")
	name, hash, _ := scan.CutLast(file, "-")
	source = strings.ReplaceAll(source, `\`, "/")
	switch unit, isUnit := strings.CutPrefix(source, "unittests"); {
	case len(hash) < len("0123456789abcdef"):
		return "", false
	case source == "" || unit == "" || unit == " src/lib.rs":
		return name, true
	case isUnit:
		return name + unit, true
	}
	return source, true
}

// isSuiteStart reads "running 8 tests".
func isSuiteStart(text string) bool {
	rest, ok := strings.CutPrefix(text, "running ")
	_, rest, counted := scan.Number(rest)
	return ok && counted && (rest == " test" || scan.HasPrefix(rest, " tests (shuffle", " test (shuffle") || rest == " tests")
}

func parseTotals(text string) (totals pipeline.TestCounts, ok bool) {
	rest, ok := scan.CutPrefix(text, resultPrefix+"ok. ", resultPrefix+"FAILED. ")
	if !ok {
		return totals, false
	}
	for word, count := range scan.Tally(rest) {
		switch word {
		case "passed":
			totals.Passed = count
		case "failed":
			totals.Failed = count
		case "ignored":
			totals.Skipped = count
		}
	}
	return totals, true
}

// A testRun is the test binaries that one cargo test runs.
type testRun struct {
	out *formats.Output
	// suite is the binary that is running, if any.
	suite *suite
	// announced names the next binary, if one is due.
	announced string
	binaries  map[string]int
	// wrapUp is cargo's word on a binary that failed.
	wrapUp *diagnostic
}

func (r *testRun) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	if r.suite != nil && (r.suite.list == "" && r.suite.readResult(line) || r.suite.readCaptured(line)) {
		return formats.Take
	}
	if scope, ok := parseBinary(text); ok {
		r.announce(scope)
		return formats.Take
	}
	if totals, ok := parseTotals(text); ok {
		r.running().end(&totals)
		r.suite = nil
		return formats.Take
	}
	switch {
	case isSuiteStart(text):
		r.begin()
	case scan.HasPrefix(text, suiteEvent, testEvent):
		r.readEvent(line)
	case isWrapUp(text):
		r.flush()
		r.wrapUp = newDiagnostic(heading{level: pipeline.Error, text: text})
		r.wrapUp.Role = pipeline.WrapUp
		r.wrapUp.Cover(line)
		if r.suite == nil {
			r.announced = ""
		} else {
			r.suite.open = nil
			r.suite.panicking = nil
		}
	case r.wrapUp != nil && (text == causedBy || scan.Indent(text) > 0 && (r.wrapUp.caused || strings.HasPrefix(text, "    `"))):
		r.wrapUp.Cover(line)
		if r.wrapUp.caused || text == causedBy {
			r.wrapUp.add(text, line.Number)
		}
	case r.suite != nil:
		return r.suite.read(line)
	case line.Blank(), scan.HasPrefix(text, "all doctests ran in ", "note: test exited abnormally"):
	case r.announced != "":
		return formats.Pass // A binary with a harness of its own.
	default:
		return formats.Leave
	}
	return formats.Take
}

func isWrapUp(text string) bool {
	return scan.HasPrefix(text, "error: test failed", "error: doctest failed", "error: bench failed") ||
		strings.HasPrefix(text, "error: ") && scan.HasSuffix(text, " target failed:", " targets failed:")
}

func (r *testRun) announce(scope string) {
	r.flush()
	count := r.binaries[scope] + 1
	scope = strings.Clone(scope)
	if len(r.binaries) < maxBinaries {
		r.binaries[scope] = count
	}
	if count > 1 {
		scope += " #" + strconv.Itoa(count)
	}
	// Cargo writes to another stream than the tests do, and a CI may swap their lines.
	if r.suite != nil && r.suite.scope == "" {
		r.suite.scope = scope
	} else {
		r.announced = scope
	}
}

func (r *testRun) begin() {
	r.flush()
	r.abandon()
	r.suite = &suite{roster: roster{out: r.out}, scope: r.announced}
	r.announced = ""
}

func (r *testRun) running() *suite {
	if r.suite == nil {
		r.begin()
	}
	return r.suite
}

// flush emits cargo's word on the last binary. If that gave no totals, it has crashed.
func (r *testRun) flush() {
	if r.wrapUp == nil {
		return
	}
	if r.wrapUp.caused && r.suite != nil {
		r.suite.end(nil)
		r.suite = nil
		r.wrapUp.Role = pipeline.Entry
	}
	if !strings.HasSuffix(r.wrapUp.Text, " failed:") { // That list only repeats the lines before.
		r.out.Emit(r.wrapUp.finish())
	}
	r.wrapUp = nil
}

func (r *testRun) abandon() {
	if r.suite != nil {
		r.suite.end(nil)
		r.out.CutOff()
	}
}

func (r *testRun) Close() {
	r.flush()
	r.abandon()
}
