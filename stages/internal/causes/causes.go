// Package causes finds the failed tests that fail for one reason. It goes by
// hashed signs, so its time is linear. When in doubt, it keeps tests apart.
package causes

import (
	"cmp"
	"slices"

	"github.com/pith/pith/internal/failure"
	"github.com/pith/pith/pipeline"
)

const (
	maxVariants    = pipeline.FewTests
	maxOtherPlaces = 5
)

// Assign sets the Cause of each failed test.
func Assign(failed []*pipeline.Group) {
	tests, areFew := make([]*test, len(failed)), len(failed) <= pipeline.FewTests
	for i, group := range failed {
		tests[i] = newTest(group, areFew)
		if areFew { // Then there is room for the place of each.
			tests[i].wording ^= keyOf(tests[i].place.String())
		}
	}
	forgetRelays(tests)
	joinExceptions(tests)
	joinBySigns(tests, func(t *test) []sign { return t.signs })
	joinBySigns(tests, func(t *test) []sign { return t.weakSigns })

	var sets [][]*test
	index := map[*test]int{}
	for _, t := range tests {
		root := t.root()
		if _, known := index[root]; !known {
			index[root] = len(sets)
			sets = append(sets, nil)
		}
		sets[index[root]] = append(sets[index[root]], t)
	}
	slices.SortStableFunc(sets, func(a, b []*test) int { return len(b) - len(a) })
	examples := make([]*test, len(sets))
	for i, set := range sets {
		examples[i] = describe(set)
	}
	giveTurns(examples)
}

func (t *test) root() *test {
	for t.parent != t {
		t.parent = t.parent.parent
		t = t.parent
	}
	return t
}

// A joiner puts the tests that have one key into one set.
type joiner map[key]*test

func (j joiner) join(t *test, k key) {
	first, known := j[k]
	if !known {
		j[k] = t
		return
	}
	t.root().parent = first.root()
	t.isJoined = true
	first.isJoined = true
}

// forgetRelays drops the frames at which exceptions of several types end. Such
// code passes on the errors of other code.
func forgetRelays(tests []*test) {
	types, isRelay := map[pipeline.Place]string{}, map[pipeline.Place]bool{}
	for _, t := range tests {
		if first, known := types[t.ownFrame]; known && first != t.exceptionType {
			isRelay[t.ownFrame] = true
		}
		types[t.ownFrame] = t.exceptionType
	}
	for _, t := range tests {
		if isRelay[t.ownFrame] {
			t.ownFrame = pipeline.Place{}
		}
	}
}

// joinExceptions joins the tests with one exception, and those with one frame
// whose messages differ only in what they quote.
func joinExceptions(tests []*test) {
	joined := joiner{}
	for _, t := range tests {
		if t.exception != 0 {
			joined.join(t, t.exception)
		}
		if t.ownFrame.File != "" {
			joined.join(t, keyOf("frame", t.ownFrame.String(), t.shape))
		}
	}
}

// joinBySigns joins each test that is still alone by its best sign. One
// sign for each test means that no test can tie two causes together.
func joinBySigns(tests []*test, signsOf func(*test) []sign) {
	alone := slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return t.isJoined })
	counts := map[key]int{}
	for _, t := range alone {
		for _, s := range signsOf(t) {
			counts[s.key]++
		}
	}
	joined := joiner{}
	for _, t := range alone {
		best := bestKey(signsOf(t), counts)
		if best != 0 {
			joined.join(t, best)
		}
	}
}

// bestKey returns 0 if no sign has its quorum. The signs are in order of strength,
// so a later one wins only if it is far more common.
func bestKey(signs []sign, counts map[key]int) (best key) {
	for _, s := range signs {
		if counts[s.key] >= s.quorum && counts[s.key] > 2*counts[best] {
			best = s.key
		}
	}
	return best
}

// describe gives the tests of a set their cause, and returns its example.
func describe(set []*test) *test {
	wordings, frames := map[key]int{}, map[pipeline.Place]int{}
	for _, t := range set {
		wordings[t.wording]++
		if t.ownFrame.File != "" {
			frames[t.ownFrame]++
		}
	}
	example := slices.MaxFunc(set, func(a, b *test) int {
		return cmp.Or(frames[a.ownFrame]-frames[b.ownFrame], a.clarity-b.clarity, wordings[a.wording]-wordings[b.wording])
	})
	cause := &pipeline.FailureCause{Example: example.Group}
	delete(frames, example.ownFrame)
	for _, t := range set {
		t.Cause = cause
		cause.Tests = append(cause.Tests, t.Group)
		if frames[t.ownFrame] > 0 && len(cause.OtherPlaces) < maxOtherPlaces {
			cause.OtherPlaces = append(cause.OtherPlaces, t.ownFrame)
			delete(frames, t.ownFrame)
		}
	}
	slices.SortStableFunc(set, func(a, b *test) int { return wordings[a.wording] - wordings[b.wording] })
	delete(wordings, example.wording)
	for _, t := range set {
		if wordings[t.wording] > 0 && len(cause.Variants) < maxVariants {
			cause.Variants = append(cause.Variants, t.Group)
			delete(wordings, t.wording)
		}
	}
	return example
}

// giveTurns puts the first cause of each shape of message, then of each file,
// before the second of any.
func giveTurns(examples []*test) {
	type likeness struct {
		cause       *pipeline.FailureCause
		least, most int
		// repeats is 1 if an earlier cause has the shape, and else 0.
		repeats int
	}
	all := make([]likeness, len(examples))
	homes, shapes := map[string]int{}, map[string]int{}
	for i, t := range examples {
		home, shape := failure.Home(t.Group), t.shape+t.change
		homes[home]++
		shapes[shape]++
		all[i] = likeness{t.Cause, min(homes[home], shapes[shape]), max(homes[home], shapes[shape]), min(shapes[shape]-1, 1)}
	}
	slices.SortStableFunc(all, func(a, b likeness) int { return cmp.Or(a.least-b.least, a.repeats-b.repeats, a.most-b.most) })
	for turn, each := range all {
		each.cause.Turn = turn
	}
}
