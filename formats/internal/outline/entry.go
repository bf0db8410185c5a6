package outline

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// An Entry is a path in a Tree.
type Entry struct {
	// Dir is empty or ends in a separator.
	Dir, Name string
	// Note follows the name, and so does Date if the names are not in order.
	Note, Date string
	// Sums are added up for each directory. The first makes a directory weigh more.
	Sums Sums
	// IsDir may be false for a directory, if the input does not tell.
	IsDir bool
	Lines pipeline.LineRange
}

// Sums are quantities of an entry: its size, its matches, its changed lines.
type Sums [2]int64

// EntryAt splits a path into an entry.
func EntryAt(path string, lines pipeline.LineRange) Entry {
	entry := Entry{Lines: lines}
	if len(path) > 1 && isSeparator(path[len(path)-1]) {
		path = path[:len(path)-1]
		entry.IsDir = true
	}
	at := lastSlash(path)
	if at < 0 {
		at = strings.LastIndexByte(path, '\\')
	}
	entry.Dir = path[:at+1]
	entry.Name = path[at+1:]
	return entry
}

// lastSlash is strings.LastIndexByte, eight bytes at a time.
func lastSlash(path string) int {
	end := len(path)
	for end >= 8 && scan.OctetAt(path, end-8).Between('/', '/') == 0 {
		end -= 8
	}
	return strings.LastIndexByte(path[:end], '/')
}

func isSeparator(c byte) bool { return c == '/' || c == '\\' }

// Extension returns a name's extension with its dot, or "".
func Extension(name string) string {
	const longest = 11
	dot := scan.SkipBack(name, len(name), scan.IsAlnum) - 1
	if dot < 1 || name[dot] != '.' || len(name)-dot > longest || scan.Skip(name, dot+1, scan.IsDigit) == len(name) {
		return ""
	}
	return name[dot:]
}
