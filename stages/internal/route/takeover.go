package route

import (
	"iter"
	"math/bits"
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A runner that dies within a test would take all later output for that test's.
// But a test may also print what another runner does. So that runner takes over
// only soon after a line that may end a run, and if the first is not heard of again.

// doubtLines is how soon.
const doubtLines = 40

func mayEndRun(line *pipeline.Line) bool {
	return line.Mark == pipeline.Command || scan.IsDeath(line.Text) || strings.HasPrefix(strings.TrimPrefix(line.Text, "g"), "make") && logs.IsWrapUp(line.Text)
}

// settleDoubt closes the lane's stretches if another runner starts at line. It
// returns false if that depends on lines that have not come yet.
func (r *router) settleDoubt(lane *lane, line *pipeline.Line) (decided bool) {
	r.ahead.from = line.Span.End
	r.ahead.starved = false
	if lane.open == 0 || !r.anyOpens(line, r.runners&^lane.open, r.ahead.seq) {
		return !r.ahead.starved
	}
	goesOn := r.anyOpens(line, lane.open, r.ahead.seq)
	for next := range r.ahead.each {
		goesOn = goesOn || r.anyOpens(next, lane.open, func(func(string) bool) {})
		if goesOn {
			break
		}
	}
	if r.ahead.starved {
		return false
	}
	lane.doubtedUntil = 0
	if !goesOn {
		r.closeLane(lane)
	}
	return true
}

// anyOpens reports whether one of a set of formats would start at line.
func (r *router) anyOpens(line *pipeline.Line, set uint64, ahead iter.Seq[string]) (opens bool) {
	for set &= line.Signs &^ r.broken; set != 0 && !opens; set &= set - 1 {
		index := bits.TrailingZeros64(set)
		r.guard(index, func() { opens, _ = opensAt(r.registry[index], line, ahead) })
	}
	return opens
}
