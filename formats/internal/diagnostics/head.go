package diagnostics

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A style says what a tool prints under the first line of a message.
type style uint8

const (
	// plain has nothing but what is indented or behind a gutter.
	plain style = iota
	// compiler may quote the source as it stands, above a caret.
	compiler
	// rubocop always does.
	rubocop
	// javac does so too, and explains below the caret.
	javac
	// goTool explains behind a tab.
	goTool
	// python may wrap the message.
	python
	// microsoft indents its explanations deeply, and its progress a little.
	microsoft
	// linker has lines that start with ">>>".
	linker
	ruff
	cmake
)

// A head is the first line of a message.
type head struct {
	place pipeline.Place
	// level is Info for a note.
	level   pipeline.Level
	message string
	style   style
	indent  int
}

// parseHead reads a line that starts with a place. Stated is the level that the
// line is known to have. If that is Unrated, the line itself must leave no
// doubt that it is a diagnostic: search results and logs start with places too.
func parseHead(text string, stated pipeline.Level) (h head, ok bool) {
	if scan.Shaped(text, clock) {
		return parseTimedHead(text[len(clock):])
	}
	h.indent = scan.Indent(text)
	text, stated = cutTag(text[h.indent:], stated)
	place, how, rest := cutPlace(text)
	if place.File == "" {
		return h, false
	}
	h.place = place
	h.style = styleOf(place.File)
	h.message, ok = scan.CutPrefix(rest, ": ", " - ")
	if file, isBracketed := strings.CutPrefix(place.File, "["); isBracketed && strings.HasSuffix(file, ".proto") {
		h.place.File = file // protolint's.
		h.message, ok = strings.CutPrefix(rest, "] ")
	}
	if !ok && how != fileOnly {
		h.message, ok = strings.CutPrefix(rest, " ")
		ok = ok && (stated != pipeline.Unrated || codeWidth(h.message) > 0)
	}
	if !ok || h.message == "" {
		return h, false
	}
	level, code := severity(h.message)
	h.level = level
	switch {
	case code == "TS":
		return h, false // The format tsc reads those.
	case how == fileOnly || how == parenthesized:
		ok = h.readMicrosoft(how, code)
		return h, ok
	case !scan.IsFile(place.File):
		if how != withColumn || !isBareFile(place.File) {
			return h, false
		}
		if level != pipeline.Unrated {
			return h, true
		}
		ok = h.rateByRule()
		return h, ok
	case level != pipeline.Unrated:
		toolNamesLevels := h.style != plain && h.style != goTool
		return h, toolNamesLevels || how == withColumn || stated != pipeline.Unrated
	case stated != pipeline.Unrated:
		hasRule := h.rateByRule()
		if !hasRule || stated == pipeline.Warn {
			h.level = stated
		}
		return h, true
	}
	if h.indent > 0 {
		return h, false
	}
	ok = h.rateFinding(how == withColumn)
	return h, ok
}

// clock is the shape of the time that Jenkins' console puts before a line.
const clock = "99:99:99 "

// parseTimedHead reads what follows a time of day. A log's lines start that way
// too, so the message must state its severity and have a code or a column.
func parseTimedHead(text string) (head, bool) {
	if scan.Shaped(text, clock) {
		return head{}, false
	}
	h, ok := parseHead(text, pipeline.Unrated)
	level, code := severity(h.message)
	isExact := code != "" || h.place.Column > 0
	return h, ok && level != pipeline.Unrated && isExact
}

// cutTag takes off what vet, kotlinc, MSBuild's nodes and the problem matchers
// of CI systems put before a place.
func cutTag(text string, stated pipeline.Level) (string, pipeline.Level) {
	const tagStarts = "vew#0123456789"
	if strings.IndexByte(tagStarts, scan.At(text, 0)) < 0 {
		return text, stated
	}
	if rest, ok := scan.CutPrefix(text, "vet: ", "e: ", "##[error]"); ok {
		return rest, pipeline.Error
	}
	if rest, ok := scan.CutPrefix(text, "w: ", "##[warning]"); ok {
		return rest, pipeline.Warn
	}
	if _, rest, ok := scan.Number(text); ok && strings.HasPrefix(rest, ">") {
		return rest[1:], stated
	}
	return text, stated
}

// severity reads the word that a message starts with, and the letters of the
// code in "error CS0103:".
func severity(message string) (level pipeline.Level, code string) {
	message, _ = scan.CutPrefix(message, "fatal ", "runtime ", "internal compiler ", "Command line ", "command line ")
	end := scan.Skip(message, 0, scan.IsLower)
	switch message[:end] {
	case "error":
		level = pipeline.Error
	case "warning", "style", "performance", "portability":
		level = pipeline.Warn
	case "note", "remark", "information", "message":
		level = pipeline.Info
	default:
		return pipeline.Unrated, ""
	}
	rest := strings.TrimPrefix(message[end:], " ")
	if width := codeWidth(rest); width > 0 {
		code = rest[:scan.Skip(rest, 0, scan.IsLetter)]
		rest = strings.TrimPrefix(rest[width:], " ")
	}
	switch {
	case scan.At(rest, 0) != ':':
		return pipeline.Unrated, ""
	case level == pipeline.Info && strings.HasSuffix(rest, "]") && strings.Contains(rest, " [SC"):
		return pipeline.Warn, code // ShellCheck's lesser findings.
	}
	return level, code
}

// codeWidth returns the length of the rule's code that text starts with: "E501".
func codeWidth(text string) int {
	letters := scan.Skip(text, 0, scan.IsUpper)
	end := scan.Skip(text, letters, scan.IsDigit)
	const minDigits = 3 // Fewer would take "P1" or "S3" for a rule.
	if letters == 0 || end-letters < minDigits || strings.IndexByte(" :/(", scan.At(text, end)) < 0 {
		return 0
	}
	return end
}

// readMicrosoft judges a line of MSVC or MSBuild, and takes the project off its end.
func (h *head) readMicrosoft(how spelling, code string) bool {
	message, project, _ := scan.CutLast(h.message, " [")
	inProject := strings.HasSuffix(project, "proj]") || strings.Contains(project, "proj::") || strings.HasSuffix(project, ".sln]")
	h.style = microsoft
	if inProject {
		h.message = message
	}
	if how == parenthesized {
		return h.level != pipeline.Unrated && (scan.IsFile(h.place.File) || strings.Contains(h.place.File, `\`))
	}
	isTool := scan.All(h.place.File, scan.IsUpper) || slices.Contains([]string{"cl", "c1", "c1xx"}, h.place.File)
	isSource := isTool || scan.IsFile(h.place.File)
	// MSBuild leaves the space before a code that is missing.
	lacksCode := scan.HasPrefix(h.message, "error : ", "warning : ")
	return isSource && (code != "" || lacksCode)
}

// rateByRule rates a linter's message by the rule that it starts with.
func (h *head) rateByRule() bool {
	message := strings.TrimPrefix(h.message, "[")
	width := codeWidth(message)
	switch isPylint := width == len("C0114") && scan.IsDigit(message[1]) && message[width] != ' '; {
	case scan.At(message, 1) == ':' && scan.At(message, 2) == ' ' && strings.IndexByte("IRCWEF", message[0]) >= 0:
		h.style = rubocop
		h.level = pipeline.Warn
		isSevere := message[0] == 'E' || message[0] == 'F'
		if isSevere && !strings.Contains(message, " [Corrected] ") {
			h.level = pipeline.Error
		}
	case isPylint:
		h.level = pipeline.Warn
		if message[0] == 'E' || message[0] == 'F' {
			h.level = pipeline.Error
		}
	case strings.HasPrefix(h.message, "[warning] "), width > 0 && scan.HasPrefix(message[width:], " warning: ", " info: ", " style: "):
		h.level = pipeline.Warn
	case width > 0 || scan.HasPrefix(h.message, "[error] ", "invalid-syntax: ", "SyntaxError: "):
		h.level = pipeline.Error
	default:
		return false
	}
	return true
}

// rateFinding rates a message that has no word of severity.
func (h *head) rateFinding(hasColumn bool) bool {
	message := h.message
	switch {
	case !hasColumn && !scan.HasPrefix(message, "[", "DL", "MD"):
		h.level = pipeline.Error
		return h.style == goTool && isGoFinding(message)
	case h.rateByRule():
		return hasColumn || h.style != goTool
	case !hasColumn || message[0] == ' ' || scan.HasPrefix(message, "* ", "*/") || scan.Contains(message, " [Error/", " [Warning/"):
		return false // Indented source behind a search's line and column, or ESLint's.
	}
	h.level = pipeline.Error
	if h.style == goTool {
		return !isOptimizerRemark(message)
	}
	isYamllint := scan.HasSuffix(h.place.File, ".yml", ".yaml") && strings.HasSuffix(message, "]")
	if isYamllint || h.style == python || strings.HasSuffix(h.place.File, ".proto") {
		return true
	}
	return !scan.HasSuffix(h.place.File, ".log", ".txt", ".out") && scan.Alarm(message) >= pipeline.Alarming
}

// isOptimizerRemark knows what go build prints with -gcflags=-m.
func isOptimizerRemark(message string) bool {
	return scan.HasPrefix(message, "can inline ", "cannot inline ", "inlining call to ", "moved to heap: ", "leaking param", "devirtualizing ", "Found Is") ||
		scan.HasSuffix(message, " escapes to heap", " escapes to heap:", " does not escape")
}
