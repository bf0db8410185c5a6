package stages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/pipeline"
)

const (
	// maxFailedSteps are followed; a further one takes the place of the last.
	maxFailedSteps = 3
	maxScripts     = 10_000
	// maxCommands is how many echoed commands a step may be found to start at.
	maxCommands = 64
	// maxStages is how many stages may have run after the one that failed.
	maxStages = 4
	// tinyStep is too few lines to be more than a CI system's own.
	tinyStep = 4
)

// A job follows the steps of a CI job by the marks of its lines.
type job struct {
	recent *recent
	name   string
	// framed says that a CI system's marks have been seen, and passed that the
	// last word was that the job passed.
	framed, passed bool
	// isSure says that the failed steps are known, and not just the last lines.
	isSure bool
	// verdict is the line that says the job failed, if no step said so itself.
	// It or a line just before it holds the exit status.
	verdict int

	step, previous step
	// stages are the last few steps that have a name.
	stages   []step
	commands []step
	// work is the last step before the clean-up, or before the end.
	work       step
	cleaningUp bool
	// failures are the steps that are said to have failed, and suspects those
	// with a flagged error.
	failures, suspects []step
	// scripts are the echoes of steps' scripts; inScript says that one is open.
	scripts  []pipeline.LineRange
	inScript bool
}

type step struct {
	name        string
	first, last int
	flagged     bool
	end         []recalled
}

func (s step) lines() pipeline.LineRange { return pipeline.LineRange{First: s.first, Last: s.last} }

func (j *job) mark(line *pipeline.Line) {
	_, name := ci.Mark(line)
	jobName, stepName := ci.Origin(line)
	j.framed = j.framed || line.Mark != pipeline.Command
	switch line.Mark {
	case pipeline.Command:
		j.commands = append(j.commands[max(len(j.commands)+1-maxCommands, 0):], step{name: nameOf(name), first: line.Number})
	case pipeline.JobName:
		if len(j.failures)+len(j.suspects) == 0 {
			j.name = nameOf(name)
		}
	case pipeline.Flagged:
		j.step.flagged = true
	case pipeline.FoldEnd:
		j.endScript(line.Number)
	case pipeline.StepStart, pipeline.ScriptStart:
		j.leave(line.Number - 1)
		j.step = step{name: nameOf(cmp.Or(stepName, name)), first: line.Number}
		j.commands = nil
		// Jenkins names each stage that it skips, before it says so.
		j.cleaningUp = j.cleaningUp && line.Mark == pipeline.StepStart
		j.inScript = line.Mark == pipeline.ScriptStart
	case pipeline.CleanupStart:
		j.endWork(line.Number - 1)
		j.leave(line.Number - 1)
	case pipeline.StepFailed:
		if jobName != "" && len(j.failures) == 0 {
			j.name = nameOf(jobName)
		}
		j.fail(nameOf(name), line.Number)
	default:
		afterCleanup := j.cleaningUp
		j.endWork(line.Number)
		if line.Mark == pipeline.JobFailed && len(j.failures) == 0 {
			if !afterCleanup {
				j.work = j.likelyStage()
			}
			j.failures = []step{j.work}
			j.isSure = afterCleanup
			j.verdict = line.Number
		}
		j.passed = line.Mark == pipeline.JobPassed
		j.cleaningUp = false
		j.leave(line.Number)
	}
}

func nameOf(text string) string {
	const maxName = 200
	return strings.Clone(pipeline.Clip(text, maxName))
}

func (j *job) endScript(last int) {
	if j.inScript && len(j.scripts) < maxScripts {
		j.scripts = append(j.scripts, pipeline.LineRange{First: j.step.first, Last: last})
	}
	j.inScript = false
}

// ended returns a step as it stands at its last line.
func (j *job) ended(s step, last int) step {
	s.last = last
	s.end = j.recent.copy(s.lines())
	return s
}

// leave ends the current step.
func (j *job) leave(last int) {
	j.endScript(last)
	if j.step.flagged {
		j.suspects = withStep(j.suspects, j.ended(j.step, last))
	}
	if last-j.step.first >= tinyStep {
		j.previous = j.step
	}
	j.step.last = last
	if j.step.name != "" {
		j.stages = append(j.stages[max(len(j.stages)+1-maxStages, 0):], j.step)
	}
	j.step = step{first: last + 1}
}

func withStep(steps []step, another step) []step {
	return append(steps[:min(len(steps), maxFailedSteps-1)], another)
}

// fail ends the current step as failed. Travis names a step only now, by the
// command that it echoed at the start.
func (j *job) fail(name string, last int) {
	failed := j.step
	for _, command := range slices.Backward(j.commands) {
		if name != "" && command.name == name {
			failed.first = command.first
			break
		}
	}
	failed.name = cmp.Or(failed.name, name)
	if failed.name == "" && len(j.commands) > 0 {
		failed.name = j.commands[len(j.commands)-1].name
	}
	// Two lines may report one failure.
	if count := len(j.failures); count > 0 && last-j.failures[count-1].last < tinyStep {
		failed.first = j.failures[count-1].first
		failed.name = j.failures[count-1].name
		j.failures = j.failures[:count-1]
	}
	j.endScript(last)
	j.failures = withStep(j.failures, j.ended(failed, last))
	j.passed = false
	j.isSure = true
	j.step = step{first: last + 1}
	j.commands = nil
}

// endWork notes the step that the job's real work ends with.
func (j *job) endWork(last int) {
	if j.cleaningUp {
		return
	}
	work := j.step
	if last-work.first < tinyStep && j.previous.first > 0 && !work.flagged {
		work = j.previous
	}
	if work.name == "" && len(j.commands) > 0 {
		work.name = j.commands[len(j.commands)-1].name
	}
	j.cleaningUp = true
	if len(j.failures) == 0 {
		j.work = j.ended(work, last)
	}
}

// likelyStage picks the stage that failed where nothing says which: a pipeline
// may go on after a failure, to clean up or to report.
func (j *job) likelyStage() step {
	if j.work.name == "" || j.work.isTroubled() {
		return j.work
	}
	for _, stage := range slices.Backward(j.stages) {
		stage = j.ended(stage, stage.last)
		if stage.isTroubled() {
			return stage
		}
	}
	return j.work
}

func (s step) isTroubled() bool {
	return !ci.IsCleanupName(s.name) && slices.ContainsFunc(s.end, func(line recalled) bool { return speaksOfFailure(line.text) && !logs.IsWrapUp(line.text) })
}

func (j *job) finish(last int) {
	j.endWork(last)
	j.leave(last)
	switch {
	case j.passed:
		j.failures = nil
	case len(j.failures) == 0:
		j.failures = j.suspects
		j.isSure = true
	}
}

// focus returns the steps whose lines may explain how the job ended.
func (j *job) focus() []step {
	if len(j.failures) > 0 {
		return j.failures
	}
	return []step{j.work}
}

// isScript reports whether a line is in the echo of a script.
func (j *job) isScript(line int) bool {
	_, found := slices.BinarySearchFunc(j.scripts, line, func(script pipeline.LineRange, line int) int {
		if script.Holds(line) {
			return 0
		}
		return cmp.Compare(script.First, line)
	})
	return found
}

// isAside reports whether the lines from first to last miss all the failed steps
// and the verdict. Text is that of the first.
func (j *job) isAside(first, last int, text string) bool {
	isVerdict := last == j.verdict || last < j.verdict && j.verdict-last < tinyStep && (!j.isSure || logs.IsWrapUp(text))
	return len(j.failures) > 0 && !isVerdict && !slices.ContainsFunc(j.failures, func(s step) bool {
		return s.lines().Holds(first) || s.lines().Holds(last)
	})
}
