package golang

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

var testJSON = &formats.Format{
	Name:   "gotest-json",
	Title:  "go test -json output",
	Family: pipeline.Tests,
	About:  "go test -json: every test with its output, build failures, tests that never finished",
	Signs:  formats.Prefixes(`{"Time":`, `{"Action":`, `{"ImportPath":`),
	Opens: func(line *pipeline.Line, _ iter.Seq[string]) bool {
		event, ok := parseEvent(line.Text)
		return ok && event.pkg+event.test+event.quotedOutput != ""
	},
	Lex: lexEvent,
	New: func(out *formats.Output) formats.Parser {
		return &jsonParser{out: out, suites: map[string]*jsonSuite{}, build: build{out: out}}
	},
}

// maxSuites is far more packages than go test has under way at once.
const maxSuites = 10_000

type jsonParser struct {
	out *formats.Output
	// suites are the packages that have not ended; their events interleave.
	suites map[string]*jsonSuite
	latest *jsonSuite
	build  build
}

type jsonSuite struct {
	*suite
	// partial is output that still lacks its line end, and printer its test.
	partial string
	printer *testrun.Test
	// summary is the package's "ok" line, and how is what that line said.
	summary string
	how     outcome
	// framing is the last event that held one of go test's own lines.
	framing event
}

func (p *jsonParser) Read(line *pipeline.Line) formats.Verdict {
	event, ok := parseEvent(line.Text)
	switch {
	case !ok:
		return formats.Pass
	case event.action == "build-output":
		p.build.add(line, strings.TrimRight(event.output(), "\r\n"))
	case event.action == "build-fail":
		p.build.flush()
	default:
		p.readEvent(line, event)
	}
	return formats.Take
}

func (p *jsonParser) readEvent(line *pipeline.Line, event event) {
	p.build.flush()
	suite := p.suite(event.pkg)
	level := levelOf(event.action)
	if event.action != "output" {
		suite.endLine(line)
	}
	switch {
	case event.action == "output":
		suite.output(line, event)
	case event.test == "" && level != pipeline.Unrated:
		p.endPackage(suite, event, line)
	case event.test == "":
	case level == pipeline.Fail:
		suite.result(line, event.test, level).Note = event.duration()
	case level != pipeline.Unrated:
		suite.result(line, event.test, level)
	case event.action == "run" || suite.running(event.test) != nil:
		suite.dismissCrash()
		suite.run.Start(line, suite.id(event.test))
	}
}

func (p *jsonParser) suite(name string) *jsonSuite {
	if p.latest != nil && p.latest.name == name {
		return p.latest
	}
	p.latest = p.suites[name]
	if p.latest == nil {
		if len(p.suites) == maxSuites {
			p.Close()
			clear(p.suites)
		}
		p.latest = &jsonSuite{suite: newSuite(p.out, name)}
		p.latest.verbose = true
		p.suites[p.latest.name] = p.latest
	}
	return p.latest
}

func (s *jsonSuite) output(line *pipeline.Line, event event) {
	owner := s.owner(event)
	isFraming := event.isFraming()
	if !isFraming && s.followsPass(event) {
		owner = s.outside()
	}
	if owner != s.printer {
		s.endLine(line)
	}
	if s.partial == "" && isFraming {
		s.finished = s.finished || event.isVerdict()
		s.framing = event
		owner.Cover(line)
		return
	}
	text, whole := strings.CutSuffix(event.output(), "\n")
	if s.partial != "" {
		text = endsOf(s.partial + text)
		s.partial = ""
	}
	if name, how, ok := parsePackage(text); ok && event.test == "" && name == s.name {
		s.summary = text
		s.how = how
		return
	}
	if whole {
		s.print(owner, line, strings.TrimSuffix(text, "\r"))
	} else {
		s.partial = text
		s.printer = owner
		owner.Cover(line)
	}
}

// followsPass reports whether output is put down to a test that has printed its
// pass already, as a panic or the last words of TestMain may be. What the test
// itself logged is indented.
func (s *jsonSuite) followsPass(event event) bool {
	if event.test == "" || event.test != s.framing.test {
		return false
	}
	result, isResult := parseResult(strings.TrimRight(s.framing.output(), "\r\n"))
	isOver := isResult && result.name == event.test && result.level != pipeline.Fail
	return isOver && !strings.HasPrefix(event.output(), " ")
}

// endsOf drops the middle of a long line, whose end may be a message.
func endsOf(text string) string {
	if len(text) <= 2*pipeline.MaxText {
		return text
	}
	return pipeline.Clip(text, pipeline.MaxText) + strings.ToValidUTF8(text[len(text)-pipeline.MaxText:], "")
}

// owner returns the test that output is for. Before Go 1.20, that may be one
// whose result has come.
func (s *jsonSuite) owner(event event) *testrun.Test {
	if event.test == "" {
		return s.outside()
	}
	if test := s.running(event.test); test != nil {
		return test
	}
	if last := s.run.LastFailure(); last != nil && last == s.run.Find(s.id(event.test)) {
		return last
	}
	if s.run.Overflowed() && !event.isFraming() {
		return s.run.Start(nil, s.id(event.test))
	}
	return s.outside()
}

// endLine prints output whose line end will never come.
func (s *jsonSuite) endLine(line *pipeline.Line) {
	if s.partial != "" {
		s.printer.Weigher().Add(s.partial, line.Number)
		s.partial = ""
	}
}

func (p *jsonParser) endPackage(suite *jsonSuite, event event, line *pipeline.Line) {
	switch {
	case event.buildFailed:
		suite.how = unbuilt
	case event.action == "fail" && suite.how != unbuilt:
		// Events name every test, so a failure among them explains this one.
		suite.how = failed
		isExplained := suite.failed && suite.unowned == nil
		suite.finished = suite.finished || isExplained
	case event.action == "skip":
		suite.how = ranNothing
	case suite.summary != "" && suite.how == passed:
		record := pipeline.NewRecord(pipeline.Entry, pipeline.Info, suite.summary)
		record.Cover(line)
		p.out.Emit(record)
	}
	suite.end(suite.name, suite.how, line)
	delete(p.suites, suite.name)
	p.latest = nil
}

func (p *jsonParser) Close() {
	p.build.flush()
	for _, name := range slices.Sorted(maps.Keys(p.suites)) {
		suite := p.suites[name]
		suite.endLine(&pipeline.Line{})
		suite.end(name, cutOff, nil)
	}
}
