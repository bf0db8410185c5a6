package expand

import (
	"cmp"
	"context"
	"slices"

	"github.com/pith/pith/internal/jsonscan"
)

// A target is a pointer that a walk follows.
type target struct {
	*pointer
	// visit gets each match as soon as that has been read.
	visit func(match) error
	// hasMatch says that visit has had a match, and isSettled that it has had them all.
	hasMatch, isSettled bool
}

// A match is a value that a pointer selects, at offsets of its document's text.
type match struct {
	start, stop int64
	// inRange says that it is one of a range of elements.
	inRange bool
}

// follow visits what the targets select in a document, or in a series of them,
// and reads no further than the last match.
func follow(ctx context.Context, text *documentText, series bool, targets []*target) error {
	w := &walk{tokenReader: newTokenReader(ctx, text, series), unsettled: len(targets)}
	if series {
		w.array(targets, 0)
	} else if w.advance() {
		w.value(targets, 0, false)
	}
	return w.err
}

// A walk takes each target down the document only as far as its steps lead, so
// that a token costs nothing for the targets that are elsewhere.
type walk struct {
	*tokenReader
	// stop is where the last token ends.
	stop      int64
	unsettled int
}

func (w *walk) advance() bool {
	if w.unsettled == 0 || w.err != nil || !w.next() {
		return false
	}
	w.stop = w.scanner.Stop
	return true
}

// value reads the value that starts at the current token, which targets have
// taken so many steps to reach.
func (w *walk) value(targets []*target, taken int, inArray bool) {
	var isComplete bool
	start := w.scanner.Start
	goesDeeper := func(t *target) bool { return len(t.steps) > taken }
	switch kind := w.scanner.Kind; {
	case !kind.Opens():
		isComplete = true
	case !slices.ContainsFunc(targets, goesDeeper):
		isComplete = w.skip()
	case kind == jsonscan.Array:
		isComplete = w.array(targets, taken)
	default:
		isComplete = w.object(targets, taken)
	}
	for _, t := range targets {
		// Of a document that stops early, a range has only whole elements if it can.
		if !goesDeeper(t) && (isComplete || !t.hasMatch) {
			w.deliver(t, match{start: start, stop: w.stop, inRange: inArray && t.steps[taken-1].isRange})
		}
	}
}

// deliver passes over a settled target, since a key may be there twice and the first one counts.
func (w *walk) deliver(t *target, found match) {
	if t.isSettled || w.err != nil {
		return
	}
	w.err = t.visit(found)
	t.hasMatch = true
	if !found.inRange {
		w.settle(t)
	}
}

// settle ends the search for a target, unless a later key of the same name may yet give its first match.
func (w *walk) settle(t *target) {
	if t.hasMatch && !t.isSettled && w.err == nil {
		t.isSettled = true
		w.unsettled--
	}
}

// skip passes over the object or array that has just opened.
func (w *walk) skip() (isComplete bool) {
	depth := w.scanner.Depth()
	for w.next() {
		w.stop = w.scanner.Stop
		if w.scanner.Depth() < depth {
			return true
		}
	}
	return false
}

func (w *walk) object(targets []*target, taken int) (isComplete bool) {
	byKey := map[string][]*target{}
	for _, t := range targets {
		if len(t.steps) > taken {
			keys := t.steps[taken].keys
			for _, key := range slices.Compact(keys[:]) {
				byKey[key] = append(byKey[key], t)
			}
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
			w.value(named, taken+1, false)
		}
	}
	return false
}

func (w *walk) array(targets []*target, taken int) (isComplete bool) {
	waiting := byFirstIndex(targets, taken)
	// current are the targets whose step takes in the element.
	var current []*target
	for index := 0; w.advance(); index++ {
		isComplete = w.scanner.Kind == jsonscan.End
		if isComplete {
			break
		}
		for len(waiting) > 0 && waiting[0].steps[taken].first == index {
			current = append(current, waiting[0])
			waiting = waiting[1:]
		}
		switch {
		case len(current) > 0:
			w.value(current, taken+1, true)
			current = w.settleEnded(current, taken, index)
		case w.scanner.Kind.Opens():
			w.skip()
		}
	}
	for _, t := range current {
		w.settle(t)
	}
	return isComplete
}

// settleEnded settles the targets whose step ends at an index, and returns the others.
func (w *walk) settleEnded(targets []*target, taken, index int) []*target {
	others := targets[:0]
	for _, t := range targets {
		if t.steps[taken].last == index {
			w.settle(t)
		} else {
			others = append(others, t)
		}
	}
	return others
}

// byFirstIndex returns the targets whose next step leads into an array, in the order that they get there.
func byFirstIndex(targets []*target, taken int) []*target {
	var entering []*target
	for _, t := range targets {
		if len(t.steps) == taken {
			continue
		}
		step, isLast := t.steps[taken], taken == len(t.steps)-1
		if step.first <= step.last && (!step.isRange || isLast) {
			entering = append(entering, t)
		}
	}
	slices.SortFunc(entering, func(a, b *target) int { return cmp.Compare(a.steps[taken].first, b.steps[taken].first) })
	return entering
}
