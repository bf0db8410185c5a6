package listing

import (
	"strings"

	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
)

// maxMatchPath bounds the search for the end of a file's name.
const maxMatchPath = 500

// A layout is the way in which a search tool prints its results.
type layout uint8

const (
	unsettled layout = iota
	// numbered is path:12:text, and unnumbered is path:text.
	numbered
	unnumbered
	// headed has the path on a line of its own, above 12:text. One file has none.
	headed
)

// A hitKind is what a line is to a search.
type hitKind uint8

const (
	noHit hitKind = iota
	match
	// context is a line around a match. Its path may be a guess.
	context
	// binary is a file that matches but is not text.
	binary
	// divider is a heading, a blank line or "--".
	divider
)

// A hit is a line of search results.
type hit struct {
	kind hitKind
	path string
	// place is the line number with any column, as printed.
	place  string
	number int
	text   string
}

// isDiagnostic reports whether the text starts as a compiler's message does,
// with one space. Source code has none or more.
func (h *hit) isDiagnostic() bool {
	hasOneSpace := scan.At(h.text, 0) == ' ' && scan.At(h.text, 1) > ' ' && h.text[1] != '*'
	_, afterColumn, hasColumn := scan.Number(h.text)
	isBracketed := hasColumn && strings.HasPrefix(afterColumn, "] ")
	return hasOneSpace || isBracketed || scan.HasPrefix(h.text, "in `", "in '")
}

// A hitReader reads search results. The first lines settle their layout.
type hitReader struct {
	layout layout
	// path is that of the last match or heading.
	path string
	// matches counts those read, and columns those that have one.
	matches, columns         int
	afterBlank, inStatistics bool
}

// isStatistic knows the lines with which rg --stats ends.
func isStatistic(text string) bool {
	figure, unit, _ := strings.Cut(text, " ")
	return scan.IsDigit(scan.At(figure, 0)) && !strings.ContainsAny(figure, ":-") &&
		scan.HasPrefix(unit, "matches", "matched lines", "files contained", "files searched", "bytes printed", "bytes searched", "seconds")
}

func (r *hitReader) read(text string) hit {
	r.inStatistics = (r.inStatistics || r.afterBlank) && isStatistic(text)
	if r.inStatistics {
		return hit{kind: divider}
	}
	found := r.parse(text)
	r.afterBlank = text == ""
	if found.kind != match {
		return found
	}
	hasColumn := strings.IndexByte(found.place, ':') >= 0
	// A compiler that runs after the search prints the same shape.
	if found.isDiagnostic() && r.layout == numbered {
		hasUnusualColumn := hasColumn && r.columns < r.matches
		if hasUnusualColumn || scan.HasPrefix(found.text, " error: ", " warning: ", " fatal error: ") {
			return hit{}
		}
	}
	r.path = found.path
	r.matches++
	countIf(&r.columns, hasColumn)
	return found
}

func (r *hitReader) parse(text string) hit {
	if path, ok := binaryMatch(text); ok {
		return hit{kind: binary, path: path}
	}
	isDivider := text == "--" || text == "" && r.layout == headed
	if isDivider && r.layout != unsettled {
		return hit{kind: divider}
	}
	if r.layout == unsettled {
		r.layout = layoutOf(text)
	}
	switch r.layout {
	case numbered:
		return r.parseNumbered(text)
	case unnumbered:
		return r.parseUnnumbered(text)
	case headed:
		return r.parseHeaded(text)
	}
	return hit{}
}

func layoutOf(text string) layout {
	var r hitReader
	switch with, without := r.parseNumbered(text), r.parseUnnumbered(text); {
	case with.kind == context && outline.Extension(with.path) == "" && scan.IsFile(without.path):
		return unnumbered // The number is part of the name: a-13-b.txt.
	case with.kind != noHit:
		return numbered
	case without.kind != noHit:
		return unnumbered
	case r.parseHeaded(text).kind != noHit:
		return headed
	}
	return unsettled
}

func binaryMatch(text string) (path string, ok bool) {
	if !strings.HasSuffix(text, " matches") && (!strings.HasSuffix(text, ")") || !strings.Contains(text, `(found "\0" byte`)) {
		return "", false
	}
	if rest, ok := strings.CutPrefix(text, "Binary file "); ok {
		return strings.TrimSuffix(rest, " matches"), true
	}
	path, _, ok = strings.Cut(strings.TrimPrefix(text, "grep: "), ": binary file matches")
	return path, ok
}

// cutPlace reads "12:text", "12:5:text" or "12-text".
func cutPlace(text string) hit {
	number, rest, ok := scan.Number(text)
	found := hit{kind: match, number: number}
	switch mark := scan.At(rest, 0); {
	case !ok || text[0] == '0', mark != ':' && mark != '-':
		return hit{}
	case mark == '-':
		found.kind = context
	default:
		if _, after, ok := scan.Number(rest[1:]); ok && scan.At(after, 0) == ':' && rest[1] != '0' {
			rest = after
		}
	}
	found.place = text[:len(text)-len(rest)]
	found.text = rest[1:]
	return found
}

// after reads what follows a path that ends at end, whose mark must be the place's.
func after(text string, end int) hit {
	found := cutPlace(text[min(end+1, len(text)):])
	mark := scan.At(text, end)
	isMatch := found.kind == match && mark == ':'
	isContext := found.kind == context && mark == '-'
	if isMatch || isContext {
		found.path = text[:end]
		return found
	}
	return hit{}
}

// colonAfterPath returns the position of the first colon that is not a drive's, or -1.
func colonAfterPath(text string) int {
	from := 0
	if rootOf(text) == "C:" {
		from = len("C:")
	}
	at := strings.IndexByte(text[from:min(len(text), maxMatchPath)], ':')
	// git grep in a commit: HEAD:src/main.c:12:text.
	if at > 0 && scan.HasPrefix(text, "HEAD", "origin/") && !scan.IsFile(text[:at]) && !scan.IsDigit(scan.At(text, at+1)) {
		from = at + 1
		at = strings.IndexByte(text[from:min(len(text), maxMatchPath)], ':')
	}
	if at <= 0 {
		return -1
	}
	return from + at
}

// isMatchPath is strict about spaces, which the text of a line is full of.
func isMatchPath(path string) bool {
	if path == "" || path[0] <= ' ' || scan.All(path, isDateByte) {
		return false
	}
	if scan.All(path, isPlainPathByte) {
		return true
	}
	return outline.Extension(path) != "" && !scan.Contains(path, "  ", "\t", "\"", "=", " /")
}

func isDateByte(c byte) bool { return scan.IsDigit(c) || strings.IndexByte("-T /.", c) >= 0 }

func isPlainPathByte(c byte) bool { return c > '\'' && c != '<' && c != '>' && c != '{' }

func (r *hitReader) parseNumbered(text string) hit {
	if r.path != "" && strings.HasPrefix(text, r.path) {
		if found := after(text, len(r.path)); found.kind != noHit {
			return found
		}
	}
	var asMatch, asContext hit
	if colon := colonAfterPath(text); colon > 0 && isMatchPath(text[:colon]) {
		asMatch = after(text, colon)
	}
	// A name may have -12- in it too. The right one most likely follows an extension.
	for at := 1; at < min(len(text), maxMatchPath) && text[at] != ':' || at == 1; at++ {
		if scan.At(text, at) != '-' || !scan.IsDigit(scan.At(text, at+1)) {
			continue
		}
		if found := after(text, at); found.kind == context && isMatchPath(found.path) {
			if outline.Extension(found.path) != "" {
				return found
			}
			asContext = found
		}
	}
	if asMatch.kind == match {
		return asMatch
	}
	return asContext
}

func (r *hitReader) parseUnnumbered(text string) hit {
	if rest, ok := strings.CutPrefix(text, r.path); ok && r.path != "" {
		switch scan.At(rest, 0) {
		case ':':
			return hit{kind: match, path: r.path, text: rest[1:]}
		case '-':
			if colon := colonAfterPath(text); colon < 0 || !scan.IsFile(text[:colon]) {
				return hit{kind: context, path: r.path, text: rest[1:]}
			}
		}
	}
	colon := colonAfterPath(text)
	isMatch := colon > 0 && isPathBefore(text, colon)
	if isMatch && scan.IsFile(text[:colon]) && !strings.Contains(text[:colon], " ") {
		return hit{kind: match, path: text[:colon], text: text[colon+1:]}
	}
	for at := 1; at < min(len(text), maxMatchPath) && text[at] != ':'; at++ {
		if text[at] == '-' && scan.IsFile(text[:at]) {
			return hit{kind: context, path: text[:at], text: text[at+1:]}
		}
	}
	if !isMatch {
		return hit{}
	}
	// A bare word before a colon is another program's name, unless the text is like code.
	looksLikeCode := r.path != "" && !strings.HasPrefix(text[colon:], ": ")
	if looksLikeCode || strings.ContainsAny(text[:colon], `/.\`) {
		return hit{kind: match, path: text[:colon], text: text[colon+1:]}
	}
	return hit{}
}

// isPathBefore tells the colon after a path from those of "a::b" and of a URL.
func isPathBefore(text string, colon int) bool {
	path, rest := text[:colon], text[colon:]
	if strings.HasPrefix(rest, ":// ") {
		return scan.IsFile(path) // The match is a comment.
	}
	return isMatchPath(path) && !scan.HasPrefix(rest, "::", "://")
}

func (r *hitReader) parseHeaded(text string) hit {
	found := cutPlace(text)
	isHeading := found.kind == context && r.afterBlank && scan.IsFile(text)
	if found.kind != noHit && !isHeading {
		found.path = r.path
		return found
	}
	expectsHeading := r.afterBlank || r.matches == 0
	if expectsHeading && isPath(text, false) && isMatchPath(text) {
		r.path = strings.Clone(text)
		return hit{kind: divider}
	}
	return hit{}
}
