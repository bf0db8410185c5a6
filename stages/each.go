package stages

import "github.com/pith/pith/pipeline"

// A BatchStage passes on batches.
type BatchStage = pipeline.Stage[*pipeline.Batch, *pipeline.Batch]

// EachBatch returns a stage that changes batches in place, on all cores.
func EachBatch(g *pipeline.Graph, name string, change func(*pipeline.Batch) error) *BatchStage {
	return pipeline.Map(g, name, func(batch *pipeline.Batch) (*pipeline.Batch, error) {
		return batch, change(batch)
	})
}

// EachRecord returns a stage that changes records in place, on all cores.
func EachRecord(g *pipeline.Graph, name string, change func(*pipeline.Record)) *BatchStage {
	return EachBatch(g, name, func(batch *pipeline.Batch) error {
		for i := range batch.Records {
			change(&batch.Records[i])
		}
		return nil
	})
}

// A SummaryStage passes on the summary.
type SummaryStage = pipeline.Stage[*pipeline.Summary, *pipeline.Summary]

func eachSummary(g *pipeline.Graph, name string, change func(*pipeline.Summary)) *SummaryStage {
	return pipeline.Map(g, name, func(summary *pipeline.Summary) (*pipeline.Summary, error) {
		change(summary)
		return summary, nil
	})
}
