package scan

import (
	"strings"

	"github.com/pith/pith/pipeline"
)

const (
	maxPath      = 400
	maxExtension = 10
)

// Place reads the file.ext:line or file.ext:line:column that text starts with.
// The file may have a drive letter, and spaces if it is absolute.
func Place(text string) (place pipeline.Place, rest string, ok bool) {
	drive := 0
	if At(text, 1) == ':' && (At(text, 2) == '\\' || At(text, 2) == '/') {
		drive = 2
	}
	colon := drive + strings.IndexByte(text[drive:min(len(text), maxPath)], ':')
	if colon <= drive || !IsDigit(At(text, colon+1)) || !IsFile(text[:colon]) {
		return place, text, false
	}
	place.File = text[:colon]
	place.Line, rest, ok = Number(text[colon+1:])
	if !ok {
		return pipeline.Place{}, text, false
	}
	if At(rest, 0) == ':' {
		if column, after, ok := Number(rest[1:]); ok {
			place.Column = column
			rest = after
		}
	}
	return place, rest, true
}

// IsFile reports whether text looks like the path of a file with an extension.
func IsFile(text string) bool {
	dot := SkipBack(text, len(text), func(c byte) bool { return IsAlnum(c) || c == '+' }) - 1
	if At(text, dot) != '.' || !IsLetter(At(text, dot+1)) || len(text)-dot > maxExtension {
		return false
	}
	space := 0
	for space+8 <= len(text) && OctetAt(text, space).Between('\t', '\'') == 0 {
		space += 8
	}
	space = Skip(text, space, func(c byte) bool { return c != ' ' && c != '\t' && c != '"' && c != '\'' })
	// A space is part of the name only after the path has clearly begun.
	return space == len(text) || text[space] == ' ' && strings.ContainsAny(text[:space], `/\`) && !IsDigit(text[0])
}
