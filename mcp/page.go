package mcp

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/pith/pith"
)

const (
	defaultPage = 40_000
	// noteRoom is kept free on a default page, so that the whole answer stays
	// within what clients pass on.
	noteRoom = 400
)

var errPageFull = errors.New("the page is full")

// A page keeps the part of a long answer that a call asks for, and fails the
// write that goes past it.
type page struct {
	offset, maxBytes int
	skipped          int
	// data runs a character past the page, which tells whether there is more.
	data []byte
}

func (c *call) addPage() *page {
	p := &page{}
	c.addCount("max_bytes", fmt.Sprintf("at most N bytes (default %d)", defaultPage), &p.maxBytes)
	c.addCount("offset", "skip N bytes, to go on where an answer was cut", &p.offset)
	return p
}

// size has room for any one character, so that paging gets on.
func (p *page) size() int {
	return min(max(cmp.Or(p.maxBytes, defaultPage), utf8.UTFMax), pith.MaxBudget)
}

func (p *page) Write(data []byte) (int, error) {
	skip := min(len(data), p.offset-p.skipped)
	keep := min(len(data)-skip, p.size()+utf8.UTFMax-len(p.data))
	p.skipped += skip
	p.data = append(p.data, data[skip:skip+keep]...)
	if skip+keep < len(data) {
		return skip + keep, errPageFull
	}
	return len(data), nil
}

// blocks returns the page, and the notes on it. Advice ends the one on a cut.
func (p *page) blocks(advice string) ([]string, error) {
	switch {
	case len(p.data) == 0 && p.offset > 0:
		return nil, fmt.Errorf("nothing at offset %d: there are %d bytes", p.offset, p.skipped)
	case len(p.data) == 0:
		return []string{note("no lines")}, nil
	}
	var notes string
	text, used := spell(p.data, p.size())
	if used < len(p.data) {
		if p.maxBytes == 0 {
			_, used = spell(p.data, defaultPage-noteRoom)
		}
		if end := bytes.LastIndexByte(p.data[:used], '\n') + 1; end > used/2 {
			used = end
		}
		text, _ = spell(p.data[:used], p.size())
		notes = note("there is more: call again with offset %d or a larger max_bytes%s", p.offset+used, advice)
	}
	if p.offset == 0 && (bytes.HasPrefix(p.data, []byte{0xff, 0xfe}) || bytes.HasPrefix(p.data, []byte{0xfe, 0xff})) {
		notes += note("the original is UTF-16; with numbers, or a selector such as L1-500, it comes as text")
	}
	if len(text) != used {
		notes += note(`bytes that are not UTF-8 are written as \xNN; the command "pith expand" prints them as they are`)
	}
	return []string{string(text), notes}, nil
}

// spell returns as much of data as fits in limit bytes of UTF-8, which is all
// that JSON can carry, and how much that was.
func spell(data []byte, limit int) (text []byte, used int) {
	for used < len(data) {
		r, size := utf8.DecodeRune(data[used:])
		spelling := data[used : used+size]
		if r == utf8.RuneError && size == 1 {
			spelling = fmt.Appendf(nil, `\x%02x`, data[used])
		}
		if len(text)+len(spelling) > limit {
			break
		}
		text = append(text, spelling...)
		used += size
	}
	return text, used
}
