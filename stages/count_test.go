package stages

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/internal/property"
)

func TestPrintedIsASet(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		set, model := newPrinted(), map[[2]uint64]bool{}
		for range rapid.IntRange(1, 8).Draw(t, "stretches") {
			file, first := rapid.Uint64Range(1, 3).Draw(t, "file"), rapid.Uint64Range(0, 100).Draw(t, "first")
			for key := range rapid.Uint64Range(1, 100).Draw(t, "count") {
				pair := [2]uint64{file, first + key}
				if known := set.add(file, first+key); known != model[pair] {
					t.Fatalf("%v: known is %v", pair, known)
				}
				model[pair] = true
			}
		}
	})
}
