package expand

import (
	"context"

	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
)

// Spans visits, in order, the stored bytes of the text that a reference stands for.
func Spans(ctx context.Context, original *store.Original, ref Reference, visit func(pipeline.Span) error) error {
	if ref.pointer != nil {
		found, err := extract(&printer{ctx: ctx}, original, ref.pointer, true)
		if err != nil {
			return err
		}
		return visit(found.bounds)
	}
	selection, err := ref.selectIn(original)
	if err != nil {
		return err
	}
	return selection.each(func(span pipeline.Span) error {
		if span.Start >= span.End || ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return visit(span)
	})
}
