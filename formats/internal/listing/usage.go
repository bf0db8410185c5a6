package listing

import (
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// readUsage reads a line of du: a size, with --time a date, and a path, between tabs.
func (r *reader) readUsage(text string, at pipeline.LineRange) reading {
	note, path, _ := strings.Cut(scan.Unindent(text), "\t")
	if date, rest, ok := strings.Cut(path, "\t"); ok && scan.Shaped(date, "9999-99-99") {
		path = rest
	}
	size, ok := parseSize(note)
	if !ok || path == "" || path[0] == ' ' || strings.Contains(path, "\t") {
		return foreign
	}
	if path == "total" && r.lines > 0 {
		r.closing = strings.Clone(note)
		return framing
	}
	r.entry = outline.EntryAt(path, at)
	r.entry.Note = note
	r.entry.Sums[0] = size
	return listed
}

// A usage is the total of du, which is that of the entries nearest the root.
type usage struct {
	depth, entries int
	sum            int64
	// note is the size of the last such entry, as du wrote it.
	note     string
	hasUnits bool
	// largest is the size of the largest entry at any depth.
	largest int64
}

func (u *usage) add(entry *outline.Entry) {
	depth := strings.Count(entry.Dir, "/")
	if entry.Name == "" {
		depth = 0
	}
	u.hasUnits = u.hasUnits || !scan.IsDigit(entry.Note[len(entry.Note)-1])
	u.largest = max(u.largest, entry.Sums[0])
	if u.entries == 0 || depth < u.depth {
		u.depth = depth
		u.entries = 0
		u.sum = 0
	}
	if depth == u.depth {
		u.entries++
		u.sum += entry.Sums[0]
		u.note = entry.Note
	}
}

// String words the total, given du's own if it printed one. Plain numbers are in
// a unit that only the command line tells.
func (u *usage) String(own string) string {
	switch {
	case own != "":
		return own + " in all"
	case u.sum < u.largest: // The output was cut or filtered.
		return ""
	case u.entries == 1:
		return u.note + " in all"
	case u.hasUnits:
		return humanize.IBytes(uint64(u.sum)) + " in all"
	}
	return humanize.Comma(u.sum) + " in all"
}
