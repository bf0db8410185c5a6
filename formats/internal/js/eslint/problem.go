package eslint

import (
	"strings"

	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A problem is one finding, in any of the formats.
type problem struct {
	place         pipeline.Place
	level         pipeline.Level
	message, rule string
}

func (p *problem) record(line *pipeline.Line) *pipeline.Record {
	record := runner.NewBrief(line, pipeline.Diagnostic, p.level, withRule(p.message, p.rule))
	record.Place = p.place
	return record
}

func withRule(message, rule string) string {
	if rule == "" {
		return message
	}
	return message + " (" + rule + ")"
}

func levelOf(word string) pipeline.Level {
	switch word {
	case "error", "Error", "Error:":
		return pipeline.Error
	case "warning", "Warning", "Warning:":
		return pipeline.Warn
	}
	return pipeline.Unrated
}

// parseRow reads "  1:7  error  message  rule" under a file's name, and the
// "1:7  Error: message  rule" of next lint.
func parseRow(text string) (p problem, ok bool) {
	p.place.Line, text, ok = scan.Number(scan.Unindent(text))
	text, found := strings.CutPrefix(text, ":")
	if !ok || !found {
		return p, false
	}
	p.place.Column, text, ok = scan.Number(text)
	word, message, _ := strings.Cut(scan.Unindent(text), " ")
	p.level = levelOf(word)
	p.message, p.rule = cutRule(scan.Unindent(message))
	return p, ok && p.level != pipeline.Unrated && strings.HasPrefix(text, "  ")
}

// cutRule splits off the last column, which a parsing error lacks.
func cutRule(text string) (message, rule string) {
	start := strings.LastIndexByte(text, ' ') + 1
	rule = text[start:]
	if !strings.HasSuffix(text[:start], "  ") || !isRule(rule) {
		return text, ""
	}
	return strings.TrimRight(text[:start], " "), rule
}

func isRule(word string) bool {
	first := scan.At(word, 0)
	return (scan.IsLower(first) || first == '@') && scan.IsAlnum(word[len(word)-1])
}

// parseLine reads the formats that have a whole problem on each line.
func parseLine(text string) (p problem, ok bool) {
	if found, ok := parseUnix(text); ok {
		return found, true
	}
	return parseCompact(text)
}

// parseUnix reads "a.js:1:7: message [Error/rule]".
func parseUnix(text string) (p problem, ok bool) {
	p, ok = parseUnixEnd(text)
	if !ok {
		return p, false
	}
	p.place, text, _ = scan.Place(p.message)
	p.message, ok = strings.CutPrefix(text, ": ")
	return p, ok && p.place.File != ""
}

// parseUnixEnd reads "message [Error/rule]", the last line of a problem.
func parseUnixEnd(text string) (p problem, ok bool) {
	text, ok = strings.CutSuffix(text, "]")
	message, tag, found := scan.CutLast(text, " [")
	if !ok || !found {
		return p, false
	}
	word, rule, _ := strings.Cut(tag, "/")
	p = problem{level: levelOf(word), message: message, rule: rule}
	return p, p.level != pipeline.Unrated && scan.IsUpper(word[0])
}

// parseUnixStart reads "a.js:1:7: message", the first of a problem's several lines.
func parseUnixStart(text string) (p problem, ok bool) {
	p.place, text, _ = scan.Place(text)
	p.message, ok = strings.CutPrefix(text, ": ")
	isScript := scan.HasSuffix(p.place.File, "js", "ts", "sx", ".vue", ".svelte", ".astro")
	return p, ok && isScript && p.place.Column > 0
}

// parseCompact reads "a.js: line 1, col 7, Error - message (rule)".
func parseCompact(text string) (p problem, ok bool) {
	p.place.File, text, ok = strings.Cut(text, ": line ")
	if !ok {
		return p, false
	}
	p.place.Line, text, _ = scan.Number(text)
	text, ok = strings.CutPrefix(text, ", col ")
	if !ok {
		return p, false
	}
	p.place.Column, text, _ = scan.Number(text)
	word, message, _ := strings.Cut(strings.TrimPrefix(text, ", "), " - ")
	p.level = levelOf(word)
	p.message = message
	return p, p.level != pipeline.Unrated
}
