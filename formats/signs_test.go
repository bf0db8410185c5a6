package formats_test

import (
	"slices"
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
		around := rapid.StringMatching(`[ab: ]{0,25}`)
		text := around.Draw(t, "before") + rapid.SampledFrom([]string{part, part[1:], part[:len(part)-1]}).Draw(t, "middle") + around.Draw(t, "after")
		signs := []formats.Sign{{Prefix: part}, {Suffix: part}, {Contains: part}}
		found := []bool{strings.HasPrefix(strings.TrimLeft(text, " "), part), strings.HasSuffix(text, part), strings.Contains(text, part)}
		var registry formats.Registry
		var want []int
		for i, sign := range signs {
			registry = append(registry, &formats.Format{Signs: []formats.Sign{sign}})
			if found[i] {
				want = append(want, i)
			}
		}
		lines := []pipeline.Line{{Text: text}, {Text: text}}
		registry.Index().Mark(lines)
		for _, line := range lines {
			var got []int
			if line.Signs != nil {
				got = line.Signs.Indexes
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%q in %q: got %v, want %v", part, text, got, want)
			}
		}
	})
}
