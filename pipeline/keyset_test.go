package pipeline_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/internal/property"
	"github.com/pith/pith/pipeline"
)

func TestAKeySetHasWhatWasAdded(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		var set pipeline.KeySet
		added := map[uint64]bool{}
		for range rapid.IntRange(1, 200).Draw(t, "steps") {
			key := rapid.Uint64Range(0, 2).Draw(t, "file")<<56 | rapid.Uint64Range(0, 30).Draw(t, "rest")
			if got := set.Has(key); got != added[key] {
				t.Fatalf("Has(%x) = %t", key, got)
			}
			if rapid.Bool().Draw(t, "add") {
				set.Add(key)
				added[key] = true
			}
		}
	})
}
