package listing

import (
	"strings"

	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// branch returns how deep an entry of tree is, and what follows the drawing.
// The depth is 0 if text is no entry.
func branch(text string) (depth int, rest string) {
	for depth = 1; ; depth++ {
		if rest, ok := scan.CutPrefix(text, "├── ", "└── ", "|-- ", "`-- "); ok && rest != "" {
			return depth, rest
		}
		var ok bool
		text, ok = scan.CutPrefix(text, "│\u00a0\u00a0 ", "    ", "│   ", "|   ")
		if !ok {
			return 0, ""
		}
	}
}

func isBranch(text string) bool {
	depth, _ := branch(text)
	return depth > 0
}

// cutAttributes splits off the "[-rw-r--r-- 4.0K]  " of tree -p, -s, -h and -D.
func cutAttributes(text string) (attributes, name string) {
	if strings.HasPrefix(text, "[") {
		if attributes, name, ok := strings.Cut(text[1:], "]  "); ok && name != "" {
			return attributes, name
		}
	}
	return "", text
}

func (r *reader) readBranch(text string, at pipeline.LineRange) reading {
	depth, rest := branch(text)
	if depth == 0 {
		return r.readTrunk(text, at)
	}
	if depth > len(r.branches)+1 {
		return foreign
	}
	if depth > len(r.branches) {
		r.branches = append(r.branches, strings.TrimSuffix(r.entry.Dir+r.entry.Name, "/")+"/")
	}
	r.branches = r.branches[:depth]
	attributes, name := cutAttributes(rest)
	name, failed := strings.CutSuffix(name, "[error opening dir]")
	name, target, isLink := strings.Cut(strings.TrimRight(name, " "), " -> ")
	// With -f, each name is a whole path.
	r.entry = outline.EntryAt(name, at)
	if r.entry.Dir == "" {
		r.entry.Dir = r.branches[depth-1]
	}
	if isLink {
		r.entry.Note = "-> " + target
	} else if size := sizeAmong(attributes); size != "" {
		r.entry.Note = size
		r.entry.Sums[0], _ = parseSize(size)
	}
	if failed {
		return unreadable
	}
	return listed
}

// sizeAmong returns the size, which is the last attribute before any date.
func sizeAmong(attributes string) string {
	if attributes == "" {
		return ""
	}
	words := strings.Fields(attributes)
	if last := len(words) - 1; last >= 2 && endsDate(words[last-1], words[last]) {
		words = words[:last-2]
	}
	if len(words) == 0 {
		return ""
	}
	if _, ok := parseSize(words[len(words)-1]); !ok {
		return ""
	}
	return words[len(words)-1]
}

// readTrunk reads what stands outside the drawing: the next tree's top, or the closing count.
func (r *reader) readTrunk(text string, at pipeline.LineRange) reading {
	_, name := cutAttributes(text)
	switch trimmed := scan.Unindent(text); {
	case text == "":
		return framing
	case r.afterBlank && scan.IsDigit(scan.At(trimmed, 0)) && strings.Contains(text, " director"):
		r.closing = pipeline.Copy(trimmed)
		return closed
	case r.afterBlank || !isPath(name, false) || strings.Contains(name, " "):
		return foreign
	case !scan.IsLower(name[0]) && rootOf(name) == "":
		return foreign
	}
	r.entry = outline.EntryAt(name, at)
	r.branches = nil
	return listed
}

// endsDate reports whether two words are the end of "Jan 2 15:04" or "Jan 2 2006".
func endsDate(day, last string) bool {
	return isTime(last) || isYear(last) && len(day) <= len("31")
}
