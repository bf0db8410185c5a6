package templates

import (
	"github.com/pith/pith/pipeline"
)

// An Index finds the template of a line among those that it has learned.
type Index struct {
	// ids holds, by the key of each template, the ID of its first line.
	ids   map[uint64]int
	words []word
}

// NewIndex learns the templates of groups, whose IDs are their indexes.
// It also returns the ID of each group's template.
func NewIndex(groups []*pipeline.Group) (*Index, []int) {
	index, ids := &Index{ids: map[uint64]int{}}, make([]int, len(groups))
	for _, members := range partition(groups) {
		index.ids[members[0].key()] = members[0].index
		for _, member := range members {
			ids[member.index] = members[0].index
		}
	}
	return index, ids
}

// Len returns the number of templates.
func (x *Index) Len() int { return len(x.ids) }

// Match returns the ID of the template that a line has, if that is known.
func (x *Index) Match(line *pipeline.Group) (int, bool) {
	t := x.templateOf(line)
	if id, ok := x.ids[t.key()]; ok {
		return id, true
	}
	if id, ok := x.ids[t.keyWithoutNames()]; ok && t.isCalm() {
		return id, true
	}
	for at := range t.doubtfulWords {
		if id, ok := x.ids[t.keyWithout(at)]; ok && t.mayStandForValue(at) {
			return id, true
		}
	}
	return 0, false
}

// Add learns the template of a line that did not match.
func (x *Index) Add(line *pipeline.Group, id int) {
	t := x.templateOf(line)
	if t.isCalm() && t.countBelow(name) >= minFixedWords {
		x.ids[t.keyWithoutNames()] = id
	} else {
		x.ids[t.key()] = id
	}
}

func (x *Index) templateOf(line *pipeline.Group) template {
	x.words = appendWords(x.words[:0], line.Text)
	return template{Group: line, words: x.words, context: contextOf(line)}
}
