package transcript

import (
	"cmp"
	"slices"
	"sort"

	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/steps"
)

// How far back from the end of a step its lines are kept as they stood. Further
// back, only the first line of each kind is known.
const (
	windowLines = 1500
	windowBytes = 512 << 10
)

// A window holds on to the last batches, so that nothing needs copying in case
// a step turns out to have failed.
type window struct {
	maxLines int
	maxBytes int64
	batches  []windowBatch
	// behind are the batches that have left the window, but whose lines a step holds.
	behind []windowBatch
}

type windowBatch struct {
	*pipeline.Batch
	// held says that lines were handed out. At the end, such a batch is left to the garbage collector.
	held bool
}

func (b windowBatch) lastLine() *pipeline.Line { return &b.Lines[len(b.Lines)-1] }

func (b windowBatch) release() {
	if !b.held {
		b.Release()
	}
}

// add takes a batch that has lines.
func (w *window) add(batch *pipeline.Batch) { w.batches = append(w.batches, windowBatch{Batch: batch}) }

// trim releases what is out of reach of the newest batch, unless the job holds it.
func (w *window) trim(job *steps.Job) {
	newest := w.batches[len(w.batches)-1]
	newest.Retire()
	for !w.reaches(newest.lastLine(), w.batches[0].lastLine()) {
		if oldest := w.batches[0]; oldest.held {
			w.behind = append(w.behind, oldest)
			w.releaseBehind(job)
		} else {
			oldest.Release()
		}
		w.batches[0] = windowBatch{}
		w.batches = w.batches[1:]
	}
}

func (w *window) releaseBehind(job *steps.Job) {
	held := w.behind[:0]
	for _, batch := range w.behind {
		if job.Holds(pipeline.LineRange{First: batch.Lines[0].Number, Last: batch.lastLine().Number}) {
			held = append(held, batch)
		} else {
			batch.Release()
		}
	}
	clear(w.behind[len(held):])
	w.behind = held
}

func (w *window) reaches(from, to *pipeline.Line) bool {
	return from.Number-to.Number < w.maxLines && from.Span.End-to.Span.End < w.maxBytes
}

// hold returns the lines of a range that are within reach of its last, which
// must be in the newest batch or just before it. They stay valid while the job holds them.
func (w *window) hold(wanted pipeline.LineRange) []*pipeline.Line {
	var (
		lines []*pipeline.Line
		last  *pipeline.Line
	)
search:
	for at := len(w.batches) - 1; at >= 0; at-- {
		batch := &w.batches[at]
		after := sort.Search(len(batch.Lines), func(i int) bool { return batch.Lines[i].Number > wanted.Last })
		for i := after - 1; i >= 0; i-- {
			line := &batch.Lines[i]
			last = cmp.Or(last, line)
			if line.Number < wanted.First || !w.reaches(last, line) {
				break search
			}
			if !line.Continued {
				batch.held = true
				lines = append(lines, line)
			}
		}
	}
	slices.Reverse(lines)
	return lines
}

// each visits the lines that overlap a span.
func (w *window) each(span pipeline.Span, visit func(*pipeline.Line)) {
	for _, batch := range slices.Backward(w.batches) {
		if batch.lastLine().Span.End <= span.Start {
			return
		}
		from, to := overlap(span, len(batch.Lines), func(i int) pipeline.Span { return batch.Lines[i].Span })
		for i := from; i < to; i++ {
			visit(&batch.Lines[i])
		}
	}
}

// overlap returns which of count lines, in input order, share bytes with span.
func overlap(span pipeline.Span, count int, spanAt func(int) pipeline.Span) (from, to int) {
	from = sort.Search(count, func(i int) bool { return spanAt(i).End > span.Start })
	to = from
	for to < count && spanAt(to).Start < span.End {
		to++
	}
	return from, to
}

// start returns the offset of the first line in the window.
func (w *window) start() int64 {
	if len(w.batches) == 0 {
		return 0
	}
	return w.batches[0].Lines[0].Span.Start
}

func (w *window) release() {
	for _, batch := range w.batches {
		batch.release()
	}
	w.batches = nil
}
