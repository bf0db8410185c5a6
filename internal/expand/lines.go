package expand

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

// seamSize is how much of one piece of a long line is matched again with the next.
const seamSize = 4 << 10

// A line is a line of the selection. It holds no text, so that neither a long
// line nor a long tail takes memory.
type line struct {
	span                  pipeline.Span
	number                int
	isContext, afterBreak bool
}

// A lineFilter passes on the lines that the options ask for.
type lineFilter struct {
	Options
	out    *printer
	reader *bufio.Reader

	// before are the last lines that were not printed, after is how many more
	// to print, and skipped says that one has been left out since the last.
	before           []line
	after            int
	printed, skipped bool
	tail             []line
}

func writeLines(out *printer, selection *selection, options Options) error {
	if options.Tail > 0 && options.Grep == nil {
		if err := selection.narrowToTail(options.Tail); err != nil {
			return err
		}
	}
	filter := &lineFilter{Options: options, out: out, reader: bufio.NewReaderSize(nil, pipeline.PieceSize)}
	if err := selection.each(filter.span); err != nil {
		return err
	}
	for i, line := range filter.tail {
		line.afterBreak = line.afterBreak && i > 0
		if err := out.line(line, options.Numbers); err != nil {
			return err
		}
	}
	return nil
}

func (f *lineFilter) span(span pipeline.Span) (err error) {
	next := line{span: pipeline.Span{Start: span.Start, End: span.Start}}
	if f.Numbers && span.Start < span.End {
		next.number, err = f.out.text.LineAt(span.Start)
		if err != nil {
			return err
		}
	}
	f.reader.Reset(io.NewSectionReader(f.out.text, span.Start, span.End-span.Start))
	for next.span.End < span.End {
		size, matched, err := f.read()
		err = cmp.Or(err, context.Cause(f.out.ctx))
		if err != nil {
			return err
		}
		next.span = pipeline.Span{Start: next.span.End, End: next.span.End + size}
		if err := f.pass(next, matched); err != nil {
			return err
		}
		next.number++
	}
	return nil
}

// read reads a line, in pieces if it is long, and matches it as -keep would.
func (f *lineFilter) read() (size int64, matched bool, err error) {
	for seam := ""; ; {
		piece, err := f.reader.ReadSlice('\n')
		unfinished := errors.Is(err, bufio.ErrBufferFull)
		isLastLine := errors.Is(err, io.EOF) && size+int64(len(piece)) > 0
		if err != nil && !unfinished && !isLastLine {
			return 0, false, err
		}
		size += int64(len(piece))
		matched = matched || f.Grep == nil
		if !matched {
			line := pipeline.Line{Continued: seam != ""}
			stages.StripLine(&line, bytes.TrimSuffix(piece, []byte{'\n'}))
			matched, err = f.Grep.Line(&line, seam)
			if err == nil && !matched && line.AsData != nil {
				matched, err = f.Grep.Line(line.AsData, seam)
			}
			if err != nil {
				return 0, false, err
			}
			if unfinished {
				seam = " " + line.Text[max(len(line.Text)-seamSize, 0):]
			}
		}
		if !unfinished {
			return size, matched, nil
		}
	}
}

func (f *lineFilter) pass(next line, matched bool) error {
	next.isContext = !matched
	switch {
	case matched:
		f.after = f.Context
	case f.after > 0:
		f.after--
	default:
		f.before = append(f.before, next)
		if len(f.before) > f.Context {
			f.before = f.before[1:]
			f.skipped = true
		}
		return nil
	}
	for _, line := range append(f.before, next) {
		line.afterBreak = f.Context > 0 && f.printed && f.skipped
		f.printed = true
		f.skipped = false
		if f.Tail > 0 {
			f.tail = append(f.tail[max(len(f.tail)+1-f.Tail, 0):], line)
		} else if err := f.out.line(line, f.Numbers); err != nil {
			return err
		}
	}
	f.before = f.before[:0]
	return nil
}
