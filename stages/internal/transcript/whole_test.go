package transcript

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/pipeline"
)

func TestPackingChangesNoLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var (
			whole wholeInput
			want  []copiedLine
			last  copiedLine
		)
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				start := last.span.End + rapid.Int64Range(0, 3).Draw(t, "skipped")
				last = copiedLine{
					whole: string(rapid.SliceOf(rapid.Byte()).Draw(t, "text")), number: last.number + rapid.IntRange(0, 2).Draw(t, "step"),
					span:       pipeline.Span{Start: start, End: start + rapid.Int64Range(1, 300).Draw(t, "size")},
					stampWidth: rapid.Uint16().Draw(t, "stamp"), envelopeWidth: rapid.Uint16().Draw(t, "envelope"),
					ended: rapid.Bool().Draw(t, "ended"), continued: rapid.Bool().Draw(t, "continued"),
					claimed: rapid.Bool().Draw(t, "claimed"), isResult: rapid.Bool().Draw(t, "isResult"),
				}
				whole.add(last)
				want = append(want, last)
			},
			"pack": func(*rapid.T) {
				if len(whole.newest) > 0 {
					whole.newestSize = blockSize
				}
				whole.packIfFull()
			},
			"change": func(t *rapid.T) {
				start := rapid.Int64Range(0, last.span.End).Draw(t, "start")
				span := pipeline.Span{Start: start, End: start + rapid.Int64Range(1, 600).Draw(t, "size")}
				suffix := rapid.String().Draw(t, "suffix")
				apply := func(line *copiedLine) { line.whole += suffix }
				whole.change(span, apply)
				changeCopies(want, span, apply)
			},
			"": func(t *rapid.T) {
				var got []copiedLine
				for line := range whole.lines() {
					got = append(got, *line)
				}
				if !slices.Equal(got, want) {
					t.Fatalf("got %+v, want %+v", got, want)
				}
			},
		})
	})
}
