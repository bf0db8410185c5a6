// Package formattest checks that a format keeps pith's promises. pith's own
// formats pass it, and a plugin's tests can call it in the same way.
package formattest

import (
	"bytes"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/conform"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/sinks"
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
	checks, err := conform.Checks(t.Context(), name, sample, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, check := range checks {
		t.Run(check.Name, func(t *testing.T) {
			if err := check.Run(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
}

// Reduce reduces input, and fails the test on an error or a notice.
func Reduce(t testing.TB, input []byte, options pith.Options) *pith.Report {
	t.Helper()
	report, err := conform.Reduce(t.Context(), bytes.NewReader(input), options)
	if err != nil {
		t.Fatal(err)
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
	report, err := conform.Promises(t.Context(), input, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}
