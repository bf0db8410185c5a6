package sinks

// The order in which a report spends its budget; docs/ranking.md explains it.
// Each rank is a band, within which the views add small offsets.
const (
	rankRequired = iota * rankBand
	// rankNews is the first entries of each list of changes.
	rankNews
	// rankLead is the first failures and errors with their message, and the
	// very last lines of a failed run: enough to act on, however many follow.
	rankLead
	rankFailures
	rankErrors
	rankMatches
	// rankWarnings is for a run that did not fail.
	rankWarnings
	rankRound1
	rankEvidence
	rankRound2
	rankMoreNews
	// From rankLastLines on, lines only support an explanation.
	rankLastLines
	// rankLateErrors is for errors that are less likely to be the cause.
	rankLateErrors
	rankLonger
	rankRound3
	rankContent
	// From rankFaintEvidence on, lines are unlikely to matter.
	rankFaintEvidence
	rankLateWarnings
	rankRound4
	rankOther

	rankBand = 1_000_000
)

const (
	// usualBudget is the default. Whoever gives more has asked for more than the cause.
	usualBudget = 4096
	// supportedSize is the size up to which an explained failure gets supporting lines.
	// The output of one command has less that is beside the point than a job's log has.
	supportedSize      = 2200
	supportedSizeOfJob = 1300
)

// limit returns the size of report up to which lines of a rank are added. The
// budget is a ceiling, which a report reaches only if it is unsure of the cause.
func (l *layout) limit(rank int) int {
	extra := max(l.budget-usualBudget, 0)
	switch {
	case !l.Explained && len(l.Transcript.FailedSteps) > 0 && rank >= rankOther:
		return extra
	case !l.Explained || rank < rankLastLines:
		return l.budget
	case rank < rankFaintEvidence && l.Transcript.IsJob:
		return supportedSizeOfJob + extra
	case rank < rankFaintEvidence:
		return supportedSize + extra
	}
	return extra
}

// rounds share out lines of detail: each group gets some before any gets all.
var rounds = [...]struct{ lines, rank int }{{2, rankRound1}, {6, rankRound2}, {16, rankRound3}, {40, rankRound4}}

// detailRank returns the rank of a group's nth best line of detail.
func detailRank(nth int) int {
	for _, round := range rounds {
		if nth < round.lines {
			return round.rank + nth
		}
	}
	return rankRound4 + nth
}
