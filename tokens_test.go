package pith_test

import (
	"bytes"
	"context"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/builtin"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

func formatsWithTokens() formats.Registry {
	return slices.DeleteFunc(builtin.Formats(), func(format *formats.Format) bool { return format.Lex == nil })
}

// recordsOf returns the records of input, and how many of its lines had a token.
func recordsOf(t testing.TB, input []byte, format *formats.Format) (records []pipeline.Record, tokens int) {
	g := pipeline.NewGraph(context.Background())
	registry := formats.Registry{format}
	pipeline.Read(g, bytes.NewReader(input), pipeline.ReadOptions{}).
		Via(stages.Strip(g)).
		Via(stages.Detect(g, registry)).
		Via(stages.Tokenize(g, registry, stages.TokenizeOptions{Warn: func(notice string) { t.Errorf("%s", notice) }})).
		To(pipeline.Each(g, "collect", func(batch *pipeline.Batch) error {
			records = append(records, batch.Records...)
			for i := range batch.Lines {
				if batch.Lines[i].HasToken(0) {
					tokens++
				}
			}
			return nil
		}))
	if err := g.Wait(); err != nil {
		t.Fatal(err)
	}
	return records, tokens
}

// checkTokensChangeNothing returns how many lines had a token.
func checkTokensChangeNothing(t testing.TB, input []byte, format *formats.Format) int {
	plain := *format
	plain.Lex = nil
	want, _ := recordsOf(t, input, &plain)
	got, tokens := recordsOf(t, input, format)
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("with tokens, %s makes other records of:\n%s", format.Name, input)
	}
	return tokens
}

func TestTokensChangeNoRecord(t *testing.T) {
	all := recordings(t)
	for _, format := range formatsWithTokens() {
		t.Run(format.Name, func(t *testing.T) {
			t.Parallel()
			var samples [][][]byte
			tokens := 0
			for _, r := range all {
				if r.format == format.Name {
					tokens += checkTokensChangeNothing(t, r.input, format)
					samples = append(samples, slices.Collect(bytes.Lines(r.input)))
				}
			}
			if tokens == 0 {
				t.Fatal("no recording has a token")
			}
			// Parts of runs, strung together, bring the parser into states that no whole run does.
			part := rapid.Custom(func(t *rapid.T) []byte {
				lines := samples[rapid.IntRange(0, len(samples)-1).Draw(t, "sample")]
				lines = lines[rapid.IntRange(0, len(lines)-1).Draw(t, "first"):]
				return bytes.Join(lines[:min(len(lines), rapid.IntRange(1, 60).Draw(t, "count"))], nil)
			})
			eachCase(t, func(t *rapid.T, tb testing.TB, _ string) {
				checkTokensChangeNothing(tb, bytes.Join(rapid.SliceOfN(part, 1, 12).Draw(t, "parts"), nil), format)
			})
		})
	}
}

func FuzzTokens(f *testing.F) {
	f.Add([]byte("=== RUN   TestA\n=== PAUSE TestA\n=== CONT  TestA\n=== RUN   TestA/b\n--- PASS: TestA (0.00s)\n    --- SKIP: TestA/b (0.00s)\nPASS\nok  \ta\t0.001s\n"))
	f.Add([]byte("=== test session starts ===\na.py::test_a PASSED [ 33%]\na.py::test_b[x y] SKIPPED (no) [ 66%]\na.py::test_c PASSED [100%]\n=== 2 passed in 0.01s ===\n"))
	f.Add([]byte("PASS a.test.js\n  cart\n    ✓ adds (3 ms)\n    √ sums\n  ✓ opens\n\nTest Suites: 1 passed, 1 total\nTests:       3 passed, 3 total\n"))
	f.Add([]byte(`{"Action":"run","Package":"a","Test":"TestA"}
{"Action":"output","Package":"a","Test":"TestA","Output":"=== RUN   TestA\n"}
{"Action":"run","Package":"b/a","Test":"TestB"}
{"Action":"output","Package":"a","Test":"TestA","Output":"--- PASS: TestA (0.00s)\n"}
{"Action":"pass","Package":"a","Test":"TestA","Elapsed":0}
`))
	lexing := formatsWithTokens()
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, format := range lexing {
			checkTokensChangeNothing(t, input, format)
		}
	})
}
