package expand

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
)

// writePointer writes what a pointer selects in the first document that has it.
func writePointer(out *printer, original *store.Original, p *pointer, options Options) error {
	e, err := extract(out, original, p, options.byLine())
	switch {
	case err != nil:
		return err
	case e.dry:
		return writeLines(out, &selection{original: original, bounds: e.bounds}, options)
	case e.inRange:
		return out.w.WriteByte(']')
	}
	return nil
}

// extract returns the finished extraction from the first document that has what a pointer selects.
func extract(out *printer, original *store.Original, p *pointer, dry bool) (*extraction, error) {
	if len(original.Documents) == 0 {
		return nil, fmt.Errorf("%w: the input was not read as JSON, so select lines instead: L10-40", ErrNothingThere)
	}
	for _, document := range documentsInOrder(original) {
		if p.line > 0 {
			if line, err := original.Text.LineAt(document.Span.Start); err != nil {
				return nil, err
			} else if line != p.line {
				continue
			}
		}
		e := &extraction{out: out, text: newDocumentText(original.Text, document), dry: dry, commas: p.series && len(p.steps) == 1}
		err := follow(out.ctx, newDocumentText(original.Text, document), p.series, []*target{{pointer: p, visit: e.add}})
		if err != nil || e.count > 0 {
			return e, err
		}
	}
	return nil, fmt.Errorf("%w: no JSON document in the input has %s", ErrNothingThere, p.text)
}

func documentsInOrder(original *store.Original) []pipeline.Document {
	byStart := func(a, b pipeline.Document) int { return cmp.Compare(a.Span.Start, b.Span.Start) }
	return slices.SortedFunc(slices.Values(original.Documents), byStart)
}

// An extraction copies matches out of a document.
type extraction struct {
	out  *printer
	text *documentText
	// commas says that the matches have none between them.
	commas bool
	// dry says to work out only bounds, which is where the matches stand in the input.
	dry     bool
	bounds  pipeline.Span
	count   int
	inRange bool
}

func (e *extraction) add(next match) error {
	e.count++
	if e.count == 1 {
		start, err := e.text.skipTo(next.start)
		e.bounds.Start = start
		e.inRange = next.inRange
		if err != nil {
			return err
		}
	}
	var w io.Writer = e.out.w
	switch {
	case e.dry:
		w = io.Discard
	case e.count == 1 && next.inRange:
		_ = e.out.w.WriteByte('[') // The writer keeps its first error for Flush.
	case e.count > 1 && e.commas:
		_ = e.out.w.WriteByte(',')
	}
	end, err := e.text.copyTo(w, next.stop)
	e.bounds.End = end
	return err
}
