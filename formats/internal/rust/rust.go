// Package rust reads cargo and rustc, and the test runners libtest and nextest.
package rust

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
)

// Formats returns the formats of this package.
func Formats() formats.Registry { return formats.Registry{nextest, libtest, cargo} }

// statusWidth is the column at which cargo's and nextest's verbs end.
const statusWidth = 12

// cutStatus splits a line such as "   Compiling glaze v0.1.0".
func cutStatus(text string) (verb, rest string) {
	if scan.At(text, statusWidth) != ' ' || text[0] != ' ' || text[statusWidth-1] == ' ' {
		return "", text
	}
	return strings.TrimLeft(text[:statusWidth], " "), text[statusWidth+1:]
}
