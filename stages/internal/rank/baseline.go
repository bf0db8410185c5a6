package rank

import (
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/printed"
)

// baselineOf returns the kinds of line that a green run printed, if one is known and this run failed.
func baselineOf(summary *pipeline.Summary) pipeline.HashSet {
	switch {
	case !summary.Failed():
		return nil
	case summary.Baseline != nil:
		return summary.Baseline
	case summary.Changes != nil:
		return summary.Changes.Baseline
	}
	return nil
}

// setAsideKnown sets aside the errors and warnings that a green run has too.
func setAsideKnown(groups []*pipeline.Group, baseline pipeline.HashSet) {
	for _, group := range groups {
		isProblem := group.Level == pipeline.Warn || group.Level == pipeline.Error
		if isProblem && group.Role != pipeline.WrapUp && baseline.Has(printed.KindOf(group.Text)) {
			group.Aside = true
		}
	}
}

// markKnown finds the lines that a green run has too. What it printed is rarely the cause.
func markKnown(lines []line, baseline pipeline.HashSet) {
	for i := range lines {
		line := &lines[i]
		if !line.Claimed && !line.WrapUp && baseline.Has(printed.KindOf(line.Body())) {
			line.known = true
			line.own = 0
			line.says = 0
		}
	}
}

// raiseNovel makes evidence of the lines that a green run did not print, however
// harmless they look. The more there are, the less each says.
func raiseNovel(lines []line) {
	// With up to fewNovel such lines each is strong evidence, and the last line is always worth showing.
	const fewNovel, lastLineScore = 8.0, 9.0
	var novel []*line
	for i := range lines {
		switch line := &lines[i]; {
		case line.isLast && line.known:
			line.least = lastLineScore
		case !line.needless && !line.blank && !line.dull && line.factor > 0:
			novel = append(novel, line)
		}
	}
	for _, line := range novel {
		line.least = max(line.least, verdictScore*min(fewNovel/float64(len(novel)), 1))
		line.startsPassage = line.startsPassage || line.least >= lastLineScore
	}
}
