// Package pattern matches lines against users' regular expressions.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/dlclark/regexp2/v2"
	syntax2 "github.com/dlclark/regexp2/v2/syntax"

	"github.com/pith/pith/formats/scan"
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
	// linear is compiled at the first long line. That fails for lookaround and back-references.
	linear func() (*regexp.Regexp, error)
	screen screen
	groups []group
	meter  meter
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
		linear:       sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(translated) }),
		groups:       namedGroups(backtracking),
	}
	// A pattern with back-references gets no screen.
	if tree, err := parseLoosely(translated); err == nil {
		p.screen = screenOf(tree)
	}
	return p, nil
}

// Match reports whether the pattern matches anywhere in text. Once it has run
// away, it fails at once.
func (p *Pattern) Match(text string) (bool, error) {
	if p.meter.isOverdrawn() {
		return false, p.runaway
	}
	if !p.screen.passes(text, outerBytesOf(text)) {
		return false, nil
	}
	if len(text) > longLine {
		if linear, err := p.linear(); err == nil {
			return linear.MatchString(text), nil
		}
	}
	start := p.meter.start()
	matched, err := p.backtracking.MatchString(text)
	p.meter.stop(start, len(text), err)
	if p.meter.isOverdrawn() {
		return false, p.runaway
	}
	return matched, nil
}
