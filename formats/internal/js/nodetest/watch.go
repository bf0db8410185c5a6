package nodetest

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/testrun"
)

// maxIdleLines is how much test files may print between a green round and the next one's first result.
const maxIdleLines = 50

// An undecidedRound follows totals unannounced, so it is either another round of
// watch mode or another run of Node. Only its own totals tell: in watch mode, the
// versions that announce no rounds repeat the first one's duration to the last digit.
type undecidedRound struct {
	earlierDuration string
	withdrawEarlier func()
	// hasResult says that more than titles have come, which another tool may print too.
	hasResult bool
}

// startRoundIfDue sees each result at the margin.
func (p *specParser) startRoundIfDue(result specResult, text string) {
	isUnlisted := p.totals.complete && !p.inRecap
	isNodes := result.mark == "▶" || isTimed(text)
	// Only in watch mode does a failed run end with no closing list.
	skipsList := p.totals.Failed > 0 && p.followsTotals
	staysWatching := p.watching && (isNodes || p.idleLines == 0)
	switch {
	case p.restarted, isUnlisted && (skipsList || staysWatching):
		p.endRound()
		*p = *newSpecRound(p.out)
		p.watching = true
	case isUnlisted && isNodes:
		p.endRound()
		undecided := &undecidedRound{earlierDuration: p.totals.duration, withdrawEarlier: p.out.NextRound()}
		*p = specParser{out: p.out, run: testrun.New(p.out, testrun.Options{}), undecided: undecided}
	}
}

// idle leaves a line after a green round to others, and keeps the stretch open for a while.
func (p *specParser) idle(text string, isResult bool) formats.Verdict {
	p.idleLines++
	isAnotherRun := isResult || text == dotRecapTitle || strings.HasPrefix(text, "ℹ ")
	if isAnotherRun || runner.Interrupts(text) || p.idleLines > maxIdleLines {
		return formats.Leave
	}
	return formats.Pass
}

// hasOnlyTitles reports whether what followed the last totals may not be Node's at all.
func (p *specParser) hasOnlyTitles() bool { return p.undecided != nil && !p.undecided.hasResult }

// decideRound withdraws the round before if the totals show watch mode. Without totals, both count.
func (p *specParser) decideRound() {
	round := p.undecided
	if round == nil {
		return
	}
	p.undecided = nil
	if p.totals.complete && p.totals.duration == round.earlierDuration {
		round.withdrawEarlier()
		p.watching = true
	}
}
