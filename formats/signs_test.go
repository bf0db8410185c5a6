package formats_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/property"
	"github.com/pith/pith/pipeline"
)

func TestTheIndexFindsEachSignWhereItStands(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		part := rapid.StringMatching(`[ab:][ab: é]{0,11}`).Draw(t, "part")
		around := rapid.StringMatching(`[ab: ]{0,9}`)
		text := around.Draw(t, "before") + rapid.SampledFrom([]string{part, part[1:], part[:len(part)-1]}).Draw(t, "middle") + around.Draw(t, "after")
		signs := []formats.Sign{{Prefix: part}, {Suffix: part}, {Contains: part}}
		found := []bool{strings.HasPrefix(strings.TrimLeft(text, " "), part), strings.HasSuffix(text, part), strings.Contains(text, part)}
		var registry formats.Registry
		var want uint64
		for i, sign := range signs {
			registry = append(registry, &formats.Format{Signs: []formats.Sign{sign}})
			if found[i] {
				want |= 1 << i
			}
		}
		if got := registry.Index().Match(&pipeline.Line{Text: text}); got != want {
			t.Fatalf("%q in %q: got %03b, want %03b", part, text, got, want)
		}
	})
}
