// Package ci knows how CI systems frame a job's output: their timestamps, the
// prefixes of interleaved streams, and the lines that start and end steps.
package ci

import (
	"math/bits"
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A rule gives a mark to the lines that start with its prefix.
type rule struct {
	prefix string
	mark   pipeline.Mark
	// closer, if set, makes what stands between it and the prefix a name.
	// "\n" is the end of the line.
	closer string
	// wrapUp limits the rule to lines that report a status other than 0.
	wrapUp bool
}

// rules are tried in order.
var rules = []rule{
	// GitHub Actions and Azure Pipelines
	{prefix: "##[group]Run ", mark: pipeline.ScriptStart, closer: "\n"},
	{prefix: "##[endgroup]", mark: pipeline.FoldEnd},
	{prefix: "##[error]", mark: pipeline.StepFailed, wrapUp: true},
	{prefix: "##[error]", mark: pipeline.Flagged},
	{prefix: "Error: Process completed with exit code", mark: pipeline.StepFailed},
	{prefix: "Complete job name: ", mark: pipeline.JobName, closer: "\n"},
	{prefix: "Post job cleanup.", mark: pipeline.CleanupStart},
	{prefix: "Cleaning up orphan processes", mark: pipeline.CleanupStart},
	{prefix: "##[section]Starting: Post-job", mark: pipeline.CleanupStart},
	{prefix: "##[section]Starting: Finalize Job", mark: pipeline.CleanupStart},
	{prefix: "##[section]Starting: ", mark: pipeline.StepStart, closer: "\n"},
	// Travis
	{prefix: `The command "`, mark: pipeline.StepFailed, closer: `" `, wrapUp: true},
	{prefix: "No output has been received in the last", mark: pipeline.StepFailed},
	{prefix: "The job exceeded the maximum ", mark: pipeline.StepFailed},
	{prefix: "The log length has exceeded the limit", mark: pipeline.StepFailed},
	{prefix: "Done. Your build exited with 0", mark: pipeline.JobPassed},
	{prefix: "Done. Your build exited with ", mark: pipeline.JobFailed},
	// GitLab
	{prefix: `Executing "step_script" stage`, mark: pipeline.StepStart},
	{prefix: "Running after_script", mark: pipeline.CleanupStart},
	{prefix: "Uploading artifacts for ", mark: pipeline.CleanupStart},
	{prefix: "Saving cache for ", mark: pipeline.CleanupStart},
	{prefix: "Cleaning up project directory", mark: pipeline.CleanupStart},
	{prefix: "Cleaning up file based variables", mark: pipeline.CleanupStart},
	{prefix: "ERROR: Job failed", mark: pipeline.JobFailed},
	{prefix: "Job succeeded", mark: pipeline.JobPassed},
	// Jenkins
	{prefix: "[Pipeline] { (Declarative: Post Actions)", mark: pipeline.CleanupStart},
	{prefix: "[Pipeline] { (", mark: pipeline.StepStart, closer: ")"},
	{prefix: `Stage "`, mark: pipeline.CleanupStart, closer: `" skipped due to earlier failure`},
	{prefix: "$ /bin/sh -xe ", mark: pipeline.StepStart},
	{prefix: "Build step '", mark: pipeline.StepFailed, closer: "' ", wrapUp: true},
	{prefix: "Failed in branch ", mark: pipeline.StepFailed, closer: "\n"},
	{prefix: "Finished: FAILURE", mark: pipeline.JobFailed},
	{prefix: "Finished: ABORTED", mark: pipeline.JobFailed},
	{prefix: "Finished: UNSTABLE", mark: pipeline.JobFailed},
	{prefix: "Finished: SUCCESS", mark: pipeline.JobPassed},
	// CircleCI, AppVeyor and Buildkite
	{prefix: "Exited with code ", mark: pipeline.StepFailed, wrapUp: true},
	{prefix: "Too long with no output", mark: pipeline.StepFailed},
	{prefix: "Command exited with code ", mark: pipeline.StepFailed, wrapUp: true},
	{prefix: "🚨 Error: The command exited with status", mark: pipeline.StepFailed},
	// Shells
	{prefix: "$ ", mark: pipeline.Command, closer: "\n"},
	{prefix: "+ ", mark: pipeline.Command, closer: "\n"},
}

// byFirst and bySecond have a bit for each rule, by the bytes that it starts with.
var byFirst, bySecond = func() (first, second [256]uint64) {
	for i, rule := range rules {
		first[rule.prefix[0]] |= 1 << i
		second[rule.prefix[1]] |= 1 << i
	}
	return first, second
}()

// Mark returns what a line does to the structure of a job, and the name of the
// job, step or command, if the line has one.
func Mark(line *pipeline.Line) (pipeline.Mark, string) {
	text := line.Text
	if line.StampWidth > 0 && strings.HasSuffix(line.Whole[:line.StampWidth], "##[error]") {
		return pipeline.Flagged, ""
	}
	if len(text) < len("$ x") {
		return pipeline.NoMark, ""
	}
	for candidates := byFirst[text[0]] & bySecond[text[1]]; candidates != 0; candidates &= candidates - 1 {
		rule := &rules[bits.TrailingZeros64(candidates)]
		// In a lane, such words are a container's or a task's own.
		if !strings.HasPrefix(text, rule.prefix) || line.Lane != "" && text[0] != '$' {
			continue
		}
		if name, ok := rule.nameIn(text); ok && (!rule.wrapUp || logs.IsWrapUp(text)) {
			return rule.mark, name
		}
	}
	return pipeline.NoMark, ""
}

func (r *rule) nameIn(text string) (name string, ok bool) {
	switch rest := text[len(r.prefix):]; r.closer {
	case "":
		return "", true
	case "\n":
		// A program's name tells an echoed command from a diff's added line.
		return rest, r.mark != pipeline.Command || scan.IsLetter(scan.At(rest, 0)) || scan.HasPrefix(rest, "./", "/", "(", "[")
	default:
		name, _, ok = scan.CutLast(rest, r.closer)
		return name, ok
	}
}

// Origin returns the job and the step that `gh run view --log` puts before a line.
func Origin(line *pipeline.Line) (job, step string) {
	job, step, _ = strings.Cut(line.Whole[:line.StampWidth], "\t")
	step, _, ok := strings.Cut(step, "\t")
	switch {
	case !ok:
		return "", ""
	case step == "UNKNOWN STEP":
		return job, ""
	}
	return job, strings.TrimPrefix(step, "Run ")
}

// IsBookkeeping reports whether a line is only the CI system talking to itself.
func IsBookkeeping(text string) bool {
	return scan.HasPrefix(text, "travis_time:", "travis_fold:", "##[endgroup]", "##[debug]", "##[start-action", "##[end-action",
		"::endgroup::", "[Pipeline] ", "section_start:", "section_end:", "##[section]Finishing")
}

// IsCleanupName reports whether a stage's name says that it runs whatever came of the others.
func IsCleanupName(name string) bool {
	return scan.HasPrefix(strings.ToLower(name), "clean", "teardown", "tear down", "post", "archive", "notif", "finally")
}
