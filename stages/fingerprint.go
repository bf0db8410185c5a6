package stages

import (
	"math/bits"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// fingerprintReach is how much of a line decides its kind.
	fingerprintReach = 8 << 10
	// maxNumbers is how many numbers of a line are watched for variety.
	maxNumbers = 16
	// golden is an odd number whose bits look random, for mixing hashes.
	golden = 0x9e3779b97f4a7c15
)

// Fingerprint returns the stage that gives records of one kind one fingerprint:
// a hash of their text with numbers, IDs, addresses and times left out.
// The name of a test or an item counts as it is.
func Fingerprint(g *pipeline.Graph) *BatchStage {
	shapes := new(shapeCache)
	return EachBatch(g, "fingerprint", func(batch *pipeline.Batch) error {
		buffer := make([]byte, 0, 1<<10)
		masked := func(record *pipeline.Record) uint64 {
			buffer = maskRecord(buffer[:0], record, batch)
			return xxh3.Hash(buffer)
		}
		// With the shapes known first, the look-ups wait for memory together.
		for i := range batch.Records {
			if record := &batch.Records[i]; isPlainInfo(record) {
				record.Fingerprint = shapeOf(record.Text)
			}
		}
		for i := range batch.Records {
			record := &batch.Records[i]
			switch kind := uint64(record.Level)<<8 | uint64(record.Role); {
			case record.Role == pipeline.Test || record.Role == pipeline.Parent:
				record.Fingerprint = mix(xxh3.HashString(record.Text), xxh3.HashString(record.Lane))
			case record.Role == pipeline.Item:
				record.Fingerprint = mix(xxh3.HashString(record.Text), kind)
			case isPlainInfo(record):
				record.Fingerprint = mix(shapes.lookUp(record.Fingerprint, record, masked), kind)
			default:
				record.Fingerprint = mix(masked(record), kind)
			}
		}
		return nil
	})
}

func isPlainInfo(record *pipeline.Record) bool {
	return record.Role == pipeline.Entry && record.Level == pipeline.Info && record.Body == nil && record.Lane == ""
}

// A shapeCache remembers the hashes of masked lines. Masking never asks which
// digit a digit is, so lines that are equal but for that share the answer, and
// telling so takes a sixth of the work.
//
// Workers share it without a lock: an entry that two of them wrote at once no
// longer matches its check.
type shapeCache [1 << 15]struct{ check, hash atomic.Uint64 }

func (c *shapeCache) lookUp(shape uint64, record *pipeline.Record, compute func(*pipeline.Record) uint64) uint64 {
	entry := &c[shape%uint64(len(c))]
	hash := entry.hash.Load()
	if entry.check.Load()^hash != shape {
		hash = compute(record)
		entry.hash.Store(hash)
		entry.check.Store(shape ^ hash)
	}
	return hash
}

// shapeOf hashes text with all its digits as zeros. It is never 0.
func shapeOf(text string) uint64 {
	if len(text) < 16 {
		return xxh3.HashString(text) | 1<<63
	}
	shape := uint64(len(text))
	for next := 0; next < len(text); next += 16 {
		at := min(next, len(text)-16)
		high, low := bits.Mul64(uint64(scan.OctetAt(text, at).Zeroed())^golden, uint64(scan.OctetAt(text, at+8).Zeroed())^shape^golden>>1)
		shape = high ^ low
	}
	return shape | 1<<63
}

func maskRecord(masked []byte, record *pipeline.Record, batch *pipeline.Batch) []byte {
	text := record.Text[:min(len(record.Text), fingerprintReach)]
	// In a compiler's message, x1 and x2 are two names.
	masker := masker{keepNames: record.Role == pipeline.Diagnostic}
	if record.Level >= pipeline.Keep {
		first := len(batch.Numbers)
		masker.numbers = &batch.Numbers
		masker.limit = first + maxNumbers
		masked = masker.append(masked, text)
		record.Numbers = batch.Numbers[first:]
		masker.numbers = nil
	} else {
		masked = masker.append(masked, text)
	}
	if record.Lane != "" {
		masked = masker.append(append(masked, '\n'), record.Lane)
	}
	if record.Body == nil {
		return masked
	}
	masked = append(append(masked, '\n'), record.Scope...)
	// One log line with two root causes is two errors.
	for _, quote := range record.Detail.Quotes {
		if quote.Weight == pipeline.Cause && record.Role == pipeline.Entry {
			masked = masker.append(append(masked, '\n'), quote.Text)
		}
	}
	return masked
}

// mix combines two hashes; their order matters.
func mix(a, b uint64) uint64 {
	return (bits.RotateLeft64(a, 31) ^ b*golden) * golden
}
