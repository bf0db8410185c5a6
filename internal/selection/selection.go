// Package selection reads from a command line which tests it asks for, whether
// their runner is to stop at a failure, and how it is to print one.
package selection

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

// A Selection is what a command asks of one test runner. The zero value stands
// for an unknown command.
type Selection struct {
	// MaxFailures is how many failures stop the runner, or 0 if none do.
	MaxFailures int
	Mark        Mark

	filters []filter
	paths   []string
	// names are parts of the names that are asked for or, if isExact, all of them.
	names   []string
	isExact bool
}

// A Mark lets a later run tell whether it asks for the same tests.
type Mark struct {
	// Filters is a hash of the filters and paths, or 0 if there are none.
	Filters uint64 `json:"filters,string,omitempty"`
	// Build is a hash of the options that decide which tests exist, such as
	// build tags. It is 0 if the command is unknown.
	Build uint64 `json:"build,string,omitempty"`
	// Style is a hash of the options that decide how a failure is printed. It is 0 if the command is unknown.
	Style uint64 `json:"style,string,omitempty"`
}

// PrintsLike reports whether one failure reads the same under both marks, as far as is known.
func (m Mark) PrintsLike(other Mark) bool {
	return m.Style == other.Style || m.Style == 0 || other.Style == 0
}

type filter struct {
	pattern string
	selects matcher
}

// For returns what the command asks of the runner whose format has that name.
func (c Command) For(format string) Selection {
	r, isKnown := runners[strings.TrimSuffix(format, "-json")]
	if len(c.calls) == 0 || !isKnown {
		return Selection{}
	}
	p := parser{runner: r}
	for _, name := range r.variables {
		p.read(c.variable(name))
	}
	for _, arguments := range c.argumentsOf(r) {
		p.read(arguments)
	}
	if len(p.filterWords) > 0 {
		p.Mark.Filters = xxh3.HashString(strings.Join(p.filterWords, "\x00"))
	}
	p.Mark.Build = xxh3.HashString(strings.Join(p.buildWords, "\x00"))
	slices.Sort(p.styleWords)
	p.Mark.Style = xxh3.HashString(strings.Join(p.styleWords, "\x00"))
	return p.Selection
}

// Selects reports whether the command plainly asks for a test that last failed
// under the given mark.
func (s Selection) Selects(test string, failed Mark) bool {
	isOtherBuild := failed.Build != 0 && s.Mark.Build != 0 && failed.Build != s.Mark.Build
	if isOtherBuild {
		return false
	}
	if s.Mark.Filters == failed.Filters {
		return true
	}
	if len(s.paths) > 0 && !slices.ContainsFunc(s.paths, func(path string) bool { return isUnder(test, path) }) {
		return false
	}
	return s.asksByName(test) && !slices.ContainsFunc(s.filters, func(f filter) bool { return !f.selects(f.pattern, test) })
}

func (s Selection) asksByName(test string) bool {
	switch {
	case len(s.names) == 0:
		return true
	case s.isExact:
		return slices.Contains(s.names, test)
	}
	return slices.ContainsFunc(s.names, func(part string) bool { return isPartOfName(part, test) })
}

type parser struct {
	Selection
	runner                              runner
	filterWords, buildWords, styleWords []string
	// subcommand is that of the call being read, as far as it has come.
	subcommand string
}

func (p *parser) read(words []string) {
	p.subcommand = ""
	for len(words) > 0 {
		flag, value, hasValue := strings.Cut(words[0], "=")
		if !strings.HasPrefix(flag, "-") {
			p.readOperand(words[0])
			words = words[1:]
			continue
		}
		if split := p.runner.splitShortFlags(words[0]); split != nil {
			words = slices.Concat(split, words[1:])
			continue
		}
		flag = p.runner.spelling(flag)
		words = words[1:]
		if !hasValue && len(words) > 0 && p.runner.takes(flag, words[0]) {
			value = words[0]
			words = words[1:]
		}
		p.readFlag(flag, value)
	}
}

func (p *parser) readFlag(flag, value string) {
	switch r := p.runner; {
	case slices.Contains(r.stops, flag):
		p.MaxFailures = failureLimit(value)
	case slices.Contains(r.builds, flag):
		p.buildWords = append(p.buildWords, flag, value)
	case slices.Contains(r.styles, flag):
		p.styleWords = append(p.styleWords, flag+"="+value)
	case flag == r.exact:
		p.isExact = true
		p.filterWords = append(p.filterWords, flag)
	case r.filters[flag] != nil:
		p.addFilter(flag, value, r.filters[flag])
	case slices.Contains(r.opaque, flag), slices.Contains(r.switches, flag):
		p.addFilter(flag, value, matchesNothing)
	}
}

func (p *parser) addFilter(flag, pattern string, selects matcher) {
	p.filters = append(p.filters, filter{pattern, selects})
	p.filterWords = append(p.filterWords, flag, pattern)
}

func (p *parser) readOperand(word string) {
	if p.runner.namesFollow != nil {
		p.readName(word)
		return
	}
	isSubcommand := p.runner.hasSubcommands && (word == "test" || word == "discover")
	if p.runner.hasPaths && !isSubcommand {
		p.paths = append(p.paths, word)
		p.filterWords = append(p.filterWords, word)
	}
}

func (p *parser) readName(word string) {
	switch {
	case slices.Contains(p.runner.namesFollow, p.subcommand):
		p.names = append(p.names, word)
		p.filterWords = append(p.filterWords, word)
	case strings.HasPrefix(word, "+"): // A toolchain.
	default:
		p.subcommand = strings.TrimSpace(p.subcommand + " " + word)
	}
}

func failureLimit(value string) int {
	if value == "false" {
		return 0
	}
	limit, err := strconv.Atoi(value)
	if err != nil {
		return 1
	}
	return limit
}
