package golang

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/diagnostics"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// maxOtherLines is how many lines of other tools after a package end the stretch.
const maxOtherLines = 20

// ginkgoTitle starts the output of a Ginkgo suite.
const ginkgoTitle = "Running Suite: "

type textParser struct {
	out *formats.Output
	// started says that a line has been read.
	started bool
	// suite is the package being read, or nil between packages.
	suite *suite
	// current names the running test whose output this is.
	current string
	// reported are the results above, by depth, which own the indented lines below.
	reported []reportedResult
	// verdict is the test binary's last word, PASS or FAIL, once it has come.
	verdict string
	// doubted is a package's FAIL line that came in the middle of a test.
	doubted *pipeline.Line
	build   build
	inBuild bool
	// otherLines counts the lines since the last package that were not go test's.
	otherLines int
	// lastWords are the last of them, or at first the lines before the stretch.
	lastWords formats.LastLines
	// wasVerbose says that a package has named all its tests, and inSummary
	// that gotestsum is listing them again.
	wasVerbose, inSummary bool
}

type reportedResult struct {
	name  string
	level pipeline.Level
}

func (p *textParser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	if !p.started {
		p.started = true
		text = openingResult(text)
	}
	if p.doubted != nil {
		p.settleDoubt(text)
		if p.doubted != nil {
			return formats.Pass
		}
	}
	if p.inSummary || p.repeatsResults(text) {
		return p.skipSummary(text)
	}
	if strings.HasPrefix(text, ginkgoTitle) {
		p.leaveToGinkgo()
		return formats.Leave
	}
	if verb, name, ok := parseMarker(text); ok {
		p.readMarker(line, verb, name)
		return formats.Take
	}
	if result, ok := parseResult(text); ok && p.expects(&result) {
		p.readResult(line, &result)
		return formats.Take
	}
	name, how, isPackage := parsePackage(text)
	switch inTest := p.isInTest(); {
	case inTest && isPackage && how == failed:
		p.doubted = new(*line)
	case inTest:
		return p.output(line)
	case isPackage:
		p.endPackage(name, how, line)
	case text == "PASS" || text == "FAIL":
		p.readVerdict(text)
	case p.suite == nil:
		return p.betweenPackages(line)
	default:
		return p.output(line)
	}
	return formats.Take
}

// repeatsResults knows gotestsum's summary below verbose output that was too long for it to be in sight.
func (p *textParser) repeatsResults(text string) bool {
	return p.wasVerbose && p.suite == nil && p.otherLines <= 1 && startsSummary(text)
}

func (p *textParser) skipSummary(text string) formats.Verdict {
	_, isDone := parseDone(text)
	p.inSummary = !isDone
	return formats.Take
}

// leaveToGinkgo forgets the test that only runs a Ginkgo suite, whose specs are counted instead.
func (p *textParser) leaveToGinkgo() {
	if p.suite == nil {
		return
	}
	p.suite.run.End(pipeline.Ending{})
	p.suite = nil
}

// isInTest reports whether a test is running, which may print anything.
func (p *textParser) isInTest() bool {
	if p.current == "" || isBenchmark(p.current) {
		return false
	}
	return p.suite.crash == nil || !p.suite.crash.traced
}

// IsGlued tells go test's own line from one that a test merely quotes.
func (p *textParser) IsGlued(printed, own string) bool {
	if name, isStart := strings.CutPrefix(own, runMarker); isStart {
		// Within a test, only its own subtests start.
		return !strings.Contains(name, " ") && (p.current == "" || topLevel(name) == topLevel(p.current))
	}
	result, ok := parseResult(own)
	if !ok {
		return false
	}
	return p.isAwaited(result.name) || p.current == "" && scan.Indent(printed) == 0
}

// settleDoubt decides, if text tells, whether the package really ended while a
// test was running. If that test goes on to its result, it only printed so.
func (p *textParser) settleDoubt(text string) {
	result, isResult := parseResult(text)
	_, _, isPackage := parsePackage(text)
	switch {
	case isResult && p.suite.running(result.name) != nil, strings.HasPrefix(text, runMarker+p.current+"/"):
		p.doubted = nil
	case isPackage || scan.HasPrefix(text, "=== RUN ", "# ") || text == "FAIL":
		p.believeDoubted()
	}
}

func (p *textParser) believeDoubted() {
	if line := p.doubted; line != nil {
		name, how, _ := parsePackage(line.Text)
		p.doubted = nil
		p.endPackage(name, how, line)
	}
}

// begin returns the package being read, and starts one if need be.
func (p *textParser) begin() *suite {
	p.endBuild()
	if p.suite != nil && p.verdict != "" {
		p.Close() // A test binary that was run by hand has no package line.
	}
	if p.suite == nil {
		p.suite = newSuite(p.out, "")
		p.suite.lateResults = true
	}
	return p.suite
}

func (p *textParser) readMarker(line *pipeline.Line, verb, name string) {
	suite := p.begin()
	suite.dismissCrash()
	suite.verbose = true
	p.reported = p.reported[:0]
	p.current = name
	if verb == "RUN" {
		suite.run.Queue(line, suite.id(name))
	} else if suite.running(name) != nil {
		test := suite.run.Start(line, suite.id(name))
		test.Parallel = test.Parallel || verb == "PAUSE"
	}
	if verb == "PAUSE" {
		p.current = ""
	}
}

func (p *textParser) readResult(line *pipeline.Line, result *result) {
	suite := p.begin()
	if !suite.verbose && result.indent == 0 {
		// Without -v, what a test prints comes before its name.
		suite.dismissCrash()
		if suite.unowned != nil {
			suite.run.Start(nil, suite.id(result.name)).Absorb(suite.unowned)
			suite.unowned = nil
		}
	}
	if failed := suite.result(line, result.name, result.level); failed != nil {
		failed.Note = strings.Clone(result.elapsed)
		result.name = strings.Clone(result.name)
	}
	depth := min(result.indent/nesting, len(p.reported))
	p.current = ""
	p.reported = append(p.reported[:depth], reportedResult{name: result.name, level: result.level})
}

// expects tells a real result from one that a test merely printed.
func (p *textParser) expects(result *result) bool {
	switch {
	case p.isAwaited(result.name):
		return true
	case result.indent == 0:
		return p.current == "" || p.suite.run.Overflowed()
	}
	return len(p.reported) > 0 && isSubtestOf(result.name, p.reported[0].name)
}

// isAwaited reports whether a test of that name is known to lack its result.
func (p *textParser) isAwaited(name string) bool {
	if p.suite == nil {
		return false
	}
	if name == p.current || p.suite.run.IsRunning(p.suite.id(name)) {
		return true
	}
	// A benchmark's result may add the number of cores to its name.
	return isBenchmark(name) && isBenchmark(p.current)
}

func (p *textParser) readVerdict(verdict string) {
	p.endBuild()
	if p.suite != nil {
		p.verdict = verdict
		p.current = ""
		p.reported = nil
		p.suite.finished = true
	}
}

func (p *textParser) betweenPackages(line *pipeline.Line) formats.Verdict {
	text := line.Text
	switch {
	case isCrash(text) || text == raceRuler || scan.Contains(text, timeoutTitle, quitTitle):
		p.begin()
		return p.output(line)
	case diagnostics.IsGoHeading(text) || p.continuesBuild(text):
		p.inBuild = true
		p.build.add(line, text)
		return formats.Take
	}
	p.endBuild()
	p.otherLines++
	if p.otherLines > maxOtherLines {
		return formats.Leave
	}
	if !line.Blank() {
		p.lastWords.Add(pipeline.Copy(text), line.Number)
	}
	return formats.Pass
}

func (p *textParser) continuesBuild(text string) bool {
	if !p.inBuild {
		return false
	}
	_, _, hasPlace := scan.Place(strings.TrimPrefix(text, "vet: "))
	return hasPlace || scan.Indent(text) > 0 || p.build.pending == nil
}

func (p *textParser) endBuild() {
	if p.inBuild {
		p.build.flush()
		p.inBuild = false
	}
}

// output gives a line within a package to its owner.
func (p *textParser) output(line *pipeline.Line) formats.Verdict {
	text, suite := line.Text, p.suite
	switch {
	case isBenchmark(text) && suite.crash == nil:
		// With -v, a benchmark's name stands alone above what it logs.
		p.current = ""
		p.reported = nil
		if !strings.ContainsAny(text, " \t") {
			p.current = text
		}
		return formats.Pass
	case p.verdict != "" && !p.mayFollowVerdict(text):
		return formats.Pass
	case p.current != "":
		suite.print(suite.run.Start(nil, suite.id(p.current)), line, text)
	case p.isUnderResult(text):
		if failed := p.failureAbove(text); failed != nil {
			suite.print(failed, line, text)
		}
	default:
		p.reported = nil
		if p.verdict == "" { // The verdict may stand behind a test's last output.
			suite.finished = suite.failed && strings.HasSuffix(text, "FAIL")
		}
		suite.print(suite.outside(), line, text)
	}
	return formats.Take
}

func (p *textParser) mayFollowVerdict(text string) bool {
	return p.suite.crash != nil || isCrash(text) || scan.HasPrefix(text, "coverage: ", "exit status ")
}

// isUnderResult reports whether text belongs to a result above. An example's output is not indented.
func (p *textParser) isUnderResult(text string) bool {
	if len(p.reported) == 0 {
		return false
	}
	return scan.Indent(text) >= nesting || text == "" || strings.HasPrefix(p.reported[0].name, "Example")
}

// failureAbove returns the test under whose result text stands, or nil if that did not fail.
func (p *textParser) failureAbove(text string) *testrun.Test {
	depth := min(scan.Indent(text)/nesting, len(p.reported))
	above := p.reported[max(depth-1, 0)]
	if above.level != pipeline.Fail {
		return nil
	}
	return p.suite.run.Find(p.suite.id(above.name))
}

func (p *textParser) endPackage(name string, how outcome, line *pipeline.Line) {
	p.endBuild()
	if p.suite == nil {
		p.suite = newSuite(p.out, "")
		if how == failed {
			p.quoteLastWords()
		}
	}
	p.lastWords = formats.LastLines{}
	if how == passed && line != nil {
		p.out.EmitLine(line, pipeline.Entry, pipeline.Info)
	}
	p.suite.end(name, how, line)
	p.wasVerbose = p.wasVerbose || p.suite.verbose
	p.suite = nil
	p.current = ""
	p.reported = nil
	p.verdict = ""
	p.otherLines = 0
}

// quoteLastWords gives the package what its binary said before it exited, which
// looked like anybody's output.
func (p *textParser) quoteLastWords() {
	for _, quote := range p.lastWords {
		if quote.Text != "" && !strings.HasPrefix(quote.Text, "go: ") {
			p.suite.outside().Detail.Add(quote)
		}
	}
}

func (p *textParser) Close() {
	p.believeDoubted()
	p.endBuild()
	switch {
	case p.suite == nil:
	case p.verdict == "PASS":
		p.endPackage("", passed, nil)
	case p.verdict == "FAIL" || p.suite.crash != nil:
		p.endPackage("", failed, nil)
	default:
		p.endPackage("", cutOff, nil)
	}
}
