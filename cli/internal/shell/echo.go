package shell

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pith/pith/internal/pattern"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/sinks"
)

// anyText stands for what only the shell can know.
const anyText = ".*"

// MissingEchoes returns the lines of the output that the line's own echoes printed
// and that its report lacks, masked, as far as the budget has room for them.
func (l Line) MissingEchoes(output []byte, report *sinks.Report, budget int) (missing string) {
	if len(l.Echoes) == 0 || report.Rewrite == nil {
		return ""
	}
	echoes, err := pattern.Compile("^(?:" + strings.Join(l.Echoes, "|") + ")$")
	if err != nil {
		return ""
	}
	for line := range bytes.Lines(output) {
		text := string(bytes.TrimRight(line, " \r\n"))
		if isEcho, _ := echoes.Match(text); !isEcho {
			continue
		}
		text = secrets.Untag(report.Rewrite(text)) + "\n"
		isNew := !strings.Contains("\n"+report.Text+missing, "\n"+text)
		if isNew && len(report.Text)+len(missing)+len(text) <= budget {
			missing += text
		}
	}
	return missing
}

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
	saysSomething := func(word string) bool { return strings.ReplaceAll(word, anyText, "") != "" }
	if slices.ContainsFunc(patterns, saysSomething) {
		l.Echoes = append(l.Echoes, strings.TrimSpace(strings.Join(patterns, " ")))
	}
}

func patternOf(parts []syntax.WordPart, escaped string) string {
	var source strings.Builder
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			source.WriteString(regexp.QuoteMeta(literal(parts[i:i+1], escaped)))
		case *syntax.DblQuoted:
			source.WriteString(patternOf(part.Parts, escapedInQuotes))
		case *syntax.ParamExp:
			source.WriteString(patternOfParameter(part))
		default:
			source.WriteString(anyText)
		}
	}
	return source.String()
}

func patternOfParameter(parameter *syntax.ParamExp) string {
	if parameter.Param != nil && isIn(" ? PIPESTATUS ", parameter.Param.Value) {
		return `\d+`
	}
	return anyText
}
