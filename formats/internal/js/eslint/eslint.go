// Package eslint reads ESLint's formats for people: stylish, compact and unix.
package eslint

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	crashTitle = "Oops! Something went wrong!"
	tooMany    = "ESLint found too many warnings"
	// maxMessageLines bounds a message of several lines.
	maxMessageLines = 60
)

// Format reads ESLint.
var Format = &formats.Format{
	Name:   "eslint",
	Title:  "ESLint output",
	Family: pipeline.Build,
	About:  "ESLint's stylish, compact and unix formats: each problem by file, line, column and rule",
	Signs: append(formats.Prefixes("/", "./", crashTitle, tooMany), formats.Sign{Contains: ": line "}, formats.Sign{Place: true},
		formats.Sign{Suffix: "js"}, formats.Sign{Suffix: ".ts"}, formats.Sign{Suffix: "sx"}, formats.Sign{Suffix: ".vue"}),
	Opens: opens,
	New:   func(out *formats.Output) formats.Parser { return &parser{out: out} },
}

func opens(line *pipeline.Line, ahead iter.Seq[string]) bool {
	text := line.Text
	if scan.Indent(text) > 0 {
		return false
	}
	if _, ok := parseLine(text); ok || strings.HasPrefix(text, tooMany) {
		return true
	}
	if strings.HasPrefix(text, crashTitle) {
		return strings.HasPrefix(formats.Ahead(ahead).NonBlank().Next(), "ESLint: ")
	}
	if startsUnix(text) {
		return formats.Ahead(ahead).Limit(maxMessageLines).Until(startsUnix).Any(endsUnix)
	}
	if !scan.IsFile(text) {
		return false
	}
	_, isRow := parseRow(formats.Ahead(ahead).Next())
	return isRow
}

func startsUnix(text string) bool {
	_, ok := parseUnixStart(text)
	return ok
}

func endsUnix(text string) bool {
	_, ok := parseUnixEnd(text)
	return ok
}

type parser struct {
	out *formats.Output
	// file heads the rows of the stylish format.
	file string
	// pending is a problem whose rule has not come, so that its message may go on.
	pending *pipeline.Record
	// crash is ESLint's own error.
	crash *runner.Failure
	// unfinished says that a count is due.
	unfinished bool
	// begun says that a line has been read.
	begun bool
}

func (p *parser) Read(line *pipeline.Line) formats.Verdict {
	verdict := p.read(line)
	p.begun = true
	return verdict
}

func (p *parser) read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	if p.crash != nil {
		return p.readCrash(line)
	}
	if line.Blank() {
		return formats.Take
	}
	if found, ok := parseRow(text); ok && p.file != "" {
		found.place.File = p.file
		p.unfinished = scan.Indent(text) > 0
		p.add(line, found, found.rule == "")
		return formats.Take
	}
	if found, ok := parseLine(text); ok {
		p.add(line, found, false)
		return formats.Take
	}
	if p.awaitsLevel() {
		return p.continueUnix(line)
	}
	// Only the lines ahead show that this is ESLint's, so each such problem opens a stretch.
	if found, ok := parseUnixStart(text); ok && !p.begun {
		p.add(line, found, true)
		return formats.Take
	}
	switch {
	case isCount(text):
		p.flush()
		p.file = ""
		p.unfinished = false
	case strings.HasSuffix(text, "potentially fixable with the `--fix` option."):
		p.out.EmitLine(line, pipeline.Entry, pipeline.Info)
	case strings.HasPrefix(text, tooMany):
		p.out.EmitLine(line, pipeline.Entry, pipeline.Error)
	case strings.HasPrefix(text, crashTitle):
		p.crash = runner.NewFailure(line, "", "ESLint could not run")
	case scan.Indent(text) == 0 && scan.IsFile(text):
		p.flush()
		p.file = pipeline.Copy(text)
	case p.pending != nil && p.unfinished && p.pending.Lines < maxMessageLines && !runner.Interrupts(text):
		p.continueMessage(line)
	default:
		p.unfinished = false
		return formats.Leave
	}
	return formats.Take
}

// isCount reads "✖ 9 problems (6 errors, 3 warnings)" and "9 problems".
func isCount(text string) bool {
	_, rest, ok := scan.Number(strings.TrimPrefix(text, "✖ "))
	return ok && strings.HasPrefix(rest, " problem")
}

func (p *parser) add(line *pipeline.Line, found problem, mayGoOn bool) {
	p.flush()
	p.pending = found.record(line)
	if !mayGoOn {
		p.flush()
	}
}

func (p *parser) continueMessage(line *pipeline.Line) {
	text, rule := cutRule(line.Text)
	p.quote(line, text)
	if rule != "" {
		p.pending.Text = withRule(p.pending.Text, rule)
		p.flush()
	}
}

// awaitsLevel reports whether a problem in the unix format has yet to reach its last line.
func (p *parser) awaitsLevel() bool { return p.pending != nil && p.pending.Level == pipeline.Unrated }

func (p *parser) continueUnix(line *pipeline.Line) formats.Verdict {
	end, isLast := parseUnixEnd(line.Text)
	if !isLast {
		p.quote(line, line.Text)
		return formats.Take
	}
	p.quote(line, end.message)
	p.pending.Level = end.level
	p.pending.Text = withRule(p.pending.Text, end.rule)
	p.flush()
	return formats.Take
}

func (p *parser) quote(line *pipeline.Line, text string) {
	weight := pipeline.Context
	if isCode, marked := scan.CodeFrame(text); marked || !isCode && p.pending.Lines <= 2 {
		weight = pipeline.Clue
	} else if isCode {
		weight = pipeline.Noise
	}
	p.pending.Cover(line)
	p.pending.Detail.Add(pipeline.Quote{Text: text, Line: line.Number, Weight: weight})
}

// readCrash takes the first paragraph after the version, with its trace.
func (p *parser) readCrash(line *pipeline.Line) formats.Verdict {
	begun := len(p.crash.Detail.Quotes) > 0
	switch {
	case !begun && (line.Blank() || strings.HasPrefix(line.Text, "ESLint: ")):
		p.crash.Cover(line)
	case line.Blank(), runner.Interrupts(line.Text), p.crash.Lines > maxMessageLines, p.crash.Traced() && scan.Indent(line.Text) == 0:
		return formats.Leave
	default:
		p.crash.Read(line)
	}
	return formats.Take
}

func (p *parser) flush() {
	p.out.Emit(p.pending)
	p.pending = nil
}

func (p *parser) Close() {
	p.flush()
	if p.crash != nil {
		p.out.Emit(p.crash.AsError(""))
	}
	if p.unfinished || p.crash != nil {
		p.out.CutOff()
	}
}
