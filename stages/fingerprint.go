package stages

import (
	"github.com/zeebo/xxh3"

	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/normalize"
)

const (
	// fingerprintReach is how much of a line decides its kind.
	fingerprintReach = 8 << 10
	// maxNumbers is how many numbers of a line are watched for variety.
	maxNumbers = 16
	// usualLine is the room that the buffer for a normalized line starts with.
	usualLine = 1 << 10
	// uncachedBytes of input cost less to normalize than the cache's fresh memory costs to touch.
	uncachedBytes = 1 << 20
)

// Fingerprint returns the stage that gives records of one kind one fingerprint:
// a hash of their text with numbers, IDs, addresses and times left out.
// The name of a test or an item counts as it is.
func Fingerprint(g *pipeline.Graph) *BatchStage {
	cache := new(normalize.Cache)
	return EachBatch(g, "fingerprint", func(batch *pipeline.Batch) error {
		var hasher normalize.Hasher
		if batch.Offset >= uncachedBytes {
			hasher.Cache = cache
		}
		normal := make([]byte, 0, usualLine)
		isClassified := batch.Done&pipeline.Classified != 0
		// With the shapes known first, the look-ups in the cache wait for memory together.
		for i := range batch.Records {
			record := &batch.Records[i]
			if isClassified && record.Level == pipeline.Unrated {
				classify(record) // A custom stage has added it, or left its level open again.
			}
			if hasher.Cache != nil && isPlainInfo(record) {
				record.Fingerprint = normalize.Shape(decisiveText(record))
			}
		}
		for i := range batch.Records {
			record := &batch.Records[i]
			kind := uint64(record.Level)<<8 | uint64(record.Role)
			switch {
			case isPlainInfo(record):
				record.Fingerprint = normalize.Mix(hasher.Hash(decisiveText(record), record.Fingerprint), kind)
			case record.IsTest():
				record.Fingerprint = normalize.Test(secrets.Untag(record.Text), record.Lane)
			case record.Role == pipeline.Item:
				record.Fingerprint = normalize.Mix(xxh3.HashString(record.Text), kind)
			default:
				normal = appendNormal(normal[:0], record, batch)
				record.Fingerprint = normalize.Mix(xxh3.HashString(secrets.Untag(view(normal))), kind)
			}
		}
		batch.Done |= pipeline.Fingerprinted
		return nil
	})
}

// isPlainInfo reports whether the record is its text and nothing else, as most of a log is.
func isPlainInfo(record *pipeline.Record) bool {
	return record.Role == pipeline.Entry && record.Level == pipeline.Info && record.Body == nil && record.Lane == ""
}

func decisiveText(record *pipeline.Record) string {
	return record.Text[:min(len(record.Text), fingerprintReach)]
}

// appendNormal adds what decides the record's kind, and notes the numbers of one that matters.
func appendNormal(normal []byte, record *pipeline.Record, batch *pipeline.Batch) []byte {
	text := decisiveText(record)
	// In a compiler's message, x1 and x2 are two names.
	normalizer := normalize.Normalizer{KeepNames: record.Role == pipeline.Diagnostic}
	if record.Level >= pipeline.Keep {
		first := len(batch.Numbers)
		noting := normalizer
		noting.Numbers = &batch.Numbers
		noting.Limit = first + maxNumbers
		normal = noting.Append(normal, text)
		record.Numbers = batch.Numbers[first:]
	} else {
		normal = normalizer.Append(normal, text)
	}
	if record.Lane != "" {
		normal = normalizer.Append(append(normal, '\n'), record.Lane)
	}
	if record.Body == nil {
		return normal
	}
	normal = append(normal, '\n')
	normal = append(normal, record.Scope...)
	// One log line with two root causes is two errors.
	for _, quote := range record.Detail.Quotes {
		if quote.Weight == pipeline.Cause && record.Role == pipeline.Entry {
			normal = normalizer.Append(append(normal, '\n'), quote.Text)
		}
	}
	return normal
}
