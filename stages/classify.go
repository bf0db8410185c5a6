package stages

import (
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/edits"
)

// Classify returns the stage that gives a level to each record whose format
// left that open, and tells wrap-up lines from errors.
func Classify(g *pipeline.Graph) *BatchStage {
	return EachBatch(g, "classify", func(batch *pipeline.Batch) error {
		for i := range batch.Records {
			classify(&batch.Records[i])
		}
		if !batch.Recycled() {
			batch.Classified = edits.Snapshot(batch.Records)
		}
		batch.Done |= pipeline.Classified
		return nil
	})
}

func classify(record *pipeline.Record) {
	switch {
	case record.Level != pipeline.Unrated:
	case logs.IsWrapUp(record.Text):
		record.Role = pipeline.WrapUp
		record.Level = pipeline.Error
	default:
		stated := logs.Level(record.Text)
		record.Unstated = stated == pipeline.Unrated
		record.Level = max(stated, pipeline.Info)
	}
}
