package stages

import (
	"cmp"
	"slices"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// wantsEvidence reports whether how the input ends is worth a place in the
// report. It is not for a run that passed, for content, or for a service's log.
func (g *grouper) wantsEvidence() bool {
	summary := &g.summary
	switch {
	case summary.Failed():
		return len(summary.Scene.Failures) > 0 || !summary.Has(pipeline.Content) || summary.Has(pipeline.Tests, pipeline.Build, pipeline.Logs)
	case g.scene.job.passed:
		return false
	case summary.Has(pipeline.Tests, pipeline.Build) || summary.IsContent():
		return summary.Exit == nil && (summary.Scene.Framed || g.endsInTrouble())
	}
	return summary.Scene.Framed || !g.isServiceLog()
}

// endsInTrouble reports whether something went wrong after all that the formats read.
func (g *grouper) endsInTrouble() bool {
	for _, line := range slices.Backward(g.scene.job.work.end) {
		if line.claimed || speaksOfFailure(line.text) {
			return !line.claimed
		}
	}
	return false
}

func speaksOfFailure(text string) bool {
	level := logs.Level(text)
	return level >= pipeline.Error || level == pipeline.Unrated && !logs.IsSuccess(text) && (scan.Alarm(text) >= pipeline.Alarming || logs.IsFailureMark(text))
}

// isServiceLog goes by whether most lines state a level, or else a time and
// mostly repeat each other.
func (g *grouper) isServiceLog() bool {
	repeats, logged := 3*max(len(g.summary.Groups), g.kinds[pipeline.Info]) < g.summary.Lines, 0
	for _, quote := range g.summary.Scene.Tail {
		if logs.Level(quote.Text) != pipeline.Unrated || repeats && isTimed(quote.Text) {
			logged++
		}
	}
	return 2*logged > len(g.summary.Scene.Tail)
}

// isTimed reports whether a line has a time of day near its start.
func isTimed(text string) bool {
	const reach = 40
	head := text[:min(len(text), reach)]
	for at := range len(head) {
		if scan.Shaped(text[at:], "99:99:99") {
			return true
		}
	}
	return false
}

func complaints(groups []*group) (hash uint64) {
	for _, group := range groups {
		if group.Level == pipeline.Info && (group.Alarm >= pipeline.Alarming || logs.IsFailureMark(group.Text)) {
			hash ^= group.key
		}
	}
	return hash
}

// heedLastWords takes a run with no known status for failed if a tool that pith
// does not know has counted failures or was killed, after the tests or at the end.
func (g *grouper) heedLastWords() {
	const lastLines = 20
	summary := &g.summary
	if summary.Exit != nil || summary.Scene.Framed || summary.Failed() {
		return
	}
	from := cmp.Or(g.lastTest, summary.Lines-lastLines)
	for _, group := range summary.Groups {
		isLoose := group.Tool != nil && group.Tool.Family == pipeline.Logs && group.First > from && group.Count == 1 && !group.Bulk
		if text := group.Text; isLoose && !isTimed(text) && !scan.Contains(text, `{"`, "=") && (scan.IsDeath(text) || countsFailures(text) && group.Level != pipeline.Warn) {
			group.Level = pipeline.Error
			group.Role = pipeline.WrapUp
		}
	}
}

// judge settles what depends on the run as a whole, and counts errors and warnings.
func (g *grouper) judge() {
	summary := &g.summary
	g.heedLastWords()
	green := summary.Has(pipeline.Tests) && !summary.Failed()
	explained := summary.Counts.Failed > 0
	job := &g.scene.job
	for _, group := range summary.Groups {
		logged := group.Level > pipeline.Keep && !group.Claimed() && !group.Bulk
		switch {
		case logged && job.isScript(group.First) && job.isScript(group.Last):
			group.Level = pipeline.Info
			group.Role = pipeline.Entry
			group.Identities = nil
		case logged && green && group.Role == pipeline.Entry && (summary.Exit != nil || group.Last <= g.lastTest):
			group.Level = pipeline.Warn // What passing tests log is no error of the run's.
		}
		group.Aside = job.isAside(group.First, group.Last, group.Text)
		explained = explained || group.Level == pipeline.Error && group.Role != pipeline.WrapUp && !group.Aside
	}
	for _, group := range summary.Groups {
		group.Explained = explained && group.Role == pipeline.WrapUp
		switch {
		case group.Explained:
		case group.Level == pipeline.Error:
			summary.Counts.Errors += group.Count
		case group.Level == pipeline.Warn:
			summary.Counts.Warnings += group.Count
		}
	}
	summary.Counts.Passed = max(summary.Counts.Passed, 0)
	summary.Counts.Skipped = max(summary.Counts.Skipped, 0)
}
