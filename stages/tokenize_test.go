package stages_test

import (
	"slices"
	"testing"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

func TestTokenizeGivesLinesToFormatsAndTheRestToTheLog(t *testing.T) {
	check := &formats.Format{Name: "check", New: func(out *formats.Output) formats.Parser {
		return formats.ParserFunc(func(line *pipeline.Line) formats.Verdict {
			out.EmitLine(line, pipeline.Entry, pipeline.Error)
			return formats.TakeLast
		})
	}}
	batch := batchOfLines("starting", "CHECK failed", "stopping")
	batch.Lines[1].Signs = &pipeline.FormatSet{Indexes: []int{0}}
	tokenize := func(g *pipeline.Graph) *stages.BatchStage {
		return stages.Tokenize(g, formats.Registry{check}, stages.TokenizeOptions{})
	}
	out, err := sendOneBatch(t, tokenize, batch)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, record := range out.Records {
		if record.Lines > 0 {
			got = append(got, record.Stretch.Tool.Name+": "+record.Text)
		}
	}
	slices.Sort(got)
	if want := []string{"check: CHECK failed", "logs: starting", "logs: stopping"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
