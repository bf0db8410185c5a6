package steps

import (
	"slices"
	"sort"

	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/signals"
)

// maxFocus is how many steps of several files keep their last lines.
const maxFocus = 8

// endLines is how near its end a file that is no job's log must speak of trouble.
const endLines = 20

// A File is one of several, each of which is a job of its own.
type File struct {
	pipeline.LineRange
	// Job has its verdict and its failed steps, but not their lines.
	Job Job
}

// files is what a job remembers of the files that have ended.
type files struct {
	// Files is empty for a single input.
	Files []File
	// first is the heading of the current file, or 0 if there is none.
	first int
	// focus are the steps that failed, and the ends of other files that speak of trouble.
	focus []Step
}

func (j *Job) startFile(heading int) {
	if j.first > 0 {
		j.endFile(heading - 1)
	}
	*j = Job{hold: j.hold, scripts: j.scripts, files: j.files, current: stepFrom(heading+1, "")}
	j.first = heading
}

func (j *Job) endFile(last int) {
	j.finishJob(last)
	if len(j.Failed) > 0 {
		j.addFocus(j.Failed...)
	} else if !j.IsJob && j.work.endsInTrouble() {
		j.addFocus(j.work)
	}
	ended := Job{IsJob: j.IsJob, Passed: j.Passed, Known: j.Known || j.Passed, verdictLine: j.verdictLine}
	for _, step := range j.Failed {
		step.Ending = nil
		ended.Failed = append(ended.Failed, step)
	}
	j.Files = append(j.Files, File{pipeline.LineRange{First: j.first, Last: last}, ended})
}

func (j *Job) addFocus(steps ...Step) {
	j.focus = append(j.focus, steps[:min(len(steps), maxFocus-len(j.focus))]...)
}

// endsInTrouble reports whether something went wrong after all that the formats read.
// A service's log has no ending, and its errors are listed anyway.
func (s Step) endsInTrouble() bool {
	for _, line := range slices.Backward(s.Ending[max(len(s.Ending)-endLines, 0):]) {
		if line.Claimed {
			return false
		}
		if !signals.IsTimed(line.Text) && signals.SpeaksOfFailure(line.Text, signals.RatingOf(line)) {
			return true
		}
	}
	return false
}

// finishFiles makes the job stand for all files. It has passed only if each has.
func (j *Job) finishFiles(last int) {
	j.endFile(last)
	*j = Job{scripts: j.scripts, files: j.files, work: j.work, Passed: true, Known: true}
	for _, file := range j.Files {
		j.IsJob = j.IsJob || file.Job.IsJob
		j.Passed = j.Passed && file.Job.Passed
		j.Known = j.Known && file.Job.Known
		j.Failed = append(j.Failed, file.Job.Failed...)
	}
}

// isAsideInFile reports whether a line is in a job's log, but in no step that failed.
func (j *Job) isAsideInFile(line int, isWrapUp bool) bool {
	at := sort.Search(len(j.Files)-1, func(i int) bool { return j.Files[i].Last >= line })
	job := &j.Files[at].Job
	return job.IsJob && (len(job.Failed) == 0 || job.IsAside(pipeline.LineRange{First: line, Last: line}, isWrapUp))
}
