// Package judge settles what depends on the run as a whole: whether it failed,
// which errors count, and which only wrap a failure up.
package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/signals"
)

// lastLines is how near the end a count of failures must be, if no tests ran.
const lastLines = 20

// Run judges a summary, unless that has been done.
func Run(summary *pipeline.Summary) {
	if summary.Judged {
		return
	}
	summary.Judged = true
	// One file's failure says nothing of how another ended.
	if summary.Exit == nil && (len(summary.Inputs) > 0 || !summary.Failed()) {
		findLateFailure(summary)
	}
	lowerHarmless(summary)
	countFindings(summary)
	markExplained(summary)
	count(summary)
	doubtErrorCount(summary)
	summary.Passed = hasPassed(summary)
	if summary.Failed() && summary.Counts.Failed == 0 {
		summary.Complaints = complaints(summary.Groups)
	}
}

// hasPassed reports whether a status says that the run passed, or else a runner
// does and nothing after it speaks of failure.
func hasPassed(summary *pipeline.Summary) bool {
	switch {
	case summary.Failed():
		return false
	case summary.Exit != nil || summary.Transcript.JobPassed:
		return true
	}
	isLateComplaint := func(group *pipeline.Group) bool {
		return isAfterTests(summary, group) && !group.Claimed() && isComplaint(group)
	}
	isGreen := summary.Tests.Ran && summary.Counts.Errors == 0
	return isGreen && !slices.ContainsFunc(summary.Groups, isLateComplaint)
}

// isAfterTests reports whether the group's first or last record follows the tests of its file.
func isAfterTests(summary *pipeline.Summary, group *pipeline.Group) bool {
	return group.First > summary.InputAt(group.First).LastTestLine || group.Last > summary.InputAt(group.Last).LastTestLine
}

func hasTrustedRunner(summary *pipeline.Summary) bool {
	return slices.ContainsFunc(summary.Tools, func(tool *pipeline.Tool) bool { return tool.Family == pipeline.Tests && !tool.Untrusted })
}

func isComplaint(group *pipeline.Group) bool {
	return group.Alarm >= pipeline.Alarming || logs.IsFailureMark(group.Text)
}

// findLateFailure takes a run with no known status for failed if a tool that pith
// does not know has counted failures or was killed, after the tests or at the end.
func findLateFailure(summary *pipeline.Summary) {
	for _, group := range summary.Groups {
		input := summary.InputAt(group.First)
		from := cmp.Or(input.LastTestLine, input.Lines.Last-lastLines)
		if !input.IsJob && group.First > from && isLoneLogLine(summary, group) && announcesFailure(group) {
			group.Level = pipeline.Error
			group.Role = pipeline.WrapUp
		}
	}
}

// isLoneLogLine allows the line to come once in each of several files.
func isLoneLogLine(summary *pipeline.Summary, group *pipeline.Group) bool {
	isLogged := group.Tool != nil && group.Tool.Family == pipeline.Logs
	files := summary.InputIndex(group.Last) - summary.InputIndex(group.First) + 1
	return isLogged && group.Count >= 1 && group.Count <= files && !group.Bulk
}

func announcesFailure(group *pipeline.Group) bool {
	text := group.Text
	if isServiceLine(text) {
		return false
	}
	countsFailures := signals.CountsFailures(text) || signals.LabelsFailures(text)
	return scan.IsDeath(text) || countsFailures && group.Level != pipeline.Warn
}

// isServiceLine reports whether text looks like a service's own log.
func isServiceLine(text string) bool {
	hasFields := strings.Contains(text, `{"`) || strings.Contains(strings.Trim(text, "= "), "=")
	return signals.IsTimed(text) || hasFields
}

// lowerHarmless lowers the log entries that only look like trouble: those in an
// echoed script, and those that passing tests provoke.
func lowerHarmless(summary *pipeline.Summary) {
	testsPassed := hasTrustedRunner(summary) && !summary.Failed()
	for _, group := range summary.Groups {
		if group.Level <= pipeline.Keep || group.Claimed() || group.Bulk {
			continue
		}
		isDuringTests := summary.Exit != nil || !isAfterTests(summary, group)
		switch {
		case group.Echoed:
			group.Level = pipeline.Info
			group.Role = pipeline.Entry
			group.Identities = nil
		case testsPassed && isDuringTests && group.Role == pipeline.Entry:
			group.Level = pipeline.Warn
		}
	}
}

// hasCause reports whether a test has failed, or an error is unprinted or more than a wrap-up.
func hasCause(summary *pipeline.Summary) bool {
	return summary.Counts.Failed > 0 || summary.Unprinted.Errors > 0 || slices.ContainsFunc(summary.Groups, isCause)
}

func isCause(group *pipeline.Group) bool {
	return group.Level == pipeline.Error && group.Role != pipeline.WrapUp && !group.Aside
}

// inputsOf returns which files the group is known to be in.
func inputsOf(summary *pipeline.Summary, group *pipeline.Group) []int {
	indexes := []int{summary.InputIndex(group.First), summary.InputIndex(group.Last)}
	for _, input := range group.Inputs {
		indexes = append(indexes, input.Index)
	}
	return indexes
}

// markExplainedByFile takes a wrap-up for explained only if each of its files has a cause.
func markExplainedByFile(summary *pipeline.Summary) {
	hasCause := map[int]bool{}
	for _, group := range summary.Groups {
		if group.Level == pipeline.Fail || isCause(group) {
			for _, index := range inputsOf(summary, group) {
				hasCause[index] = true
			}
		}
	}
	lacksCause := func(index int) bool { return !hasCause[index] }
	for _, group := range summary.Groups {
		group.Explained = group.Role == pipeline.WrapUp && !slices.ContainsFunc(inputsOf(summary, group), lacksCause)
		if group.Role != pipeline.WrapUp || group.Explained || group.Level != pipeline.Error {
			continue
		}
		// The whole group will be counted, but it is an error only in the files that have no other.
		for _, input := range group.Inputs {
			if hasCause[input.Index] {
				summary.Counts.Errors -= input.Count
			}
		}
	}
}

func markExplained(summary *pipeline.Summary) {
	if len(summary.Inputs) > 1 {
		markExplainedByFile(summary)
		return
	}
	// The only errors that are counted by now are findings.
	isExplained := hasCause(summary) || summary.Counts.Errors > 0
	for _, group := range summary.Groups {
		group.Explained = isExplained && group.Role == pipeline.WrapUp
	}
}

func count(summary *pipeline.Summary) {
	counts := &summary.Counts
	counts.Errors += summary.Unprinted.Errors
	counts.Warnings += summary.Unprinted.Warnings
	for _, group := range summary.Groups {
		switch {
		case group.Explained:
		case group.Level == pipeline.Error:
			counts.Errors += group.Count
		case group.Level == pipeline.Warn:
			counts.Warnings += group.Count
		}
	}
	// A runner's totals can correct a count to less than nothing.
	counts.Passed = max(counts.Passed, 0)
	counts.Skipped = max(counts.Skipped, 0)
}

func complaints(groups []*pipeline.Group) (hash uint64) {
	for _, group := range groups {
		if group.Level == pipeline.Info && isComplaint(group) {
			hash ^= group.Fingerprint
		}
	}
	return hash
}
