package jsondoc

import (
	"iter"
	"slices"
	"strings"

	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/pipeline"
)

// A value is a scalar, an object or an array of the document.
type value struct {
	// key and text are as written. Key is empty in an array.
	key, text string
	// index is its place in its parent.
	index int
	// count is the members or elements that it has in the document, or its bytes.
	count int
	// size is the length of its tree in the sample.
	size int
	// variant is set for the first examples of each, which nth counts.
	variant *variant
	nth     uint8
	// urgency is the rank of an error field, and 0 for any other value.
	urgency int16
	// rank, and pull, the best rank of anything notable in it, are set by tree.rank.
	rank, pull int16
	kind       jsonscan.Kind
	// open says that it has not ended.
	open   bool
	secret bool
}

// A tree is a value followed by the trees of those of its children that were kept.
type tree []value

func (t tree) children() iter.Seq[tree] {
	return func(yield func(tree) bool) {
		for rest := t[1:t[0].size]; len(rest) > 0; {
			size := rest[0].size
			if !yield(rest[:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

// A sample is the part of a document that an outline may show. Every value is
// added, and most are dropped as they end, which costs no allocation.
type sample struct {
	values tree
	// breadth is how many ordinary children of one value are kept.
	breadth int
	// quota is how many values a pruning keeps, and limit when the next is due.
	quota, limit int
	// growth is by what factor the sample grows between prunings.
	growth int
	// owned is how many values hold none of the input's memory.
	owned int
}

func newSample(budget int) sample {
	// Few values take less of a report than this, with their key or comma.
	const leastBytes = 4
	quota := max(outline.DetailBudget(budget), 1<<10) / leastBytes
	growth := 4
	if outline.DetailBudget(budget) < budget {
		growth = 2 // At this size, memory costs more than pruning does.
	}
	return sample{breadth: quota, quota: quota, limit: growth * quota, growth: growth}
}

// add leaves the value's key, text and variant for the caller to set. Clearing
// them first would double the collector's work.
func (s *sample) add(kind jsonscan.Kind, index int) *value {
	if len(s.values) == cap(s.values) {
		s.values = slices.Grow(s.values, 1)
	}
	s.values = s.values[:len(s.values)+1]
	v := &s.values[len(s.values)-1]
	v.kind = kind
	v.index = index
	v.size = 1
	v.urgency = 0
	v.open = false
	v.secret = false
	return v
}

// drop removes the last tree, which starts at the given place.
func (s *sample) drop(at int) {
	s.values = s.values[:at]
	s.owned = min(s.owned, at)
}

func (s *sample) detach() {
	for at := s.owned; at < len(s.values); at++ {
		v := &s.values[at]
		v.key = strings.Clone(v.key)
		v.text = strings.Clone(v.text)
	}
	s.owned = len(s.values)
	clear(s.values[len(s.values):cap(s.values)])
}

// prune keeps the values of the best ranks, and those that are open.
func (s *sample) prune() {
	s.values.rank()
	var counts [pipeline.MaxOutlineRank + 1]int
	for i := range s.values {
		counts[s.values[i].rank]++
	}
	// From here on, counts are how many of each rank may stay.
	for rank, left := 0, s.quota; rank < len(counts); rank++ {
		counts[rank] = min(counts[rank], left)
		left -= counts[rank]
	}
	kept := s.values[:0]
	var keep func(tree)
	keep = func(t tree) {
		counts[t[0].rank]--
		if counts[t[0].rank] < 0 && !t[0].open {
			return
		}
		at := len(kept)
		kept = append(kept, t[0])
		for child := range t.children() {
			keep(child)
		}
		kept[at].size = len(kept) - at
	}
	keep(s.values)
	s.values = kept
	s.owned = 0
	s.limit = s.growth * max(s.quota, len(kept))
}
