package pattern

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// An edge holds the ASCII bytes that an anchored match can have at one end of
// a line, spaces and tabs aside. One look at it rules out most lines.
type edge [utf8.RuneSelf]bool

// edges are those of a pattern. One is nil if the pattern is not anchored there.
type edges struct{ first, last *edge }

func edgesOf(tree *syntax.Regexp) (found edges) {
	if tree.Op != syntax.OpConcat {
		return found
	}
	if tree.Sub[0].Op == syntax.OpBeginText {
		found.first = edgeOf(tree, false)
	}
	if tree.Sub[len(tree.Sub)-1].Op == syntax.OpEndText {
		found.last = edgeOf(tree, true)
	}
	return found
}

func edgeOf(tree *syntax.Regexp, fromEnd bool) *edge {
	found := &edge{}
	mayBeBlank := found.add(tree, fromEnd)
	if mayBeBlank {
		return nil
	}
	return found
}

// add notes the outermost bytes of what node matches, and reports whether it can match blank text.
func (e *edge) add(node *syntax.Regexp, fromEnd bool) (mayBeBlank bool) {
	switch node.Op {
	case syntax.OpLiteral:
		return e.addLiteral(string(node.Rune), fromEnd)
	case syntax.OpCharClass:
		return e.addRanges(node.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return e.addRanges([]rune{0, unicode.MaxRune})
	case syntax.OpConcat:
		parts := slices.Clone(node.Sub)
		if fromEnd {
			slices.Reverse(parts)
		}
		for _, part := range parts {
			if !e.add(part, fromEnd) {
				return false
			}
		}
		return true
	}
	isOptional := node.Op == syntax.OpStar || node.Op == syntax.OpQuest || node.Op == syntax.OpRepeat && node.Min == 0
	mayBeBlank = isOptional || len(node.Sub) == 0
	for _, part := range node.Sub {
		mayBeBlank = e.add(part, fromEnd) || mayBeBlank
	}
	return mayBeBlank
}

func (e *edge) addLiteral(text string, fromEnd bool) (isBlank bool) {
	text = strings.Trim(text, " \t")
	if text == "" {
		return true
	}
	outer, _ := utf8.DecodeRuneInString(text)
	if fromEnd {
		outer, _ = utf8.DecodeLastRuneInString(text)
	}
	lower, upper := unicode.ToLower(outer), unicode.ToUpper(outer)
	e.addRanges([]rune{outer, outer, lower, lower, upper, upper})
	return false
}

// addRanges takes pairs of a first and a last rune, and reports whether they hold a space or a tab.
func (e *edge) addRanges(ranges []rune) (hasBlank bool) {
	for pair := range slices.Chunk(ranges, 2) {
		for c := pair[0]; c <= min(pair[1], unicode.MaxASCII); c++ {
			e[c] = true
			hasBlank = hasBlank || c == ' ' || c == '\t'
		}
	}
	return hasBlank
}

func (e *edge) allows(c byte) bool { return e == nil || c < ' ' || c >= utf8.RuneSelf || e[c] }

// outerBytes are the first and last bytes of a line, spaces and tabs aside.
type outerBytes struct {
	first, last byte
	isBlank     bool
}

func outerBytesOf(text string) outerBytes {
	text = pipeline.Unpad(scan.Unindent(text))
	if text == "" {
		return outerBytes{isBlank: true}
	}
	return outerBytes{first: text[0], last: text[len(text)-1]}
}

func (e edges) allow(line outerBytes) bool {
	if line.isBlank {
		return e.first == nil && e.last == nil
	}
	return e.first.allows(line.first) && e.last.allows(line.last)
}
