package tail

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestABufferHasTheEndOfItsStream(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{1, 10, smallSize, 2 * smallSize}).Draw(t, "size")
		buffer := New(size)
		var stream []byte
		for _, count := range rapid.SliceOfN(rapid.IntRange(0, size), 0, 6).Draw(t, "counts") {
			data := bytes.Repeat(rapid.SliceOfN(rapid.Byte(), 1, 3).Draw(t, "pattern"), count)
			_, _ = buffer.Write(data)
			stream = append(stream, data...)
			offset := rapid.IntRange(0, len(stream)).Draw(t, "offset")
			start, got := buffer.Since(int64(offset), nil)
			if want := max(offset, len(stream)-size); start != int64(want) || !bytes.Equal(got, stream[want:]) {
				t.Fatalf("got %d bytes from %d, want those from %d", len(got), start, want)
			}
		}
	})
}
