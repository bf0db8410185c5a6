package group

import (
	"slices"

	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/steps"
)

// maxInputs is how many files a group lists.
const maxInputs = 8

func (g *Grouper) startInput(name string) {
	g.summary.Inputs = append(g.summary.Inputs, pipeline.InputFile{Name: g.copyName(name)})
	g.printed = map[uint64]bool{} // Two files that hold one diagnostic have it twice.
}

// input returns the file that is being read, or nil if the input is a single one.
func (g *Grouper) input() *pipeline.InputFile {
	if len(g.summary.Inputs) == 0 {
		return nil
	}
	return &g.summary.Inputs[len(g.summary.Inputs)-1]
}

// noteTestLine notes a line up to which tests ran.
func (g *Grouper) noteTestLine(line int) {
	g.tests.LastLine = max(g.tests.LastLine, line)
	if input := g.input(); input != nil {
		input.LastTestLine = max(input.LastTestLine, line)
	}
}

// addInput counts records of a file, if that is among the group's first.
func (g *group) addInput(added pipeline.FileCount) {
	at, found := slices.BinarySearchFunc(g.Inputs, added, func(a, b pipeline.FileCount) int { return a.Index - b.Index })
	switch {
	case found:
		g.Inputs[at].Count += added.Count
	case at < maxInputs:
		g.Inputs = slices.Insert(g.Inputs, at, added)
		g.Inputs = g.Inputs[:min(len(g.Inputs), maxInputs)]
	}
}

func (g *Grouper) finishInputs(job *steps.Job) {
	for i, file := range job.Files[:min(len(job.Files), len(g.summary.Inputs))] {
		input := &g.summary.Inputs[i]
		input.Lines = file.LineRange
		input.IsJob = file.Job.IsJob
		for _, step := range file.Job.Failed {
			input.FailedSteps = append(input.FailedSteps, pipeline.Step{Name: g.copy(step.Name), Lines: step.LineRange})
		}
	}
}
