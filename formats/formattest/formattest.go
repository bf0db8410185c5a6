// Package formattest checks that a format keeps pith's promises. pith's own
// formats pass it, and a plugin's tests can call it in the same way.
package formattest

import (
	"bytes"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/pith/pith"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/sinks"
)

const (
	// maxCuts is at how many lines a long sample is cut off.
	maxCuts = 60
	// maxBytewise is the largest sample that is also fed a byte at a time.
	maxBytewise = 16 << 10
	// maxStatusLine is how much longer than its input a report may be.
	maxStatusLine = 80
)

// Conform runs a sample of a tool's output through the promises. The format
// with the given name must read it; options.Formats holds it if it is a plugin.
//
// The results must not change with the chunking, line ends, colour, encoding,
// trailing spaces or CI timestamps. Cut off at any line, or under any budget, it
// must still give a report that fits, whose references expand, and whose groups lose no byte.
func Conform(t *testing.T, name string, sample []byte, options pith.Options) {
	t.Helper()
	options.Store = t.TempDir()
	options.NoStore = false
	want := Reduce(t, sample, options)
	if !slices.Contains(want.Document().Formats, name) {
		t.Fatalf("the sample was read as %v, not as %s", want.Document().Formats, name)
	}
	Promises(t, sample, options)

	t.Run("chunking", func(t *testing.T) {
		readers := []io.Reader{&lineReader{sample}, iotest.HalfReader(bytes.NewReader(sample))}
		if len(sample) <= maxBytewise {
			readers = append(readers, iotest.OneByteReader(bytes.NewReader(sample)))
		}
		for _, reader := range readers {
			if got := reduce(t, reader, options); !reflect.DeepEqual(got.Document(), want.Document()) {
				t.Errorf("with a %T:\n%s\nwant:\n%s", reader, got.Text, want.Text)
			}
		}
	})
	t.Run("smallest budget", func(t *testing.T) {
		small := options
		small.Budget = pith.MinBudget
		Promises(t, sample, small)
	})
	options.NoStore = true
	for _, variant := range variants(sample) {
		t.Run(variant.name, func(t *testing.T) {
			if got, want := findings(Reduce(t, variant.input, options)), findings(want); got != want {
				t.Errorf("found:\n%s\nwant:\n%s", got, want)
			}
		})
	}
	t.Run("cut off", func(t *testing.T) {
		lines := slices.Collect(bytes.Lines(sample))
		for count := 1; count < len(lines); count += 1 + len(lines)/maxCuts {
			Promises(t, bytes.Join(lines[:count], nil), options)
		}
		Promises(t, sample[:len(sample)*2/3], options)
	})
}

// Reduce reduces input, and fails the test on an error or a notice.
func Reduce(t testing.TB, input []byte, options pith.Options) *pith.Report {
	t.Helper()
	return reduce(t, bytes.NewReader(input), options)
}

func reduce(t testing.TB, input io.Reader, options pith.Options) *pith.Report {
	t.Helper()
	report, err := pith.Reduce(t.Context(), input, options)
	if err != nil {
		t.Fatal(err)
	}
	if len(report.Notices) > 0 {
		t.Fatal(strings.Join(report.Notices, "\n"))
	}
	return report
}

// Reduced returns the report that an input would get if it were too large to
// be shown whole.
func Reduced(t testing.TB, report *pith.Report) string {
	t.Helper()
	summary := *report.Summary
	summary.Transcript.Fits = false
	view := sinks.ReportView(sinks.ReportOptions{Preserve: []pipeline.Level{pipeline.Fail, pipeline.Error, pipeline.Warn}})
	page, err := view.Fit(&summary, pith.DefaultBudget)
	if err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// Promises checks what holds for any input: the budget, and unless
// options.NoStore is set, the references. Then options.Store must be set.
func Promises(t testing.TB, input []byte, options pith.Options) *pith.Report {
	t.Helper()
	report := Reduce(t, input, options)
	budget := options.Budget
	if budget == 0 {
		budget = pith.DefaultBudget
	}
	if len(report.Text) > budget || !utf8.ValidString(report.Text) {
		t.Fatalf("the report has %d of %d bytes, or is not UTF-8:\n%s", len(report.Text), budget, report.Text)
	}
	if options.Key == "" && len(report.Text) > len(input)+maxStatusLine && !strings.Contains(report.Text, "***") {
		t.Fatalf("the report is longer than its %d bytes of input:\n%s", len(input), report.Text)
	}
	if !options.NoStore {
		checkReferences(t, input, report, options.Store)
	}
	return report
}

func checkReferences(t testing.TB, input []byte, report *pith.Report, store string) {
	t.Helper()
	expand := func(ref string) []byte {
		var expanded bytes.Buffer
		if err := pith.Expand(t.Context(), &expanded, ref, pith.ExpandOptions{Store: store}); err != nil {
			t.Fatalf("%s: %v", ref, err)
		}
		return expanded.Bytes()
	}
	if !bytes.Equal(expand(report.Ref), input) {
		t.Fatal("the whole-input reference does not give the input back")
	}
	for _, match := range regexp.MustCompile(`\bref (`+report.Ref+`:[^\]\s]+)`).FindAllStringSubmatch(report.Text, -1) {
		if len(expand(match[1])) == 0 {
			t.Errorf("%s expands to nothing", match[1])
		}
	}
	covered := 0
	for _, group := range report.Groups {
		if group.Number > 0 && group.Level != pipeline.Keep {
			covered += len(expand(report.Ref + ":g" + strconv.Itoa(group.Number)))
		}
	}
	// Groups count the bytes of UTF-8, so other encodings cannot be compared.
	if covered < len(input) && utf8.Valid(input) {
		t.Errorf("the groups hold %d of %d bytes", covered, len(input))
	}
}

// findings is what a report says, apart from sizes and references.
func findings(report *pith.Report) string {
	counts := report.Counts
	lines := []string{strings.Join(report.Document().Formats, " ")}
	for _, count := range []int{counts.Passed, counts.Failed, counts.Skipped, counts.Errors, counts.Warnings} {
		lines[0] += " " + strconv.Itoa(count)
	}
	for _, group := range report.Groups {
		if group.Level >= pipeline.Warn {
			lines = append(lines, group.Level.String()+" "+group.Name())
			for _, quote := range group.Detail.Quotes {
				lines = append(lines, "    "+quote.Text)
			}
		}
	}
	for _, outline := range report.Outlines {
		lines = append(lines, outline.Headline)
	}
	return strings.Join(lines, "\n")
}
