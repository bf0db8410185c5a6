// Package steps follows the steps of a CI job by the marks of its lines, and
// finds those that failed. Any other input is one step.
package steps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/signals"
)

const (
	// maxFailedSteps are followed; a further one takes the place of the last.
	maxFailedSteps = 3
	maxScripts     = 10_000
	// maxCommands is how many echoed commands a step may be found to start at.
	maxCommands = 64
	// maxStages is how many stages may have run after the one that failed.
	maxStages = 4
	// maxName is the most bytes kept of the name of a job or a step.
	maxName = 200
	// TinyStep is too few lines to be more than a CI system's own.
	TinyStep = 4
)

// A Step is a named range of lines.
type Step struct {
	Name string
	pipeline.LineRange
	// Ending is the step's last lines, once it is known to matter.
	Ending []*pipeline.Line
	// OnlyMarked is as in [pipeline.Step].
	OnlyMarked bool
	// flagged says that the CI system picked out an error in it.
	flagged bool
}

func stepFrom(first int, name string) Step {
	return Step{Name: name, LineRange: pipeline.LineRange{First: first}}
}

// A Job is the state of one CI job's log.
type Job struct {
	Name string
	// IsJob says that a CI system's marks have been seen, and Passed that the
	// last word was that the job passed.
	IsJob, Passed bool
	// Failed are the steps that are said to have failed.
	Failed []Step
	// Known says that the log names the failed steps. Otherwise they are a guess.
	Known bool

	hold func(pipeline.LineRange) []*pipeline.Line
	// verdictLine says that the job failed, if no step said so itself. It or a
	// line just before it holds the exit status.
	verdictLine int

	current, previous Step
	// stages are the last few steps that have a name.
	stages []Step
	// commands are the echoed commands of the current step.
	commands []Step
	// work is the last step before the clean-up, or before the end.
	work       Step
	cleaningUp bool
	// flagged are the steps with an error that the CI system picked out.
	flagged []Step
	// scripts are the echoes of steps' scripts; inScript says that one is open.
	scripts  []pipeline.LineRange
	inScript bool

	files
}

// NewJob returns a job before its first line. Hold returns the last lines of a
// range that has just ended, and keeps them valid.
func NewJob(hold func(pipeline.LineRange) []*pipeline.Line) *Job {
	return &Job{hold: hold, current: stepFrom(1, "")}
}

// Read takes the next line that has a mark.
func (j *Job) Read(line *pipeline.Line) {
	if line.Mark == pipeline.FileStart {
		j.startFile(line.Number)
		return
	}
	_, name := ci.Mark(line)
	jobName, stepName := ci.Origin(line)
	if line.Mark != pipeline.Command {
		j.IsJob = true
	}
	switch line.Mark {
	case pipeline.Command:
		j.commands = appendLatest(j.commands, stepFrom(line.Number, copyName(name)), maxCommands)
	case pipeline.JobName:
		if len(j.Failed)+len(j.flagged) == 0 {
			j.Name = copyName(name)
		}
	case pipeline.Flagged:
		j.current.flagged = true
	case pipeline.FoldEnd:
		j.endScript(line.Number)
	case pipeline.StepStart, pipeline.ScriptStart:
		j.startStep(line, cmp.Or(stepName, name))
	case pipeline.CleanupStart:
		j.endWork(line.Number - 1)
		j.endStep(line.Number - 1)
	case pipeline.StepFailed:
		if jobName != "" && len(j.Failed) == 0 {
			j.Name = copyName(jobName)
		}
		j.current.OnlyMarked = !j.current.flagged && !statesStatus(line)
		j.failStep(copyName(name), line.Number)
	default:
		j.endJob(line)
	}
}

// Rename follows a change to the text of a line that has been read.
func (j *Job) Rename(before, after *pipeline.Line) {
	_, oldName := ci.Mark(before)
	_, newName := ci.Mark(after)
	if oldName == "" {
		return
	}
	oldName = copyName(oldName)
	names := []*string{&j.Name, &j.current.Name, &j.previous.Name, &j.work.Name}
	for _, steps := range [][]Step{j.Failed, j.stages, j.commands, j.flagged} {
		for i := range steps {
			names = append(names, &steps[i].Name)
		}
	}
	for _, name := range names {
		if *name == oldName {
			*name = copyName(newName)
		}
	}
}

// Finish ends the job at the input's last line.
func (j *Job) Finish(last int) {
	if j.first > 0 {
		j.finishFiles(last)
	} else {
		j.finishJob(last)
	}
}

func (j *Job) finishJob(last int) {
	j.endWork(last)
	j.endStep(last)
	switch {
	case j.Passed:
		j.Failed = nil
	case len(j.Failed) == 0:
		j.Failed = j.flagged
		j.Known = true
	}
}

func statesStatus(line *pipeline.Line) bool {
	return scan.Contains(line.Text, "code", "status", "exited")
}

func copyName(text string) string { return strings.Clone(pipeline.Clip(text, maxName)) }

func appendLatest(steps []Step, step Step, limit int) []Step {
	return append(steps[max(len(steps)+1-limit, 0):], step)
}

func appendFailed(steps []Step, step Step) []Step {
	return append(steps[:min(len(steps), maxFailedSteps-1)], step)
}

func (j *Job) startStep(line *pipeline.Line, name string) {
	j.endStep(line.Number - 1)
	j.current = stepFrom(line.Number, copyName(name))
	j.commands = nil
	j.inScript = line.Mark == pipeline.ScriptStart
	// Only a script ends the clean-up: Jenkins names each stage that it skips.
	if j.inScript {
		j.cleaningUp = false
	}
}

func (j *Job) endScript(last int) {
	if j.inScript && len(j.scripts) < maxScripts {
		j.scripts = append(j.scripts, pipeline.LineRange{First: j.current.First, Last: last})
	}
	j.inScript = false
}

// withEnding returns a step as it stands at its last line.
func (j *Job) withEnding(step Step, last int) Step {
	step.Last = last
	step.Ending = j.hold(step.LineRange)
	return step
}

func (j *Job) endStep(last int) {
	j.endScript(last)
	if j.current.flagged {
		j.flagged = appendFailed(j.flagged, j.withEnding(j.current, last))
	}
	j.current.Last = last
	if last-j.current.First >= TinyStep {
		j.previous = j.current
	}
	if j.current.Name != "" {
		j.stages = appendLatest(j.stages, j.current, maxStages)
	}
	j.current = stepFrom(last+1, "")
}

func (j *Job) lastCommand() string {
	if len(j.commands) == 0 {
		return ""
	}
	return j.commands[len(j.commands)-1].Name
}

// failStep ends the current step as failed. Travis names a step only now, by
// the command that it echoed at the start.
func (j *Job) failStep(name string, last int) {
	failed := j.current
	for _, command := range slices.Backward(j.commands) {
		if name != "" && command.Name == name {
			failed.First = command.First
			break
		}
	}
	failed.Name = cmp.Or(failed.Name, name, j.lastCommand())
	// Two lines may report one failure.
	if latest := len(j.Failed) - 1; latest >= 0 && last-j.Failed[latest].Last < TinyStep {
		failed.First = j.Failed[latest].First
		failed.Name = j.Failed[latest].Name
		j.Failed = j.Failed[:latest]
	}
	j.endScript(last)
	j.Failed = appendFailed(j.Failed, j.withEnding(failed, last))
	j.Passed = false
	j.Known = true
	j.current = stepFrom(last+1, "")
	j.commands = nil
}

// endWork notes the step that the job's real work ends with.
func (j *Job) endWork(last int) {
	if j.cleaningUp {
		return
	}
	j.cleaningUp = true
	if len(j.Failed) > 0 {
		return
	}
	work := j.current
	if last-work.First < TinyStep && j.previous.First > 0 && !work.flagged {
		work = j.previous
	}
	work.Name = cmp.Or(work.Name, j.lastCommand())
	j.work = j.withEnding(work, last)
}

func (j *Job) endJob(line *pipeline.Line) {
	afterCleanup := j.cleaningUp
	j.endWork(line.Number)
	if line.Mark == pipeline.JobFailed && len(j.Failed) == 0 {
		if !afterCleanup {
			j.work = j.likelyStage()
		}
		j.work.OnlyMarked = !statesStatus(line)
		j.Failed = []Step{j.work}
		j.Known = afterCleanup
		j.verdictLine = line.Number
	}
	j.Passed = line.Mark == pipeline.JobPassed
	j.cleaningUp = false
	j.endStep(line.Number)
}

// likelyStage picks the stage that failed where nothing says which: a pipeline
// may go on after a failure, to clean up or to report.
func (j *Job) likelyStage() Step {
	if j.work.Name == "" || j.work.speaksOfFailure() {
		return j.work
	}
	for _, stage := range slices.Backward(j.stages) {
		if ended := j.withEnding(stage, stage.Last); ended.speaksOfFailure() {
			return ended
		}
	}
	return j.work
}

func (s Step) speaksOfFailure() bool {
	if ci.IsCleanupName(s.Name) {
		return false
	}
	return slices.ContainsFunc(s.Ending, func(line *pipeline.Line) bool {
		rating := signals.RatingOf(line)
		return !rating.WrapUp && signals.SpeaksOfFailure(line.Text, rating)
	})
}
