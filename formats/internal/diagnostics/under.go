package diagnostics

import (
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// maxExplanation is how many lines a message takes for their indentation alone.
	maxExplanation = 60
	// microsoftIndent is the least indentation of an explanation by MSVC.
	microsoftIndent = 8
	// noBreakSpace is what pyright indents with.
	noBreakSpace = "\u00a0"
)

// under is the state of the lines under a head.
type under struct {
	// weight is that of the source which they quote.
	weight pipeline.Weight
	// held may be quoted source: the next line shows, by having a caret.
	held     pipeline.Line
	heldText string
	// lines counts those taken. Caret is the column at which the marks under the source start.
	lines, caret int
	// framed says that the source is behind a gutter, and ended that a blank line has come.
	framed, ended bool
	// section counts the parts of a message by ruff or CMake that have ended.
	section int
}

// readUnder takes a line that can only belong to the message above.
func (r *Reader) readUnder(line *pipeline.Line, text string) bool {
	body := scan.Unindent(text)
	switch {
	case r.head.style == cmake:
		return r.readCMake(line, text)
	case body == "":
		r.release()
		r.ended = true
	case r.ended:
		return false
	case r.readFrame(line, body), r.head.style == ruff && r.readRuff(line, body):
		r.framed = true
	case isCaret(body):
		r.readCaret(text)
	case r.head.style == linker && strings.HasPrefix(body, ">>> "):
		r.quote(line, text, pipeline.Clue)
	case r.head.style == goTool && text[0] == '\t', strings.HasPrefix(body, noBreakSpace):
		r.release()
		r.quote(line, text, pipeline.Clue)
	case r.head.style == python && r.isWrapped() && endsWrappedMessage(text):
		r.unwrap(text)
	default:
		return false
	}
	r.record.Cover(line)
	return true
}

func (r *Reader) quote(line *pipeline.Line, text string, weight pipeline.Weight) {
	if r.record.Level == pipeline.Info {
		weight = pipeline.Noise
	}
	r.record.Detail.Add(pipeline.Quote{Text: strings.TrimLeft(text, " \t"+noBreakSpace), Line: line.Number, Weight: weight})
}

// readFrame keeps the offending line of source behind a gutter. The column in
// the place says as much as the marks under it.
func (r *Reader) readFrame(line *pipeline.Line, body string) bool {
	number, ok := parseGutter(body)
	if !ok {
		return false
	}
	r.release()
	if number > 0 && number == r.head.place.Line && r.section == 0 {
		r.quote(line, body, r.weight)
	}
	return true
}

// parseGutter reads "12 | code", " | ^~~" and the dots for lines left out.
func parseGutter(body string) (number int, ok bool) {
	number, rest, _ := scan.Number(body)
	rest = scan.Unindent(strings.TrimPrefix(rest, "+++"))
	return number, scan.At(rest, 0) == '|' || body == "..." || body == "......"
}

func isCaret(body string) bool {
	return (body[0] == '^' || body[0] == '~') && strings.Trim(body, "^~. \t") == ""
}

func (r *Reader) readCaret(text string) {
	r.caret = scan.Indent(text) + 1
	if r.heldText != "" {
		r.quoted = true
		r.record.Cover(&r.held)
		r.quote(&r.held, r.heldText, r.weight)
		r.heldText = ""
	}
	// javac names no column, and often has one message twice in a line.
	if r.head.style == javac && r.record.Place.Column == 0 && r.notes == 0 {
		r.record.Place.Column = max(r.caret-r.head.indent, 0)
	}
}

// hold takes a line that is nothing else, if it may belong to the message above.
func (r *Reader) hold(line *pipeline.Line, text string, stated pipeline.Level) bool {
	depth := scan.Indent(text) - r.head.indent
	if r.ended || r.framed || r.lines >= maxExplanation {
		return false
	}
	r.lines++
	isUnderJavac := r.head.style == javac && depth > 0
	switch {
	case isUnderJavac && (r.caret > 0 || isJavacLabel(text)):
		r.release()
		r.explainJavac(line, scan.Unindent(text))
		return true
	case r.caret > 0:
		// One line may follow a caret: the text that clang would insert there.
		r.ended = true
		if r.caret <= len("  CC") || scan.Indent(text) < r.caret-1 {
			return false
		}
		r.record.Cover(line)
		return true
	case r.head.style == microsoft && depth < microsoftIndent:
		return false
	case depth <= 0 && !r.mayBeSource(scan.Unindent(text), stated):
		return false
	}
	r.release()
	r.held = *line
	r.heldText = text
	return true
}

// mayBeSource judges a line that is not indented. Holding one keeps it from
// other formats, so only tools that quote source may.
func (r *Reader) mayBeSource(text string, stated pipeline.Level) bool {
	if r.lines > 1 || stated != pipeline.Unrated || !r.toolWouldQuote(text) {
		return false
	}
	startsLikeCode := scan.IsLetter(text[0]) || strings.IndexByte(`#}{@/_"*)`, text[0]) >= 0
	return startsLikeCode && !IsGoHeading(text) && !logs.IsWrapUp(text)
}

func (r *Reader) toolWouldQuote(text string) bool {
	switch r.head.style {
	case javac, rubocop:
		return true
	case compiler:
		hasSyntax := strings.ContainsAny(text, ";{}#(=") && !strings.HasSuffix(text, ":")
		return r.quoted || hasSyntax || strings.HasPrefix(text, "import ")
	case goTool:
		return strings.HasSuffix(r.head.message, ")") // golangci-lint names its linter.
	case python:
		return r.quoted || r.isWrapped() || scan.HasPrefix(text, "import ", "from ", "def ", "class ")
	}
	return false
}

// release settles a held line that no caret has followed: an explanation if it
// is indented, and otherwise a line of the log around.
func (r *Reader) release() {
	text := r.heldText
	r.heldText = ""
	if text == "" {
		return
	}
	if scan.Indent(text) <= r.head.indent {
		r.emitText(&r.held, text, pipeline.Entry, pipeline.Unrated)
		return
	}
	r.record.Cover(&r.held)
	if strings.HasSuffix(r.record.Text, "error:") {
		r.extend(" " + scan.Unindent(text))
	} else {
		r.quote(&r.held, text, r.weight)
	}
}

func isJavacLabel(text string) bool {
	return scan.HasPrefix(scan.Unindent(text), "symbol:", "symbol  :", "location:", "required:", "found:", "reason:")
}

func (r *Reader) explainJavac(line *pipeline.Line, body string) {
	r.record.Cover(line)
	switch label, value, _ := strings.Cut(body, ":"); strings.TrimSpace(label) {
	case "symbol":
		r.extend(" (symbol: " + strings.TrimSpace(value) + ")")
	case "location":
		r.quote(line, body, pipeline.Clue)
	default:
		r.quote(line, body, pipeline.Cause)
	}
}

// isWrapped reports whether mypy --pretty has yet to end its message.
func (r *Reader) isWrapped() bool {
	return r.notes == 0 && r.caret == 0 && strings.HasPrefix(r.record.Text, "error:") && !endsInErrorCode(r.record.Text)
}

func endsWrappedMessage(text string) bool {
	return scan.Indent(text) == 0 && endsInErrorCode(text) && !startsWithPlace(text)
}

func endsInErrorCode(text string) bool {
	code, ok := strings.CutSuffix(text, "]")
	start := scan.SkipBack(code, len(code), func(c byte) bool { return scan.IsLower(c) || c == '-' })
	if !ok || start == len(code) {
		return false
	}
	return code[:start] == "[" || strings.HasSuffix(code[:start], "  [")
}

func startsWithPlace(text string) bool {
	_, _, ok := scan.Place(text)
	return ok
}

func (r *Reader) unwrap(text string) {
	if r.heldText != "" {
		r.record.Cover(&r.held)
		r.extend(" " + r.heldText)
		r.heldText = ""
	}
	if text[0] == '[' {
		text = " " + text
	}
	r.extend(" " + text)
}
