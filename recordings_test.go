package pith_test

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/builtin"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/internal/depth"
	"github.com/pith/pith/pipeline"
)

var update = flag.Bool("update", false, "rewrite the expected reports in testdata")

// A recording is a folder of testdata/formats; its README describes the keys.
type recording struct {
	Exit        *int           `json:"exit"`
	Tests       map[string]int `json:"tests"`
	Errors      *int           `json:"errors"`
	Warnings    *int           `json:"warnings"`
	Clean       *bool          `json:"clean"`
	Failed      []string       `json:"failed"`
	MustShow    []string       `json:"must_show"`
	MustNotShow []string       `json:"must_not_show"`

	dir, format string
	input       []byte
}

func recordings(t testing.TB) (all []recording) {
	t.Helper()
	files, _ := filepath.Glob("testdata/formats/*/*/case.json")
	for _, file := range files {
		r := recording{dir: filepath.Dir(file), input: read(t, filepath.Join(filepath.Dir(file), "input.txt"))}
		r.format = filepath.Base(filepath.Dir(r.dir))
		if r.format == "mixed" {
			r.format = ""
		}
		if err := json.Unmarshal(read(t, file), &r); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		all = append(all, r)
	}
	return all
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRecordings(t *testing.T) {
	all := recordings(t)
	for i, r := range all {
		// Conform reduces an input some hundred times, so a quick run asks it only about each format's first.
		isFirst := i == 0 || all[i-1].format != r.format
		t.Run(strings.TrimPrefix(filepath.ToSlash(r.dir), "testdata/formats/"), func(t *testing.T) {
			t.Parallel()
			options := pith.Options{Exit: r.Exit, Store: t.TempDir()}
			report := formattest.Reduce(t, r.input, options)
			checkColour(t, report)
			r.checkCounts(t, report)
			r.checkText(t, report)
			golden := filepath.Join(r.dir, "report.txt")
			if *update {
				if err := os.WriteFile(golden, []byte(report.Text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if want := string(read(t, golden)); report.Text != want {
				t.Errorf("got:\n%s\nwant (rewrite it with -update):\n%s", report.Text, want)
			}
			if r.format == "" {
				r.format = report.Tools[0].Name
			}
			if depth.Choose(isFirst, true) {
				formattest.Conform(t, r.format, r.input, options)
			}
		})
	}
}

func (r recording) checkCounts(t *testing.T, report *pith.Report) {
	t.Helper()
	counts := report.Counts
	for kind, got := range map[string]int{"passed": counts.Passed, "failed": counts.Failed, "skipped": counts.Skipped} {
		if want, ok := r.Tests[kind]; ok && got != want {
			t.Errorf("%d tests %s, want %d", got, kind, want)
		}
	}
	isClean := counts.Failed+counts.Errors == 0
	if contradicts(r.Errors, counts.Errors) || contradicts(r.Warnings, counts.Warnings) || contradicts(r.Clean, isClean) {
		t.Errorf("the counts %+v are not those of case.json", counts)
	}
	failed := report.Document().Failed
	slices.SortStableFunc(failed, func(a, b pipeline.Change) int { return len(a.Name) - len(b.Name) })
	slices.SortStableFunc(r.Failed, func(a, b string) int { return len(b) - len(a) })
	for _, part := range r.Failed {
		if at := slices.IndexFunc(failed, func(c pipeline.Change) bool { return strings.Contains(c.Name, part) }); at >= 0 {
			failed = slices.Delete(failed, at, at+1)
		} else {
			t.Errorf("%q is not listed as failed", part)
		}
	}
}

// contradicts reports whether a case states a value, and it is not the one found.
func contradicts[T comparable](stated *T, found T) bool { return stated != nil && *stated != found }

// checkText also holds the reduced form of a small input to the case, since a
// larger run of the same tool would get that form.
func (r recording) checkText(t *testing.T, report *pith.Report) {
	t.Helper()
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	var texts []string
	if isWhole := !strings.Contains(report.Text, report.Ref); !isWhole || !report.Has(pipeline.Tests, pipeline.Build) {
		texts = append(texts, report.Text)
	}
	if report.Transcript.Fits && report.Has(pipeline.Tests, pipeline.Build) {
		texts = append(texts, formattest.Reduced(t, report))
	}
	for _, text := range texts {
		for _, part := range r.MustShow {
			if !strings.Contains(squeeze(text), squeeze(part)) {
				t.Errorf("%q is not shown in:\n%s", part, text)
			}
		}
		for _, part := range r.MustNotShow {
			if strings.Contains(squeeze(text), squeeze(part)) {
				t.Errorf("%q is shown in:\n%s", part, text)
			}
		}
	}
}

func TestEveryFormatHasARecording(t *testing.T) {
	all := recordings(t)
	for _, format := range builtin.Formats() {
		if !slices.ContainsFunc(all, func(r recording) bool { return r.format == format.Name }) {
			t.Errorf("testdata/formats has no folder %s", format.Name)
		}
	}
}

// FuzzFormats feeds all formats. A parser that panics leaves a notice, which fails it.
func FuzzFormats(f *testing.F) {
	const maxSeed = 6 << 10
	for _, r := range recordings(f) {
		f.Add(r.input[:min(len(r.input), maxSeed)], uint16(0))
	}
	f.Fuzz(func(t *testing.T, input []byte, extra uint16) {
		options := pith.Options{NoStore: true, Budget: 2*pith.MinBudget + int(extra)}
		if _, err := pith.Reduce(t.Context(), strings.NewReader(string(input)), options); errors.Is(err, pith.ErrBinary) || errors.Is(err, formats.ErrLimit) {
			return
		}
		formattest.Promises(t, input, options)
	})
}
