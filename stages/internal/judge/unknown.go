package judge

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/signals"
)

// maxTally is the length of the longest line that is taken for a tool's closing count.
const maxTally = 100

// doubtErrorCount notices the output of a runner or checker that no format knows.
// It may print one failure as three errors or as none, so only its own count holds.
func doubtErrorCount(summary *pipeline.Summary) {
	isKnown := summary.Has(pipeline.Tests, pipeline.Build, pipeline.Content)
	if isKnown || summary.Counts.Errors == 0 || slices.ContainsFunc(summary.Groups, isServiceError) {
		return
	}
	summary.Tally = closingTally(summary.Transcript.Tail)
	marksFailures := slices.ContainsFunc(summary.Groups, func(group *pipeline.Group) bool { return logs.IsFailureMark(group.Text) })
	summary.ErrorsUncounted = summary.Tally != "" || marksFailures && summary.Counts.Errors > 1
	if len(summary.Inputs) > 1 {
		summary.Tally = "" // It counts only the last file's failures.
	}
}

func isServiceError(group *pipeline.Group) bool {
	return group.Level == pipeline.Error && isServiceLine(group.Text)
}

// closingTally returns the last line that counts failures, or "".
func closingTally(tail []pipeline.Quote) string {
	for _, quote := range slices.Backward(tail) {
		text := strings.TrimSpace(quote.Text)
		isFrame, _ := scan.CodeFrame(text)
		if len(text) > maxTally || isFrame || isServiceLine(text) || logs.IsSuccess(text) {
			continue
		}
		if signals.CountsFailures(text) || signals.LabelsFailures(text) {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return ""
}
