package expand

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

const bufferSize = 64 << 10

// Options narrow and label what a reference stands for.
type Options struct {
	// Grep keeps the lines that match, and Context lines around each.
	Grep    stages.Matcher
	Context int
	// Tail keeps that many last lines of the rest, if it is above 0.
	Tail int
	// Numbers puts each line's number in front of it.
	Numbers bool
}

func (o Options) byLine() bool { return o.Grep != nil || o.Tail > 0 || o.Numbers }

// Write writes what ref stands for in original. If only a part of that is stored,
// it writes the part and returns an error that says so.
func Write(ctx context.Context, w io.Writer, original *store.Original, ref Reference, options Options) error {
	err := write(ctx, w, original, ref, options)
	if cut, ok := errors.AsType[*store.Cut](err); ok {
		return cutError{cut}
	}
	return err
}

// A cutError is an ErrNothingThere in the words of the cut.
type cutError struct{ *store.Cut }

func (cutError) Unwrap() error { return ErrNothingThere }

func write(ctx context.Context, w io.Writer, original *store.Original, ref Reference, options Options) error {
	selection, err := ref.selectIn(original)
	if err != nil {
		return err
	}
	isPartial := ref.passesCut(&selection)
	if isPartial && options.Tail > 0 {
		return original.Cut // The last lines that are stored are not the last lines.
	}
	out := &printer{ctx: ctx, w: bufio.NewWriterSize(w, bufferSize), text: original.Text, buffer: make([]byte, bufferSize)}
	switch {
	case ref.pointer != nil:
		err = writePointer(out, original, ref.pointer, options)
	case options.byLine():
		err = writeLines(out, &selection, options)
	case ref == Reference{ID: ref.ID}:
		out.text = original.Input
		err = out.span(pipeline.Span{End: original.Input.Size})
	default:
		err = selection.each(out.span)
	}
	err = cmp.Or(err, out.w.Flush())
	if err == nil && isPartial {
		return original.Cut
	}
	return err
}

// A printer copies spans of a stream.
type printer struct {
	ctx    context.Context
	w      *bufio.Writer
	text   *store.Stream
	buffer []byte
	// midLine says that the last span ended within a line.
	midLine bool
}

// endLine keeps parts of one long line, such as a document's fields, apart.
func (p *printer) endLine() {
	if p.midLine {
		p.midLine = false
		_ = p.w.WriteByte('\n') // The writer keeps its first error for Flush.
	}
}

func (p *printer) span(span pipeline.Span) error {
	for at := span.Start; at < span.End; {
		if at == span.Start {
			p.endLine()
		}
		n, err := p.text.ReadAt(p.buffer[:min(span.End-at, bufferSize)], at)
		if err != nil {
			return err
		}
		if _, err := p.w.Write(p.buffer[:n]); err != nil || p.ctx.Err() != nil {
			return cmp.Or(err, context.Cause(p.ctx))
		}
		at += int64(n)
		p.midLine = p.buffer[n-1] != '\n'
	}
	return nil
}

// line prints a line as grep would: "--" after a break, "12:" or "12-" in front.
func (p *printer) line(line line, numbered bool) error {
	p.endLine()
	if line.afterBreak {
		_, _ = p.w.WriteString("--\n")
	}
	if numbered {
		mark := ":"
		if line.isContext {
			mark = "-"
		}
		_, _ = p.w.WriteString(strconv.Itoa(line.number) + mark)
	}
	return p.span(line.span)
}
