package stages

import (
	"context"

	"github.com/pith/pith/pipeline"
)

// A Recorder keeps the runs of one command.
type Recorder interface {
	// Record compares a run with the last one, and makes it the last. If it can
	// compare but not keep the run, it returns both changes and an error.
	Record(ctx context.Context, summary *pipeline.Summary) (*pipeline.Changes, error)
}

// A SummaryStage passes on the summary.
type SummaryStage = pipeline.Stage[*pipeline.Summary, *pipeline.Summary]

// Diff returns the stage that says what changed since the last run. The group
// stage must keep a Roll for it. Without a recorder it changes nothing, and
// trouble with the recorder costs only a notice.
func Diff(g *pipeline.Graph, recorder Recorder) *SummaryStage {
	return pipeline.Map(g, "diff", func(summary *pipeline.Summary) (*pipeline.Summary, error) {
		if recorder != nil {
			var err error
			summary.Changes, err = recorder.Record(g.Context(), summary)
			if err != nil {
				summary.Notices = append(summary.Notices, err.Error())
			}
		}
		return summary, nil
	})
}
