package expand

import (
	"context"
	"maps"
	"slices"

	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
)

// A Finder finds the stored bytes behind many references, with one pass over the index for all of them.
type Finder struct {
	original   *store.Original
	selections []selection
}

// NewFinder resolves references. One that cannot be resolved stands for no bytes.
func NewFinder(ctx context.Context, original *store.Original, refs []string) *Finder {
	f := &Finder{original: original, selections: make([]selection, len(refs))}
	locations := map[int]*location{}
	for i, text := range refs {
		ref, err := Parse(text)
		if err != nil {
			continue
		}
		if ref.pointer != nil {
			locations[i] = newLocation(ref.pointer)
		} else if found, err := ref.selectIn(original); err == nil {
			f.selections[i] = found
		}
	}
	// After an error, the locations that have both their bounds are still right.
	_ = locate(ctx, original, slices.Collect(maps.Values(locations)))
	for i, l := range locations {
		if l.bounds.Start < l.bounds.End {
			f.selections[i] = selection{original: original, bounds: l.bounds}
		}
	}
	return f
}

// Each visits the spans of every reference, with its place among those given to
// [NewFinder]. The spans of one reference come in order, and no two of them touch.
func (f *Finder) Each(ctx context.Context, visit func(ref int, span pipeline.Span)) error {
	pending := make([]pipeline.Span, len(f.selections))
	flush := func(ref int) {
		if pending[ref].Start < pending[ref].End {
			visit(ref, pending[ref])
		}
	}
	err := f.searchIndex(ctx, func(ref int, span pipeline.Span) {
		if span.Start != pending[ref].End {
			flush(ref)
			pending[ref].Start = span.Start
		}
		pending[ref].End = span.End
	})
	if err != nil {
		return err
	}
	for ref, s := range f.selections {
		if s.wanted == nil {
			pending[ref] = s.bounds
		}
		flush(ref)
	}
	return nil
}

// searchIndex visits the spans of the selections that are made of groups, a window at a time.
func (f *Finder) searchIndex(ctx context.Context, visit func(ref int, span pipeline.Span)) error {
	wanted := make([]bool, len(f.original.Groups)+1)
	refsOfGroup := make([][]int, len(wanted))
	for ref, s := range f.selections {
		for group, isWanted := range s.wanted {
			if isWanted {
				wanted[group] = true
				refsOfGroup[group] = append(refsOfGroup[group], ref)
			}
		}
	}
	found := make([][]pipeline.Span, len(f.selections))
	for start := int64(0); start < f.original.Text.Size; start += windowSize {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		window := pipeline.Span{Start: start, End: min(start+windowSize, f.original.Text.Size)}
		err := f.original.EachEntry(window, wanted, func(group int, span pipeline.Span) {
			for _, ref := range refsOfGroup[group] {
				found[ref] = append(found[ref], span)
			}
		})
		if err != nil {
			return err
		}
		for ref, s := range f.selections {
			spans := store.Merge(found[ref])
			if s.inverse {
				spans = gapsIn(window, spans)
			}
			for _, span := range spans {
				span = pipeline.Span{Start: max(span.Start, s.bounds.Start), End: min(span.End, s.bounds.End)}
				if span.Start < span.End {
					visit(ref, span)
				}
			}
			found[ref] = found[ref][:0]
		}
	}
	return nil
}
