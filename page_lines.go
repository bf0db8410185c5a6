package pith

import (
	"cmp"
	"context"
	"html"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/expand"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/sinks/htmlpage"
	"github.com/pith/pith/stages"
)

// An unfolder reads the lines that a page's references stand for, and masks them.
type unfolder struct {
	ctx      context.Context
	job      *job
	original *store.Original
	// shown masks a line as the reduction did, with the secrets of its environment.
	shown func(string) string
}

// A wanted is a span of the text that an excerpt takes.
type wanted struct {
	pipeline.Span
	excerpt *htmlpage.Excerpt
	// afterCut says that what comes before it in the reference is left out.
	afterCut bool
}

// unfold shares out room bytes of input among the references. Those that do not
// fit their share keep their start and their end.
func (u *unfolder) unfold(refs []string, room int64) (map[string]*htmlpage.Excerpt, error) {
	samples, err := u.sample(refs, min(room, htmlpage.MaxExcerpt))
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(samples, func(a, b *sample) int { return cmp.Compare(a.size, b.size) })
	excerpts := map[string]*htmlpage.Excerpt{}
	var spans []wanted
	for i, sample := range samples {
		share := min(sample.size, room/int64(len(samples)-i), htmlpage.MaxExcerpt)
		room -= share
		excerpt := &htmlpage.Excerpt{LeftOut: sample.size - share}
		excerpts[sample.ref] = excerpt
		spans = append(spans, sample.take(share, excerpt)...)
	}
	slices.SortStableFunc(spans, func(a, b wanted) int { return cmp.Compare(a.Start, b.Start) })
	return excerpts, u.read(spans)
}

// A sample is the first and the last spans of a reference, with the size of them all.
type sample struct {
	ref        string
	head, tail []pipeline.Span
	size       int64
}

// sample keeps at least limit bytes of each end of each reference.
func (u *unfolder) sample(refs []string, limit int64) (samples []*sample, _ error) {
	for _, ref := range refs {
		reference, err := expand.Parse(ref)
		if err != nil || reference.IsPointer() {
			continue
		}
		s := &sample{ref: ref}
		var tailSize int64
		err = expand.Spans(u.original, reference, func(span pipeline.Span) error {
			if s.size < limit {
				s.head = append(s.head, span)
			}
			s.size += sizeOf(span)
			s.tail = append(s.tail, span)
			tailSize += sizeOf(span)
			for len(s.tail) > 1 && tailSize-sizeOf(s.tail[0]) >= limit {
				tailSize -= sizeOf(s.tail[0])
				s.tail = s.tail[1:]
			}
			return context.Cause(u.ctx)
		})
		if u.ctx.Err() != nil {
			return nil, err
		}
		if err == nil && s.size > 0 {
			samples = append(samples, s)
		}
	}
	return samples, nil
}

func sizeOf(span pipeline.Span) int64 { return span.End - span.Start }

// take returns spans of share bytes in all. The end of an output tells more than its start.
func (s *sample) take(share int64, excerpt *htmlpage.Excerpt) (spans []wanted) {
	forHead := share
	if share < s.size {
		forHead = share / 3
	}
	forTail := share - forHead
	for _, span := range s.head {
		span.End = min(span.End, span.Start+forHead)
		forHead -= sizeOf(span)
		spans = append(spans, wanted{Span: span, excerpt: excerpt})
	}
	for _, span := range slices.Backward(s.tail) {
		span.Start = max(span.Start, span.End-forTail)
		forTail -= sizeOf(span)
		spans = append(spans, wanted{Span: span, excerpt: excerpt, afterCut: forTail == 0})
	}
	return slices.DeleteFunc(spans, func(w wanted) bool { return sizeOf(w.Span) == 0 })
}

// read gives each span's lines to its excerpt. It reads from the very start,
// through the stages that mask private keys and declared values, since only earlier lines give those away.
func (u *unfolder) read(spans []wanted) error {
	var open []wanted
	collect := func(batch *pipeline.Batch) error {
		defer batch.Release()
		for i := range batch.Lines {
			line := &batch.Lines[i]
			for len(spans) > 0 && spans[0].Start < line.Span.End {
				open = append(open, spans[0])
				spans = spans[1:]
			}
			u.give(line, open)
			open = slices.DeleteFunc(open, func(w wanted) bool { return w.End <= line.Span.End })
		}
		return nil
	}
	var noFormats formats.Registry
	g := pipeline.NewGraph(u.ctx)
	pipeline.Read(g, io.NewSectionReader(u.original.Text, 0, u.original.Text.Size), pipeline.ReadOptions{Limit: true}).
		Via(stages.Strip(g)).
		Via(stages.Detect(g, noFormats)).
		Via(stages.Tokenize(g, noFormats, stages.TokenizeOptions{NoRedact: u.job.NoRedact})).
		To(pipeline.Each(g, "unfold", collect))
	return g.Wait()
}

func (u *unfolder) give(line *pipeline.Line, spans []wanted) {
	if len(spans) == 0 {
		return
	}
	raw := line.Whole[line.StampWidth:]
	text := u.masked(raw)
	// Of a document on one line, the span's part is worth more than the line's start.
	// Offsets hold only if masking has changed nothing.
	canSlice := len(text) > pipeline.MaxText && text == line.Whole && !line.Altered
	for _, span := range spans {
		part := text
		start := line.Span.Start + int64(line.Margin)
		if canSlice {
			from := min(max(span.Start-start, 0), int64(len(text)))
			to := min(max(span.End-start, from), int64(len(text)))
			part = strings.ToValidUTF8(text[from:to], "")
		} else if line.Continued {
			continue // It may start within a secret.
		}
		if line.Continued && span.Start <= start {
			continue
		}
		span.excerpt.Add(htmlpage.SourceLine{
			Number: line.Number, Text: strings.Clone(pipeline.Clip(pipeline.Unpad(part), pipeline.MaxText)),
			AfterCut: span.afterCut && span.Start >= line.Span.Start,
		}, canSlice)
	}
}

// masked also finds the secrets that the escapes of JSON or XML hide, which a
// format would have decoded before masking. Such a line is shown decoded.
func (u *unfolder) masked(raw string) string {
	text := u.shown(raw)
	if !strings.ContainsAny(raw, `\&`) {
		return text
	}
	decoded := html.UnescapeString(jsonEscapes().Replace(text))
	lines := strings.Split(decoded, "\n")
	for i, line := range lines {
		lines[i] = u.shown(line)
	}
	again := strings.Join(lines, `\n`)
	if strings.Count(again, secrets.Masked) > strings.Count(text, secrets.Masked) {
		return again
	}
	return text
}

var jsonEscapes = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\/`, "/", `\n`, "\n", `\r`, "", `\t`, "\t", `\u003c`, "<", `\u003e`, ">", `\u0026`, "&", `\u001b`, "\x1b")
})
