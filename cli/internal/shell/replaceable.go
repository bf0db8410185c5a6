package shell

import (
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// IsReplaceable tells the output of tests, builds and logs from text that is
// read for its own sake, such as a script's table or a manual.
func (l Line) IsReplaceable(summary *pipeline.Summary) bool {
	if head := summary.Transcript.Head; len(head) > 0 && isFromPith(head[0].Text) {
		return false
	}
	isTool := summary.Has(pipeline.Tests, pipeline.Build)
	failed := summary.Exit != nil && summary.Exit.Code != 0
	switch {
	case summary.Counts.TestCounts != pipeline.TestCounts{}:
		return true
	case summary.Has(pipeline.Content) && !isTool:
		return false
	// What a program printed before it failed with an error is its log.
	case l.builds || l.showsLog || failed && summary.Counts.Errors > 0:
		return true
	}
	known := 0
	for _, group := range summary.Groups {
		ofTool := group.Tool != nil && (group.Tool.Family == pipeline.Tests || group.Tool.Family == pipeline.Build)
		isToolNoise := isTool && group == summary.Leftover
		if ofTool || isToolNoise || isLogEntry(group.Heading.Text) {
			known += group.Lines
		}
	}
	return 2*known > summary.Lines
}

// isFromPith knows the first line of a report, as the transcript labels it, and a heartbeat.
func isFromPith(text string) bool {
	return scan.HasPrefix(text, "(output) [pith] ", "pith: still running: ")
}

// isLogEntry goes by a level, or by a time of day near the start of a line that
// is no row of a table.
func isLogEntry(text string) bool {
	const reach = 64
	if logs.Level(text) != pipeline.Unrated {
		return true
	}
	for at := range min(len(text), reach) {
		if strings.IndexByte(",|\t", text[at]) >= 0 {
			break
		}
		if scan.Shaped(text[at:], "99:99:99") {
			rest := text[at:]
			return strings.Contains(rest, " ") && strings.Count(rest, ",")+strings.Count(rest, "|")+strings.Count(rest, "\t") < 2
		}
	}
	return false
}
