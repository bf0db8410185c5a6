package golang

import (
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// The kinds of token. A failure has none, since it is rare and says more.
const (
	runToken = iota + 1
	pauseToken
	continueToken
	resultToken
)

func lex(text string) pipeline.Token {
	if text[0] == '=' {
		return lexMarker(text)
	}
	result, ok := parseResult(text)
	if !ok || result.level == pipeline.Fail {
		return pipeline.NoToken
	}
	return pipeline.NewToken(resultToken, result.level, result.name, result.indent+len("--- PASS: "))
}

func lexMarker(text string) pipeline.Token {
	verb, name, _ := parseMarker(text)
	if len(text) != len(runMarker)+len(name) { // More text may be a glued line.
		return pipeline.NoToken
	}
	switch verb {
	case "RUN":
		return pipeline.NewToken(runToken, pipeline.Unrated, name, len(runMarker))
	case "PAUSE":
		return pipeline.NewToken(pauseToken, pipeline.Unrated, name, len(runMarker))
	case "CONT":
		return pipeline.NewToken(continueToken, pipeline.Unrated, name, len(runMarker))
	}
	return pipeline.NoToken
}

func (p *textParser) ReadToken(line *pipeline.Line) bool {
	if p.doubted != nil || p.inSummary {
		return false
	}
	switch name := line.TokenName(); line.Token.Kind() {
	case runToken:
		p.readMarker(line, "RUN", name)
	case pauseToken:
		p.readMarker(line, "PAUSE", name)
	case continueToken:
		p.readMarker(line, "CONT", name)
	case resultToken:
		result := &result{level: line.Token.Level(), name: name, indent: scan.Indent(line.Text)}
		if !p.expects(result) {
			return false
		}
		p.readResult(line, result)
	}
	return true
}
