package expand

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"strings"

	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

// A documentText reads a JSON document forwards: the bytes of the input, or if
// those are wrapped, what a format saw of them.
type documentText struct {
	chunks  *bufio.Scanner
	wrapped bool
	// chunk is the rest of the text that came from span, and offset is its
	// position in the document.
	chunk  string
	span   pipeline.Span
	offset int64

	// begun says that the opening bracket has come, in a line of lane.
	begun bool
	lane  string
	// line is the last line, or piece of one.
	line pipeline.Line
}

func newDocumentText(text *store.Stream, document pipeline.Document) *documentText {
	start := document.Span.Start
	d := &documentText{wrapped: document.Wrapped, span: pipeline.Span{Start: start, End: start}}
	d.chunks = bufio.NewScanner(io.NewSectionReader(text, start, document.Span.End-start))
	d.chunks.Buffer(make([]byte, bufferSize), 2*pipeline.PieceSize)
	d.chunks.Split(d.split)
	return d
}

// split cuts wrapped text into lines, and long ones where no escape is split.
func (d *documentText) split(data []byte, atEOF bool) (size int, chunk []byte, _ error) {
	size = bytes.IndexByte(data, '\n') + 1
	switch {
	case !d.wrapped || size == 0 && atEOF:
		size = len(data)
	case size == 0 && len(data) > pipeline.PieceSize:
		size = cmp.Or(bytes.LastIndexAny(data, ` ,"`)+1, len(data))
	}
	if size == 0 {
		return 0, nil, nil
	}
	return size, data[:size], nil
}

// next returns the next chunk, which may be empty, or io.EOF.
func (d *documentText) next() (string, error) {
	if !d.chunks.Scan() {
		return "", cmp.Or(d.chunks.Err(), io.EOF)
	}
	data := d.chunks.Bytes()
	d.span = pipeline.Span{Start: d.span.End, End: d.span.End + int64(len(data))}
	if !d.wrapped {
		return string(data), nil
	}
	return d.unwrap(data), nil
}

func (d *documentText) unwrap(data []byte) string {
	data, ended := bytes.CutSuffix(data, []byte{'\n'})
	line := pipeline.Line{Continued: d.line.Unfinished, Unfinished: !ended}
	stages.StripLine(&line, data)
	if d.begun && line.AsData != nil {
		line.UseData()
	}
	line.Detach()
	if line.Continued {
		line.Lane = d.line.Lane
	}
	d.line = line
	switch {
	case !d.begun:
		d.begun = true
		d.lane = line.Lane
		line.Text = line.Text[max(strings.IndexAny(line.Text, "{["), 0):]
	case d.lane == "" && !line.Continued:
		line = line.Unlaned()
	case line.Lane != d.lane:
		return ""
	}
	if !ended {
		return line.Text
	}
	if at := jsonscan.AsideAt(line.Text); at < len(line.Text) {
		return line.Text[:at]
	}
	return line.Text + "\n"
}

// fill reads on until there is text.
func (d *documentText) fill() (err error) {
	for d.chunk == "" && err == nil {
		d.chunk, err = d.next()
	}
	return err
}

// copyTo writes the text up to an offset, and returns where it ends in the input.
func (d *documentText) copyTo(w io.Writer, offset int64) (end int64, err error) {
	for d.offset < offset && err == nil {
		err = d.fill()
		if err == nil {
			size := min(int64(len(d.chunk)), offset-d.offset)
			_, err = io.WriteString(w, d.chunk[:size])
			d.chunk = d.chunk[size:]
			d.offset += size
		}
	}
	if d.wrapped {
		return d.span.End, err
	}
	return d.span.End - int64(len(d.chunk)), err
}

// skipTo passes over the text before an offset, and returns where that is in the input.
func (d *documentText) skipTo(offset int64) (start int64, err error) {
	start, err = d.copyTo(io.Discard, offset)
	if err == nil && d.wrapped {
		err = d.fill()
		start = d.span.Start
	}
	return start, err
}
