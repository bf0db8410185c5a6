package stages_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

func TestDetectMarksSignsStepsAndKeptLines(t *testing.T) {
	registry := formats.Registry{{Signs: []formats.Sign{{Suffix: "done"}}}, {Signs: formats.Prefixes("CHECK ")}}
	keep := func(wanted string) stages.Matcher {
		return func(text string) (bool, error) { return text == wanted, nil }
	}
	detect := func(g *pipeline.Graph) *stages.BatchStage {
		return stages.Detect(g, registry, keep("first"), keep("second"))
	}
	out, err := sendOneBatch(t, detect, batchOfLines("CHECK done", "##[group]Run make", "first", "second"))
	if err != nil {
		t.Fatal(err)
	}
	if signs := out.Lines[0].Signs; signs == nil || !slices.Equal(signs.Indexes, []int{0, 1}) {
		t.Errorf("the first line has the signs %v, want both formats'", signs)
	}
	if step := out.Lines[1]; step.Mark != pipeline.ScriptStart || step.Signs != nil {
		t.Errorf("the step has the mark %v and the signs %v", step.Mark, step.Signs)
	}
	for i, want := range []bool{false, false, true, true} {
		if line := out.Lines[i]; line.Kept != want {
			t.Errorf("%q: Kept is %v", line.Text, line.Kept)
		}
	}
}

func TestDetectFailsWithItsMatcher(t *testing.T) {
	tooSlow := errors.New("too slow")
	detect := func(g *pipeline.Graph) *stages.BatchStage {
		return stages.Detect(g, nil, func(string) (bool, error) { return false, tooSlow })
	}
	_, err := sendOneBatch(t, detect, batchOfLines("text"))
	if !errors.Is(err, tooSlow) {
		t.Errorf("got %v", err)
	}
}
