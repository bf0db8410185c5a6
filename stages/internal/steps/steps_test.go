package steps

import (
	"strings"
	"testing"

	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/pipeline"
)

func jobOf(log string) *Job {
	job := NewJob(func(pipeline.LineRange) []*pipeline.Line { return nil })
	texts := strings.Split(log, "\n")
	for i, text := range texts {
		line := &pipeline.Line{Text: text, Whole: text, Number: i + 1}
		line.Mark, _ = ci.Mark(line)
		if line.Mark != pipeline.NoMark {
			job.Read(line)
		}
	}
	job.Finish(len(texts))
	return job
}

func TestJobFindsTheStepThatFailed(t *testing.T) {
	job := jobOf(`##[group]Run make deps
make deps
##[endgroup]
fetched
##[group]Run make check
make check
##[endgroup]
the gauge is stuck
##[error]Process completed with exit code 2.
Post job cleanup.
done`)
	if len(job.Failed) != 1 || job.Failed[0].LineRange != (pipeline.LineRange{First: 5, Last: 9}) || !job.Known {
		t.Fatalf("failed steps: %+v", job.Failed)
	}
	for line, aside := range map[int]bool{4: true, 8: false, 11: true} {
		if job.IsAside(pipeline.LineRange{First: line, Last: line}, false) != aside {
			t.Errorf("line %d: aside is %v", line, !aside)
		}
	}
	if !job.IsScript(6) || job.IsScript(8) {
		t.Error("the script is lines 5 to 7")
	}
}

func TestOtherInputIsOneStep(t *testing.T) {
	job := jobOf("one\ntwo\nthree")
	if focus := job.Focus(); job.IsJob || len(focus) != 1 || focus[0].Last != 3 {
		t.Errorf("focus: %+v", focus)
	}
}
