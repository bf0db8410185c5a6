package pipeline

import (
	"slices"
	"sync"
)

// A Batch is what the stages from strip to group hand each other. Where one
// batch ends and the next begins is an accident of timing: no result may
// depend on it.
type Batch struct {
	// Data holds whole lines, or one piece of a line longer than PieceSize.
	// The strip stage rewrites it in place.
	Data []byte
	// Offset is the position of Data in the input.
	Offset int64
	// FirstLine is the number of the line that Data starts in, from 1.
	FirstLine int
	// Seam is the end of the piece before, if Data continues a long line.
	Seam string
	// Unfinished says that the line in Data goes on in the next batch.
	Unfinished bool
	// StartsFile says that Data is the heading of one of several files.
	StartsFile bool

	// Lines is filled by the strip stage.
	Lines []Line
	// Records is filled by the tokenize stage. A record can arrive many
	// batches after its lines.
	Records []Record
	// Numbers is the storage behind each record's Numbers.
	Numbers []Number
	// Classified is a copy of Records as the classify stage left them, by which
	// the group stage finds what custom stages have changed. A recycled batch has none.
	Classified []Record
	// Done holds the standard stages that have worked on the batch.
	Done StageSet

	recycled bool
	buffer   []byte
	// credit is where the batch gives back its place in the graph.
	credit chan<- struct{}
}

var batches = sync.Pool{New: func() any { return &Batch{} }}

// Recycled reports whether the batch's memory is reused after its Release.
func (b *Batch) Recycled() bool { return b.recycled }

// Pin keeps the batch's strings valid for good. It matters only in a graph
// that was read with Recycle, where text is overwritten after Release.
func (b *Batch) Pin() { b.buffer = nil }

// Retire lets the source read on, though the batch is not released yet.
func (b *Batch) Retire() {
	if b.credit != nil {
		b.credit <- struct{}{}
		b.credit = nil
	}
}

// Retire returns a stage that retires each batch as it passes. It goes before a
// stage that may keep or drop batches, which would leave the source waiting for good.
func Retire(g *Graph) *Stage[*Batch, *Batch] { return Sequence(g, "retire", retirer{}) }

type retirer struct{}

func (retirer) Step(batch *Batch, emit func(*Batch)) error {
	batch.Retire()
	emit(batch)
	return nil
}

func (retirer) Flush(func(*Batch)) error { return nil }

// Release ends the batch's life. The last stage that reads it calls this.
func (b *Batch) Release() {
	b.Retire()
	if b.recycled {
		b.ReleaseRecords()
		if b.buffer == nil { // Left as they are, these would keep the pinned text alive.
			clear(b.Lines)
		}
		*b = Batch{Lines: b.Lines[:0], Numbers: b.Numbers[:0], buffer: b.buffer}
		batches.Put(b)
	}
}

// recordLists are pooled apart from batches, which live several times as long.
var recordLists sync.Pool

// ReserveRecords makes room for a record for each line.
func (b *Batch) ReserveRecords() {
	if b.recycled && b.Records == nil {
		if list, ok := recordLists.Get().(*[]Record); ok {
			b.Records = *list
		}
	}
	b.Records = withRoom(b.Records, len(b.Lines))
}

// ReleaseRecords lets later batches have the memory of the records, while the lines are still in use.
func (b *Batch) ReleaseRecords() {
	if !b.recycled || b.Records == nil {
		return
	}
	if b.buffer == nil {
		clear(b.Records)
	}
	recordLists.Put(new(b.Records[:0]))
	b.Records = nil
}

// hold copies data into the batch's buffer. A new buffer is no larger than it
// needs to be, since a plugin that keeps one line keeps it all.
func (b *Batch) hold(data []byte) []byte {
	if cap(b.buffer) < len(data) {
		b.buffer = nil
	}
	b.buffer = append(b.buffer[:0], data...)
	return slices.Clip(b.buffer)
}

// AddLines adds empty lines, and returns them.
func (b *Batch) AddLines(count int) []Line {
	first := len(b.Lines)
	b.Lines = withRoom(b.Lines, count)[:first+count]
	return b.Lines[first:]
}

// withRoom returns list with zeroed room for count more, and to spare for the next batches.
//
// Reused memory is often in another core's cache. Clearing it fetches it in one
// sweep, where filling it bit by bit would wait for each part in turn.
func withRoom[T any](list []T, count int) []T {
	if cap(list)-len(list) < count {
		return append(make([]T, 0, len(list)+count+count/2), list...)
	}
	clear(list[len(list):][:count])
	return list
}

// Sibling returns an empty batch that is recycled if b is.
func (b *Batch) Sibling() *Batch {
	sibling := newBatch(b.recycled)
	sibling.Done = b.Done
	return sibling
}

func newBatch(recycle bool) *Batch {
	if !recycle {
		return &Batch{}
	}
	batch, _ := batches.Get().(*Batch)
	batch.recycled = true
	return batch
}
