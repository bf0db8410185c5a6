package pith

import (
	"github.com/reugn/go-streams"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// Plugins are what a program adds to every reduction of a command line or an
// HTTP service. Each field is as in [Options]. A service uses them for several
// requests at once.
type Plugins struct {
	Formats []*formats.Format
	Stages  []func(*pipeline.Graph) streams.Flow
	Rewrite func(text string) string
}

// Options returns the default options with the plugins in them.
func (p Plugins) Options() Options {
	return Options{Formats: p.Formats, Stages: p.Stages, Rewrite: p.Rewrite}
}
