package input

import (
	"encoding/binary"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/pith/pith/formats/scan"
)

const (
	// minChecked is how much of a longer text is read before it may be called not UTF-8.
	minChecked = 1 << 20
	// Up to strayBytes that are not UTF-8 are taken for accidents. In a short text,
	// minForeign of them are none if they are more than one byte in foreignShare.
	strayBytes   = 10
	minForeign   = 3
	foreignShare = 200

	notUTF8 = "the text is not UTF-8, so some characters show as ?; name its encoding with -encoding NAME, such as windows-1252 or shift_jis"
)

// EncodingNamed returns the encoding with one of IANA's names or the web's, or nil for no name.
// IANA lacks short names such as cp1252, and the web lacks the code pages of DOS.
func EncodingNamed(name string) (named encoding.Encoding, err error) {
	if name == "" {
		return named, nil
	}
	named, err = ianaindex.IANA.Encoding(name)
	if err == nil && named != nil {
		return named, nil
	}
	named, err = htmlindex.Get(name)
	if err != nil || named == encoding.Replacement { // That one turns a whole text into one character.
		return nil, fmt.Errorf("unknown encoding %q; use a name such as windows-1252, latin1, cp850, shift_jis, gbk or utf-16le", name)
	}
	return named, nil
}

// A utf8Check counts the characters beyond ASCII in a text, however it is cut into reads.
type utf8Check struct {
	size, valid, invalid int
	// partial is the start of a character that the last read ended in.
	partial []byte
}

func (c *utf8Check) add(data []byte) {
	c.size += len(data)
	if len(c.partial) > 0 {
		data = append(c.partial, data...)
	}
	for {
		data = skipASCII(data)
		if !utf8.FullRune(data) {
			break
		}
		r, width := utf8.DecodeRune(data)
		if width > 1 {
			c.valid++
		} else if r == utf8.RuneError {
			c.invalid++
		}
		data = data[width:]
	}
	c.partial = append(c.partial[:0], data...)
}

// skipASCII passes over four words at a time, since it sees every byte of the input on one core.
func skipASCII(data []byte) []byte {
	const highBits, step = 0x8080808080808080, 32
	order := binary.LittleEndian
	for len(data) >= step && (order.Uint64(data)|order.Uint64(data[8:])|order.Uint64(data[16:])|order.Uint64(data[24:]))&highBits == 0 {
		data = data[step:]
	}
	for ; len(data) >= 8; data = data[8:] {
		if high := order.Uint64(data) & highBits; high != 0 {
			return data[scan.Marks(high).First():]
		}
	}
	for len(data) > 0 && data[0] < utf8.RuneSelf {
		data = data[1:]
	}
	return data
}

func (c *utf8Check) isForeign() bool {
	isDense := c.invalid >= minForeign && c.invalid*foreignShare > c.size
	return c.invalid > c.valid && (c.invalid > strayBytes || isDense)
}
