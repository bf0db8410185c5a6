package reports_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
)

// maxSeed keeps each try quick.
const maxSeed = 6 << 10

func recordingsOf(tb testing.TB, format string) (inputs []string) {
	tb.Helper()
	paths, _ := filepath.Glob(filepath.Join("../../../testdata/formats", format, "*/input.txt"))
	if len(paths) == 0 {
		tb.Fatal("no recordings of", format)
	}
	for _, path := range paths {
		input, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		inputs = append(inputs, string(input))
	}
	return inputs
}

// FuzzReports spends all its tries on report files. A parser that panics leaves a notice.
func FuzzReports(f *testing.F) {
	for _, format := range []string{"dart-json", "junit", "mocha-json", "nunit-xml", "rspec-json", "sarif", "trx"} {
		for _, input := range recordingsOf(f, format) {
			f.Add([]byte(input[:min(len(input), maxSeed)]))
		}
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		report, err := pith.Reduce(t.Context(), bytes.NewReader(input), pith.Options{NoStore: true})
		if errors.Is(err, pith.ErrBinary) || errors.Is(err, formats.ErrLimit) {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		if len(report.Notices) > 0 {
			t.Error(report.Notices)
		}
	})
}

func TestTheUsualLayoutReadsLikeAnyOther(t *testing.T) {
	for format, respace := range map[string]*strings.Replacer{
		"dart-json":  strings.NewReplacer(`{"test":`, `{"test": `, `{"testID":`, `{"testID": `),
		"mocha-json": strings.NewReplacer("\n  ", "\n "),
	} {
		for _, input := range recordingsOf(t, format) {
			for _, part := range []string{input, input[:len(input)/2]} {
				if usual, other := summarize(t, part), summarize(t, respace.Replace(part)); usual != other {
					t.Errorf("%s:\nusual %s\nother %s", format, usual, other)
				}
			}
		}
	}
}
