package scan

import (
	"iter"
	"strings"
)

// Tally yields the counts of a summary whose numbers come first, with the word
// after each: "1 failed, 2 passed | 3 total".
func Tally(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for at := 0; at < len(text); at++ {
			count, rest, ok := Number(text[at:])
			if !ok {
				continue
			}
			word := strings.TrimPrefix(rest, " ")
			alone := !IsAlnum(At(text, at-1)) && At(text, at-1) != '.' && word != rest
			word = word[:Skip(word, 0, IsLetter)]
			if alone && word != "" && !yield(word, count) {
				return
			}
			at = len(text) - len(rest)
		}
	}
}

// Labelled returns the number after a label: 3 for "Failures: " in
// "Tests run: 9, Failures: 3". It is 0 if there is none.
func Labelled(text, label string) int {
	_, rest, _ := strings.Cut(text, label)
	count, _, _ := Number(Unindent(rest))
	return count
}

// CodeFrame reports whether text is a line of quoted source behind a gutter, as
// in "  4 | code" or "    |  ^~~", and whether a ">" marks it as the culprit.
func CodeFrame(text string) (isFrame, marked bool) {
	text, marked = CutPrefix(Unindent(text), ">", "❯")
	text = Unindent(text)
	text = Unindent(text[Skip(text, 0, IsDigit):])
	isFrame = HasPrefix(text, "|", "│")
	return isFrame, isFrame && marked
}
