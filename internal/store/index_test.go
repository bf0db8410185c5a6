package store

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/pipeline"
)

type countedBlob struct {
	Blob
	read *int
}

func (b countedBlob) ReadAt(buffer []byte, offset int64) (int, error) {
	*b.read++
	return b.Blob.ReadAt(buffer, offset)
}

func TestARareGroupIsFoundWithoutTheWholeIndex(t *testing.T) {
	const size, rare, justCommon = 20 * smallIndex, 2, 3
	s := must(At(t.Context(), t.TempDir()))
	w := s.Create(t.Context())
	defer w.Abort()
	must(io.WriteString(w.Input(), strings.Repeat("x", size)))
	var want [4][]pipeline.Span
	for at := range int64(size) {
		slot, span := int(at%2), pipeline.Span{Start: at, End: at + 1}
		if at%(size/rareEntries) == 7 {
			slot = rare
		} else if at%(size/rareEntries) == 9 || at == size-1 {
			slot = justCommon
		}
		w.Note(slot, span)
		want[slot] = append(want[slot], span)
	}
	original := must(s.Open(t.Context(), must(w.Commit(t.Context(), Manifest{Slots: []uint32{1, 2, 3, 4}, Groups: make([]Group, 4)}))))
	defer func() { _ = original.Close() }()
	var reads [len(want)]int
	blob := original.blob
	for slot := range want {
		wanted := make([]bool, 5)
		wanted[slot+1] = true
		original.blob = countedBlob{blob, &reads[slot]}
		if got := must(original.Spans(pipeline.Span{End: size}, wanted)); !slices.Equal(got, want[slot]) {
			t.Errorf("slot %d has %d spans, want %d", slot, len(got), len(want[slot]))
		}
	}
	if reads[rare] > reads[0]/10 {
		t.Errorf("blocks read for each slot: %v", reads)
	}
}
