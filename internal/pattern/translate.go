package pattern

import (
	"errors"
	"iter"
	"slices"
	"strings"
)

// wordEdges are ripgrep's spellings that regexp2 would accept and never match.
var wordEdges = map[string]string{
	`\<`: `\b(?=\w)`, `\b{start}`: `\b(?=\w)`, `\b{start-half}`: `(?<!\w)`,
	`\>`: `\b(?<=\w)`, `\b{end}`: `\b(?<=\w)`, `\b{end-half}`: `(?!\w)`,
}

var classOperators = []string{"&&", "--[", "~~"}

// translate rewrites word edges, and refuses the class operators that would
// silently mean something else.
func translate(source string) (string, error) {
	var out strings.Builder
	for token := range tokens(source) {
		if token.inClass && slices.Contains(classOperators, token.text) {
			return "", errors.New("operators within a class are not supported; use a lookahead, such as (?!b)[a-z]")
		}
		if spelling, isEdge := wordEdges[token.text]; isEdge && !token.inClass {
			token.text = spelling
		}
		out.WriteString(token.text)
	}
	return out.String(), nil
}

// A token is an escape, a class operator, the start of a lookaround, or else one byte.
type token struct {
	text    string
	inClass bool
}

func tokens(source string) iter.Seq[token] {
	return func(yield func(token) bool) {
		inClass := false
		for at := 0; at < len(source); {
			next := token{text: firstToken(source[at:], inClass), inClass: inClass}
			if !yield(next) {
				return
			}
			endsNamedClass := next.text == "]" && strings.HasSuffix(source[:at], ":") && strings.Contains(source[at+1:], "]")
			if next.text == "[" || next.text == "]" {
				inClass = next.text == "[" || endsNamedClass
			}
			at += len(next.text)
		}
	}
}

func firstToken(source string, inClass bool) string {
	if source[0] == '\\' {
		if braced, _, isClosed := strings.Cut(source, "}"); isClosed && strings.HasPrefix(source, `\b{`) {
			return braced + "}"
		}
		return source[:min(2, len(source))]
	}
	long := lookarounds
	if inClass {
		long = classOperators
	}
	for _, text := range long {
		if strings.HasPrefix(source, text) {
			return text
		}
	}
	return source[:1]
}
