package expand

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
)

// A target is a pointer whose place in the input is wanted.
type target struct {
	*pointer
	found bool
	// start and stop are offsets of the document's text, and bounds those of the input.
	start, stop int64
	bounds      pipeline.Span
}

// locate sets the bounds of targets. Its time does not grow with their number, as that of [extract] would.
func locate(ctx context.Context, original *store.Original, targets []*target) error {
	if len(targets) == 0 {
		return nil
	}
	for _, document := range documentsInOrder(original) {
		line, err := original.Text.LineAt(document.Span.Start)
		if err != nil {
			return err
		}
		for _, series := range []bool{false, true} {
			wanted := slices.DeleteFunc(slices.Clone(targets), func(t *target) bool {
				return t.found || t.series != series || t.line > 0 && t.line != line
			})
			if len(wanted) == 0 {
				continue
			}
			w := &walk{tokenReader: newTokenReader(ctx, newDocumentText(original.Text, document), series)}
			w.document(wanted)
			err := cmp.Or(w.err, setBounds(newDocumentText(original.Text, document), wanted))
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// A walk takes each target down the document only as far as its steps lead.
type walk struct {
	*tokenReader
	// stop is where the last token ends.
	stop int64
}

func (w *walk) advance() bool {
	if !w.next() {
		return false
	}
	w.stop = w.scanner.Stop
	return true
}

func (w *walk) document(targets []*target) {
	if w.series {
		w.array(targets, 0)
	} else if w.advance() {
		w.value(targets, 0)
	}
}

// value reads the value that starts at the current token, which targets have
// taken so many steps to reach. It reports whether the value is complete.
func (w *walk) value(targets []*target, taken int) (isComplete bool) {
	var arrived, passing []*target
	for _, t := range targets {
		if len(t.steps) == taken {
			arrived = append(arrived, t)
		} else {
			passing = append(passing, t)
		}
	}
	start := w.scanner.Start
	switch kind := w.scanner.Kind; {
	case !kind.Opens():
		isComplete = true
	case len(passing) == 0:
		isComplete = w.skip()
	case kind == jsonscan.Array:
		isComplete = w.array(passing, taken)
	default:
		isComplete = w.object(passing, taken)
	}
	for _, t := range arrived {
		w.settle(t, start, w.stop)
	}
	return isComplete
}

// settle keeps the first place that is found, since a key may be there twice.
// A value that cannot be read to its end has no place.
func (w *walk) settle(t *target, start, stop int64) {
	if !t.found && w.err == nil {
		t.found = true
		t.start = start
		t.stop = stop
	}
}

func (w *walk) skip() bool {
	depth := 1
	for depth > 0 && w.advance() {
		if kind := w.scanner.Kind; kind.Opens() {
			depth++
		} else if kind == jsonscan.End {
			depth--
		}
	}
	return depth == 0
}

func (w *walk) object(targets []*target, taken int) bool {
	byKey := map[string][]*target{}
	for _, t := range targets {
		keys := t.steps[taken].keys
		for _, key := range slices.Compact(keys[:]) {
			byKey[key] = append(byKey[key], t)
		}
	}
	var named []*target
	for w.advance() {
		switch token := &w.scanner.Token; token.Kind {
		case jsonscan.End:
			return true
		case jsonscan.Key:
			named = byKey[jsonscan.Unquote(token.Text)]
		default:
			w.value(named, taken+1)
		}
	}
	return false
}

func (w *walk) array(targets []*target, taken int) (isComplete bool) {
	byIndex, byFirst, byLast := map[int][]*target{}, map[int][]*target{}, map[int][]*target{}
	for _, t := range targets {
		switch step := t.steps[taken]; {
		case step.last < step.first:
		case !step.isRange:
			byIndex[step.first] = append(byIndex[step.first], t)
		case taken == len(t.steps)-1:
			byFirst[step.first] = append(byFirst[step.first], t)
			byLast[step.last] = append(byLast[step.last], t)
		}
	}
	// starts has the ranges that have begun, and completeStop is the end of the last complete element.
	starts, completeStop := map[*target]int64{}, int64(0)
	for index := 0; w.advance(); index++ {
		isComplete = w.scanner.Kind == jsonscan.End
		if isComplete {
			break
		}
		for _, t := range byFirst[index] {
			starts[t] = w.scanner.Start
		}
		if !w.value(byIndex[index], taken+1) {
			break
		}
		completeStop = w.stop
		for _, t := range byLast[index] {
			w.settle(t, starts[t], completeStop)
		}
	}
	for t, start := range starts {
		if completeStop > start {
			w.settle(t, start, completeStop)
		} else {
			w.settle(t, start, w.stop) // The document stops within the range's first element.
		}
	}
	return isComplete
}

// setBounds finds where the targets that were found in a text stand in the input.
func setBounds(text *documentText, targets []*target) error {
	type edge struct {
		offset int64
		find   func(offset int64) (int64, error)
		bound  *int64
	}
	passTo := func(offset int64) (int64, error) { return text.copyTo(io.Discard, offset) }
	var stops, starts []edge
	for _, t := range targets {
		if t.found {
			stops = append(stops, edge{t.stop, passTo, &t.bounds.End})
			starts = append(starts, edge{t.start, text.skipTo, &t.bounds.Start})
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
