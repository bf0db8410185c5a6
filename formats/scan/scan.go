// Package scan holds the small text tests that formats share. They stand in
// for regular expressions, which are too slow for every line and cost start-up
// time even when unused.
package scan

import (
	"sort"
	"strings"
)

// At returns text[i], or 0 if i is out of range.
func At(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// IsUpper reports whether c is an ASCII capital.
func IsUpper(c byte) bool { return c-'A' <= 'Z'-'A' }

// IsLower reports whether c is an ASCII small letter.
func IsLower(c byte) bool { return c-'a' <= 'z'-'a' }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return IsLower(c | 0x20) }

// IsAlnum reports whether c is an ASCII letter or digit.
func IsAlnum(c byte) bool { return IsLetter(c) || IsDigit(c) }

// Set returns a table of the ASCII letters and digits, and the other bytes given.
func Set(others string) (set [256]bool) {
	for c := range set {
		set[c] = IsAlnum(byte(c)) || strings.IndexByte(others, byte(c)) >= 0
	}
	return set
}

// Skip returns the first position from start on whose byte fails test.
func Skip(text string, start int, test func(byte) bool) int {
	for start < len(text) && test(text[start]) {
		start++
	}
	return start
}

// SkipBack returns the start of the run of bytes before end that pass test.
func SkipBack(text string, end int, test func(byte) bool) int {
	for end > 0 && test(text[end-1]) {
		end--
	}
	return end
}

// All reports whether text is not empty and all its bytes pass test.
func All(text string, test func(byte) bool) bool {
	return text != "" && Skip(text, 0, test) == len(text)
}

// Indent returns the number of spaces and tabs that text starts with.
func Indent(text string) int {
	n := 0
	for n < len(text) && (text[n] == ' ' || text[n] == '\t') {
		n++
	}
	return n
}

// Unindent returns text without its indentation.
func Unindent(text string) string { return text[Indent(text):] }

// Number reads the digits that text starts with.
func Number(text string) (n int, rest string, ok bool) {
	const maxDigits = 15
	end := Skip(text, 0, IsDigit)
	if end == 0 || end > maxDigits {
		return 0, text, false
	}
	for _, digit := range []byte(text[:end]) {
		n = n*10 + int(digit-'0')
	}
	return n, text[end:], true
}

// HasPrefix reports whether text starts with one of the prefixes.
func HasPrefix(text string, prefixes ...string) bool {
	_, ok := CutPrefix(text, prefixes...)
	return ok
}

// CutPrefix returns text without the first of the prefixes that it starts with.
func CutPrefix(text string, prefixes ...string) (rest string, ok bool) {
	for _, prefix := range prefixes {
		// Comparing one byte first saves most calls.
		if At(text, 0) == At(prefix, 0) && strings.HasPrefix(text, prefix) || prefix == "" {
			return text[len(prefix):], true
		}
	}
	return text, false
}

// HasSuffix reports whether text ends with one of the suffixes.
func HasSuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if At(text, len(text)-1) == At(suffix, len(suffix)-1) && strings.HasSuffix(text, suffix) || suffix == "" {
			return true
		}
	}
	return false
}

// Contains reports whether text holds one of the parts.
func Contains(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// CutLast is strings.Cut at the last separator, which must not be empty.
func CutLast(text, separator string) (before, after string, ok bool) {
	// strings.LastIndex sets up a rolling hash, which costs more than a line does.
	for end := len(text) - len(separator) + 1; end > 0; {
		end = strings.LastIndexByte(text[:end], separator[0])
		if end >= 0 && strings.HasPrefix(text[end:], separator) {
			return text[:end], text[end+len(separator):], true
		}
	}
	return text, "", false
}

// CommonPrefix returns how many bytes a and b share at their start.
func CommonPrefix(a, b string) int {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// LongestMatch returns where the longest start of part first stands in text, and its length.
func LongestMatch(text, part string) (at, length int) {
	length = sort.Search(len(part), func(n int) bool { return !strings.Contains(text, part[:n+1]) })
	return strings.Index(text, part[:length]), length
}

// Between returns what stands between the first open and the next end.
func Between(text, open, end string) (inner string, ok bool) {
	_, text, ok = strings.Cut(text, open)
	if ok {
		inner, _, ok = strings.Cut(text, end)
	}
	return inner, ok
}

// Shaped reports whether text starts like shape, in which 9 stands for any digit.
func Shaped(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if text[i] != shape[i] && (shape[i] != '9' || !IsDigit(text[i])) {
			return false
		}
	}
	return true
}

// IsRuler reports whether text is a line drawn with punctuation: "-----", "^~~~".
func IsRuler(text string) bool {
	return text != "" && strings.Trim(text, " \t-=_*#~^+|─━═⎯") == ""
}
