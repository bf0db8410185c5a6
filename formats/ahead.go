package formats

import "iter"

// Ahead answers questions about the lines that [Format.Opens] can see. Each
// question starts again at the line after the opening one.
//
//	formats.Ahead(ahead).NonBlank().Limit(4).Any(isSummary)
type Ahead iter.Seq[string]

// Next returns the first line, or "" if there is none.
func (a Ahead) Next() string {
	for text := range a {
		return text
	}
	return ""
}

// Find returns the first line that matches.
func (a Ahead) Find(matches func(string) bool) (text string, found bool) {
	for text := range a {
		if matches(text) {
			return text, true
		}
	}
	return "", false
}

// Any reports whether a line matches.
func (a Ahead) Any(matches func(string) bool) bool {
	_, found := a.Find(matches)
	return found
}

// NonBlank leaves out the empty lines.
func (a Ahead) NonBlank() Ahead {
	return func(yield func(string) bool) {
		a(func(text string) bool { return text == "" || yield(text) })
	}
}

// Limit keeps the first n lines, of which there must be at least one. It does
// not wait for the line after them.
func (a Ahead) Limit(n int) Ahead {
	return func(yield func(string) bool) {
		seen := 0
		a(func(text string) bool {
			seen++
			return yield(text) && seen < n
		})
	}
}

// Skip leaves out the first n lines.
func (a Ahead) Skip(n int) Ahead {
	return func(yield func(string) bool) {
		seen := 0
		a(func(text string) bool {
			seen++
			return seen <= n || yield(text)
		})
	}
}

// Until keeps the lines before the first that matches.
func (a Ahead) Until(matches func(string) bool) Ahead {
	return func(yield func(string) bool) {
		a(func(text string) bool { return !matches(text) && yield(text) })
	}
}
