package jsondoc

import (
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
)

const masked = `"` + secrets.SharedMark + `"`

// An inliner writes a tree on one line, and stops soon after its limit.
type inliner struct {
	text  []byte
	limit int
	// partial says that the sample lacks some of the tree.
	partial bool
}

// inline returns a tree on one line, if all of it is known and fits the limit.
func inline(t tree, limit int) (string, bool) {
	line := inliner{limit: limit}
	line.add(t)
	isTooLong := len(line.text) > limit && t[0].count > 0 && !t[0].secret
	if line.partial || isTooLong {
		return "", false
	}
	return string(line.text), true
}

func (l *inliner) add(t tree) {
	v := &t[0]
	if !v.kind.Opens() {
		text, cut := v.scalar(pipeline.MaxText)
		l.text = append(l.text, text...)
		l.partial = l.partial || cut
		return
	}
	open, end := v.brackets()
	l.text = append(l.text, open...)
	if v.secret && v.count > 0 {
		l.text = append(append(l.text, masked...), end...)
		return
	}
	written := 0
	for child := range t.children() {
		if len(l.text) > l.limit {
			return
		}
		written++
		if written > 1 {
			l.text = append(l.text, ", "...)
		}
		l.text = append(l.text, child[0].label()...)
		l.add(child)
	}
	l.text = append(l.text, end...)
	l.partial = l.partial || v.open || written < v.count
}

func (v *value) brackets() (open, end string) {
	if v.kind == jsonscan.Object {
		return "{", "}"
	}
	return "[", "]"
}

// label returns what stands before a member's value.
func (v *value) label() string {
	if v.key == "" {
		return ""
	}
	key, _ := requote(v.key, maxKey, false)
	return key + ": "
}

// scalar returns the value as valid JSON, and whether a string was cut to the limit.
func (v *value) scalar(limit int) (text string, cut bool) {
	switch {
	case v.secret:
		return masked, false
	case v.kind == jsonscan.String:
		return requote(v.text, limit, v.count > len(v.text))
	case v.kind == jsonscan.Number && !scan.IsDigit(v.text[len(v.text)-1]):
		return jsonscan.Quote(v.text), false
	}
	return v.text, false
}

// requote shortens a string, and undoes escapes that it does not need: those
// are hard to read, and hide "https:\/\/user:password@" from masking.
func requote(quoted string, limit int, lacksEnd bool) (text string, cut bool) {
	text = jsonscan.Unquote(quoted)
	if lacksEnd {
		limit = min(limit, len(text)-1)
	}
	if len(text) <= limit && len(text)+len(`""`) == len(quoted) {
		return quoted, false
	}
	return jsonscan.Quote(pipeline.Clip(text, limit)), len(text) > limit
}
