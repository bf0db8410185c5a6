package stages

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/pith/pith/pipeline"
)

// How far back from the end of a step its lines are kept as they stood. Further
// back, only the first line of each kind is known.
const (
	recentLines = 1500
	recentBytes = 512 << 10
)

// Recent holds on to the last batches, so that their lines need copying only
// when a step turns out to have failed.
type recent struct {
	maxLines int
	maxBytes int64
	batches  []*pipeline.Batch
}

// A recalled line has been copied out of its batch, but is not masked yet.
type recalled struct {
	// text has its lane prefix, which is that many bytes.
	text      string
	laneWidth int
	number    int
	offset    int64
	mark      pipeline.Mark
	claimed   bool
}

func (r *recent) add(batch *pipeline.Batch) {
	if len(batch.Lines) > 0 {
		r.batches = append(r.batches, batch)
	}
}

// trim releases what is out of reach now that newest has been read.
func (r *recent) trim(newest *pipeline.Batch) {
	if len(newest.Lines) == 0 {
		newest.Release()
		return
	}
	newest.Retire()
	last := lastLine(newest)
	for !r.reaches(last, lastLine(r.batches[0])) {
		r.batches[0].Release()
		r.batches[0], r.batches = nil, r.batches[1:]
	}
}

func lastLine(batch *pipeline.Batch) *pipeline.Line { return &batch.Lines[len(batch.Lines)-1] }

func (r *recent) reaches(from, to *pipeline.Line) bool {
	return from.Number-to.Number < r.maxLines && from.Span.End-to.Span.End < r.maxBytes
}

// lines returns the lines of a range that are within reach of its last, which
// must be in the newest batch or just before it.
func (r *recent) lines(wanted pipeline.LineRange) (held []*pipeline.Line) {
	var last *pipeline.Line
search:
	for _, batch := range slices.Backward(r.batches) {
		for i := sortedIndex(batch.Lines, wanted.Last); i >= 0; i-- {
			line := &batch.Lines[i]
			last = cmp.Or(last, line)
			if line.Number < wanted.First || !r.reaches(last, line) {
				break search
			}
			if !line.Continued {
				held = append(held, line)
			}
		}
	}
	slices.Reverse(held)
	return held
}

// copy returns copies of those lines, which share one allocation.
func (r *recent) copy(wanted pipeline.LineRange) []recalled {
	held, size := r.lines(wanted), 0
	for _, line := range held {
		size += min(len(line.Whole)-int(line.StampWidth), pipeline.MaxText)
	}
	var text strings.Builder
	text.Grow(size)
	copies := make([]recalled, len(held))
	for i, line := range held {
		start, unlaned := text.Len(), line.Unlaned().Text
		text.WriteString(pipeline.Clip(unlaned, pipeline.MaxText))
		copies[i] = recalled{
			text: text.String()[start:], laneWidth: len(unlaned) - len(line.Text),
			number: line.Number, offset: line.Span.Start, mark: line.Mark, claimed: line.Claimed,
		}
	}
	return copies
}

// sortedIndex returns the index of the last line with at most the given number.
func sortedIndex(lines []pipeline.Line, number int) int {
	return sort.Search(len(lines), func(i int) bool { return lines[i].Number > number }) - 1
}

func (r *recent) release() {
	for _, batch := range r.batches {
		batch.Release()
	}
	r.batches = nil
}
