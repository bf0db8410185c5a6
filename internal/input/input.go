// Package input unpacks and joins what was read, turns it into UTF-8 text, and notices when it is not text.
package input

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"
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
	// firstLineStep keeps small what is read ahead for that, since it is copied once more.
	firstLineStep = 4 << 10
)

// ErrBinary says that the input is plainly not text.
var ErrBinary = errors.New("the input is binary data, not text; if it is packed with something other than gzip or zip, unpack it first")

// A Reader reads an input as UTF-8. It fails with ErrBinary once it has seen
// enough to tell.
type Reader struct {
	// Source is the input.
	Source io.Reader
	// Decoded gets a copy of the text if that is not the input as it came.
	Decoded io.Writer
	// Encoding, if set, is that of an input without a byte order mark.
	Encoding encoding.Encoding
	// Warn is told if the text is not UTF-8.
	Warn func(string)

	text io.Reader
	// first is the buffer for the first line.
	first []byte
	// check is nil once it has warned, or if the input is decoded.
	check *utf8Check
	// hadHole says that NULs at the start were left out.
	hadHole                 bool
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
	if r.check != nil {
		r.checkUTF8(buffer[:n], errors.Is(err, io.EOF))
	}
	return n, err
}

func (r *Reader) checkUTF8(data []byte, last bool) {
	r.check.add(data)
	if r.check.size < minChecked && !last {
		return
	}
	if r.check.isForeign() {
		r.Warn(notUTF8)
		r.check = nil
	}
}

// newPeeker returns a reader whose buffer is so small that reads pass it by.
func newPeeker(source io.Reader) *bufio.Reader {
	const smallest = 16
	return bufio.NewReaderSize(stickyError{source, new(error)}, smallest)
}

// start puts a decoder in between only for other encodings, since references count the
// bytes of UTF-8 input as they are.
func (r *Reader) start() {
	source := newPeeker(r.Source)
	mark, _ := source.Peek(2)
	decoded := r.Encoding != nil || string(mark) == "\xff\xfe" || string(mark) == "\xfe\xff"
	text := io.Reader(source)
	if decoded {
		decoder := unicode.BOMOverride(cmp.Or(r.Encoding, encoding.Nop).NewDecoder())
		text = transform.NewReader(bufio.NewReaderSize(source, 64<<10), decoder)
	} else {
		r.check = &utf8Check{}
	}
	if r.first == nil {
		r.first = make([]byte, maxFirstLine)
	}
	first, err := firstLine(text, r.first, 0)
	if len(first) >= sampleSize && isNULs(first[:sampleSize]) {
		r.hadHole = true
		decoded = true
		first = skipHole(text, first, err)
	}
	r.text = io.MultiReader(bytes.NewReader(first), text)
	if endsLinesInReturns(first) {
		r.text = transform.NewReader(r.text, runes.Map(returnAsNewline))
		decoded = true
	}
	if decoded {
		r.text = io.TeeReader(r.text, r.Decoded)
	}
}

// firstLine reads into line, which holds size bytes already, up to a newline or
// a little past it. The reader must repeat the error.
func firstLine(text io.Reader, line []byte, size int) (_ []byte, err error) {
	for n := size; err == nil && size < len(line) && bytes.IndexByte(line[size-n:size], '\n') < 0; size += n {
		n, err = text.Read(line[size:min(size+firstLineStep, len(line))])
	}
	return line[:size], err
}

func isNULs(data []byte) bool { return bytes.Count(data, []byte{0}) == len(data) }

// skipHole returns the first line after the NULs that a log starts with if it
// was emptied under a program that went on writing. It reuses first.
func skipHole(text io.Reader, first []byte, err error) []byte {
	buffer := first[:cap(first)]
	for err == nil && isNULs(first) {
		first, err = firstLine(text, buffer, 0)
	}
	first, _ = firstLine(text, buffer, copy(buffer, bytes.TrimLeft(first, "\x00")))
	return first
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
	// A disk image starts with NULs too, but goes on with more of them.
	isImage := r.hadHole && 4*r.nuls >= 3*r.sampled
	return manyControls || onlyNULs || isImage
}
