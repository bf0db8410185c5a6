package stages_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/reugn/go-streams"

	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

// alone runs one stage on one element, and returns what it emits last.
func alone[In, Out any](t *testing.T, element In, stage func(*pipeline.Graph) streams.Flow) Out {
	t.Helper()
	var result Out
	g := pipeline.NewGraph(t.Context())
	source := pipeline.Generate(g, "source", func(emit func(In)) error {
		emit(element)
		return nil
	})
	source.Via(stage(g)).To(pipeline.Each(g, "result", func(out Out) error {
		result = out
		return nil
	}))
	if err := g.Wait(); err != nil {
		t.Fatal(err)
	}
	return result
}

// entries returns a batch with a line and a record for each text.
func entries(level pipeline.Level, texts ...string) *pipeline.Batch {
	batch, offset := &pipeline.Batch{}, int64(0)
	for i, text := range texts {
		span := pipeline.Span{Start: offset, End: offset + int64(len(text)) + 1}
		line := pipeline.Line{Text: text, Whole: text, Number: i + 1, Span: span, Ended: true}
		record := pipeline.Record{Text: text, Level: level}
		record.Cover(&line)
		batch.Lines = append(batch.Lines, line)
		batch.Records = append(batch.Records, record)
		offset = span.End
	}
	return batch
}

func TestClassifyRatesWhatFormatsLeftOpen(t *testing.T) {
	batch := entries(pipeline.Unrated, "INFO up", "WARN slow", "ERROR down", "make: *** [all] Error 2", "hello", "ERROR in a name")
	batch.Records[5].Level = pipeline.Pass
	batch = alone[*pipeline.Batch, *pipeline.Batch](t, batch, func(g *pipeline.Graph) streams.Flow { return stages.Classify(g) })
	for i, want := range []pipeline.Level{pipeline.Info, pipeline.Warn, pipeline.Error, pipeline.Error, pipeline.Info, pipeline.Pass} {
		record := batch.Records[i]
		if record.Level != want || (record.Role == pipeline.WrapUp) != (i == 3) || record.Unstated != (i == 4) {
			t.Errorf("%q: %+v", record.Text, record)
		}
	}
}

func TestFingerprintIgnoresNumbersButNotLevels(t *testing.T) {
	batch := entries(pipeline.Info, "order 17 late", "order 204 late", "order 17 lost", "order 17 late")
	batch.Records[3].Level = pipeline.Error
	records := alone[*pipeline.Batch, *pipeline.Batch](t, batch, func(g *pipeline.Graph) streams.Flow { return stages.Fingerprint(g) }).Records
	for i, same := range []bool{true, true, false, false} {
		if (records[i].Fingerprint == records[0].Fingerprint) != same {
			t.Errorf("record %d: the same as the first is %v", i, !same)
		}
	}
}

func TestGroupFoldsByFingerprintAndRedacts(t *testing.T) {
	batch := entries(pipeline.Error, "first", "second with password=hunter2x", "third")
	for i, fingerprint := range []uint64{7, 8, 7} {
		batch.Records[i].Fingerprint = fingerprint
	}
	summary := alone[*pipeline.Batch, *pipeline.Summary](t, batch, func(g *pipeline.Graph) streams.Flow {
		return stages.Group(g, stages.GroupOptions{Budget: 1000, Rewrite: strings.ToUpper})
	})
	groups := summary.Groups
	if len(groups) != 2 || groups[0].Text != "FIRST" || groups[0].Count != 2 || groups[0].Last != 3 {
		t.Fatalf("groups: %+v", groups)
	}
	if strings.Contains(groups[1].Text+summary.Transcript.Whole, "HUNTER") || !strings.HasSuffix(summary.Transcript.Whole, "THIRD\n") {
		t.Errorf("%q in %q", groups[1].Text, summary.Transcript.Whole)
	}
}

func TestJudge(t *testing.T) {
	runner := &pipeline.Tool{Name: "runner", Family: pipeline.Tests}
	for name, c := range map[string]struct {
		exit, failed     int
		role             pipeline.Role
		errors, warnings int
	}{
		"an error of a failed run counts":            {exit: 1, errors: 1},
		"what passing tests log is a warning":        {exit: 0, warnings: 1},
		"a wrap-up counts if nothing else explains":  {exit: 1, role: pipeline.WrapUp, errors: 1},
		"a wrap-up after a failed test does not add": {exit: 1, failed: 1, role: pipeline.WrapUp},
	} {
		summary := &pipeline.Summary{
			Tools: []*pipeline.Tool{runner}, Exit: &pipeline.Exit{Code: c.exit},
			Groups: []*pipeline.Group{{Level: pipeline.Error, Role: c.role, Count: 1, First: 1, Last: 1}},
		}
		summary.Counts.Failed = c.failed
		counts := alone[*pipeline.Summary, *pipeline.Summary](t, summary, func(g *pipeline.Graph) streams.Flow { return stages.Judge(g) }).Counts
		if counts.Errors != c.errors || counts.Warnings != c.warnings {
			t.Errorf("%s: %+v", name, counts)
		}
	}
}

type fullRecorder struct{}

func (fullRecorder) Record(context.Context, *pipeline.Summary) (*pipeline.Changes, error) {
	return &pipeline.Changes{Run: 2, Base: 1}, errors.New("the disk is full")
}

func TestDiffKeepsTheChangesOfARunThatWasNotRecorded(t *testing.T) {
	summary := alone[*pipeline.Summary, *pipeline.Summary](t, &pipeline.Summary{}, func(g *pipeline.Graph) streams.Flow {
		return stages.Diff(g, fullRecorder{})
	})
	if summary.Changes.Run != 2 || !slices.Equal(summary.Notices, []string{"the disk is full"}) {
		t.Errorf("%+v, %q", summary.Changes, summary.Notices)
	}
}

func TestRankGoesByTheRatingsOfLines(t *testing.T) {
	summary := &pipeline.Summary{Exit: &pipeline.Exit{Code: 1}, Lines: 60, Rewrite: strings.ToUpper}
	summary.Transcript.Focus = []pipeline.LineRange{{First: 1, Last: 60}}
	for number := 1; number <= 60; number++ {
		candidate := pipeline.Candidate{Text: "the ship sails on, day " + strings.Repeat("i", number), Number: number}
		if number == 20 {
			candidate.Level = pipeline.Error
		}
		summary.Transcript.Candidates = append(summary.Transcript.Candidates, candidate)
	}
	summary = alone[*pipeline.Summary, *pipeline.Summary](t, summary, func(g *pipeline.Graph) streams.Flow { return stages.Rank(g) })
	best := slices.MaxFunc(summary.Evidence, func(a, b pipeline.Evidence) int { return a.Score - b.Score })
	if best.Line != 20 || !strings.HasPrefix(best.Text, "THE SHIP") || summary.Transcript.Candidates != nil {
		t.Errorf("the best is %+v", best)
	}
}
