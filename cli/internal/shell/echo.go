package shell

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pith/pith/internal/pattern"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/sinks"
)

// anyText stands for what only the shell can know.
const anyText = ".*"

// escapedNewline is the pattern for a backslash and an n.
const escapedNewline = `\\n`

// MissingEchoes returns the lines of the output that the line's own echoes printed
// and that its report lacks, masked, as far as the budget has room for them.
func (l Line) MissingEchoes(output []byte, report *sinks.Report, budget int) (missing string) {
	if len(l.Echoes) == 0 || report.Rewrite == nil {
		return ""
	}
	echoes, err := pattern.Compile("^ *(?:" + strings.Join(l.Echoes, "|") + ")$")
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

// addEcho notes the lines that an echo or a printf prints. One of which nothing
// is known could not be found again, so it counts as other output.
func (l *Line) addEcho(call *syntax.CallExpr) {
	var patterns []string
	switch words := Words(call); Program(words) {
	case "echo":
		patterns = patternsOfEcho(call.Args[1:])
	case "printf":
		patterns = patternsOfPrintf(call.Args[1:])
	}
	for _, source := range patterns {
		source = strings.TrimSpace(source)
		switch {
		case strings.TrimSpace(strings.ReplaceAll(source, anyText, "")) != "":
			l.Echoes = append(l.Echoes, source)
		case source != "":
			l.printsMore = true
		}
	}
}

func patternsOfEcho(arguments []*syntax.Word) []string {
	var patterns []string
	for _, word := range arguments {
		if !isIn(" -e -n ", word.Lit()) {
			patterns = append(patterns, patternOf(word.Parts, escapedOutsideQuotes))
		}
	}
	source := strings.Join(patterns, " ")
	// Whether \n ends a line depends on the shell and its flags.
	if strings.Contains(source, escapedNewline) {
		source += "\n" + strings.ReplaceAll(source, escapedNewline, "\n")
	}
	return strings.Split(source, "\n")
}

// printfVerb matches a plain %s or %d in the pattern of a format.
var printfVerb = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[sd]`) })

// patternsOfPrintf knows formats with just \n, %s and %d, and an argument for each verb.
func patternsOfPrintf(arguments []*syntax.Word) []string {
	if len(arguments) == 0 {
		return nil
	}
	format := patternOf(arguments[0].Parts, escapedOutsideQuotes)
	texts := printfVerb().Split(strings.ReplaceAll(format, escapedNewline, "\n"), -1)
	rest := strings.Join(texts, "")
	if len(texts) != len(arguments) || strings.Contains(rest, "%") || strings.Contains(rest, `\\`) {
		return []string{anyText}
	}
	pieces := []string{texts[0]}
	for i, word := range arguments[1:] {
		pieces = append(pieces, patternOf(word.Parts, escapedOutsideQuotes), texts[i+1])
	}
	return strings.Split(strings.Join(pieces, ""), "\n")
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
