// Package rank scores lines by how likely they are to explain a failure, and
// picks the best as the run's evidence. docs/ranking.md describes the model.
package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/signals"
)

const (
	// minEvidence is how many lines are picked at least.
	minEvidence = 256
	// shortestLine bounds how many lines could possibly fit a budget.
	shortestLine = 16
	// A service's log has at most one kind of line for every linesPerKind lines.
	linesPerKind = 3
)

// Run sets the evidence of a judged summary, unless that has been done.
func Run(summary *pipeline.Summary) {
	if summary.Ranked {
		return
	}
	summary.Ranked = true
	if needsEvidence(summary) {
		findEvidence(summary)
	}
	summary.Transcript.Candidates = nil
	summary.Printed.Lines = nil
}

// needsEvidence reports whether how the input ends is worth a place in the
// report. It is not for a run that passed, for content, or for a service's log.
func needsEvidence(summary *pipeline.Summary) bool {
	transcript := &summary.Transcript
	switch {
	case summary.Failed():
		isOnlyContent := summary.Has(pipeline.Content) && !summary.Has(pipeline.Tests, pipeline.Build, pipeline.Logs)
		return len(transcript.FailedSteps) > 0 || !isOnlyContent
	case transcript.JobPassed:
		return false
	case summary.Has(pipeline.Tests, pipeline.Build) || summary.IsContent():
		return summary.Exit == nil && (transcript.IsJob || endsInTrouble(transcript.Candidates))
	}
	return transcript.IsJob || !isServiceLog(summary)
}

// endsInTrouble reports whether something went wrong after all that the formats read.
func endsInTrouble(candidates []pipeline.Candidate) bool {
	for _, candidate := range slices.Backward(candidates) {
		if candidate.Claimed {
			return false
		}
		if signals.SpeaksOfFailure(candidate.Body(), candidate.Rating) {
			return true
		}
	}
	return false
}

// isServiceLog goes by whether most of the last lines state a level, or else a
// time and mostly repeat each other.
func isServiceLog(summary *pipeline.Summary) bool {
	candidates := summary.Transcript.Candidates
	tail := candidates[max(len(candidates)-len(summary.Transcript.Tail), 0):]
	repeats, logged := linesPerKind*summary.Kinds < summary.Lines, 0
	for _, candidate := range tail {
		if candidate.Level != pipeline.Unrated || repeats && signals.IsTimed(candidate.Text) {
			logged++
		}
	}
	return 2*logged > len(tail)
}

// scoreLines scores the lines of the steps in focus, and further back, the
// first line of each group.
func scoreLines(summary *pipeline.Summary) []line {
	lines, isJob := linesOf(summary), summary.Transcript.IsJob
	if baseline := baselineOf(summary); len(baseline) > 0 {
		setAsideKnown(summary.Groups, baseline)
		markKnown(lines, baseline)
	}
	markRoutine(lines)
	markFigures(summary, lines)
	markSpareFrames(lines)
	for _, step := range summary.Transcript.Focus {
		from, _ := slices.BinarySearchFunc(lines, step.First, byNumber)
		to, _ := slices.BinarySearchFunc(lines, step.Last+1, byNumber)
		scoreStep(lines[from:max(from, to)])
	}
	for i := range lines {
		line := &lines[i]
		isSpare := !isJob && !line.innermostFrame && isLibraryTrace(line.Body())
		if line.Excluded || isSpare {
			line.factor = 0
			line.own = 0
		}
	}
	dampFrequent(lines)
	spread(lines)
	if !isJob {
		dropRoutine(lines)
	}
	dampRepeats(lines)
	return lines
}

func isLibraryTrace(text string) bool {
	return trace.IsLibraryFrame(text) || trace.IsElision(scan.Unindent(text))
}

// byScore returns the lines that are not blank, the best first.
func byScore(lines []line) []*line {
	order := make([]*line, 0, len(lines))
	for i := range lines {
		if !lines[i].blank {
			order = append(order, &lines[i])
		}
	}
	slices.SortStableFunc(order, func(a, b *line) int { return cmp.Compare(math.Round(b.score()), math.Round(a.score())) })
	return order
}

// findEvidence picks as many of the top lines as could fit, and gives the groups their scores.
func findEvidence(summary *pipeline.Summary) {
	lines := scoreLines(summary)
	for i := range lines {
		if line := &lines[i]; line.group != nil {
			line.group.Score = int(math.Round(line.score()))
		}
	}
	explained := explanationOf(summary, lines)
	summary.Explained = explained != unexplained
	summary.ByContrast = explained == byContrast
	summary.ReadCause = explained == byFormat
	shapePassages(summary, lines, explained)
	if explained == byContrast {
		raiseNovel(lines)
	}
	picked := growPassages(lines, max(minEvidence, summary.Budget/shortestLine), explained >= byLine)
	summary.Evidence = evidenceOf(summary, lines, picked)
}
