package route

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/formats"
)

func TestGlueFilterLetsEveryGluedLineThrough(t *testing.T) {
	glue := formats.Glue{
		{Start: "=== RUN "},
		{Start: "--- PASS: ", Suffix: "s)", AfterIndented: true},
		{Start: "--- SKIP: ", Suffix: "s)", AfterIndented: true},
	}
	filter := newGlueFilter(glue)
	parts := rapid.SampledFrom([]string{"=== RUN ", "--- PASS: ", "--- SKIP: ", "s)", "=", "-", " ", "\t", "text"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(parts, 0, 5).Draw(t, "parts"), "")
		isGlued := glue.Find(text, func(_, _ string) bool { return true }) > 0
		if isGlued && !filter.mayBeGlued(text) {
			t.Fatalf("the filter rules out %q, which is glued", text)
		}
	})
}
