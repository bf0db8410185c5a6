package sinks

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
)

const (
	// minRepeat is the length from which a line is no repeat by chance.
	minRepeat = 24
	// maxSaid is how many of the first lines a further one is compared with.
	maxSaid = 300
)

// said holds what a report says early, since tools print one error several
// times: as it happens, in a summary, and again for the CI system.
type said []string

// gist returns a line without its label and its padding.
func gist(text string) string {
	text = oneSpaced(text)
	for found := true; found; {
		text, found = scan.CutPrefix(text, "##[error]", "[ERROR] ", "Error: ", "error: ", "ERROR: ", "npm error ", "npm ERR! ", "E ")
	}
	return text
}

func (s *said) add(text string) {
	if text := gist(text); len(text) >= minRepeat && len(*s) < maxSaid {
		*s = append(*s, text)
	}
}

// holds reports whether text is part of an earlier line, or is one with another label in front.
func (s said) holds(text string) bool {
	text = gist(text)
	if len(text) < minRepeat {
		return false
	}
	return slices.ContainsFunc(s, func(earlier string) bool {
		label, repeats := strings.CutSuffix(text, earlier)
		return strings.Contains(earlier, text) || repeats && strings.HasSuffix(label, ": ")
	})
}
