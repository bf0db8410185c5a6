package golang

import (
	"slices"
	"strings"

	"github.com/pith/pith/pipeline"
)

// tokenActions are the actions that get a token. A token's kind is the position in this list, from 1.
var tokenActions = []string{"output", "run", "pass", "pause", "cont", "skip"}

// What go test writes around the name of a test. An event with another layout gets no token.
const (
	beforeTest   = `","Test":"`
	beforeOutput = `","Output":`
)

// lexEvent knows the events of a test that say no more than that it runs or has not failed.
func lexEvent(text string) pipeline.Token {
	e, ok := parseEvent(text)
	kind := slices.Index(tokenActions, e.action) + 1
	if !ok || kind == 0 || e.test == "" || e.testEnd < len(e.test) {
		return pipeline.NoToken
	}
	start := e.testEnd - len(e.test)
	hasUsualLayout := text[start:e.testEnd] == e.test && endsWithPackage(text[:start], e.pkg)
	saysNoMore := e.action != "output" || e.isFraming() && startsWithOutput(text[e.testEnd:], e.quotedOutput)
	if !hasUsualLayout || !saysNoMore {
		return pipeline.NoToken
	}
	return pipeline.NewToken(uint8(kind), pipeline.Unrated, e.test, start)
}

// endsWithPackage reports whether the text before a test's name has just named the package.
func endsWithPackage(text, name string) bool {
	text, hasKey := strings.CutSuffix(text, beforeTest)
	text, hasName := strings.CutSuffix(text, name)
	return hasKey && hasName && strings.HasSuffix(text, `"`) && strings.IndexByte(name, '"') < 0
}

func startsWithOutput(text, quoted string) bool {
	rest, ok := strings.CutPrefix(text, beforeOutput)
	return ok && strings.HasPrefix(rest, quoted)
}

func (p *jsonParser) ReadToken(line *pipeline.Line) bool {
	start, end := line.Token.Name()
	e := event{action: tokenActions[line.Token.Kind()-1], pkg: p.packageBefore(line.Text[:start]), test: line.Text[start:end]}
	if p.suite(e.pkg).partial != "" {
		return false // The event's text then ends a line that a test has printed.
	}
	if e.action == "output" {
		e.quotedOutput, _ = cutValue(line.Text[end+len(beforeOutput):])
	}
	p.readEvent(line, e)
	return true
}

// packageBefore returns the package that the text before a test's name ends with. Mostly it is that of the last event.
func (p *jsonParser) packageBefore(text string) string {
	if p.latest != nil && endsWithPackage(text, p.latest.name) {
		return p.latest.name
	}
	text = strings.TrimSuffix(text, beforeTest)
	return text[strings.LastIndexByte(text, '"')+1:]
}
