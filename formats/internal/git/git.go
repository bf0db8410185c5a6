// Package git reads diffs and git status.
package git

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
)

// Formats returns the formats of this package.
func Formats() formats.Registry { return formats.Registry{diffs, status} }

// minHash is the length of the shortest hash that git prints by default.
const minHash = 7

// cutHash splits off the object name that text starts with.
func cutHash(text string) (hash, rest string, ok bool) {
	end := scan.Skip(text, 0, func(c byte) bool { return scan.IsDigit(c) || c >= 'a' && c <= 'f' })
	return text[:end], strings.TrimPrefix(text[end:], " "), end >= minHash && (end == len(text) || text[end] == ' ')
}

// unquote decodes a path that git has written as a C string, unless that would
// put a control character into the report.
func unquote(path string) string {
	if scan.At(path, 0) != '"' {
		return path
	}
	decoded, err := strconv.Unquote(path)
	if err != nil || decoded == "" || !utf8.ValidString(decoded) || strings.ContainsFunc(decoded, unicode.IsControl) {
		return path
	}
	return decoded
}

// isNotice reports whether text is what git writes to standard error in the
// midst of its output.
func isNotice(text string) bool {
	return scan.HasPrefix(text, "warning: ", "hint: ", "The file will have its original line endings")
}
