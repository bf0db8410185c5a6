package stages

import (
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/judge"
)

// Judge returns the stage that settles what depends on the run as a whole, and
// counts errors and warnings. A later stage does its work if it is left out.
func Judge(g *pipeline.Graph) *SummaryStage { return eachSummary(g, "judge", judge.Run) }
