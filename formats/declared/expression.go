package declared

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/pith/pith/internal/pattern"
)

// An expression is a pattern that is compiled when it is first used.
type expression struct {
	source   string
	compiled func() *pattern.Pattern
}

// UnmarshalText leaves the syntax to [expression.groups], which a built-in file need not pay for.
func (e *expression) UnmarshalText(text []byte) error {
	e.source = string(text)
	e.compiled = sync.OnceValue(func() *pattern.Pattern { return must(pattern.Compile(e.source)) })
	return nil
}

// groups returns the names of those that are not there for a back-reference, or says what is wrong with the pattern.
func (e *expression) groups() ([]string, error) {
	if e.compiled == nil {
		return nil, errors.New("must be a pattern") // The decoder lets a table through.
	}
	names, err := pattern.GroupNames(e.source)
	return slices.DeleteFunc(names, func(name string) bool { return strings.Contains(e.source, `\k<`+name+">") }), err
}

func (e *expression) matches(text string) bool { return must(e.compiled().Match(text)) }

// must panics with an error, such as that of a pattern that runs away. That is
// how a format gives up: the report gets a warning, and the rest is read as a log.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
