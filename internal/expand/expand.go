package expand

import (
	"bufio"
	"cmp"
	"context"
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

// Write writes what ref stands for in original.
func Write(ctx context.Context, w io.Writer, original *store.Original, ref Reference, options Options) error {
	selection, err := ref.selectIn(original)
	if err != nil {
		return err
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
	return cmp.Or(err, out.w.Flush())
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
