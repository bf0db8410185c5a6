package stages_test

import (
	"testing"

	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

// sendOneBatch runs a stage alone, and returns the lines and records that come out.
func sendOneBatch(t *testing.T, newStage func(*pipeline.Graph) *stages.BatchStage, batch *pipeline.Batch) (out pipeline.Batch, err error) {
	t.Helper()
	graph := pipeline.NewGraph(t.Context())
	stage := newStage(graph)
	stage.Into(pipeline.Each(graph, "collect", func(batch *pipeline.Batch) error {
		out.Lines = append(out.Lines, batch.Lines...)
		out.Records = append(out.Records, batch.Records...)
		return nil
	}))
	stage.In() <- batch
	close(stage.In())
	err = graph.Wait()
	return out, err
}

func batchOfLines(texts ...string) *pipeline.Batch {
	batch := &pipeline.Batch{}
	for i, text := range texts {
		start := int64(len(batch.Data))
		batch.Data = append(batch.Data, text+"\n"...)
		span := pipeline.Span{Start: start, End: int64(len(batch.Data))}
		batch.Lines = append(batch.Lines, pipeline.Line{Text: text, Whole: text, Number: i + 1, Span: span})
	}
	return batch
}

func TestStripTakesOffEnvelopesAndKeepsPositions(t *testing.T) {
	cases := []struct{ raw, lane, text string }{
		{"\ufeffplain  \r\n", "", "plain"},
		{"\x1b[31mred\x1b[0m\n", "", "red"},
		{"10%\r100%\n", "", "100%"},
		{"2026-05-04T10:00:00.123Z web-1 | ready\n", "web-1", "ready"},
		{"no line end", "", "no line end"},
	}
	batch := &pipeline.Batch{Offset: 100, FirstLine: 7}
	for _, c := range cases {
		batch.Data = append(batch.Data, c.raw...)
	}
	out, err := sendOneBatch(t, stages.Strip, batch)
	if err != nil || len(out.Lines) != len(cases) {
		t.Fatalf("got %d lines and %v", len(out.Lines), err)
	}
	span := pipeline.Span{End: 100}
	for i, c := range cases {
		span = pipeline.Span{Start: span.End, End: span.End + int64(len(c.raw))}
		line := out.Lines[i]
		if line.Text != c.text || line.Lane != c.lane {
			t.Errorf("%q: text %q in lane %q", c.raw, line.Text, line.Lane)
		}
		if line.Span != span || line.Number != 7+i {
			t.Errorf("%q: line %d at %v, want %d at %v", c.raw, line.Number, line.Span, 7+i, span)
		}
	}
}
