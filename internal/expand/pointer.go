package expand

import (
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/jsonscan"
)

// A pointer selects a value of a JSON document: "/items/3". Its last step may
// be a range of elements: "/items/3-9". "J7" before it names the document that
// starts in line 7, and "S7" the series of documents there, as one array.
type pointer struct {
	text string
	// line is 0 for the first document that has the value.
	line   int
	series bool
	steps  []step
}

// A step is a key or an index, depending on what it meets.
type step struct {
	// keys are the step as typed, and with its percent escapes decoded.
	keys [2]string
	// first and last are indexes, both included. Last is -1 if it is no index.
	first, last int
	isRange     bool
}

func parsePointer(selector string) *pointer {
	p, path := &pointer{text: selector, series: selector[0] == 'S'}, selector
	if p.series || selector[0] == 'J' {
		p.line, path, _ = scan.Number(selector[1:])
		if p.line == 0 {
			return nil
		}
	}
	if path != "" && path[0] != '/' {
		return nil
	}
	if p.series && path == "" {
		path = "/0-"
	}
	for token := range jsontext.Pointer(path).Tokens() {
		p.steps = append(p.steps, parseStep(token))
	}
	return p
}

func parseStep(token string) step {
	parsed := step{keys: [2]string{token, token}, last: -1}
	if decoded, err := url.PathUnescape(token); err == nil {
		parsed.keys[1] = decoded
	}
	from, to, isRange := strings.Cut(token, "-")
	first, rest, ok := scan.Number(from)
	if !ok || rest != "" {
		return parsed
	}
	parsed.first = first
	parsed.isRange = isRange
	switch last, rest, ok := scan.Number(to); {
	case !isRange:
		parsed.last = first
	case to == "":
		parsed.last = math.MaxInt
	case ok && rest == "":
		parsed.last = last
	}
	return parsed
}

// A match is a value that a pointer selects, at offsets of its document's text.
type match struct {
	start, stop int64
	// inRange says that it is one of a range of elements.
	inRange bool
}

// A search follows a pointer through the tokens of a document.
type search struct {
	steps []step
	// path holds the open objects and arrays that the pointer leads through.
	path []container
	// key is that of the value that comes next on the path.
	key   string
	depth int
	// target has begun, if within is set.
	target match
	within bool
	// over says that there can be no further match.
	over bool
}

type container struct {
	isArray bool
	count   int
}

func newSearch(p *pointer) *search {
	s := &search{steps: p.steps}
	if p.series {
		s.path = []container{{isArray: true}}
		s.depth = 1
	}
	return s
}

// read takes the next token, and reports whether it completes the target.
func (s *search) read(token *jsonscan.Token) bool {
	depth := s.depth
	if token.Kind.Opens() {
		s.depth++
	} else if token.Kind == jsonscan.End {
		s.depth--
	}
	switch {
	case s.within:
		s.target.stop = token.Stop
	case depth > len(s.path):
	case token.Kind == jsonscan.Key:
		s.key = token.Text
	case token.Kind == jsonscan.End:
		// The search goes on, since a key may be there twice.
		s.path = s.path[:len(s.path)-1]
		s.over = s.target.inRange
	case !s.leadsOn():
	case len(s.path) == len(s.steps):
		s.target.start = token.Start
		s.target.stop = token.Stop
		s.within = true
	case token.Kind.Opens():
		s.path = append(s.path, container{isArray: token.Kind == jsonscan.Array})
	}
	if !s.within || s.depth > len(s.path) {
		return false
	}
	s.within = false
	s.over = !s.target.inRange || s.path[len(s.path)-1].count > s.steps[len(s.steps)-1].last
	return true
}

// leadsOn reports whether the value that begins is the pointer's next step.
func (s *search) leadsOn() bool {
	if len(s.path) == 0 {
		return true
	}
	parent, step := &s.path[len(s.path)-1], &s.steps[len(s.path)-1]
	if !parent.isArray {
		return slices.Contains(step.keys[:], jsonscan.Unquote(s.key))
	}
	index := parent.count
	parent.count++
	if index < step.first || index > step.last {
		return false
	}
	if step.isRange && len(s.path) < len(s.steps) {
		return false
	}
	s.target.inRange = step.isRange
	return true
}
