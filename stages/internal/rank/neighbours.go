package rank

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
)

const (
	// Of a line's score, the next line gets this share, and so on: an
	// explanation follows its error further than it precedes it.
	shareAfter  = 0.84
	shareBefore = 0.66
	// dullShare is what gets past a line that is not worth showing.
	dullShare = 0.98
	// headingShare is what each item of a list keeps of its heading's score.
	headingShare = 0.96
	// nearShare is what the neighbours add to a line that has a score of its own.
	nearShare = 0.35

	// In a run of lines with one label, each keeps runShare of the one before, down to minRunShare.
	runShare    = 0.88
	minRunShare = 0.3
	// A line's own score is halved if its kind occurs 2^halvingDoublings times.
	halvingDoublings = 8
	// A line is lowered by these for each better one of its kind, and with its very text.
	perKind = 0.8
	perCopy = 0.4

	// A line counts as one of usualLength bytes does, within these bounds.
	shortLength = 20
	usualLength = 70
	longLength  = 200
)

func (l *line) score() float64 {
	return max(l.least, l.factor*(max(l.own, l.near)+nearShare*min(l.own, l.near)+l.end))
}

// passesOn returns the share of a neighbour's score that gets past the line.
// Distance is in bytes, since that is what showing the way there costs.
func (l *line) passesOn(share float64) float64 {
	if l.dull {
		return dullShare
	}
	length := min(max(len(l.Text), shortLength), longLength)
	return math.Pow(share, float64(length)/usualLength)
}

func follows(lines []line, i int) bool { return i > 0 && lines[i-1].Number == lines[i].Number-1 }

// dampFrequent lowers what is frequent in this log. In a run of lines that all
// say "error", the first say what it is.
func dampFrequent(lines []line) {
	share := 1.0
	for i := range lines {
		line := &lines[i]
		isInRun := follows(lines, i) && strings.HasPrefix(line.Body(), labelOf(lines[i-1].Body()))
		if isInRun && line.own > 0 && !line.blank {
			share *= runShare
		} else {
			share = 1
		}
		doublings := math.Log2(float64(max(line.count, 1)))
		line.own *= max(share, minRunShare) / (1 + doublings/halvingDoublings)
	}
}

// labelOf returns a line's first word with the space after it.
func labelOf(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return cmp.Or(word, "\n") + " "
}

// spread gives each line a share of what its neighbours say.
func spread(lines []line) {
	spreadFromHeadings(lines)
	spreadAlong(lines, slices.All(lines), shareAfter)
	spreadAlong(lines, slices.Backward(lines), shareBefore)
}

// spreadFromHeadings makes what is listed under "Failed tests:" as telling as that line.
func spreadFromHeadings(lines []line) {
	heading := -1
	for i := range lines {
		line := &lines[i]
		continuesList := heading >= 0 && follows(lines, i) && !line.blank
		switch {
		case continuesList && scan.Indent(line.Body()) > scan.Indent(lines[heading].Body()):
			line.near = lines[heading].own * math.Pow(headingShare, float64(i-heading-1))
		case line.own > saysUneasy && strings.HasSuffix(strings.TrimSpace(line.Text), ":"):
			heading = i
		default:
			heading = -1
		}
	}
}

func spreadAlong(lines []line, order iter.Seq2[int, line], share float64) {
	carried, last := 0.0, 0
	for i := range order {
		line := &lines[i]
		carried *= line.passesOn(share)
		if skipped := max(line.Number-last, last-line.Number) - 1; skipped != 0 {
			carried *= math.Pow(share, float64(skipped))
		}
		line.near = max(line.near, carried)
		carried = max(carried, line.own*min(line.factor/alreadyRead, 1))
		last = line.Number
	}
}

// dampRepeats lowers each line for the better lines of its kind, and more for
// those that are the same to the letter.
func dampRepeats(lines []line) {
	kinds, copies := map[uint64]float64{}, map[string]float64{}
	for _, line := range byScore(lines) {
		text := strings.TrimSpace(line.Body())
		line.factor *= math.Pow(perKind, kinds[line.kind]) * math.Pow(perCopy, copies[text])
		kinds[line.kind]++
		copies[text]++
	}
}
