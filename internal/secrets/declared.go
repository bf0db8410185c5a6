package secrets

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
)

const (
	declaration = "::add-mask::"
	maxDeclared = 1000
	// minDeclared keeps a mask for "1" or "on" from garbling all that follows.
	minDeclared = 3
)

// Declared masks the values that the output itself calls secret, with GitHub's
// "::add-mask::". The zero value knows none.
type Declared struct {
	values   []string
	replacer *strings.Replacer
}

// Declares reports whether a line calls a value secret.
func Declares(text string) bool {
	return scan.At(text, 0) == ':' && strings.HasPrefix(text, declaration)
}

// Any reports whether a value has been declared.
func (d *Declared) Any() bool { return d.replacer != nil }

// Mask takes the next line, and returns it without the values declared so far.
func (d *Declared) Mask(text string) string {
	if value, ok := strings.CutPrefix(text, declaration); ok {
		d.add(strings.TrimSpace(value))
		return declaration + Masked
	}
	if d.replacer == nil {
		return text
	}
	return d.replacer.Replace(text)
}

func (d *Declared) add(value string) {
	if len(value) < minDeclared || len(d.values) == maxDeclared || slices.Contains(d.values, value) {
		return
	}
	// Of two values that start alike, the longer must be tried first.
	d.values = append(d.values, strings.Clone(value))
	slices.SortFunc(d.values, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, value := range d.values {
		pairs = append(pairs, value, Masked)
	}
	d.replacer = strings.NewReplacer(pairs...)
}
