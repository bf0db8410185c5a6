package expand_test

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/expand"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
)

// drawContainer gives each value a line of its own, so that line numbers tell them apart.
func drawContainer(t *rapid.T, depth int) string {
	isArray := rapid.Bool().Draw(t, "isArray")
	var items []string
	for range rapid.IntRange(1, 4).Draw(t, "count") {
		item := "7"
		if depth > 0 && rapid.Bool().Draw(t, "isNested") {
			item = drawContainer(t, depth-1)
		}
		if !isArray {
			item = rapid.SampledFrom([]string{`"a": `, `"0": `, `"0-1": `}).Draw(t, "key") + item
		}
		items = append(items, item)
	}
	if isArray {
		return "[\n" + strings.Join(items, ",\n") + "\n]"
	}
	return "{\n" + strings.Join(items, ",\n") + "\n}"
}

func TestAFinderAgreesWithExpand(t *testing.T) {
	directory := t.TempDir()
	place, err := store.At(t.Context(), directory)
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(rt *rapid.T) {
		var input string
		for range rapid.IntRange(1, 3).Draw(rt, "documents") {
			input += drawContainer(rt, 3) + "\n"
		}
		lines := strings.SplitAfter(input, "\n")
		lines = lines[:len(lines)-rapid.IntRange(1, len(lines)/2).Draw(rt, "cut")]
		stamp := rapid.SampledFrom([]string{"", "2026-05-04T10:00:00Z "}).Draw(rt, "stamp")
		input = stamp + strings.Join(lines, stamp)
		report, err := pith.Reduce(t.Context(), strings.NewReader(input), pith.Options{Store: directory})
		if err != nil {
			rt.Fatal(err)
		}
		original, err := place.Open(t.Context(), report.Ref)
		if err != nil {
			rt.Fatal(err)
		}
		defer func() { _ = original.Close() }()

		steps := rapid.SliceOfN(rapid.SampledFrom([]string{"/a", "/%61", "/0", "/1", "/0-1", "/1-", "/2-1"}), 1, 3)
		refs := make([]string, 10)
		for i := range refs {
			start := rapid.SampledFrom([]string{"", "", "J1", "S1"}).Draw(rt, "start")
			refs[i] = report.Ref + ":" + start + strings.Join(steps.Draw(rt, "steps"), "")
		}
		got := make([]string, len(refs))
		err = expand.NewFinder(t.Context(), original, refs).Each(t.Context(), func(ref int, span pipeline.Span) {
			number := strings.Count(input[:span.Start], "\n")
			for line := range strings.Lines(input[span.Start:span.End]) {
				number++
				got[ref] += strconv.Itoa(number) + ":" + line
			}
		})
		if err != nil {
			rt.Fatal(err)
		}
		for i, ref := range refs {
			var want strings.Builder
			err := pith.Expand(t.Context(), &want, ref, pith.ExpandOptions{Store: directory, Numbers: true})
			if got[i] != want.String() {
				rt.Errorf("%s is %q; want %q, %v", ref, got[i], want.String(), err)
			}
		}
	})
}
