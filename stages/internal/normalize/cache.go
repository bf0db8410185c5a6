package normalize

import (
	"math/bits"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/scan"
)

const (
	cacheSize = 1 << 14
	// shapeStep is how many bytes of a line are hashed at a time.
	shapeStep = 16
	// maxExcessMisses is when a hasher gives up on the cache, as for lines with random IDs.
	maxExcessMisses = 256
)

// A Cache remembers the hashes of normalized lines by their shape: their text
// with all digits as zeros. Normalizing never asks which digit a digit is, and a
// shape takes a sixth of the work, which makes real service logs a quarter faster.
//
// Workers share it without a lock: an entry that two of them wrote at once no
// longer matches its check.
type Cache [cacheSize]struct{ check, hash atomic.Uint64 }

// A Hasher hashes the lines of one batch.
type Hasher struct {
	// Cache may be nil, and then no shape is needed.
	Cache        *Cache
	normal       []byte
	excessMisses int
}

// Hash returns the hash of text as [Append] normalizes it, given its [Shape].
func (h *Hasher) Hash(text string, shape uint64) uint64 {
	if h.Cache == nil || h.excessMisses > maxExcessMisses {
		return h.compute(text)
	}
	entry := &h.Cache[shape%cacheSize]
	if hash := entry.hash.Load(); entry.check.Load()^hash == shape {
		h.excessMisses--
		return hash
	}
	h.excessMisses++
	hash := h.compute(text)
	entry.hash.Store(hash)
	entry.check.Store(shape ^ hash)
	return hash
}

func (h *Hasher) compute(text string) uint64 {
	h.normal = Append(h.normal[:0], text)
	return xxh3.Hash(h.normal)
}

// Shape hashes text with all its digits as zeros. It is never 0, as an empty entry is.
func Shape(text string) uint64 {
	if len(text) < shapeStep {
		return xxh3.HashString(text) | 1<<63
	}
	shape := uint64(len(text))
	for next := 0; next < len(text); next += shapeStep {
		at := min(next, len(text)-shapeStep)
		first, second := uint64(scan.OctetAt(text, at).Zeroed()), uint64(scan.OctetAt(text, at+shapeStep/2).Zeroed())
		high, low := bits.Mul64(first^golden, second^shape^golden>>1)
		shape = high ^ low
	}
	return shape | 1<<63
}
