// Package pattern matches lines against users' regular expressions.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/dlclark/regexp2/v2"
	syntax2 "github.com/dlclark/regexp2/v2/syntax"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/lazy"
)

// longLine is where even a harmless pattern can take a backtracking engine
// seconds, so the linear one takes over if it can.
const longLine = 2 << 10

// ErrRunaway is wrapped by the error for a pattern that takes too long.
var ErrRunaway = errors.New("takes too long")

// A Pattern is a compiled expression in ripgrep's everyday syntax, with
// lookaround and back-references. It is safe for concurrent use.
type Pattern struct {
	runaway      error
	backtracking *regexp2.Regexp
	// linear is compiled at the first long line. It is nil if there is no such form.
	linear func() *regexp.Regexp
	// literal is the longest text that every match holds, letter for letter.
	literal string
	filters []*filter
	edges   edges
	groups  []group
	meter   meter
}

// Compile returns the pattern for source, or an error that says what is wrong.
func Compile(source string) (*Pattern, error) { return compile(source, "") }

// CompileAnyCase is [Compile] for a pattern that ignores case.
func CompileAnyCase(source string) (*Pattern, error) { return compile(source, "(?i)") }

// GroupNames returns the names of the named groups in source, or says what is
// wrong with it. That takes a fraction of the time of compiling it.
func GroupNames(source string) ([]string, error) {
	translated, err := translate(source)
	if err != nil {
		return nil, fmt.Errorf("bad pattern: %w", err)
	}
	tree, err := syntax2.Parse(translated, syntax2.ParseOptions{RegexOptions: syntax2.RE2})
	if err != nil {
		return nil, fmt.Errorf("bad pattern: %w", err)
	}
	return withoutNumbers(tree.Caplist), nil
}

// withoutNumbers leaves out the groups that have only a number for a name.
func withoutNumbers(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return scan.All(name, scan.IsDigit) })
}

func compile(source, flags string) (*Pattern, error) {
	translated, err := translate(flags + source)
	if err != nil {
		return nil, fmt.Errorf("bad pattern %q: %w", source, err)
	}
	backtracking, err := regexp2.Compile(translated, regexp2.RE2)
	if err != nil {
		return nil, fmt.Errorf("bad pattern %q: %w; put a backslash before punctuation that is meant as text", source, err)
	}
	backtracking.MatchTimeout = lineTimeout
	p := &Pattern{
		runaway:      fmt.Errorf("pattern %q %w: avoid a repeat within a repeat, such as (a+)+", source, ErrRunaway),
		backtracking: backtracking,
		groups:       namedGroups(backtracking),
	}
	tree, err := syntax.Parse(translated, syntax.Perl)
	if err != nil {
		return p, nil // Lookaround and back-references have no linear form, and get no filters.
	}
	p.linear = lazy.Regexp(translated)
	p.literal = longestLiteral(tree)
	if len(p.literal) < minLiteral {
		p.filters = filtersOf(tree)
	}
	p.edges = edgesOf(tree)
	return p, nil
}

// Match reports whether the pattern matches anywhere in text. Once it has run
// away, it fails at once.
func (p *Pattern) Match(text string) (bool, error) {
	if p.meter.isOverdrawn() {
		return false, p.runaway
	}
	if !p.edges.allow(outerBytesOf(text)) || !p.passesFilters(text) {
		return false, nil
	}
	if len(text) > longLine && p.linear != nil {
		return p.linear().MatchString(text), nil
	}
	start := p.meter.start()
	matched, err := p.backtracking.MatchString(text)
	p.meter.stop(start, len(text), err)
	if p.meter.isOverdrawn() {
		return false, p.runaway
	}
	return matched, nil
}

func (p *Pattern) passesFilters(text string) bool {
	if !strings.Contains(text, p.literal) {
		return false
	}
	for _, filter := range p.filters {
		if !filter.passes(text) {
			return false
		}
	}
	return true
}

// wordEdges are ripgrep's spellings that regexp2 would accept and never match.
var wordEdges = [][2]string{
	{`\<`, `\b(?=\w)`}, {`\b{start}`, `\b(?=\w)`}, {`\b{start-half}`, `(?<!\w)`},
	{`\>`, `\b(?<=\w)`}, {`\b{end}`, `\b(?<=\w)`}, {`\b{end-half}`, `(?!\w)`},
}

// translate rewrites word edges, and refuses the class operators that would
// silently mean something else.
func translate(source string) (string, error) {
	var out strings.Builder
	inClass := false
	for rest := source; rest != ""; {
		size, text := 1, rest[:1]
		switch {
		case rest[0] == '\\':
			size = min(2, len(rest))
			text = rest[:size]
			for _, edge := range wordEdges {
				if !inClass && strings.HasPrefix(rest, edge[0]) {
					size = len(edge[0])
					text = edge[1]
				}
			}
		case inClass && startsWithClassOperator(rest):
			return "", errors.New("operators within a class are not supported; use a lookahead, such as (?!b)[a-z]")
		case rest[0] == '[' || rest[0] == ']':
			inClass = rest[0] == '[' || strings.HasSuffix(out.String(), ":") && strings.Contains(rest[1:], "]")
		}
		out.WriteString(text)
		rest = rest[size:]
	}
	return out.String(), nil
}

func startsWithClassOperator(text string) bool {
	return slices.ContainsFunc([]string{"&&", "--[", "~~"}, func(operator string) bool { return strings.HasPrefix(text, operator) })
}
