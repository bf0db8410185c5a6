package pith_test

import (
	"context"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/reugn/go-streams"

	"github.com/pith/pith"
	"github.com/pith/pith/pipeline"
)

// A lineReader gives one line for each read, so that each becomes a batch.
type lineReader struct{ reads int }

func (r *lineReader) Read(buffer []byte) (int, error) {
	r.reads++
	return copy(buffer, "order shipped\n"), nil
}

// A holder keeps every batch until the input ends. With stall, it takes only the first.
type holder struct {
	held  []*pipeline.Batch
	stall context.Context
}

func (h *holder) Step(batch *pipeline.Batch, _ func(*pipeline.Batch)) error {
	if h.stall != nil {
		<-h.stall.Done()
	}
	h.held = append(h.held, batch)
	return nil
}

func (h *holder) Flush(emit func(*pipeline.Batch)) error {
	for _, batch := range h.held {
		emit(batch)
	}
	return nil
}

func (h *holder) options() pith.Options {
	stage := func(g *pipeline.Graph) streams.Flow { return pipeline.Sequence(g, "hold", h) }
	return pith.Options{NoStore: true, Stages: []func(*pipeline.Graph) streams.Flow{stage}}
}

func TestAStalledCustomStageHoldsTheReaderBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var input lineReader
		go func() { _, _ = pith.Reduce(ctx, &input, (&holder{stall: ctx}).options()) }()
		synctest.Wait()
		// The graph's limit, and the three that the stage has been offered.
		if limit := runtime.GOMAXPROCS(0) + 4 + 3; input.reads > limit {
			t.Errorf("%d batches are in flight, want at most %d", input.reads, limit)
		}
	})
}

func TestACustomStageMayKeepEveryBatch(t *testing.T) {
	const lines = 500_000
	report, err := pith.Reduce(t.Context(), strings.NewReader(strings.Repeat("order shipped\n", lines)), new(holder).options())
	if err != nil {
		t.Fatal(err)
	}
	if report.Lines != lines {
		t.Errorf("got %d lines, want %d", report.Lines, lines)
	}
}
