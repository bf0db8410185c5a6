// Package expand returns the original bytes that a reference stands for.
package expand

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
)

// ErrNothingThere is wrapped by the error for a selector that points past the original.
var ErrNothingThere = errors.New("nothing there")

// A Reference is an original's ID and a selector.
type Reference struct {
	ID string
	// Of these, the whole input has none and any other reference has one.
	groups  groupRange
	lines   pipeline.LineRange
	level   pipeline.Level
	pointer *pointer
}

// A groupRange is the groups from first to last.
type groupRange struct{ first, last int }

// Parse reads "ID" or "ID:selector", also as pasted from a report with its brackets.
func Parse(text string) (Reference, error) {
	bare := strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(text), "["), "ref ")
	if !strings.Contains(bare, "[") { // A key may end in brackets of its own.
		bare = strings.TrimSuffix(bare, "]")
	}
	id, selector, _ := strings.Cut(bare, ":")
	ref := Reference{ID: strings.ToLower(id)}
	if ref.ID == "" || strings.Trim(ref.ID, "0123456789abcdef") != "" {
		return ref, fmt.Errorf("%q is not a reference; those look like 3e35712ad529 or 3e35712ad529:g2", text)
	}
	if !ref.parseSelector(selector) {
		return ref, fmt.Errorf("unknown selector %q; use gN, gN-M, L10, L10-40, fail, error, warn, info, pass, skip, keep or a JSON pointer such as /items/3", selector)
	}
	return ref, nil
}

func (r *Reference) parseSelector(selector string) (ok bool) {
	if selector == "errors" {
		selector = "error"
	}
	r.level, ok = pipeline.ParseLevel(selector)
	if ok || selector == "" {
		return true
	}
	r.pointer = parsePointer(selector)
	if r.pointer != nil {
		return true
	}
	first, rest, ok := scan.Number(selector[1:])
	last := first
	if end, isRange := strings.CutPrefix(rest, "-"); isRange {
		last, rest, _ = scan.Number(strings.TrimPrefix(end, selector[:1]))
	}
	switch selector[0] {
	case 'g':
		r.groups = groupRange{first, last}
	case 'L':
		r.lines = pipeline.LineRange{First: first, Last: last}
	default:
		return false
	}
	return ok && rest == "" && 0 < first && first <= last
}

// NamesGroup reports whether the reference selects a group by its number or its level.
func (r Reference) NamesGroup(group *pipeline.Group) bool {
	if r.level != pipeline.Unrated {
		return group.Level == r.level
	}
	return group.Number > 0 && r.groups.first <= group.Number && group.Number <= r.groups.last
}

// windowSize is how much of the text is looked up in the index at a time,
// which bounds the spans in memory.
const windowSize = 4 << 20

// A selection is bytes of an original's text.
type selection struct {
	original *store.Original
	// bounds holds all of the selection. If wanted is nil, it is the selection.
	bounds pipeline.Span
	// wanted marks groups by number. If inverse is set, the selection is what
	// they do not cover.
	wanted  []bool
	inverse bool
}

func (r Reference) selectIn(original *store.Original) (selection, error) {
	s := selection{original: original, bounds: pipeline.Span{End: original.Text.Size}}
	switch {
	case r.lines.First > 0:
		return s, s.narrowToLines(r.lines)
	case r.groups.last > len(original.Groups):
		return s, fmt.Errorf("%w: %s has %d groups", ErrNothingThere, r.ID, len(original.Groups))
	case r.groups.last > 0 && original.Groups[r.groups.last-1].Leftover: // It is always the last.
		s.exclude(func(number int) bool { return number < r.groups.first })
	case r.groups.last > 0:
		s.include(func(number int) bool { return r.groups.first <= number && number <= r.groups.last })
	case r.level == pipeline.Info:
		s.exclude(func(number int) bool { return original.Groups[number-1].Level != pipeline.Info })
	case r.level != pipeline.Unrated:
		s.include(func(number int) bool { return original.Groups[number-1].Level == r.level })
	}
	return s, nil
}

// passesCut reports whether some of the reference's selection is not stored.
func (r Reference) passesCut(s *selection) bool {
	switch {
	case s.original.Cut == nil, r.pointer != nil: // A pointer meets the cut as it reads.
		return false
	case r.lines.First > 0:
		return int64(r.lines.Last) > s.original.Cut.Lines
	case s.wanted == nil, s.inverse:
		return true
	}
	for i, group := range s.original.Groups {
		if s.wanted[i+1] && group.Span.End > s.original.Text.Size {
			return true
		}
	}
	return false
}

func (s *selection) narrowToLines(lines pipeline.LineRange) (err error) {
	text := s.original.Text
	s.bounds.Start, err = text.LineStart(lines.First)
	if err == nil && s.bounds.Start == text.Size {
		if s.original.Cut != nil {
			return s.original.Cut
		}
		count, _ := text.Lines()
		return fmt.Errorf("%w: the input has %d lines", ErrNothingThere, count)
	}
	if err == nil {
		s.bounds.End, err = text.LineStart(lines.Last + 1)
	}
	return err
}

func (s *selection) include(wants func(number int) bool) {
	all := s.bounds
	s.wanted = make([]bool, len(s.original.Groups)+1)
	s.bounds = pipeline.Span{Start: all.End}
	for i, group := range s.original.Groups {
		s.wanted[i+1] = wants(i + 1)
		if s.wanted[i+1] {
			s.bounds.Start = max(min(s.bounds.Start, group.Span.Start), 0)
			s.bounds.End = min(max(s.bounds.End, group.Span.End), all.End)
		}
	}
}

// exclude selects all but some groups. Kept lines have a group of their own
// beside their format's, so those groups never count.
func (s *selection) exclude(unwanted func(number int) bool) {
	s.wanted = make([]bool, len(s.original.Groups)+1)
	s.inverse = true
	for i, group := range s.original.Groups {
		s.wanted[i+1] = group.Level != pipeline.Keep && unwanted(i+1)
	}
}

// within returns the selection's spans in a window of its bounds.
func (s *selection) within(window pipeline.Span) ([]pipeline.Span, error) {
	spans, err := s.original.Spans(window, s.wanted)
	if err != nil || !s.inverse {
		return spans, err
	}
	return gapsIn(window, spans), nil
}

// gapsIn returns the parts of a window that sorted spans leave out.
func gapsIn(window pipeline.Span, spans []pipeline.Span) []pipeline.Span {
	var gaps []pipeline.Span
	at := window.Start
	for _, span := range append(spans, pipeline.Span{Start: window.End}) {
		if at < span.Start {
			gaps = append(gaps, pipeline.Span{Start: at, End: span.Start})
		}
		at = span.End
	}
	return gaps
}

// each visits the selection's spans in order. No two touch.
func (s *selection) each(visit func(pipeline.Span) error) error {
	if s.wanted == nil {
		return visit(s.bounds)
	}
	var pending pipeline.Span
	for start := s.bounds.Start; start < s.bounds.End; start += windowSize {
		spans, err := s.within(pipeline.Span{Start: start, End: min(start+windowSize, s.bounds.End)})
		if err != nil {
			return err
		}
		for _, span := range spans {
			if span.Start != pending.End {
				if err := visit(pending); err != nil {
					return err
				}
				pending.Start = span.Start
			}
			pending.End = span.End
		}
	}
	return visit(pending)
}

// narrowToTail moves the start of the bounds as near to the last count lines as
// the index tells, so that the rest need not be read.
func (s *selection) narrowToTail(count int) error {
	text := s.original.Text
	for end := s.bounds.End; end > s.bounds.Start; end -= windowSize {
		spans := []pipeline.Span{s.bounds}
		if s.wanted != nil {
			var err error
			spans, err = s.within(pipeline.Span{Start: max(end-windowSize, s.bounds.Start), End: end})
			if err != nil {
				return err
			}
		}
		for _, span := range slices.Backward(spans) {
			last, err := text.LineAt(span.End - 1)
			if err != nil {
				return err
			}
			if start, err := text.LineStart(last - count); err != nil || start >= span.Start {
				s.bounds.Start = start
				return err
			}
			first, err := text.LineAt(span.Start)
			count -= max(last-first, 1)
			if err != nil || s.wanted == nil {
				return err
			}
			if count < 0 {
				s.bounds.Start = span.Start
				return nil
			}
		}
	}
	return nil
}
