package steps

import (
	"cmp"
	"slices"

	"github.com/pith/pith/pipeline"
)

// Focus returns the steps whose lines may explain how the job ended.
func (j *Job) Focus() []Step {
	if len(j.focus) > 0 {
		return j.focus
	}
	if len(j.Failed) > 0 {
		return j.Failed
	}
	return []Step{j.work}
}

// Held returns every step whose last lines the job still holds.
func (j *Job) Held() []Step { return slices.Concat(j.focus, j.Failed, j.flagged, []Step{j.work}) }

// Holds reports whether the job holds any of some lines.
func (j *Job) Holds(lines pipeline.LineRange) bool {
	return slices.ContainsFunc(j.Held(), func(step Step) bool {
		ending := step.Ending
		return len(ending) > 0 && ending[0].Number <= lines.Last && ending[len(ending)-1].Number >= lines.First
	})
}

// IsScript reports whether a line is in the echo of a script.
func (j *Job) IsScript(line int) bool {
	_, found := slices.BinarySearchFunc(j.scripts, line, func(script pipeline.LineRange, line int) int {
		if script.Holds(line) {
			return 0
		}
		return cmp.Compare(script.First, line)
	})
	return found
}

// IsAside reports whether something that stands in the first and the last of
// some lines misses all the failed steps and the job's verdict.
func (j *Job) IsAside(lines pipeline.LineRange, isWrapUp bool) bool {
	if len(j.Failed) == 0 || j.isVerdict(lines.Last, isWrapUp) {
		return false
	}
	if len(j.Files) > 0 {
		return j.isAsideInFile(lines.First, isWrapUp) && j.isAsideInFile(lines.Last, isWrapUp)
	}
	return !slices.ContainsFunc(j.Failed, func(step Step) bool { return step.Holds(lines.First) || step.Holds(lines.Last) })
}

func (j *Job) isVerdict(line int, isWrapUp bool) bool {
	distance := j.verdictLine - line
	if distance < 0 || distance >= TinyStep {
		return false
	}
	return distance == 0 || isWrapUp || !j.Known
}
