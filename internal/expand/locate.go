package expand

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
)

// A location is where all that a pointer selects stands in the input.
type location struct {
	target
	// start and stop are offsets of the document's text, and bounds those of the input.
	start, stop int64
	bounds      pipeline.Span
}

func newLocation(p *pointer) *location {
	l := &location{}
	l.target = target{pointer: p, visit: l.extend}
	return l
}

func (l *location) extend(next match) error {
	if !l.hasMatch {
		l.start = next.start
	}
	l.stop = next.stop
	return nil
}

// locate sets the bounds of locations, with one walk of each document for all of them.
func locate(ctx context.Context, original *store.Original, locations []*location) error {
	if len(locations) == 0 {
		return nil
	}
	for _, document := range documentsInOrder(original) {
		line, err := original.Text.LineAt(document.Span.Start)
		if err != nil {
			return err
		}
		for _, series := range []bool{false, true} {
			wanted := slices.DeleteFunc(slices.Clone(locations), func(l *location) bool {
				return l.isSettled || l.series != series || l.line > 0 && l.line != line
			})
			if len(wanted) == 0 {
				continue
			}
			targets := make([]*target, len(wanted))
			for i, l := range wanted {
				targets[i] = &l.target
			}
			walkErr := follow(ctx, newDocumentText(original.Text, document), series, targets)
			boundsErr := setBounds(newDocumentText(original.Text, document), wanted)
			if walkErr != nil || boundsErr != nil {
				return cmp.Or(walkErr, boundsErr)
			}
		}
	}
	return nil
}

// setBounds finds where the locations that were found in a text stand in the input.
func setBounds(text *documentText, locations []*location) error {
	type edge struct {
		offset int64
		find   func(offset int64) (int64, error)
		bound  *int64
	}
	passTo := func(offset int64) (int64, error) { return text.copyTo(io.Discard, offset) }
	var stops, starts []edge
	for _, l := range locations {
		if l.isSettled {
			stops = append(stops, edge{l.stop, passTo, &l.bounds.End})
			starts = append(starts, edge{l.start, text.skipTo, &l.bounds.Start})
		}
	}
	// At one offset the stops go first, since a start may read on into the next line.
	edges := slices.Concat(stops, starts)
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.offset, b.offset) })
	for _, edge := range edges {
		bound, err := edge.find(edge.offset)
		if err != nil {
			return err
		}
		*edge.bound = bound
	}
	return nil
}
