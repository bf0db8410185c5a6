package git

import (
	"cmp"
	"path"
	"strings"

	"github.com/pith/pith/formats/scan"
)

const noFile = "/dev/null"

// A header is what a diff says about a file before the hunks.
type header struct {
	// path is the file's name now, and oldPath the one before, if that was another.
	path, oldPath string
	// action is empty for a file that was only modified.
	action string
	// note is the like of "binary".
	note string
	// isNamed says that the path is certain, so that --- and +++ add nothing.
	isNamed bool
}

func isGitHeader(text string) bool {
	return scan.HasPrefix(text, "diff --git ", "diff --cc ", "diff --combined ")
}

func isExtendedHeader(text string) bool {
	var h header
	return h.read(text) || strings.HasPrefix(text, "--- ")
}

// newHeader reads the line "diff ...". A name may hold " b/", so git's line
// tells only if its halves are the same.
func newHeader(text string) header {
	if name, ok := scan.CutPrefix(text, "diff --cc ", "diff --combined "); ok {
		return header{path: unquote(name), isNamed: true}
	}
	names, _ := strings.CutPrefix(text, "diff --git ")
	if half := len(names) / 2; scan.At(names, half) == ' ' {
		if name, ok := sameFile(unquote(names[:half]), unquote(names[half+1:])); ok {
			return header{path: name, isNamed: true}
		}
	}
	if _, name, ok := scan.CutLast(names, " b/"); ok {
		return header{path: name}
	}
	return header{path: names[strings.LastIndexByte(names, ' ')+1:]}
}

// sameFile returns the path that two names share, but for prefixes like a/ and b/.
func sameFile(old, name string) (string, bool) {
	if old == name {
		return name, true
	}
	if quoted := strings.HasPrefix(name, `"`); quoted && len(old) == len(name) && len(name) > len(`"a/`) && old[2:] == name[2:] {
		return `"` + name[len(`"a/`):], true
	}
	if len(old) > len("a/") && len(old) == len(name) && old[1] == '/' && old[1:] == name[1:] {
		return name[len("b/"):], true
	}
	return "", false
}

// read takes one of git's extended header lines.
func (h *header) read(text string) bool {
	_, rest, _ := strings.Cut(text, " ")
	_, value, _ := strings.Cut(rest, " ")
	switch {
	case scan.HasPrefix(text, "rename from ", "copy from "):
		h.oldPath = unquote(value)
	case strings.HasPrefix(text, "rename to "):
		h.path = unquote(value)
		h.action = "renamed"
		h.isNamed = true
	case strings.HasPrefix(text, "copy to "):
		h.path = unquote(value)
		h.action = "copied"
		h.isNamed = true
	case strings.HasPrefix(text, "new mode "):
		h.note = rest
	case strings.HasPrefix(text, "new file mode "):
		h.action = "new"
	case strings.HasPrefix(text, "deleted file mode "):
		h.action = "deleted"
	case text == "GIT binary patch" || strings.HasPrefix(text, "Binary files ") && strings.HasSuffix(text, " differ"):
		h.note = "binary"
	default:
		return scan.HasPrefix(text, "index ", "old mode ", "mode ", "similarity index ", "dissimilarity index ")
	}
	return true
}

// name takes the lines "--- old" and "+++ new".
func (h *header) name(oldLine, newLine string) {
	old, oldStamp, _ := strings.Cut(oldLine[len("--- "):], "\t")
	name, stamp, _ := strings.Cut(newLine[len("+++ "):], "\t")
	old = unquote(old)
	name = unquote(name)
	// diff -N dates a missing file at the epoch, in the local zone.
	isMissing := func(name, stamp string) bool {
		return name == noFile || scan.HasPrefix(stamp, "1970-01-01 ", "1969-12-31 ", "(nonexistent)")
	}
	switch oldMissing, missing := isMissing(old, oldStamp), isMissing(name, stamp); {
	case oldMissing && !missing:
		h.action = cmp.Or(h.action, "new")
	case missing && !oldMissing:
		h.action = cmp.Or(h.action, "deleted")
		name = old
	}
	if h.isNamed {
		return
	}
	shared, isSameFile := sameFile(old, name)
	h.path = name
	switch {
	case isSameFile && old != name:
		h.path = shared
	case h.action != "":
		h.path, _ = scan.CutPrefix(name, "a/", "b/")
	case !strings.HasPrefix(path.Base(old), path.Base(name)):
		h.oldPath = old
	}
}

// machineMade says why a file's changes are of no use to a reader, if they are not.
func machineMade(name string) string {
	base := path.Base(name)
	switch {
	case scan.HasSuffix(base, ".lock", ".lockfile", ".lockb", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl"),
		base == "go.sum", base == "go.work.sum", base == "npm-shrinkwrap.json", base == "Package.resolved":
		return "lock file"
	case scan.HasSuffix(base, ".min.js", ".min.css", ".js.map", ".css.map", ".pb.go", ".pb.gw.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2_grpc.py",
		"_pb.js", "_pb.d.ts", ".g.dart", ".freezed.dart", ".Designer.cs", ".tsbuildinfo", "_generated.go"),
		scan.Contains(base, ".generated.", "zz_generated"), strings.Contains(name, "__generated__/"):
		return generated
	case strings.HasPrefix(name, "vendor/"), strings.Contains(name, "node_modules/"):
		return "vendored"
	}
	return ""
}

const (
	generated = "generated"
	// generatedReach is the line by which a generated file says that it is.
	generatedReach = 5
)

// saysGenerated knows Go's convention, and that of Meta's and many other tools.
func saysGenerated(content string) bool {
	if !scan.HasPrefix(scan.Unindent(content), "//", "#", "/*", "*", "--") {
		return false
	}
	return strings.Contains(content, "@generated") || strings.Contains(content, "enerated") && strings.Contains(content, "DO NOT EDIT")
}
