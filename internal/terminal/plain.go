package terminal

import (
	"fmt"
	"strings"
	"unicode"
)

// carriageReturns that are still in a text are data, such as a JSON string's, and redraw nothing.
var carriageReturns = strings.NewReplacer("\r\n", "\n", "\r", " ")

// Plain is [Clean] for a string that a reader will see. It also spells out the
// characters that would steer a terminal or reorder the text, as in \u202e, so
// that two values that differ only in those do not look the same.
func Plain(text string) string {
	if !mayHaveControls(text) {
		return text
	}
	text = carriageReturns.Replace(strings.TrimRight(text, "\r"))
	cleaned, _ := Clean([]byte(text), func([]byte) int { return 0 })
	var plain strings.Builder
	for _, r := range string(cleaned) {
		switch {
		case r == bell || r == '\f':
			// Programs print these for effect, and they are no part of a value.
		case isControl(r):
			fmt.Fprintf(&plain, `\u%04x`, r)
		default:
			plain.WriteRune(r)
		}
	}
	return plain.String()
}

func mayHaveControls(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return strings.ContainsFunc(text[i:], isControl)
		}
	}
	return false
}

func isControl(r rune) bool {
	if r == '\t' || r == '\n' {
		return false
	}
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
