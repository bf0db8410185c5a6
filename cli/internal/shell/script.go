// Package shell reads the shell lines of coding agents, and decides whose output pith reduces.
package shell

import (
	"errors"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxScript also bounds how deep the parser recurses.
const maxScript = 64 << 10

// Parse reads a line in Bash's syntax.
func Parse(text string) (*syntax.File, error) {
	if len(text) > maxScript || strings.TrimSpace(text) == "" {
		return nil, errors.New("it is empty or too long")
	}
	return syntax.NewParser().Parse(strings.NewReader(text), "")
}

// Program returns a call's program, without its folder and .exe.
func Program(words []string) string {
	if len(words) == 0 || words[0] == "" {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(words[0], `\`, "/"))), ".exe")
}

// Words returns a call's words without their quotes, and without the parts
// that only a shell can know.
func Words(call *syntax.CallExpr) []string {
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = literal(word.Parts, escapedOutsideQuotes)
	}
	return words
}

// A backslash goes away before these characters. Outside quotes a shell drops
// it before any other too, but there it is more likely part of a Windows path.
const (
	escapedInQuotes      = "$`\"\\"
	escapedOutsideQuotes = escapedInQuotes + "' <>|&;()*?![]{}#~=,@:^"
)

func literal(parts []syntax.WordPart, escaped string) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(part.Value, escaped))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(literal(part.Parts, escapedInQuotes))
		}
	}
	return text.String()
}

func unescape(text, escaped string) string {
	var plain strings.Builder
	for at := 0; at < len(text); at++ {
		if text[at] == '\\' && at+1 < len(text) && strings.IndexByte(escaped, text[at+1]) >= 0 {
			at++
		}
		plain.WriteByte(text[at])
	}
	return plain.String()
}

// Quote writes text as one word for a POSIX shell.
func Quote(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Join writes words as a line for a POSIX shell.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}
