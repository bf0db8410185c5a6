package causes

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/stages/internal/normalize"
)

// commonWords are those of assertions, and the values that any bug can give.
var commonWords = strings.Fields(`true false nil null none undefined nan ok err some
	assert assertion assertionerror assertionfailederror error failed failure fail expect expected received actual got want
	value values to be is not in was but should of a an the equal truthy falsy tobe toequal org opentest4j java lang junit`)

var escapes = strings.NewReplacer(`\n`, " ", `\r`, " ", `\t`, " ")

func isPunctuation(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// hasTellingWords reports whether text has so many words that are neither common nor numbers.
func hasTellingWords(text string, count int) bool {
	for word := range strings.FieldsFuncSeq(text, isPunctuation) {
		if !scan.IsDigit(word[0]) && !slices.Contains(commonWords, strings.ToLower(word)) {
			count--
		}
		if count == 0 {
			return true
		}
	}
	return false
}

// isVague reports whether unrelated bugs may well have this message.
func isVague(message string) bool { return !hasTellingWords(message, 2) }

// isPlain reports whether a value is a number, a truth value or nothing. The
// string "undefined" is none of these: some code has put it together.
func isPlain(value string) bool {
	isString := scan.HasPrefix(value, `"`, "'") && strings.ContainsFunc(value, unicode.IsLetter)
	return !isString && !hasTellingWords(value, 1)
}

// isSymbol reports whether a fragment has no word, and is more than the brackets of an empty value.
func isSymbol(fragment string) bool {
	hasWord := strings.ContainsFunc(escapes.Replace(fragment), func(r rune) bool { return !isPunctuation(r) })
	return !hasWord && strings.Trim(fragment, `"'[]{}()<>`) != ""
}

// isRareSymbol reports whether a fragment is a symbol that two bugs would hardly both produce.
func isRareSymbol(fragment string) bool { return isSymbol(fragment) && fragment[0] >= utf8.RuneSelf }

// addedSymbol returns the symbol by which alone two values differ, once or many times, or "".
func addedSymbol(a, b string) string {
	if len(a) > len(b) {
		a, b = b, a
	}
	at := scan.CommonPrefix(a, b)
	if at == len(b) || b[at] >= utf8.RuneSelf {
		return ""
	}
	symbol := b[at : at+1]
	if !isSymbol(symbol) || strings.ReplaceAll(a, symbol, "") != strings.ReplaceAll(b, symbol, "") {
		return ""
	}
	return symbol
}

// isReordered reports whether two lists have the same elements in another order.
func isReordered(a, b string) bool {
	if len(a) != len(b) || !strings.ContainsAny(a, ", &") {
		return false
	}
	aWords, bWords := strings.FieldsFunc(a, isPunctuation), strings.FieldsFunc(b, isPunctuation)
	slices.Sort(aWords)
	slices.Sort(bWords)
	return slices.Equal(aWords, bWords) && slices.Equal(sortedBytes(a), sortedBytes(b))
}

func sortedBytes(text string) []byte { return slices.Sorted(slices.Values([]byte(text))) }

// sortOf names the sort of a fragment, for telling how alike two differences are.
func sortOf(fragment string) string {
	switch {
	case fragment == "":
		return " nothing"
	case isSymbol(fragment):
		return " symbol"
	case strings.ContainsFunc(fragment, unicode.IsLetter):
		return " word"
	}
	return " number"
}

// lastWord returns the end of text from its last word on, or "" if it has no word.
func lastWord(text string) string {
	end := scan.SkipBack(text, len(text), func(c byte) bool { return !scan.IsLetter(c) })
	if end == 0 {
		return ""
	}
	return text[scan.SkipBack(text, end, scan.IsLetter):]
}

func withoutNumbers(text string) string { return string(normalize.Append(nil, text)) }

func wordsOf(text string) string {
	return strings.Join(strings.FieldsFunc(withoutNumbers(" "+text), func(r rune) bool {
		return strings.ContainsRune(` :()"'`, r)
	}), " ")
}

// shapeOf returns the start of a message without numbers and quoted values.
func shapeOf(message string) string {
	const length = 80
	var shape strings.Builder
	for at := 0; at < len(message) && shape.Len() < length; at++ {
		c := message[at]
		isInWord := at > 0 && scan.IsLetter(message[at-1])
		opensQuote := !isInWord && strings.IndexByte("\"'`", c) >= 0
		switch {
		case opensQuote:
			at = endOfQuote(message, at)
		case !scan.IsDigit(c):
			shape.WriteByte(c)
		}
	}
	return shape.String()
}

func endOfQuote(text string, open int) int {
	at := open + 1
	for at < len(text) && text[at] != text[open] {
		if text[at] == '\\' {
			at++
		}
		at++
	}
	return at
}

// fragmentKey keeps the numbers of a short fragment, since there they are the difference.
func fragmentKey(fragment string) string {
	const wordsOfSentence = 3
	if hasTellingWords(fragment, wordsOfSentence) {
		return withoutNumbers(fragment)
	}
	return fragment
}
