package stages

import (
	"sync"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
)

// A Matcher reports whether a line is to be kept. It is called from many goroutines.
type Matcher func(text string) (bool, error)

// Detect returns the stage that marks what can be told from a line alone: the
// formats that might open there, its part in a CI job, and whether it is kept.
func Detect(g *pipeline.Graph, registry formats.Registry, keep ...Matcher) *BatchStage {
	signs := sync.OnceValue(registry.Index) // Many commands print nothing.
	return EachBatch(g, "detect", func(batch *pipeline.Batch) error {
		batch.Done |= pipeline.Detected
		signs().Mark(batch.Lines)
		markStructureAndSecrets(batch)
		for _, matcher := range keep {
			if err := markKept(batch, matcher); err != nil {
				return err
			}
		}
		return nil
	})
}

func markStructureAndSecrets(batch *pipeline.Batch) {
	mayHoldKey := secrets.MayHoldKey(view(batch.Data))
	mayHoldOlderCommand := secrets.MayHoldOlderCommand(view(batch.Data))
	for i := range batch.Lines {
		line := &batch.Lines[i]
		line.OpensKey = mayHoldKey && secrets.OpensKey(line.Text) || secrets.IsHeadlessKey(line.Text)
		line.Declares = (mayHoldOlderCommand || secrets.StartsAsCommand(line.Text)) && secrets.Declares(line.Text)
		if !line.Continued && line.Mark != pipeline.FileStart {
			line.Mark, _ = ci.Mark(line)
		}
	}
}

func markKept(batch *pipeline.Batch, matcher Matcher) error {
	for i := range batch.Lines {
		line := &batch.Lines[i]
		if line.Kept || line.Mark == pipeline.FileStart {
			continue
		}
		matched, err := matcher.Line(line, batch.Seam)
		if err != nil {
			return err
		}
		line.Kept = matched
	}
	return nil
}

// Line tries the line without its envelope and padding, so that ^ and $ work, and with them.
// A piece of a long line is tried with its seam, so that no match falls between two.
func (m Matcher) Line(line *pipeline.Line, seam string) (bool, error) {
	matched, err := m(seam + line.Text)
	if !matched && err == nil && line.Padding > 0 {
		matched, err = m(seam + line.Padded())
	}
	if matched || err != nil || line.Envelope() == "" {
		return matched, err
	}
	return m(line.Whole)
}
