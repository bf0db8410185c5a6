package declared

import (
	"slices"
	"strings"
	"sync"

	"github.com/pith/pith/internal/pattern"
)

// An expression is a pattern that is compiled when it is first used.
type expression struct {
	compiled func() *pattern.Pattern
	// groups are the names of those that are not there for a back-reference.
	groups []string
}

// UnmarshalText checks the syntax, where the decoder can say which line it stands in.
func (e *expression) UnmarshalText(text []byte) error {
	source := string(text)
	e.compiled = sync.OnceValue(func() *pattern.Pattern { return must(pattern.Compile(source)) })
	groups, err := pattern.GroupNames(source)
	e.groups = slices.DeleteFunc(groups, func(name string) bool { return strings.Contains(source, `\k<`+name+">") })
	return err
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
