package pipeline

import (
	"runtime"

	"github.com/reugn/go-streams"
)

// A Source is the sending end of a stage. It implements [streams.Source].
type Source[Out any] struct {
	graph *Graph
	out   chan any
}

// Out returns the channel of the stage's results.
func (s *Source[Out]) Out() <-chan any { return s.out }

// Via sends the stage's results to next, and returns next.
func (s *Source[Out]) Via(next streams.Flow) streams.Flow {
	s.Into(next)
	return next
}

// Into sends the stage's results to next, without waiting.
func (s *Source[Out]) Into(next streams.Inlet) {
	s.graph.running.Go(func() { s.forward(next) })
}

// To sends the stage's results to sink, and waits until it has taken them all.
func (s *Source[Out]) To(sink streams.Sink) {
	s.forward(sink)
	sink.AwaitCompletion()
}

func (s *Source[Out]) forward(next streams.Inlet) {
	in := next.In()
	defer close(in)
	for element := range s.out {
		select {
		case in <- element:
		case <-s.graph.ctx.Done():
		}
	}
}

func (s *Source[Out]) emit(value Out) { s.out <- value }

// Generate returns a source of what produce emits. Produce must return once
// the graph's context is done.
func Generate[Out any](g *Graph, name string, produce func(emit func(Out)) error) *Source[Out] {
	source := &Source[Out]{graph: g, out: make(chan any)}
	g.running.Go(func() {
		defer close(source.out)
		g.attempt(name, func() error { return produce(source.emit) })
	})
	return source
}

// A Stage turns elements of type In into elements of type Out.
// It implements [streams.Flow].
type Stage[In, Out any] struct {
	Source[Out]
	in chan any
}

// In returns the channel that feeds the stage. Close it to end the stream.
func (s *Stage[In, Out]) In() chan<- any { return s.in }

func newStage[In, Out any](g *Graph) *Stage[In, Out] {
	return &Stage[In, Out]{Source: Source[Out]{graph: g, out: make(chan any)}, in: make(chan any)}
}

// Map returns a stage that applies transform on all cores and keeps the order.
func Map[In, Out any](g *Graph, name string, transform func(In) (Out, error)) *Stage[In, Out] {
	stage := newStage[In, Out](g)
	// Each element takes a place in this queue before its work starts, which
	// both fixes the order and bounds the parallelism.
	queue := make(chan chan Out, runtime.GOMAXPROCS(0)-1)
	g.running.Go(func() {
		defer close(queue)
		for element := range stage.in {
			result := make(chan Out, 1)
			queue <- result
			g.running.Go(func() {
				defer close(result)
				attemptOn(g, name, element, func(in In) error {
					out, err := transform(in)
					if err == nil {
						result <- out
					}
					return err
				})
			})
		}
	})
	g.running.Go(func() {
		defer close(stage.out)
		for result := range queue {
			for out := range result {
				stage.emit(out)
			}
		}
	})
	return stage
}

// A Machine is a stage with state. Its methods are called from one goroutine.
type Machine[In, Out any] interface {
	// Step takes the next element and emits any number of results.
	Step(in In, emit func(Out)) error
	// Flush emits what is left at the end of the stream, even an empty one.
	// It is not called once the graph has stopped.
	Flush(emit func(Out)) error
}

// Sequence returns a stage that feeds machine one element at a time.
func Sequence[In, Out any](g *Graph, name string, machine Machine[In, Out]) *Stage[In, Out] {
	stage := newStage[In, Out](g)
	g.running.Go(func() {
		defer close(stage.out)
		emit := stage.emit
		for element := range stage.in {
			attemptOn(g, name, element, func(in In) error { return machine.Step(in, emit) })
		}
		g.attempt(name, func() error { return machine.Flush(emit) })
	})
	return stage
}

// A Sink is the end of a chain of stages. It implements [streams.Sink].
type Sink[In any] struct {
	in   chan any
	done chan struct{}
}

// In returns the channel that feeds the sink. Close it to end the stream.
func (s *Sink[In]) In() chan<- any { return s.in }

// AwaitCompletion blocks until the stream has ended and been consumed.
func (s *Sink[In]) AwaitCompletion() { <-s.done }

// Each returns a sink that calls consume for every element, in order.
func Each[In any](g *Graph, name string, consume func(In) error) *Sink[In] {
	sink := &Sink[In]{in: make(chan any), done: make(chan struct{})}
	g.running.Go(func() {
		defer close(sink.done)
		for element := range sink.in {
			attemptOn(g, name, element, consume)
		}
	})
	return sink
}
