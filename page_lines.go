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
	// measured saves a page that is made again with less room from searching the index again.
	measured map[string]measured
	// spansKept counts the spans in measured.
	spansKept int
}

// maxSpansKept bounds those spans to 16 MB. Further references are looked up a second time.
const maxSpansKept = 1_000_000

// A wanted is a span of the text that an excerpt takes.
type wanted struct {
	pipeline.Span
	excerpt *htmlpage.Excerpt
	// afterCut says that what comes before it in the reference is left out.
	afterCut bool
}

// A measured is a reference with the number of bytes that it stands for.
type measured struct {
	expand.Reference
	text string
	size int64
	// spans is nil if there was no room for them.
	spans []pipeline.Span
}

// unfold shares out room bytes of input among the references, the smallest
// first. Those that do not fit their share keep their start and their end.
func (u *unfolder) unfold(refs []string, room int64) (map[string]*htmlpage.Excerpt, error) {
	all := u.measureAll(refs)
	slices.SortStableFunc(all, func(a, b measured) int { return cmp.Compare(a.size, b.size) })
	excerpts := map[string]*htmlpage.Excerpt{}
	var spans []wanted
	for i, ref := range all {
		share := min(ref.size, room/int64(len(all)-i), htmlpage.MaxExcerpt)
		room -= share
		excerpts[ref.text] = &htmlpage.Excerpt{LeftOut: ref.size - share}
		ends, err := u.endsOf(ref, excerpts[ref.text])
		if err != nil {
			return nil, err
		}
		spans = append(spans, ends...)
	}
	slices.SortStableFunc(spans, func(a, b wanted) int { return cmp.Compare(a.Start, b.Start) })
	return excerpts, u.read(spans)
}

// measureAll leaves out the references that have nothing stored, as past the cut of a huge input.
func (u *unfolder) measureAll(refs []string) (all []measured) {
	for _, text := range refs {
		ref, isKnown := u.measured[text]
		if !isKnown {
			ref = u.measure(text)
			u.measured[text] = ref
			u.spansKept += len(ref.spans)
		}
		if ref.size > 0 {
			all = append(all, ref)
		}
	}
	return all
}

func (u *unfolder) measure(text string) measured {
	reference, err := expand.Parse(text)
	if err != nil {
		return measured{}
	}
	ref := measured{Reference: reference, text: text}
	room := (maxSpansKept - u.spansKept) / 2 // One reference must not take it all.
	count := 0
	err = expand.Spans(u.ctx, u.original, reference, func(span pipeline.Span) error {
		ref.size += span.End - span.Start
		count++
		if count > room {
			ref.spans = nil
		} else {
			ref.spans = append(ref.spans, span)
		}
		return nil
	})
	if err != nil {
		return measured{}
	}
	return ref
}

func (u *unfolder) eachSpan(ref measured, visit func(pipeline.Span)) error {
	if ref.spans == nil {
		return expand.Spans(u.ctx, u.original, ref.Reference, func(span pipeline.Span) error {
			visit(span)
			return nil
		})
	}
	for _, span := range ref.spans {
		visit(span)
	}
	return nil
}

// endsOf returns a reference's spans without the bytes that its excerpt leaves out.
// It keeps more of the end, which tells more than the start.
func (u *unfolder) endsOf(ref measured, excerpt *htmlpage.Excerpt) (spans []wanted, _ error) {
	// These count the reference's own bytes.
	var passed int64
	cutFrom := (ref.size - excerpt.LeftOut) / 3
	if excerpt.LeftOut == 0 {
		cutFrom = ref.size
	}
	cutTo := cutFrom + excerpt.LeftOut
	err := u.eachSpan(ref, func(span pipeline.Span) {
		head := pipeline.Span{Start: span.Start, End: min(span.End, span.Start+cutFrom-passed)}
		if head.Start < head.End {
			spans = append(spans, wanted{Span: head, excerpt: excerpt})
		}
		tail := pipeline.Span{Start: max(span.Start, span.Start+cutTo-passed), End: span.End}
		if tail.Start < tail.End {
			spans = append(spans, wanted{Span: tail, excerpt: excerpt, afterCut: passed <= cutTo})
		}
		passed += span.End - span.Start
	})
	return spans, err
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

// give adds a line to the excerpts whose spans it is in.
func (u *unfolder) give(line *pipeline.Line, spans []wanted) {
	if len(spans) == 0 {
		return
	}
	text := u.masked(line.Whole[line.StampWidth:])
	// Of a document on one line, the span's part is worth more than the line's start.
	// Offsets hold only if masking has changed nothing.
	isLong := line.Continued || len(text) > pipeline.MaxText
	canSlice := isLong && text == line.Whole && !line.Altered
	start := line.Span.Start + int64(line.Margin)
	for _, span := range spans {
		part := text
		if canSlice {
			from := min(max(span.Start-start, 0), int64(len(text)))
			to := min(max(span.End-start, from), int64(len(text)))
			part = strings.ToValidUTF8(text[from:to], "")
		}
		// A later piece of a line may start within a secret.
		if line.Continued && (!canSlice || span.Start < start+pipeline.MaxText) {
			continue
		}
		part = pipeline.Unpad(part)
		span.excerpt.HasLongLine = span.excerpt.HasLongLine || len(part) > pipeline.MaxText
		span.excerpt.Add(htmlpage.SourceLine{
			Number: line.Number, Text: strings.Clone(pipeline.Clip(part, pipeline.MaxText)),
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
