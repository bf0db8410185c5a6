package pattern

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/formats/scan"
)

// A filter rules out most lines at a fraction of an engine's cost: a match needs
// one of its words, in any case.
type filter struct {
	words []string
	// starts is set for the first two bytes of each word.
	starts [scan.Pairs]bool
}

// foldToASCII are the letters that (?i) takes for k, s and i.
var foldToASCII = []string{"\u212a", "\u017f", "\u0130"}

// filtersOf returns the filters that all matches of an expression pass,
// but for those that add nothing to its literals.
func filtersOf(tree *syntax.Regexp, literals []string) (filters []*filter) {
	for _, words := range needed(tree) {
		if len(words) == 1 && slices.ContainsFunc(literals, func(literal string) bool { return strings.Contains(literal, words[0]) }) {
			continue
		}
		f := &filter{words: slices.Concat(words, foldToASCII)}
		for _, word := range f.words {
			f.starts[scan.Pair(word[0], word[1])] = true
		}
		filters = append(filters, f)
	}
	return filters
}

// needed returns lists of words such that a match has one of each list.
func needed(node *syntax.Regexp) (lists [][]string) {
	switch node.Op {
	case syntax.OpLiteral:
		for word := range strings.FieldsFuncSeq(string(node.Rune), func(r rune) bool { return r >= utf8.RuneSelf }) {
			if len(word) >= 2 {
				lists = append(lists, []string{word})
			}
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, part := range node.Sub {
			lists = append(lists, needed(part)...)
		}
	case syntax.OpAlternate:
		var words []string
		for _, choice := range node.Sub {
			ofChoice := needed(choice)
			if len(ofChoice) == 0 {
				return nil
			}
			words = append(words, slices.MaxFunc(ofChoice, func(a, b []string) int { return len(a[0]) - len(b[0]) })...)
		}
		return [][]string{words}
	}
	return lists
}

func (f *filter) passes(text string) bool {
	for at := 1; at < len(text); at++ {
		if !f.starts[scan.Pair(text[at-1], text[at])] {
			continue
		}
		for _, word := range f.words {
			if scan.HasPrefixFold(text[at-1:], word) {
				return true
			}
		}
	}
	return false
}
