package store

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/pith/pith/pipeline"
)

const (
	// IndexBlockSize is small, so that a group's few lines cost little to find.
	IndexBlockSize = 32 << 10
	// An index of up to smallIndex entries is not worth splitting. Past that, a
	// slot's entries after its first rareEntries go to the common stream.
	smallIndex  = 1 << 15
	rareEntries = 32
)

// An indexWriter encodes the index.
type indexWriter struct {
	// slot and span are the entry that may yet grow.
	slot int
	span pipeline.Span

	// first and rest are the open blocks of the index and the common stream.
	first, rest indexBlock
	entries     int
	// counts has each slot's entries, up to rareEntries, and one more if the slot
	// is listed in common.
	counts []uint8
	common []uint32
}

// An indexBlock is a block being filled. Each stands alone.
type indexBlock struct {
	part *part
	// end is where its last entry ended.
	end int64
}

// Note says that a span of the text belongs to a slot. Call it from one goroutine.
func (w *Writer) Note(slot int, span pipeline.Span) {
	if x := &w.index; slot == x.slot && span.Start == x.span.End {
		x.span.End = span.End
		return
	}
	w.flushIndex()
	w.index.slot = slot
	w.index.span = span
}

func (w *Writer) flushIndex() {
	x := &w.index
	if x.span.End <= x.span.Start {
		return
	}
	b, of := x.blockForEntry()
	if b.part == nil {
		b.part = newPart(of)
		b.end = 0
		b.part.Covers = x.span
	}
	data := binary.AppendUvarint(b.part.data, uint64(x.slot))
	data = binary.AppendVarint(data, x.span.Start-b.end)
	b.part.data = binary.AppendUvarint(data, uint64(x.span.End-x.span.Start))
	b.part.Covers = pipeline.Span{Start: min(b.part.Covers.Start, x.span.Start), End: max(b.part.Covers.End, x.span.End)}
	b.end = x.span.End
	x.span = pipeline.Span{}
	if len(b.part.data) >= IndexBlockSize {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.send(&b.part)
	}
}

func (x *indexWriter) blockForEntry() (*indexBlock, stream) {
	for x.slot >= len(x.counts) {
		x.counts = append(x.counts, 0)
	}
	count := &x.counts[x.slot]
	if *count < rareEntries || x.entries < smallIndex {
		*count = min(*count+1, rareEntries)
		x.entries++
		return &x.first, indexStream
	}
	if *count == rareEntries {
		*count++
		x.common = append(x.common, uint32(x.slot))
	}
	return &x.rest, commonStream
}

// Spans returns the parts of window that belong to the wanted groups, sorted
// and merged. Wanted is indexed by a group's number.
func (o *Original) Spans(window pipeline.Span, wanted []bool) ([]pipeline.Span, error) {
	var spans []pipeline.Span
	err := o.EachEntry(window, wanted, func(_ int, span pipeline.Span) { spans = append(spans, span) })
	if err != nil {
		return nil, err
	}
	return Merge(spans), nil
}

// EachEntry visits the parts of window that belong to the wanted groups, in no order.
func (o *Original) EachEntry(window pipeline.Span, wanted []bool, visit func(group int, span pipeline.Span)) error {
	var (
		data []byte
		err  error
	)
	wantsCommon := slices.ContainsFunc(o.common, func(slot uint32) bool { return wanted[o.Slots[slot]] })
	for _, entry := range o.index {
		outside := entry.Covers.End <= window.Start || entry.Covers.Start >= window.End
		unwanted := entry.Stream == commonStream && !wantsCommon
		if outside || unwanted {
			continue
		}
		data, err = o.readBlock(data, entry)
		if err != nil {
			return err
		}
		for rest, end := data, int64(0); len(rest) > 0; {
			slot, skip, size, width := readEntry(rest)
			if width == 0 || slot >= uint64(len(o.Slots)) {
				return fmt.Errorf("%w: its index cannot be read", ErrDamaged)
			}
			start := end + skip
			rest = rest[width:]
			end = start + size
			span := pipeline.Span{Start: max(start, window.Start), End: min(end, window.End)}
			if span.Start < span.End && wanted[o.Slots[slot]] {
				visit(int(o.Slots[slot]), span)
			}
		}
	}
	return nil
}

// readEntry decodes one entry of the index. Its width is 0 if that fails.
func readEntry(data []byte) (slot uint64, skip, size int64, width int) {
	slot, first := binary.Uvarint(data)
	skip, second := binary.Varint(data[max(first, 0):])
	length, third := binary.Uvarint(data[max(first, 0)+max(second, 0):])
	if first <= 0 || second <= 0 || third <= 0 {
		return 0, 0, 0, 0
	}
	return slot, skip, int64(length), first + second + third
}

// Merge sorts spans in place, and joins those that touch.
func Merge(spans []pipeline.Span) []pipeline.Span {
	slices.SortFunc(spans, func(a, b pipeline.Span) int { return cmp.Compare(a.Start, b.Start) })
	merged := spans[:0]
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}
