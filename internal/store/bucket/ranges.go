package bucket

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/pith/pith/internal/store"
)

const (
	// tailSize is what is fetched to open an object. It holds a small original
	// whole, and the table of most others.
	tailSize = 64 << 10
	// maxRange bounds how far a reader that goes straight on is read ahead of.
	maxRange = 8 << 20
	// maxSkip is how much such a reader may pass over: a block of the index or two.
	maxSkip = 2 * store.IndexBlockSize
	// keptRanges are enough for the text and the parts of the index that lead to it.
	keptRanges = 6
)

// A blob fetches the ranges of an object that are read. It is not safe
// for concurrent use.
type blob struct {
	ctx           context.Context
	bucket        *Bucket
	name, version string
	size          int64
	// ranges are those last used, the latest first.
	ranges []fetched
}

type fetched struct {
	start int64
	data  []byte
}

func (f fetched) end() int64 { return f.start + int64(len(f.data)) }

// Open fetches an object's end, which tells its size too.
func (b *Bucket) Open(ctx context.Context, name string) (store.Blob, error) {
	got, err := b.get(ctx, name, aws.String("bytes=-"+strconv.Itoa(tailSize)), tailSize)
	// An empty object has no range to give.
	if err != nil && responseTo(err).status != http.StatusRequestedRangeNotSatisfiable {
		return nil, err
	}
	opened := &blob{ctx: ctx, bucket: b, name: name, version: got.version, size: int64(len(got.data))}
	_, total, _ := strings.Cut(got.contentRange, "/")
	if size, err := strconv.ParseInt(total, 10, 64); err == nil {
		opened.size = max(size, opened.size)
	}
	opened.ranges = []fetched{{opened.size - int64(len(got.data)), got.data}}
	return opened, nil
}

func (b *blob) Size() int64  { return b.size }
func (b *blob) Close() error { return nil }

func (b *blob) ReadAt(buffer []byte, offset int64) (n int, err error) {
	if end := min(offset+int64(len(buffer)), b.size); offset >= 0 && offset < end {
		found, err := b.rangeOf(offset, end)
		if err != nil {
			return 0, err
		}
		b.ranges = slices.Insert(b.ranges[:min(len(b.ranges), keptRanges-1)], 0, found)
		n = copy(buffer, found.data[offset-found.start:])
	}
	if n < len(buffer) {
		return n, io.EOF
	}
	return n, nil
}

// rangeOf takes out or fetches a range that holds the bytes from start to end.
func (b *blob) rangeOf(start, end int64) (fetched, error) {
	take := func(matches func(fetched) bool) (found fetched) {
		if at := slices.IndexFunc(b.ranges, matches); at >= 0 {
			found = b.ranges[at]
			b.ranges = slices.Delete(b.ranges, at, at+1)
		}
		return found
	}
	if found := take(func(f fetched) bool { return f.start <= start && end <= f.end() }); found.data != nil {
		return found, nil
	}
	// Each range that follows on from another is twice its size.
	before := take(func(f fetched) bool { return f.start <= start && start <= f.end()+maxSkip })
	end = min(max(end, start+min(2*int64(len(before.data)), maxRange)), b.size)
	got, err := b.bucket.get(b.ctx, b.name, aws.String(fmt.Sprintf("bytes=%d-%d", start, end-1)), end-start)
	switch {
	case err != nil:
		return fetched{}, err
	case got.version != b.version:
		// The same original can have its blocks in another order.
		return fetched{}, b.bucket.failure(plainError("got this original anew while it was being read; try again"))
	}
	return fetched{start, got.data}, nil
}
