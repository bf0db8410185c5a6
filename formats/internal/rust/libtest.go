package rust

import (
	"iter"
	"strconv"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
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
	New: func(out *formats.Output) formats.Parser {
		run := testrun.New(out, testrun.Options{ExplainsAll: true, NewWeigher: newWeigher})
		return &libtestParser{out: out, run: run, binaries: map[string]int{}}
	},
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
	if !ok {
		return false
	}
	_, rest, counted := scan.Number(rest)
	rest, _, _ = strings.Cut(rest, " (shuffle")
	return counted && (rest == " test" || rest == " tests")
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

// A libtestParser reads the test binaries that one cargo test runs.
type libtestParser struct {
	out *formats.Output
	run *testrun.Run
	// suite is the binary that is running, if any.
	suite *suite
	// announced names the next binary, if one is due.
	announced string
	binaries  map[string]int
	// wrapUp is cargo's word on a binary that failed.
	wrapUp *diagnostic
}

func (p *libtestParser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	if p.suite != nil && p.suite.readOwn(line) {
		return formats.Take
	}
	if scope, ok := parseBinary(text); ok {
		p.announce(scope)
		return formats.Take
	}
	if totals, ok := parseTotals(text); ok {
		p.running().end(&totals)
		p.suite = nil
		return formats.Take
	}
	switch {
	case isSuiteStart(text):
		p.begin()
	case scan.HasPrefix(text, suiteEvent, testEvent):
		p.readEvent(line)
	case isWrapUp(text):
		p.flush()
		p.wrapUp = newDiagnostic(heading{level: pipeline.Error, text: text})
		p.wrapUp.Role = pipeline.WrapUp
		p.wrapUp.Cover(line)
		if p.suite == nil {
			p.announced = ""
		} else {
			p.suite.endOutput()
		}
	case p.continuesWrapUp(text):
		p.wrapUp.Cover(line)
		if p.wrapUp.caused || text == causedBy {
			p.wrapUp.add(text, line.Number)
		}
	case p.suite != nil:
		return p.suite.read(line)
	case line.Blank(), scan.HasPrefix(text, "all doctests ran in ", "note: test exited abnormally"):
	case p.announced != "":
		return formats.Pass // A binary with a harness of its own.
	default:
		return formats.Leave
	}
	return formats.Take
}

// continuesWrapUp knows the reasons and the list of targets under cargo's error.
func (p *libtestParser) continuesWrapUp(text string) bool {
	if p.wrapUp == nil {
		return false
	}
	isReason := p.wrapUp.caused && scan.Indent(text) > 0
	return isReason || text == causedBy || strings.HasPrefix(text, "    `")
}

func isWrapUp(text string) bool {
	return scan.HasPrefix(text, "error: test failed", "error: doctest failed", "error: bench failed") ||
		strings.HasPrefix(text, "error: ") && scan.HasSuffix(text, " target failed:", " targets failed:")
}

func (p *libtestParser) announce(scope string) {
	p.flush()
	count := p.binaries[scope] + 1
	scope = strings.Clone(scope)
	if len(p.binaries) < maxBinaries {
		p.binaries[scope] = count
	}
	if count > 1 {
		scope += " #" + strconv.Itoa(count)
	}
	// Cargo writes to another stream than the tests do, and a CI may swap their lines.
	if p.suite != nil && p.suite.scope == "" {
		p.suite.scope = scope
	} else {
		p.announced = scope
	}
}

func (p *libtestParser) begin() {
	p.flush()
	p.abandon()
	p.suite = &suite{out: p.out, run: p.run, scope: p.announced}
	p.announced = ""
}

func (p *libtestParser) running() *suite {
	if p.suite == nil {
		p.begin()
	}
	return p.suite
}

// flush emits cargo's word on the last binary. If that gave no totals, it has crashed.
func (p *libtestParser) flush() {
	if p.wrapUp == nil {
		return
	}
	if p.wrapUp.caused && p.suite != nil {
		p.suite.end(nil)
		p.suite = nil
		p.wrapUp.Role = pipeline.Entry
	}
	if !strings.HasSuffix(p.wrapUp.Text, " failed:") { // That list only repeats the lines before.
		p.out.Emit(p.wrapUp.finish())
	}
	p.wrapUp = nil
}

func (p *libtestParser) abandon() {
	if p.suite != nil {
		p.suite.end(nil)
		p.out.CutOff()
	}
}

func (p *libtestParser) Close() {
	p.flush()
	p.abandon()
}
