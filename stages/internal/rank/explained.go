package rank

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/signals"
)

// closingLines is how many telling lines from the end an error may stand, and
// still be taken for the reason that the step ended.
const closingLines = 12

// verdictScore is the least that a tool's verdict scores, which makes it strong evidence.
const verdictScore = 40

// An explanation says what tells why a run failed.
type explanation uint8

const (
	// unexplained means that the cause may be any line.
	unexplained explanation = iota
	// byContrast means that the cause is among the lines which a green run did not print.
	byContrast
	// byLine means that the step ends in a line that states an error, or in a diff.
	byLine
	// byFormat means that a format has read failed tests or errors.
	byFormat
)

func explanationOf(summary *pipeline.Summary, lines []line) explanation {
	transcript := &summary.Transcript
	switch {
	case !summary.Failed():
		return unexplained
	case summary.Stopped() && summary.Counts.Failed == 0 && !hasCrashed(summary, lines):
		return unexplained
	case transcript.IsJob && !namesFailedCommand(transcript):
		return unexplained
	case !transcript.IsJob && summary.IsContent():
		return unexplained
	case slices.ContainsFunc(summary.Groups, isCause):
		return byFormat
	case endsInError(lines):
		return byLine
	case slices.ContainsFunc(lines, func(l line) bool { return l.known }):
		return byContrast
	}
	return unexplained
}

// hasCrashed reports whether a runner's output lacks its end because the command exited with an error of its own.
func hasCrashed(summary *pipeline.Summary, lines []line) bool {
	exitedItself := summary.Exit != nil && summary.Exit.Code != 0 && summary.Exit.Reason == ""
	return exitedItself && !summary.Transcript.IsJob && endsInError(lines)
}

// namesFailedCommand reports whether a job's log ties the failure to a command.
// If it only marks the build as failed, any part of the script may have done that.
func namesFailedCommand(transcript *pipeline.Transcript) bool {
	return transcript.StepsKnown && !slices.ContainsFunc(transcript.FailedSteps, func(step pipeline.Step) bool { return step.OnlyMarked })
}

// isCause reports whether a format has read the group as a reason for the failure.
func isCause(group *pipeline.Group) bool {
	switch {
	case group.Aside || !group.Claimed() || group.Role == pipeline.Item:
		return false
	case group.Level == pipeline.Fail:
		return len(group.Detail.Quotes) > 0
	}
	return group.Level == pipeline.Error && group.Role != pipeline.WrapUp
}

// endsInError reports whether the last lines state what went wrong, and do not
// say that there is more to find further up.
func endsInError(lines []line) bool {
	found, seen := false, 0
	for i := len(lines) - 1; i >= 0 && seen < closingLines; i-- {
		line := &lines[i]
		text := line.Body()
		switch {
		case line.IsContent:
			return found || seen <= 1
		case pointsBack(text):
			return false
		case line.blank || line.dull || line.spareFrame || line.statesFigure:
			continue
		case line.statesError() && signals.CountsFailures(text):
			return false
		}
		seen++
		switch {
		case line.endsCommand():
			// What came after it only tells of that command's failure.
			found = false
			seen = 1
		case line.statesError() && !isVague(text):
			found = true
		}
	}
	return found
}

// pointsBack reports whether a line says that the cause was printed earlier.
func pointsBack(text string) bool {
	if scan.Contains(text, "heck the log", "ee the log", "ee above", "previous error") {
		return true
	}
	return strings.Contains(text, " above") && scan.Contains(text, "log", "error", "output") && !trace.IsPythonChain(text)
}

// endsCommand reports whether a line says that a command has failed.
func (l *line) endsCommand() bool {
	return l.WrapUp || l.statesError() && scan.Contains(l.Body(), "xit code", "xit status", "exited", "non-zero")
}

// isVague reports whether a line says that something failed, but not what or why.
func isVague(text string) bool {
	return strings.Contains(text, "one or more") || signals.CountsFailures(text)
}

// shapePassages says which lines may start a passage, end one, or not be shown at all.
func shapePassages(summary *pipeline.Summary, lines []line, explained explanation) {
	lastCause := 0
	for _, group := range summary.Groups {
		if isCause(group) {
			lastCause = max(lastCause, group.Last)
		}
	}
	progressEnd := endOfProgress(summary, lines)
	for i := range lines {
		line := &lines[i]
		mayBeAnything := line.fromGroup && explained == unexplained
		line.startsPassage = line.own >= startsPassage || line.isLast || mayBeAnything
		isOutlined := line.IsContent && len(summary.Outlines) > 0
		line.needless = isOutlined || line.statesFigure || line.known && !line.isLast
		if line.Number < progressEnd && isProgress(line) {
			line.needless = true
		}
		if explained == unexplained {
			continue
		}
		line.needless = line.needless || isNeedless(line)
		if line.Claimed && !addsToFormat(line, summary.Transcript.IsJob) {
			line.needless = true
		}
		// An entry of several lines brings its own context.
		line.endsPassage = line.group != nil && line.group.Lines > line.group.Count
		if isVerdictOfTool(line) {
			line.least = verdictScore
		}
		if explained == byFormat {
			// Before the cause, words of failure alone are no reason to doubt it.
			isAfterCause := line.Number > lastCause && line.own >= startsPassage
			line.startsPassage = line.says >= saysError || line.WrapUp || line.least > 0 || isAfterCause
			line.endsPassage = line.endsPassage || line.Claimed || line.endsCommand() || isVague(line.Body())
		}
	}
}

// isProgress reports whether a format has read a line as no more than a test's name or its passing.
func isProgress(line *line) bool {
	return line.Claimed && !line.Explains && line.says < saysError && line.Level < pipeline.Warn
}

// endOfProgress returns the line from which on progress tells how far a stopped test run got, or 0 for other runs.
func endOfProgress(summary *pipeline.Summary, lines []line) int {
	const telling = 6
	if !summary.Stopped() || summary.Transcript.IsJob || !summary.Has(pipeline.Tests) {
		return 0
	}
	seen := 0
	for i := len(lines) - 1; i >= 0; i-- {
		if isProgress(&lines[i]) && !lines[i].blank {
			seen++
		}
		if seen == telling {
			return lines[i].Number
		}
	}
	return 0
}

// isVerdictOfTool reports whether a line is the first of its kind in which a tool
// says that it failed. A step may go on to other tools, so it counts however far back it is.
func isVerdictOfTool(line *line) bool {
	if !line.statesError() || line.WrapUp || line.factor < beforeCommand*alreadyRead {
		return false
	}
	text := line.Body()
	return signals.CountsFailures(text) && line.Claimed || scan.HasSuffix(text, "..Failed", " FAILED")
}

// isNeedless reports whether a line is of no use once the cause is known.
func isNeedless(line *line) bool {
	switch {
	case line.spareFrame:
		return true
	case line.statesError():
		return logs.IsAdvice(line.Body()) && line.Mark == pipeline.NoMark
	}
	return line.routine || line.inOtherLane
}

// addsToFormat reports whether a line that a format has read says more than its
// records do. In a job's log, which has many tools, so does a tool's closing count.
func addsToFormat(line *line, isJob bool) bool {
	switch {
	case !isJob:
		return false
	case line.group != nil:
		return true
	case line.Explains:
		return trace.IsCause(scan.Unindent(line.Body()))
	}
	text := line.Body()
	return signals.CountsFailures(text) || isLoggedResult(text) && len(strings.Fields(strings.Trim(text, "=- "))) > 1
}
