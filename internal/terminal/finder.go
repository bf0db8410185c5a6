package terminal

import (
	"bytes"
	"slices"

	"github.com/segmentio/asm/utf8"
)

// marks are what makes a line need cleaning. "^[[" is what `gh run view --log` writes for ESC [.
var marks = [...][]byte{{escape}, {'\r'}, {0}, {'\b'}, byteOrderMark, []byte("^[[")}

// A Finder tells which lines of a text need cleaning. It searches the whole text
// once for each mark, which costs far less than searching each line.
type Finder struct {
	data []byte
	// next has where each mark next stands, and nearest the least of those.
	next    [len(marks)]int
	nearest int
	valid   bool
}

// NewFinder returns a finder for data.
func NewFinder(data []byte) Finder {
	f := Finder{data: data, nearest: -1, valid: utf8.Valid(data)}
	for i := range f.next {
		f.next[i] = -1
	}
	return f
}

// IsPlain reports whether Clean would leave data[start:end] as it is. Ask in
// order; what comes before start may have been rewritten.
func (f *Finder) IsPlain(start, end int) bool {
	if f.nearest < start {
		f.advance(start)
	}
	return f.nearest >= end && (f.valid || utf8.Valid(f.data[start:end]))
}

func (f *Finder) advance(start int) {
	for i, mark := range marks {
		if f.next[i] >= start {
			continue
		}
		f.next[i] = start + bytes.Index(f.data[start:], mark)
		if f.next[i] < start {
			f.next[i] = len(f.data)
		}
	}
	f.nearest = slices.Min(f.next[:])
}
