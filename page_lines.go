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
	// refs, finder and sizes save a page that is made again with less room from measuring again.
	refs   []string
	finder *expand.Finder
	sizes  []int64
}

// A wanted is a span of the text that an excerpt takes.
type wanted struct {
	pipeline.Span
	excerpt *htmlpage.Excerpt
	// afterCut says that what comes before it in the reference is left out.
	afterCut bool
}

// A cut is the bytes of a reference that its excerpt leaves out. Its offsets count the reference's own bytes.
type cut struct {
	excerpt          *htmlpage.Excerpt
	from, to, passed int64
}

// unfold shares out room bytes of input among the references, the smallest
// first. Those that do not fit their share keep their start and their end.
func (u *unfolder) unfold(refs []string, room int64) (map[string]*htmlpage.Excerpt, error) {
	if err := u.measure(refs); err != nil {
		return nil, err
	}
	order := u.smallestFirst()
	excerpts := map[string]*htmlpage.Excerpt{}
	cuts := make([]cut, len(refs))
	for i, ref := range order {
		size := u.sizes[ref]
		share := min(size, room/int64(len(order)-i), htmlpage.MaxExcerpt)
		room -= share
		cuts[ref] = newCut(size, share)
		excerpts[refs[ref]] = cuts[ref].excerpt
	}
	var spans []wanted
	err := u.finder.Each(u.ctx, func(ref int, span pipeline.Span) { spans = cuts[ref].appendEnds(spans, span) })
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(spans, func(a, b wanted) int { return cmp.Compare(a.Start, b.Start) })
	return excerpts, u.read(spans)
}

// measure counts the bytes that each reference stands for.
func (u *unfolder) measure(refs []string) error {
	if u.finder != nil && slices.Equal(refs, u.refs) {
		return nil
	}
	u.refs = slices.Clone(refs)
	u.finder = expand.NewFinder(u.ctx, u.original, refs)
	u.sizes = make([]int64, len(refs))
	return u.finder.Each(u.ctx, func(ref int, span pipeline.Span) { u.sizes[ref] += span.End - span.Start })
}

// smallestFirst leaves out the references that have nothing stored, as past the cut of a huge input.
func (u *unfolder) smallestFirst() (order []int) {
	for ref, size := range u.sizes {
		if size > 0 {
			order = append(order, ref)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(u.sizes[a], u.sizes[b]) })
	return order
}

// newCut keeps share of size bytes. It keeps more of the end, which tells more than the start.
func newCut(size, share int64) cut {
	leftOut := size - share
	from := share / 3
	if leftOut == 0 {
		from = size
	}
	return cut{excerpt: &htmlpage.Excerpt{LeftOut: leftOut}, from: from, to: from + leftOut}
}

// appendEnds appends what the cut leaves of its reference's next span.
func (c *cut) appendEnds(spans []wanted, span pipeline.Span) []wanted {
	head := pipeline.Span{Start: span.Start, End: min(span.End, span.Start+c.from-c.passed)}
	if head.Start < head.End {
		spans = append(spans, wanted{Span: head, excerpt: c.excerpt})
	}
	tail := pipeline.Span{Start: max(span.Start, span.Start+c.to-c.passed), End: span.End}
	if tail.Start < tail.End {
		spans = append(spans, wanted{Span: tail, excerpt: c.excerpt, afterCut: c.passed <= c.to})
	}
	c.passed += span.End - span.Start
	return spans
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
