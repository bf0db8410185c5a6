package pattern

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// A screen rules out most lines at a fraction of an engine's cost. The zero value rules out none.
type screen struct {
	edges edges
	// Every match starts the line with prefix, and holds each of the literals.
	prefix   string
	literals []string
	filters  []*filter
}

func screenOf(tree *syntax.Regexp) screen {
	literals := literalsOf(tree)
	s := screen{edges: edgesOf(tree), literals: literals, filters: filtersOf(tree, literals)}
	startsWithLiteral := tree.Op == syntax.OpConcat && tree.Sub[0].Op == syntax.OpBeginText && isExact(tree.Sub[1])
	if startsWithLiteral {
		s.prefix = literals[0]
		s.literals = literals[1:]
	}
	// A space or a comma is in most lines.
	s.literals = slices.DeleteFunc(s.literals, func(literal string) bool { return len(literal) == 1 })
	return s
}

// literalsOf returns, in order, the texts that all matches of an expression hold.
func literalsOf(node *syntax.Regexp) (literals []string) {
	if isExact(node) {
		return []string{string(node.Rune)}
	}
	if node.Op == syntax.OpCapture || node.Op == syntax.OpPlus || node.Op == syntax.OpConcat {
		for _, part := range node.Sub {
			literals = append(literals, literalsOf(part)...)
		}
	}
	return literals
}

// isExact reports whether node matches just one run of bytes. The replacement
// character does not: it also matches any byte that is not UTF-8.
func isExact(node *syntax.Regexp) bool {
	return node.Op == syntax.OpLiteral && node.Flags&syntax.FoldCase == 0 && !slices.Contains(node.Rune, utf8.RuneError)
}

func (s *screen) passes(text string, outer outerBytes) bool {
	if !s.edges.allow(outer) || !strings.HasPrefix(text, s.prefix) {
		return false
	}
	for _, literal := range s.literals {
		if !strings.Contains(text, literal) {
			return false
		}
	}
	for _, filter := range s.filters {
		if !filter.passes(text) {
			return false
		}
	}
	return true
}

// lookarounds open the groups that the standard parser does not know.
var lookarounds = []string{"(?=", "(?!", "(?<=", "(?<!"}

// parseLoosely returns the tree of an expression without its lookarounds, which
// matches all that the expression does.
func parseLoosely(source string) (*syntax.Regexp, error) {
	const name = "lookaround__"
	var marked strings.Builder
	for token := range tokens(source) {
		if slices.Contains(lookarounds, token.text) {
			token.text = "(?P<" + name + ">"
		}
		marked.WriteString(token.text)
	}
	tree, err := syntax.Parse(marked.String(), syntax.Perl)
	if err != nil {
		return nil, err
	}
	emptyGroups(tree, name)
	return tree, nil
}

func emptyGroups(node *syntax.Regexp, name string) {
	if node.Name == name {
		*node = syntax.Regexp{Op: syntax.OpEmptyMatch}
	}
	for _, part := range node.Sub {
		emptyGroups(part, name)
	}
}
