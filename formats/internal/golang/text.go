package golang

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/diagnostics"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	raceRuler = "=================="
	// maxStrangers is how many other lines after a package end the stretch.
	maxStrangers = 20
)

type textParser struct {
	out *formats.Output
	// suite is the package being read, or nil between packages.
	suite *suite
	// current names the running test whose output this is.
	current string
	// reported are the results above, by depth, which own the indented lines below.
	reported []*test
	// verdict is the test binary's last word, PASS or FAIL, once it has come.
	verdict string
	// doubted is a package's FAIL line that came in the middle of a test.
	doubted *pipeline.Line
	build   build
	inBuild bool
	// strangers counts the lines since the last package that were not go test's.
	strangers    int
	lastStranger pipeline.Quote
}

func (p *textParser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	if p.doubted != nil && !p.settleDoubt(text) {
		return formats.Pass
	}
	name, how, isPackage := parsePackage(text)
	switch running := p.current != "" && (p.suite.crash == nil || !p.suite.crash.traced) && !strings.HasPrefix(p.current, "Benchmark"); {
	case isPackage && running && how == failed:
		p.doubted = new(*line)
		return formats.Take
	case running && (isPackage || text == "PASS" || text == "FAIL"):
		return p.output(line)
	case isPackage:
		p.endPackage(name, how, line)
		return formats.Take
	case p.result(line) || p.marker(line):
		p.endBuild()
		return formats.Take
	case text == "PASS" || text == "FAIL":
		p.endBuild()
		if p.suite != nil {
			p.verdict = text
			p.current = ""
			p.reported = nil
			p.suite.finished = true
		}
		return formats.Take
	}
	if p.suite == nil {
		return p.betweenPackages(line)
	}
	return p.output(line)
}

// settleDoubt decides, if text tells, whether the package really ended while a
// test was running. If that test goes on to its result, it only printed so.
func (p *textParser) settleDoubt(text string) (settled bool) {
	result, isResult := parseResult(text)
	_, _, isPackage := parsePackage(text)
	if isResult && p.suite.running.find(result.name) != nil || strings.HasPrefix(text, "=== RUN   "+p.current+"/") {
		p.doubted = nil
	} else if isPackage || scan.HasPrefix(text, "=== RUN ", "# ") || text == "FAIL" {
		p.believeDoubted()
	}
	return p.doubted == nil
}

func (p *textParser) believeDoubted() {
	if line := p.doubted; line != nil {
		name, how, _ := parsePackage(line.Text)
		p.doubted = nil
		p.endPackage(name, how, line)
	}
}

func (p *textParser) begin() *suite {
	if p.suite != nil && p.verdict != "" {
		p.Close() // A test binary that was run by hand has no package line.
	}
	if p.suite == nil {
		p.suite = newSuite(p.out, "")
	}
	return p.suite
}

// marker reads the lines by which -v says whose output follows.
func (p *textParser) marker(line *pipeline.Line) bool {
	rest, ok := strings.CutPrefix(line.Text, "=== ")
	if !ok {
		rest, ok = p.gluedRun(line.Text)
		if !ok {
			return false
		}
	}
	verb := rest[:scan.Skip(rest, 0, isInWord)]
	switch verb {
	case "RUN", "PAUSE", "CONT", "NAME", "ATTR", "ARTIFACTS":
	default:
		return false
	}
	suite := p.begin()
	suite.dismissCrash()
	if len(p.reported) == 1 {
		suite.running.reuse(p.reported[0])
	}
	suite.verbose = true
	p.reported = p.reported[:0]
	name := scan.Unindent(rest[len(verb):])
	name = name[:scan.Skip(name, 0, isInWord)]
	p.current = name
	if suite.running.find(name) != nil || verb == "RUN" && suite.running.hasRoom() {
		marked := suite.test(name)
		marked.record.Cover(line)
		marked.paused = marked.paused || verb == "PAUSE"
		if verb == "RUN" {
			suite.running.adopt(marked)
		}
	}
	if verb == "PAUSE" {
		p.current = ""
	}
	return true
}

// gluedRun finds a test's start behind output that lacked its line end. Within
// a test, only its own subtests count.
func (p *textParser) gluedRun(text string) (marker string, ok bool) {
	const run = "=== RUN   "
	word := scan.SkipBack(text, len(text), isInWord)
	name := text[word:]
	if !strings.HasSuffix(text[:word], run) || scan.Indent(text) > 0 || p.current != "" && topLevel(name) != topLevel(p.current) {
		return "", false
	}
	return text[word-len("RUN   "):], true
}

func (p *textParser) result(line *pipeline.Line) bool {
	result, ok := parseResult(line.Text)
	if !ok || !p.expects(result, line.Text) {
		return false
	}
	suite := p.begin()
	if !suite.verbose && result.indent == 0 {
		// Without -v, what a test prints comes before its name.
		suite.dismissCrash()
		suite.test(result.name).absorb(suite.loose)
		suite.loose = nil
	}
	done := suite.finish(result.name, result.level, result.elapsed, line)
	if result.level == pipeline.Fail {
		done.record.Announce(line)
	}
	depth := min(result.indent/len("    "), len(p.reported))
	p.current = ""
	p.reported = append(p.reported[:depth], done)
	return true
}

// expects tells a real result from one that a test merely printed.
func (p *textParser) expects(result result, text string) bool {
	switch {
	case p.suite != nil && p.suite.running.find(result.name) != nil:
		return true
	case strings.HasPrefix(result.name, "Benchmark") && strings.HasPrefix(p.current, "Benchmark"):
		return true
	case result.indent == 0:
		return p.current == result.name || p.current == "" && (!result.glued || scan.Indent(text) == 0)
	}
	return len(p.reported) > 0 && strings.HasPrefix(result.name, p.reported[0].record.Text+"/")
}

func (p *textParser) betweenPackages(line *pipeline.Line) formats.Verdict {
	text := line.Text
	_, _, isPlaced := scan.Place(strings.TrimPrefix(text, "vet: "))
	switch {
	case isCrash(text) || text == raceRuler || strings.Contains(text, timeoutTitle):
		p.endBuild()
		p.begin()
		return p.output(line)
	case diagnostics.IsGoHeading(text), p.inBuild && (isPlaced || scan.Indent(text) > 0 || p.build.pending == nil):
		p.inBuild = true
		p.build.add(line, text)
		return formats.Take
	}
	p.endBuild()
	p.strangers++
	if p.strangers > maxStrangers {
		return formats.Leave
	}
	if !line.Blank() {
		p.lastStranger = pipeline.Quote{Text: pipeline.Copy(text), Line: line.Number}
	}
	return formats.Pass
}

func (p *textParser) endBuild() {
	p.build.flush()
	p.inBuild = false
}

// output finds the owner of a line within a package.
func (p *textParser) output(line *pipeline.Line) formats.Verdict {
	text, suite := line.Text, p.suite
	var owner *test
	switch depth := scan.Indent(text) / len("    "); {
	case strings.HasPrefix(text, "Benchmark") && suite.crash == nil:
		// With -v, a benchmark's name stands alone above what it logs.
		p.current = ""
		p.reported = nil
		if !strings.ContainsAny(text, " \t") {
			p.current = text
		}
		return formats.Pass
	case p.verdict != "" && !isCrash(text) && suite.crash == nil && !scan.HasPrefix(text, "coverage: ", "exit status "):
		return formats.Pass
	case p.current != "":
		owner = suite.test(p.current)
	case len(p.reported) > 0 && (depth > 0 || text == "" || strings.HasPrefix(p.reported[0].record.Text, "Example")):
		owner = p.reported[max(min(depth, len(p.reported))-1, 0)]
	default:
		owner = suite.outside()
		p.reported = nil
		if p.verdict == "" { // The verdict may stand behind a test's last output.
			suite.finished = suite.failed && strings.HasSuffix(text, "FAIL")
		}
	}
	if owner.record.Level != pipeline.Pass && owner.record.Level != pipeline.Skip {
		suite.print(owner, line, text)
	}
	return formats.Take
}

func (p *textParser) endPackage(name string, how outcome, line *pipeline.Line) {
	p.endBuild()
	if p.suite == nil {
		// What a binary said before it exited looked like anybody's output.
		p.suite = newSuite(p.out, "")
		p.suite.outside().body().Detail.Add(p.lastStranger)
	}
	p.lastStranger = (pipeline.Quote{})
	if how == passed && line != nil {
		p.out.EmitLine(line, pipeline.Entry, pipeline.Info)
	}
	p.suite.end(name, how, line)
	p.suite = nil
	p.current = ""
	p.reported = nil
	p.verdict = ""
	p.strangers = 0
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
