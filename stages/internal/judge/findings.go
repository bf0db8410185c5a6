package judge

import (
	"slices"

	"github.com/pith/pith/pipeline"
)

// countFindings takes a list of places for a checker's findings, if the command
// failed by itself and nothing else says why.
func countFindings(summary *pipeline.Summary) {
	if !summary.Failed() || summary.Stopped() || hasCause(summary) {
		return
	}
	for _, outline := range summary.Outlines {
		findings := outline.Findings
		if findings == nil || hasComplained(summary, findings.Tool) {
			continue
		}
		summary.Counts.Errors += findings.Count
		outline.Headline = findings.Outline.Headline
		outline.Root = findings.Outline.Root
		if at := slices.Index(summary.Tools, findings.Tool); at >= 0 {
			renamed := *findings.Tool
			renamed.Title = "findings"
			summary.Tools[at] = &renamed
		}
	}
}

// hasComplained reports whether a search has named a file that it could not read, which makes it fail.
func hasComplained(summary *pipeline.Summary, tool *pipeline.Tool) bool {
	return slices.ContainsFunc(summary.Groups, func(group *pipeline.Group) bool { return group.Tool == tool && group.Level >= pipeline.Warn })
}
