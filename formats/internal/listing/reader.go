package listing

import (
	"strings"

	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// maxPath is PATH_MAX on Linux.
const maxPath = 4096

// A style is the way in which a tool lists files.
type style uint8

const (
	// pathList is find and fd, and nameList is ls -R.
	pathList style = iota + 1
	nameList
	longList
	drawnTree
	diskUsage
)

// A reading is what a line is to a listing.
type reading uint8

const (
	foreign reading = iota
	// listed sets the reader's entry, and so does unreadable.
	listed
	unreadable
	// framing is a heading, a blank line or a subtotal.
	framing
	// closed is the line that ends a listing.
	closed
)

// A reader reads the lines of a listing. The first ones settle its style.
type reader struct {
	style style
	entry outline.Entry
	// lines counts those read, without the foreign ones.
	lines int
	// dir is the directory that ls is listing, and afterBlank says that a heading may come.
	dir                string
	afterBlank, headed bool
	// root is how every path so far has started, if that is unmistakable.
	root string
	// branches are the directories above tree's last entry.
	branches []string
	// closing is the tool's own total.
	closing string
}

func (r *reader) read(text string, number int) reading {
	if len(text) > maxPath {
		return foreign
	}
	result := r.readAs(r.styleOf(text), text, outline.At(number))
	if result != foreign {
		r.lines++
	}
	r.afterBlank = text == ""
	return result
}

func (r *reader) styleOf(text string) style {
	// A first line that is a path may be the top of a tree, and a heading that of ls -l.
	switch {
	case r.lines > 1, r.lines == 1 && r.style != pathList && r.style != nameList:
		return r.style
	case isLong(text), isSubtotal(text):
		return longList
	case r.style == pathList && isBranch(text):
		return drawnTree
	case r.lines > 0:
		return r.style
	case strings.HasSuffix(text, ":"):
		return nameList
	case strings.Contains(text, "\t"):
		return diskUsage
	}
	return pathList
}

func (r *reader) readAs(style style, text string, at pipeline.LineRange) (result reading) {
	switch style {
	case pathList:
		result = r.readPath(text, at)
	case drawnTree:
		result = r.readBranch(text, at)
	case diskUsage:
		result = r.readUsage(text, at)
	default:
		result = r.readSection(style, text, at)
	}
	if result != foreign {
		r.style = style
	}
	return result
}

func (r *reader) readPath(text string, at pipeline.LineRange) reading {
	if r.lines == 0 {
		_, text = cutAttributes(text) // The top of a tree.
	}
	known := r.entry.Dir != "" && strings.HasPrefix(text, r.entry.Dir)
	if !isPath(text, known) {
		return foreign
	}
	root := rootOf(text)
	// After a run of ./a and ./b, a bare word is another program's.
	if root != r.root && r.root != "" && !strings.ContainsAny(text, `/\`) && text != "." {
		return foreign
	}
	r.entry = outline.EntryAt(text, at)
	r.root = root
	return listed
}

// rootOf returns the start of a path that can be nothing but a path.
func rootOf(text string) string {
	switch second := scan.At(text, 1); scan.At(text, 0) {
	case '/':
		return "/"
	case '.', '~':
		if isSeparator(second) || second == '.' && scan.At(text, 2) == '/' {
			return "./"
		}
	}
	if scan.IsUpper(scan.At(text, 0)) && scan.At(text, 1) == ':' && isSeparator(scan.At(text, 2)) {
		return "C:"
	}
	return ""
}

// isPath tells a path from a message. A name can hold anything, so one in a
// known directory passes unless it looks like a message about a file.
func isPath(text string, known bool) bool {
	if text == "" || text[0] <= ' ' {
		return false
	}
	if strings.Contains(text, ":") {
		_, _, isPlace := scan.Place(text)
		if isPlace || !known && scan.Contains(text, "://", "::", ": ") {
			return false
		}
		if strings.Contains(text, ": ") && !scan.IsFile(text) {
			return false
		}
	}
	if strings.IndexByte(text, ' ') < 0 && strings.IndexByte(text, '/') >= 0 {
		return true
	}
	if strings.Contains(text, "\t") {
		return false
	}
	return outline.Extension(text) != "" || !strings.Contains(text, "  ") && !isAlarming(text)
}

// isAlarming spares the names that projects give to directories.
func isAlarming(text string) bool {
	if scan.Alarm(text) < pipeline.Alarming {
		return false
	}
	switch text {
	case "Exception", "Error", "Errors":
		return false
	}
	return strings.Contains(text, " ") || !scan.IsLower(text[0])
}

// readSection reads ls: each directory has a heading, unless it is the only one.
func (r *reader) readSection(style style, text string, at pipeline.LineRange) reading {
	first := r.headed || r.lines == 0
	r.headed = false
	if style == longList {
		if entry, ok := parseLong(text); ok {
			return r.inSection(entry, at)
		}
		if first && isSubtotal(text) {
			return framing
		}
	}
	heading, isHeading := strings.CutSuffix(text, ":")
	expectsHeading := r.afterBlank || r.lines == 0 || style == longList
	switch {
	case text == "":
		return framing
	case isHeading && expectsHeading && isPath(heading, true):
		r.dir = strings.TrimSuffix(strings.Clone(unquote(heading)), "/") + "/"
		r.headed = true
		return framing
	case style == longList || r.afterBlank || !isPath(text, false) || strings.Contains(strings.TrimSuffix(text, "/"), "/"):
		return foreign
	}
	return r.inSection(outline.EntryAt(unquote(text), at), at)
}

func (r *reader) inSection(entry outline.Entry, at pipeline.LineRange) reading {
	if entry.Dir == "" && (entry.Name == "." || entry.Name == "..") {
		return framing
	}
	entry.Lines = at
	if entry.Dir == "" {
		entry.Dir = r.dir
	}
	r.entry = entry
	return listed
}

// unquote takes off the quotes that ls gives a name with a space, on a terminal.
func unquote(name string) string {
	if len(name) > 2 && name[0] == '\'' && strings.IndexByte(name[1:], '\'') == len(name)-2 {
		return name[1 : len(name)-1]
	}
	return name
}

func isSeparator(c byte) bool { return c == '/' || c == '\\' }
