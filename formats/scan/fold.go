package scan

import "strings"

// Pairs is the size of a table that is indexed by [Pair].
const Pairs = 1 << 10

// Pair folds two bytes to five bits each, so that a table of the starts of
// words finds them in either case.
func Pair(first, second byte) int { return int(first&31)<<5 | int(second&31) }

// HasPrefixFold reports whether text starts with word, which must not be empty,
// in either case.
func HasPrefixFold(text, word string) bool {
	// Comparing one byte first saves most calls.
	last := len(word) - 1
	return last < len(text) && text[last]&31 == word[last]&31 && strings.EqualFold(text[:last+1], word)
}
