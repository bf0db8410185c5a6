package stages

import (
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/pipeline"
)

// Classify returns the stage that gives a level to each record whose format
// left that open, and tells wrap-up lines from errors.
func Classify(g *pipeline.Graph) *BatchStage {
	return EachRecord(g, "classify", func(record *pipeline.Record) {
		switch {
		case record.Level != pipeline.Unrated:
		case logs.IsWrapUp(record.Text):
			record.Role = pipeline.WrapUp
			record.Level = pipeline.Error
		default:
			record.Level = max(logs.Level(record.Text), pipeline.Info)
		}
	})
}
