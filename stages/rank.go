package stages

import (
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/judge"
	"github.com/pith/pith/stages/internal/rank"
)

// Rank returns the stage that picks the lines which best explain how the run
// ended. The allocate stage does its work if it is left out.
func Rank(g *pipeline.Graph) *SummaryStage { return eachSummary(g, "rank", Conclude) }

// Conclude judges and ranks a summary, as far as that has not been done.
func Conclude(summary *pipeline.Summary) {
	judge.Run(summary)
	rank.Run(summary)
}
