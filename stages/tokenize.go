package stages

import (
	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/route"
)

// TokenizeOptions tune [Tokenize].
type TokenizeOptions = route.Options

// Tokenize returns the stage that hands each stretch of lines to its format,
// and adds the resulting records to the batches. The registry must be the one
// given to [Detect].
func Tokenize(g *pipeline.Graph, registry formats.Registry, options TokenizeOptions) *BatchStage {
	return pipeline.Sequence(g, "tokenize", route.New(registry, options))
}
