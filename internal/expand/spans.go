package expand

import (
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
)

// IsPointer reports whether the reference stands for a JSON value, and not for spans of the text.
func (r Reference) IsPointer() bool { return r.pointer != nil }

// Spans visits, in order, the stored bytes of the text that a reference stands for.
func Spans(original *store.Original, ref Reference, visit func(pipeline.Span) error) error {
	selection, err := ref.selectIn(original)
	if err != nil {
		return err
	}
	return selection.each(func(span pipeline.Span) error {
		if span.Start >= span.End {
			return nil
		}
		return visit(span)
	})
}
