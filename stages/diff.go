package stages

import (
	"context"

	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/judge"
)

// A Recorder keeps the runs of one command.
type Recorder interface {
	// Record compares a run with the last one, and makes it the last. If it can
	// compare but not keep the run, it returns both changes and an error.
	Record(ctx context.Context, summary *pipeline.Summary) (*pipeline.Changes, error)
}

// Diff returns the stage that says what changed since the last run. It needs
// GroupOptions.History. Without a recorder it changes nothing, and trouble with
// the recorder costs only a notice.
func Diff(g *pipeline.Graph, recorder Recorder) *SummaryStage {
	return eachSummary(g, "diff", func(summary *pipeline.Summary) {
		if recorder == nil {
			return
		}
		judge.Run(summary)
		changes, err := recorder.Record(g.Context(), summary)
		summary.Changes = changes
		if err != nil {
			summary.Notices = append(summary.Notices, err.Error())
		}
	})
}
