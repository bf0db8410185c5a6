// Package conform checks that a format keeps pith's promises on a sample. It
// serves both package formattest and `pith formats -try`.
package conform

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing/iotest"
	"unicode/utf8"

	"github.com/pith/pith"
	"github.com/pith/pith/pipeline"
)

const (
	// maxCuts is at how many lines a long sample is cut off.
	maxCuts = 60
	// maxBytewise is the largest sample that is also fed a byte at a time.
	maxBytewise = 16 << 10
	// maxStatusLine is how much longer than its input a report may be.
	maxStatusLine = 80
)

// A Check is one promise, ready to be tried.
type Check struct {
	Name string
	Run  func(ctx context.Context) error
}

// Checks returns the checks of a sample, which the named format must read. They write to options.Store.
func Checks(ctx context.Context, name string, sample []byte, options pith.Options) ([]Check, error) {
	options.NoStore = false
	want, err := Promises(ctx, sample, options)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(want.Document().Formats, name) {
		return nil, fmt.Errorf("the sample was read as %v, not as %s", want.Document().Formats, name)
	}
	small := options
	small.Budget = pith.MinBudget
	unstored := options
	unstored.NoStore = true
	checks := []Check{
		{"chunking", func(ctx context.Context) error { return checkChunking(ctx, sample, want, options) }},
		{"smallest budget", func(ctx context.Context) error {
			_, err := Promises(ctx, sample, small)
			return err
		}},
	}
	for _, variant := range variants(sample) {
		checks = append(checks, Check{variant.name, func(ctx context.Context) error { return checkFindings(ctx, variant.input, want, unstored) }})
	}
	return append(checks, Check{"cut off", func(ctx context.Context) error { return checkCuts(ctx, sample, unstored) }}), nil
}

func checkChunking(ctx context.Context, sample []byte, want *pith.Report, options pith.Options) error {
	readers := []io.Reader{&lineReader{sample}, iotest.HalfReader(bytes.NewReader(sample))}
	if len(sample) <= maxBytewise {
		readers = append(readers, iotest.OneByteReader(bytes.NewReader(sample)))
	}
	for _, reader := range readers {
		got, err := Reduce(ctx, reader, options)
		if err != nil {
			return err
		}
		if !reflect.DeepEqual(got.Document(), want.Document()) {
			return fmt.Errorf("with a %T:\n%s\nwant:\n%s", reader, got.Text, want.Text)
		}
	}
	return nil
}

func checkFindings(ctx context.Context, input []byte, want *pith.Report, options pith.Options) error {
	got, err := Reduce(ctx, bytes.NewReader(input), options)
	if err != nil {
		return err
	}
	if findings(got) != findings(want) {
		return fmt.Errorf("found:\n%s\nwant:\n%s", findings(got), findings(want))
	}
	return nil
}

func checkCuts(ctx context.Context, sample []byte, options pith.Options) error {
	lines := slices.Collect(bytes.Lines(sample))
	for count := 1; count < len(lines); count += 1 + len(lines)/maxCuts {
		if _, err := Promises(ctx, bytes.Join(lines[:count], nil), options); err != nil {
			return fmt.Errorf("after line %d: %w", count, err)
		}
	}
	_, err := Promises(ctx, sample[:len(sample)*2/3], options)
	return err
}

// Reduce reduces input. A notice is an error.
func Reduce(ctx context.Context, input io.Reader, options pith.Options) (*pith.Report, error) {
	report, err := pith.Reduce(ctx, input, options)
	if err != nil {
		return nil, err
	}
	if len(report.Notices) > 0 {
		return nil, errors.New(strings.Join(report.Notices, "\n"))
	}
	return report, nil
}

// Promises checks what holds for any input: the budget, and unless options.NoStore is set, the references.
func Promises(ctx context.Context, input []byte, options pith.Options) (*pith.Report, error) {
	report, err := Reduce(ctx, bytes.NewReader(input), options)
	if err != nil {
		return nil, err
	}
	budget := cmp.Or(options.Budget, pith.DefaultBudget)
	if len(report.Text) > budget || !utf8.ValidString(report.Text) {
		return nil, fmt.Errorf("the report has %d of %d bytes, or is not UTF-8:\n%s", len(report.Text), budget, report.Text)
	}
	mayBeLonger := options.Key != "" || strings.Contains(report.Text, "***")
	if !mayBeLonger && len(report.Text) > len(input)+maxStatusLine {
		return nil, fmt.Errorf("the report is longer than its %d bytes of input:\n%s", len(input), report.Text)
	}
	if options.NoStore {
		return report, nil
	}
	return report, checkReferences(ctx, input, report, options.Store)
}

func checkReferences(ctx context.Context, input []byte, report *pith.Report, store string) error {
	var faults []error
	expand := func(ref string) []byte {
		var expanded bytes.Buffer
		if err := pith.Expand(ctx, &expanded, ref, pith.ExpandOptions{Store: store}); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", ref, err))
		}
		return expanded.Bytes()
	}
	if !bytes.Equal(expand(report.Ref), input) {
		faults = append(faults, errors.New("the whole-input reference does not give the input back"))
	}
	for _, match := range regexp.MustCompile(`\bref (`+report.Ref+`:[^\]\s]+)`).FindAllStringSubmatch(report.Text, -1) {
		if len(expand(match[1])) == 0 {
			faults = append(faults, fmt.Errorf("%s expands to nothing", match[1]))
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
		faults = append(faults, fmt.Errorf("the groups hold %d of %d bytes", covered, len(input)))
	}
	return errors.Join(faults...)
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
