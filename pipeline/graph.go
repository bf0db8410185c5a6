package pipeline

import (
	"context"
	"fmt"
	"sync"
)

// A Graph owns the goroutines of a set of connected stages. After the first
// error, panic or cancellation, its sources close and its other stages discard
// their input, so that every goroutine ends.
type Graph struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	running sync.WaitGroup
}

// NewGraph returns an empty graph that stops when ctx is done.
func NewGraph(ctx context.Context) *Graph {
	ctx, cancel := context.WithCancelCause(ctx)
	return &Graph{ctx: ctx, cancel: cancel}
}

// Context is done once the graph has failed, been cancelled or been waited for.
func (g *Graph) Context() context.Context { return g.ctx }

// Wait blocks until every stage has ended and returns the first error.
// Call it once, after connecting the last stage.
func (g *Graph) Wait() error {
	g.running.Wait()
	defer g.cancel(nil)
	return context.Cause(g.ctx)
}

// attempt runs one step of a stage unless the graph has stopped. An error or a
// panic stops the graph.
func (g *Graph) attempt(stage string, step func() error) {
	if g.ctx.Err() != nil {
		return
	}
	defer func() {
		if cause := recover(); cause != nil {
			g.cancel(fmt.Errorf("stage %s panicked: %v", stage, cause))
		}
	}()
	if err := step(); err != nil {
		g.cancel(err)
	}
}

// attemptOn is attempt for a step that needs an element of a certain type.
func attemptOn[T any](g *Graph, stage string, element any, step func(T) error) {
	g.attempt(stage, func() error {
		value, ok := element.(T)
		if !ok {
			return mismatch(stage, value, element)
		}
		return step(value)
	})
}
