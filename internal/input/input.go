// Package input turns what was read into UTF-8 text, and notices when it is not text.
package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

const (
	// sampleSize is how much of the start decides whether an input is text.
	sampleSize = 8 << 10
	// In compressed data a tenth of the bytes are control characters, and in a
	// program more. Text has next to none.
	controlShare = 20
	minControls  = 3
	// textControls are those that text does have: the bell, spacing, the escape,
	// and the ^V with which go test frames its lines.
	textControls = "\a\b\t\n\v\f\r\x1b\x16"

	// A carriage return redraws a line, unless there are minReturns of them and
	// no newline in the first maxFirstLine bytes: then they are the line ends.
	minReturns   = 3
	maxFirstLine = 256 << 10
)

// ErrBinary says that the input is plainly not text.
var ErrBinary = errors.New("the input is binary data, not text; if it is compressed, unpack it first (zcat FILE | pith)")

// A Reader reads an input as UTF-8. It fails with ErrBinary once it has seen
// enough to tell.
type Reader struct {
	// Source is the input.
	Source io.Reader
	// Decoded gets a copy of the text if that is not the input as it came.
	Decoded io.Writer

	text                    io.Reader
	sampled, nuls, controls int
}

func (r *Reader) Read(buffer []byte) (int, error) {
	if r.text == nil {
		r.start()
	}
	n, err := r.text.Read(buffer)
	if r.sampled < sampleSize && r.isBinary(buffer[:n], errors.Is(err, io.EOF)) {
		return 0, ErrBinary
	}
	return n, err
}

// start puts a decoder in between only for UTF-16, since references count the
// bytes of UTF-8 input as they are.
func (r *Reader) start() {
	const smallest = 16 // So that reads pass the buffer by.
	source := bufio.NewReaderSize(stickyError{r.Source, new(error)}, smallest)
	text, decoded := io.Reader(source), false
	if mark, _ := source.Peek(2); bytes.Equal(mark, []byte{0xff, 0xfe}) || bytes.Equal(mark, []byte{0xfe, 0xff}) {
		text = transform.NewReader(bufio.NewReaderSize(source, 64<<10), unicode.BOMOverride(transform.Nop))
		decoded = true
	}
	first := firstLine(text)
	r.text = io.MultiReader(bytes.NewReader(first), text)
	if endsLinesInReturns(first) {
		r.text = transform.NewReader(r.text, runes.Map(returnAsNewline))
		decoded = true
	}
	if decoded {
		r.text = io.TeeReader(r.text, r.Decoded)
	}
}

// firstLine reads up to a newline or a little past it, but at most maxFirstLine bytes.
func firstLine(text io.Reader) []byte {
	line := make([]byte, maxFirstLine)
	for size := 0; ; {
		n, err := text.Read(line[size:])
		size += n
		if err != nil || size == len(line) || bytes.IndexByte(line[size-n:size], '\n') >= 0 {
			return line[:size]
		}
	}
}

// endsLinesInReturns tells such a file from a progress bar that is long in coming to its end.
func endsLinesInReturns(first []byte) bool {
	returns := bytes.Count(first, []byte{'\r'})
	return returns >= minReturns && bytes.IndexByte(first, '\n') < 0 && 10*bytes.Count(first, []byte{'%'}) < 9*returns
}

func returnAsNewline(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

// stickyError repeats a reader's error, which Peek would otherwise swallow.
type stickyError struct {
	reader io.Reader
	err    *error
}

func (s stickyError) Read(buffer []byte) (n int, _ error) {
	if *s.err == nil {
		n, *s.err = s.reader.Read(buffer)
	}
	return n, *s.err
}

// isBinary adds data to the sample, and judges it when it is complete.
func (r *Reader) isBinary(data []byte, last bool) bool {
	data = data[:min(len(data), sampleSize-r.sampled)]
	for _, c := range data {
		switch {
		case c == 0:
			r.nuls++
		case c < ' ' && strings.IndexByte(textControls, c) < 0:
			r.controls++
		}
	}
	r.sampled += len(data)
	if r.sampled < sampleSize && !last {
		return false
	}
	manyControls := r.controls >= minControls && r.controls*controlShare > r.sampled-r.nuls
	onlyNULs := r.nuls == r.sampled && r.nuls > minControls
	return manyControls || onlyNULs
}
