package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// anyText stands for what only the shell can know.
const anyText = ".*"

// addEcho notes the line that an echo prints, unless nothing is known of it.
func (l *Line) addEcho(call *syntax.CallExpr) {
	if Program(Words(call)) != "echo" {
		return
	}
	var patterns []string
	for _, word := range call.Args[1:] {
		if !isIn(" -e -n ", word.Lit()) {
			patterns = append(patterns, patternOf(word.Parts, escapedOutsideQuotes))
		}
	}
	saysSomething := func(pattern string) bool { return strings.ReplaceAll(pattern, anyText, "") != "" }
	if slices.ContainsFunc(patterns, saysSomething) {
		l.Echoes = append(l.Echoes, "^"+strings.TrimSpace(strings.Join(patterns, " "))+"$")
	}
}

func patternOf(parts []syntax.WordPart, escaped string) string {
	var pattern strings.Builder
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			pattern.WriteString(regexp.QuoteMeta(literal(parts[i:i+1], escaped)))
		case *syntax.DblQuoted:
			pattern.WriteString(patternOf(part.Parts, escapedInQuotes))
		case *syntax.ParamExp:
			pattern.WriteString(patternOfParameter(part))
		default:
			pattern.WriteString(anyText)
		}
	}
	return pattern.String()
}

func patternOfParameter(parameter *syntax.ParamExp) string {
	if parameter.Param != nil && isIn(" ? PIPESTATUS ", parameter.Param.Value) {
		return `\d+`
	}
	return anyText
}
