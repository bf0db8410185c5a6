package sim

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/builtin"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/internal/depth"
	"github.com/pith/pith/internal/sim/inputs"
)

const benchmarkSize = 32 << 20

// BenchmarkReduce reduces a large input of each format, with the original stored.
func BenchmarkReduce(b *testing.B) {
	for _, input := range inputs.All() {
		b.Run(input.Name, func(b *testing.B) {
			benchmarkReduce(b, input.Bytes(benchmarkSize, 1))
		})
	}
}

func TestInputsAreReadAsTheirFormats(t *testing.T) {
	var names []string
	for _, input := range inputs.All() {
		name, _, _ := strings.Cut(input.Name, "/")
		names = append(names, name)
		report := formattest.Promises(t, input.Bytes(depth.Choose(100<<10, 600<<10), 1), pith.Options{NoStore: true})
		if formats := report.Document().Formats; !slices.Contains(formats, name) || report.CutOff {
			t.Errorf("%s was read as %v, cut off: %v", input.Name, formats, report.CutOff)
		}
	}
	for _, format := range builtin.Formats() {
		if !slices.Contains(names, format.Name) && len(recordingsOf(t, format.Name)) == 0 {
			t.Errorf("no input measures the format %s", format.Name)
		}
	}
}

// BenchmarkRecordings repeats the recordings of each format that has no generator.
func BenchmarkRecordings(b *testing.B) {
	for _, format := range builtin.Formats() {
		hasGenerator := slices.ContainsFunc(inputs.All(), func(input inputs.Input) bool { return input.Name == format.Name })
		if hasGenerator || format.About == "" {
			continue
		}
		b.Run(format.Name, func(b *testing.B) {
			once := recordingsOf(b, format.Name)
			benchmarkReduce(b, bytes.Repeat(once, benchmarkSize/len(once)))
		})
	}
}

func benchmarkReduce(b *testing.B, data []byte) {
	b.Helper()
	options := pith.Options{Store: b.TempDir()}
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		formattest.Reduce(b, data, options)
	}
}

func recordingsOf(t testing.TB, format string) (all []byte) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("..", "testdata", "formats", format, "*", "input.txt"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, data...)
	}
	return all
}
