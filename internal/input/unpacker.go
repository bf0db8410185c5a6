package input

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"golang.org/x/text/encoding"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// maxWarnings is how many files are named for their trouble.
const maxWarnings = 5

// An Unpacker reads files as people have them. One input comes as it is, or
// gunzipped. Several, or the files of a zip, are joined: each comes as UTF-8
// under a heading, which is a read of its own, and ends in a line end.
type Unpacker struct {
	// Source is the input, unless there are Files.
	Source io.Reader
	Files  []File
	// Encoding is that of joined files, as in [Reader].
	Encoding encoding.Encoding
	// MaxUnpacked is the most bytes that come out of all archives together.
	MaxUnpacked int64
	// Warn is told of trouble that does not stop the reading.
	Warn func(string)

	started, joined bool
	err             error
	// text is what is being read, and entries the rest of the zip that it is from.
	text    io.Reader
	entries []entry
	open    openFiles
	// firstLine is the buffer that the files' readers share.
	firstLine []byte

	heading *strings.Reader
	// offset counts the joined text, and headingAt is where its last heading starts.
	offset, headingAt int64
	midLine           bool

	packedSize, unpackedSize int64
	skipped, warnings        int
	damaged                  atomic.Bool
}

// IsJoined reports whether Read gives joined files. It may have to read the input's first bytes.
func (u *Unpacker) IsJoined() bool {
	if !u.started {
		u.started = true
		u.heading = strings.NewReader("")
		u.joined = len(u.Files) > 0
		if !u.joined {
			u.text, u.err = u.unpack("", u.Source)
			u.joined = u.text == nil
		}
	}
	return u.joined
}

// IsHeading reports whether the heading that was read last starts at an offset of the text.
func (u *Unpacker) IsHeading(offset int64) bool { return u.joined && offset == u.headingAt }

// Damaged reports whether a part of an archive could not be read. Any goroutine may call it.
func (u *Unpacker) Damaged() bool { return u.damaged.Load() }

// Close closes the files that are open. It may be called during a read.
func (u *Unpacker) Close() { u.open.closeAll(true) }

func (u *Unpacker) Read(buffer []byte) (n int, _ error) {
	if !u.IsJoined() {
		return u.text.Read(buffer)
	}
	for n == 0 && u.err == nil && len(buffer) > 0 {
		n, u.err = u.readJoined(buffer)
	}
	if n > 0 {
		u.offset += int64(n)
		u.midLine = buffer[n-1] != '\n'
	}
	return n, u.err
}

func (u *Unpacker) readJoined(buffer []byte) (int, error) {
	switch {
	case u.heading.Len() > 0:
		return u.heading.Read(buffer)
	case u.text != nil:
		n, err := u.text.Read(buffer)
		if errors.Is(err, io.EOF) {
			u.text = nil
			return n, nil
		}
		return n, err
	case u.midLine:
		return copy(buffer, "\n"), nil
	case len(u.entries) > 0:
		return 0, u.startEntry()
	}
	u.open.closeAll(false)
	if len(u.Files) > 0 {
		return 0, u.startFile()
	}
	return 0, u.end()
}

func (u *Unpacker) end() error {
	switch {
	case u.offset == 0 && !u.Damaged():
		return fmt.Errorf("the zip holds no text file: %w", ErrBinary)
	case u.skipped > 0:
		u.Warn("left out " + words.Count(u.skipped, "binary file") + " of the zip")
	}
	return io.EOF
}

// unpack returns what a file holds. For a zip, it returns nil and sets the entries.
func (u *Unpacker) unpack(name string, source io.Reader) (io.Reader, error) {
	all, magic := sniff(source)
	switch magic {
	case gzipMagic:
		return u.gunzip(name, countingReader{all, &u.packedSize}), nil
	case zipMagic:
		return nil, u.openZip(name, source, all)
	}
	return all, nil
}

func (u *Unpacker) startFile() error {
	file := u.Files[0]
	u.Files = u.Files[1:]
	source, err := file.Open()
	if err != nil {
		return err
	}
	if err := u.open.add(source); err != nil {
		return err
	}
	name := pipeline.FileName(file.Name)
	content, err := u.unpack(name, source)
	if content != nil {
		err = u.startText(name, content)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (u *Unpacker) startEntry() error {
	next := u.entries[0]
	u.entries = u.entries[1:]
	name := pipeline.FileName(next.name)
	var parts []io.Reader
	for _, open := range next.parts {
		parts = append(parts, &unpacking{owner: u, name: name, open: open})
	}
	content, magic := sniff(io.MultiReader(parts...))
	if magic == gzipMagic {
		content = u.gunzip(name, content)
	}
	err := u.startText(name, content)
	if errors.Is(err, ErrBinary) {
		u.skipped++
		return nil
	}
	return err
}

func (u *Unpacker) startText(name string, content io.Reader) error {
	if u.firstLine == nil {
		u.firstLine = make([]byte, maxFirstLine)
	}
	text, err := sampled(&Reader{
		Source: content, Decoded: io.Discard, Encoding: u.Encoding, first: u.firstLine,
		Warn: func(text string) { u.warn(name + ": " + text) },
	})
	if err != nil {
		return err
	}
	u.text = text
	u.heading.Reset(pipeline.FileHeading(name))
	u.headingAt = u.offset
	return nil
}

func (u *Unpacker) warn(text string) {
	u.warnings++
	if u.warnings > maxWarnings {
		text = "further files are damaged or not UTF-8"
	}
	u.Warn(text)
}
