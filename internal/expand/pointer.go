package expand

import (
	"math"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pith/pith/formats/scan"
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
