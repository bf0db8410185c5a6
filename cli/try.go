package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/declared"
	"github.com/pith/pith/internal/conform"
)

// A trial runs one declared format on samples, and writes down what happened.
type trial struct {
	file    *declared.File
	options pith.Options
	// steps are the rules that matched, by line. It is nil while the checks run.
	steps  map[int][]declared.Step
	text   strings.Builder
	faults int
}

// tryFormat is `pith formats -try`. A file in a repository's folder is as untrusted as it will be in use.
func (c *call) tryFormat(ctx context.Context, path string, args []string) error {
	if err := c.atMost(1, args); err != nil {
		return err
	}
	t := &trial{options: c.plugins.Options()}
	file, err := declared.ReadFile(path, declared.Options{Untrusted: isInRepositoryFolder(path), Trace: t.note})
	if err == nil {
		err = checkOverride(file)
	}
	if err != nil {
		return &pith.UsageError{Err: err}
	}
	if len(args) == 0 && len(file.Samples) == 0 {
		return usageErrorf("%s loads, but has no [[sample]]; name a file with the tool's output after it", path)
	}
	t.file = file
	t.options.Formats = slices.Concat(formats.Registry{file.Format}, t.options.Formats)
	t.options.Store, err = os.MkdirTemp("", "pith-try-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(t.options.Store) }()
	err = t.run(ctx, args)
	return cmp.Or(c.print(t.text.String()), err)
}

func isInRepositoryFolder(path string) bool {
	absolute, err := filepath.Abs(path)
	return err != nil || strings.HasSuffix(filepath.ToSlash(filepath.Dir(absolute)), "/"+declared.RepositoryFolder)
}

func (t *trial) run(ctx context.Context, paths []string) error {
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		t.trySample(ctx, path, declared.Sample{Text: string(data)})
	}
	for i, sample := range t.file.Samples {
		t.trySample(ctx, fmt.Sprintf("sample %d", i+1), sample)
	}
	if t.faults > 0 {
		return fmt.Errorf("%s: %d of the checks failed", t.file.Path, t.faults)
	}
	return nil
}

func (t *trial) note(step declared.Step) {
	if t.steps != nil {
		t.steps[step.Line] = append(t.steps[step.Line], step)
	}
}

func (t *trial) trySample(ctx context.Context, title string, sample declared.Sample) {
	fmt.Fprintf(&t.text, "== %s\n", title)
	options := t.options
	options.Exit = sample.Exit
	t.steps = map[int][]declared.Step{}
	report, err := conform.Reduce(ctx, strings.NewReader(sample.Text), options)
	t.showLines(sample.Text)
	t.steps = nil
	if err != nil {
		t.record("reading", err)
		return
	}
	counts := report.Counts
	fmt.Fprintf(&t.text, "\nformats: %s\ncounts: %d passed, %d failed, %d skipped, %d errors, %d warnings\n",
		strings.Join(report.Document().Formats, ", "), counts.Passed, counts.Failed, counts.Skipped, counts.Errors, counts.Warnings)
	fmt.Fprintf(&t.text, "report:\n%s\n", report.Text)
	countsErr := errors.Join(
		checkCount("passed", counts.Passed, sample.Passed), checkCount("failed", counts.Failed, sample.Failed),
		checkCount("skipped", counts.Skipped, sample.Skipped),
		checkCount("errors", counts.Errors, sample.Errors), checkCount("warnings", counts.Warnings, sample.Warnings),
	)
	if countsErr != nil {
		t.record("counts", countsErr)
	}
	checks, err := conform.Checks(ctx, t.file.Format.Name, []byte(sample.Text), options)
	t.record("reading", err)
	for _, check := range checks {
		t.record(check.Name, check.Run(ctx))
	}
}

func (t *trial) showLines(sample string) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), []byte(sample)) // Bad bytes are replaced, not refused.
	for i, line := range slices.Collect(bytes.Lines(text)) {
		fmt.Fprintf(&t.text, "%4d | %s\n", i+1, bytes.TrimRight(line, "\r\n"))
		steps := t.steps[i+1]
		if len(steps) == 0 && len(bytes.TrimSpace(line)) > 0 {
			t.text.WriteString("       no rule: left to another format or the log\n")
		}
		for _, step := range steps {
			fmt.Fprintf(&t.text, "       rule %d: %s\n", step.Rule, strings.TrimSpace(step.Action+" "+step.Fields))
		}
		if len(steps) > 0 && steps[len(steps)-1].Logged {
			t.text.WriteString("       left to the log: a repository's format cannot hide a line that speaks of failure\n")
		}
	}
}

func (t *trial) record(check string, err error) {
	if err != nil {
		t.faults++
		fmt.Fprintf(&t.text, "FAIL %s: %v\n", check, err)
		return
	}
	fmt.Fprintf(&t.text, "ok   %s\n", check)
}

func checkCount(name string, got int, want *int) error {
	if want == nil || got == *want {
		return nil
	}
	return fmt.Errorf("%s is %d, but the sample expects %d", name, got, *want)
}
