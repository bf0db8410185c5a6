package jest

import (
	"strings"

	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// passedToken is the only kind of token: the line of a test that passed.
const passedToken = 1

// listed reads the verbose listing of a file's suites and tests.
func (p *parser) listed(line *pipeline.Line, indent int) bool {
	text := line.Text[indent:]
	depth, fitsTree := p.depthAt(indent)
	_, isConsole := consoleLabel(text)
	mark, _, _ := strings.Cut(text, " ")
	if isConsole || !fitsTree || mark == "●" {
		return false
	}
	if level, title := parseResult(text); level != pipeline.Unrated {
		p.result(line, depth, title, level)
	} else {
		p.path.Enter(depth, text, separator)
	}
	return true
}

// depthAt returns how many suites stand around a line of the listing.
func (p *parser) depthAt(indent int) (depth int, fitsTree bool) {
	depth = indent/2 - 1
	return depth, indent%2 == 0 && depth >= 0 && depth <= p.path.Depth()
}

// parseResult reads "✓ adds up (3 ms)". The level of any other text is Unrated.
func parseResult(text string) (_ pipeline.Level, title string) {
	mark, title, _ := strings.Cut(text, " ")
	title, _ = runner.CutDuration(title)
	switch mark {
	case "✓", "√":
		return pipeline.Pass, title
	case "✕", "×":
		return pipeline.Fail, title
	case "○", "✎":
		title, _ = scan.CutPrefix(title, "skipped ", "todo ")
		return pipeline.Skip, title
	}
	return pipeline.Unrated, ""
}

func (p *parser) result(line *pipeline.Line, depth int, title string, level pipeline.Level) {
	p.verbose = true
	p.path.Leave(depth)
	p.run.Result(line, testrun.ID{Scope: p.file, Name: p.names.Of(&p.path, title)}, level)
}

func lex(text string) pipeline.Token {
	indent := scan.Indent(text)
	level, title := parseResult(text[indent:])
	if level != pipeline.Pass || title == "" {
		return pipeline.NoToken
	}
	return pipeline.NewToken(passedToken, level, title, indent+len("✓ "))
}

func (p *parser) ReadToken(line *pipeline.Line) bool {
	depth, fitsTree := p.depthAt(scan.Indent(line.Text))
	if p.section != inListing || !fitsTree || p.summary.closed {
		return false
	}
	p.result(line, depth, line.TokenName(), pipeline.Pass)
	return true
}
