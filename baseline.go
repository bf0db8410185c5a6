package pith

import (
	"context"
	"fmt"
	"io"

	"github.com/pith/pith/pipeline"
)

// readBaseline returns the kinds of line in the output of a run that passed, if the options name one.
func (j *job) readBaseline(ctx context.Context) (pipeline.HashSet, error) {
	source := j.BaselineInput
	if source == nil && j.Baseline == "" {
		return nil, nil
	}
	if source == nil {
		reader, writer := io.Pipe()
		defer func() { _ = reader.Close() }()
		go func() { _ = writer.CloseWithError(Expand(ctx, writer, j.Baseline, ExpandOptions{Store: j.Store})) }()
		source = reader
	}
	green, err := Options{NoStore: true, Encoding: j.Encoding, NoRedact: j.NoRedact, Rewrite: j.Rewrite, Formats: j.Formats, Stages: j.Stages}.plan()
	if err != nil {
		return nil, err
	}
	green.isBaseline = true
	report, err := green.reduce(ctx, source)
	if err != nil {
		return nil, fmt.Errorf("the baseline cannot be read: %w", err)
	}
	return append(pipeline.HashSet{}, report.Printed.Kinds...), nil
}
