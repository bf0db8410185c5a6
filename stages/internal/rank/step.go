package rank

import (
	"math"
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/steps"
)

const (
	// firstErrorBonus is for the first error of a step, which later ones often follow from.
	firstErrorBonus = 12.0
	// The last line gets endScore, and each line before it endShare of the next one's.
	endScore = 28.0
	endShare = 0.93
	// commandEndScore is for the last line of a command that failed within the step.
	commandEndScore = 22.0
	// A line's own score sinks to farShare over about farLines from the end.
	farShare = 0.55
	farLines = 150.0
	// manyCopies of one line make it part of the furniture.
	manyCopies = 4
)

// Factors for lines that are less likely to be the cause.
const (
	outsideStep   = 0.25
	beforeCommand = 0.8
	otherLane     = 0.4
	routine       = 0.25
	libraryFrame  = 0.45
	alreadyRead   = 0.8
	passedOver    = 0.4
	repeated      = 0.6
)

// scoreStep sets what depends on a line's place in the step that failed.
func scoreStep(step []line) {
	failedLane := failedBuildLane(step)
	distance, end, factor := 0.0, endScore, 1.0
	var firstError *line
	for i := len(step) - 1; i >= 0; i-- {
		line := &step[i]
		line.inOtherLane = failedLane != "" && line.isInDockerBuild() && !strings.HasPrefix(line.Text, failedLane)
		looks := likelihood(line)
		line.routine = looks <= routine
		if line.blank {
			line.factor = 0
			continue
		}
		line.factor = factor * looks
		line.dull = looks < alreadyRead
		line.own *= farShare + (1-farShare)*math.Exp(-distance/farLines)
		line.isLast = distance == 0
		line.end = end
		end *= line.passesOn(endShare)
		if line.endsCommand() && distance < farLines {
			end = max(end, commandEndScore)
		}
		distance++
		if i > 0 { // Lines that are no candidates count for distance too.
			distance += float64(line.Number - step[i-1].Number - 1)
		}
		isCommand := line.Mark == pipeline.Command
		isLastCommand := isCommand && factor == 1
		if isLastCommand || failedLane != "" && strings.HasPrefix(line.Text, failedLane+"[") {
			line.end = max(line.end, saysAlarming)
			line.isLast = true
		}
		if isCommand && distance > steps.TinyStep {
			factor = beforeCommand
		}
		if line.own >= saysError*farShare && line.factor >= beforeCommand*alreadyRead {
			firstError = line
		}
	}
	if firstError != nil {
		firstError.own += firstErrorBonus
	}
}

// isInDockerBuild reports whether the line has BuildKit's prefix, such as "#12".
func (l *line) isInDockerBuild() bool { return l.LaneWidth > 0 && l.Text[0] == '#' }

// failedBuildLane returns the prefix of the Docker build step that failed, if any.
func failedBuildLane(step []line) (prefix string) {
	for i := range step {
		if line := &step[i]; line.isInDockerBuild() && strings.HasPrefix(line.Body(), "ERROR") {
			prefix = line.Text[:strings.IndexByte(line.Text, ' ')+1]
		}
	}
	return prefix
}

// likelihood is below 1 for lines whose looks speak against their being the cause.
func likelihood(line *line) float64 {
	text, factor := line.Body(), 1.0
	isCalm := line.own < saysAlarming
	switch {
	case line.routine, line.known, line.Overruled && line.Level < pipeline.Warn, logs.IsAdvice(text):
		factor = routine
	case isCalm && (logs.IsSuccess(text) || logs.IsProgress(text)):
		factor = routine
	case line.IsContent:
		factor = passedOver
	case line.spareFrame && !trace.IsFrame(text), trace.IsLibraryFrame(text) && !line.innermostFrame:
		factor = libraryFrame
	case isCalm && line.Claimed && !line.Explains:
		factor = passedOver
	case isCalm && line.copies >= manyCopies && !trace.IsFrame(text):
		factor = repeated
	case line.Mark == pipeline.Command && scan.HasPrefix(text, "+ echo ", "+ [", "+ set ", "+ export "):
		factor = repeated
	case line.Claimed:
		factor = alreadyRead
	}
	if line.inOtherLane {
		factor *= otherLane
	}
	return factor
}
