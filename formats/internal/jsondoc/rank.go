package jsondoc

import (
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/pipeline"
)

// An outline shows errors first. Then it goes down and along the document at
// once, so that it has the whole of one element before the start of many.
const (
	rankError     = 1
	errorsPerRank = 4
	// rankContent is where ordinary values start, and rankUnusual rare ones.
	rankContent = 12
	rankUnusual = 16

	// elementStep is how much later each record of an array or map comes.
	elementStep = 6
	// An object with more than widestRecord members may be a map.
	widestRecord = 24
	// How many members, or scalars of an array, share a rank.
	membersPerRank, scalarsPerRank = 6, 3
	// labels is how many leading scalars say which object an error is in.
	labels = 2

	// The largest shares, in percent, at which a value is unusual.
	unusualShare, unusualNumberShare = 30, 5
)

const lastRank = pipeline.MaxOutlineRank

// rank sets the rank of every value. None ranks before its parent.
func (t tree) rank() {
	t.pull(new(0))
	t.spread(rankContent, lastRank)
}

// pull sets and returns the best rank of the notable values in a tree. Unusual
// counts those that are so far.
func (t tree) pull(unusual *int) int {
	v, pull := &t[0], lastRank
	switch {
	case v.urgency > 0:
		pull = int(v.urgency)
	case v.open:
		pull = rankUnusual // It may yet prove notable, and would then lack its start.
	case v.variant != nil:
		if share := v.variant.share(); share <= unusualNumberShare || share <= unusualShare && v.kind != jsonscan.Number {
			pull = min(rankUnusual+share+2*elementStep*int(v.nth)+*unusual, lastRank)
			*unusual++
		}
	}
	for child := range t.children() {
		pull = min(pull, child.pull(unusual))
	}
	v.pull = int16(pull)
	return pull
}

// spread ranks a tree, given the rank that its place earns it, and the one that
// it has as a label.
func (t tree) spread(earned, asLabel int) {
	v := &t[0]
	pull := int(v.pull)
	// What is notable is read like a document of its own.
	earned = min(earned, max(pull, rankContent))
	if v.urgency > 0 {
		earned = pull
	}
	v.rank = int16(min(earned, pull, asLabel))
	scalars, records := 0, 0
	for child := range t.children() {
		index, step, label := child[0].index, 1, lastRank
		switch isRecord := child[0].kind.Opens(); {
		case v.kind == jsonscan.Array && v.urgency > 0:
			step += index / errorsPerRank
		case v.kind == jsonscan.Array && isRecord:
			step += index * elementStep
		case v.kind == jsonscan.Array:
			step += index / scalarsPerRank
		case !isRecord:
			step += index / membersPerRank
			if scalars < labels && index < membersPerRank {
				label = pull + 1
			}
			scalars++
		case v.count > widestRecord:
			step += index/membersPerRank + records*elementStep/2
			records++
		default:
			step += index / membersPerRank
		}
		child.spread(min(earned+step, lastRank), label)
	}
}
