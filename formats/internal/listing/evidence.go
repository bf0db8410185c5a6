package listing

import (
	"strings"

	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
)

// The least entries that make a listing: few where each line is unmistakable.
const (
	minMarkedEntries = 2
	minBareEntries   = 8
)

// Evidence weighs whether the first lines of an input are a listing, and not
// words, package names or commands.
type evidence struct {
	reader
	seen    map[string]bool
	entries int
	// These count the entries that have an extension, have a directory, can be
	// nothing but a path, and whose directory was itself listed.
	files, nested, rooted, children int
	// These count the entries that were listed before, that read like a phrase,
	// and that have a version.
	repeats, phrases, versions int
	// sized counts the sizes with a unit.
	sized int
}

func (e *evidence) weigh(text string) bool {
	if e.closing != "" && e.style == drawnTree {
		return false
	}
	result := e.read(text, 1)
	if result != listed && result != unreadable {
		return result != foreign
	}
	if e.seen == nil {
		e.seen = map[string]bool{}
	}
	dir, name := e.entry.Dir, e.entry.Name
	path := dir + name
	isFile, isChild := outline.Extension(name) != "", dir != "" && e.seen[dir[:len(dir)-1]]
	e.entries++
	countIf(&e.files, isFile)
	countIf(&e.nested, dir != "")
	countIf(&e.rooted, rootOf(path) != "" || path == ".")
	countIf(&e.children, isChild)
	countIf(&e.repeats, e.seen[path])
	countIf(&e.versions, hasVersion(name) && !isFile)
	countIf(&e.sized, scan.IsLetter(scan.At(e.entry.Note, len(e.entry.Note)-1)))
	if e.style == pathList || e.style == diskUsage {
		countIf(&e.phrases, !isChild && isPhrase(path, isFile))
	} else {
		countIf(&e.phrases, !isFile && strings.Contains(name, " "))
	}
	e.seen[path] = true
	return true
}

func countIf(count *int, holds bool) {
	if holds {
		*count++
	}
}

func (e *evidence) convinces() bool {
	// most reports whether count is at least that many tenths of the entries.
	most := func(count, tenths int) bool { return 10*count >= tenths*e.entries }
	switch {
	case e.entries < minMarkedEntries:
		return false
	case e.style == longList:
		return true
	case e.style == drawnTree:
		return e.closing != "" || !most(e.versions, 3) && !most(e.phrases, 5)
	case most(e.repeats, 1):
		return false
	case e.style == diskUsage && most(e.sized, 7):
		return true
	case most(e.phrases, 4):
		return false
	case e.style == diskUsage:
		looksLikePaths := most(e.files, 5) || most(e.nested, 8)
		return most(e.rooted, 9) || e.entries >= minBareEntries && looksLikePaths
	case e.entries < minBareEntries:
		return false
	case e.style == nameList:
		return most(e.rooted, 9) || most(e.children, 2) || most(e.files, 7)
	}
	hasNestedFiles := most(e.files, 5) && most(e.nested, 2)
	isOneTree := e.children >= e.entries-1 && !e.isImportPath()
	return most(e.rooted, 9) || hasNestedFiles || isOneTree
}

// isImportPath tells Go's packages, which start with a host, from find -type d.
func (e *evidence) isImportPath() bool {
	first, _, _ := strings.Cut(e.entry.Dir, "/")
	return outline.Extension(first) != ""
}

// isPhrase reports whether a path is more likely a command, a comment, or a
// path with words around it.
func isPhrase(path string, isFile bool) bool {
	if scan.HasPrefix(path, "//", "/*", "#", "<", "\"", "-", "*") || scan.Contains(path, " -", " /", " ./", "=", "*", "|") && !strings.Contains(path, " - ") {
		return true
	}
	space := strings.IndexByte(path, ' ')
	if space < 0 {
		return false
	}
	startsWithWord := space < strings.IndexByte(path, '/') || scan.IsFile(path[:space])
	return !isFile || startsWithWord || strings.Contains(path[space:], ":")
}

// hasVersion spots the trees of npm, cargo, pip and Maven.
func hasVersion(name string) bool {
	for _, mark := range [...]string{"@", " v", "==", " ", ":"} {
		if _, after, ok := scan.CutLast(name, mark); ok && scan.IsDigit(scan.At(after, 0)) {
			return true
		}
	}
	return false
}
