package route

import (
	"iter"
	"slices"
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A runner that dies within a test would take all later output for that test's.
// But a test may also print what another runner does. So that runner takes over
// only soon after a line that may end a run, and if the first prints nothing more.

// takeoverLines is how soon. It leaves room for a crash's trace and the next tool's banner.
const takeoverLines = 40

func mayEndRun(line *pipeline.Line) bool {
	if line.Mark == pipeline.Command || scan.IsDeath(line.Text) {
		return true
	}
	isFromMake := strings.HasPrefix(line.Text, "make") || strings.HasPrefix(line.Text, "gmake")
	return isFromMake && logs.IsWrapUp(line.Text)
}

// checkTakeover closes the lane's stretches if another runner starts at line. It
// returns false if that depends on lines that have not come yet.
func (r *router) checkTakeover(lane *lane, line *pipeline.Line) (decided bool) {
	r.ahead.startAfter(line)
	isOtherRunner := func(p *plugin) bool { return p.isTestRunner() && !lane.isOpen(p) }
	if len(lane.stretches) == 0 || !r.anyOpens(line, isOtherRunner, r.ahead.texts) {
		return !r.ahead.needsMore
	}
	goesOn := r.openToolGoesOn(lane, line)
	if r.ahead.needsMore {
		return false
	}
	lane.takeoverUntil = 0
	if !goesOn {
		r.closeLane(lane)
	}
	return true
}

// openToolGoesOn reports whether line, or one ahead, is from a tool that has an open stretch.
func (r *router) openToolGoesOn(lane *lane, line *pipeline.Line) bool {
	if r.anyOpens(line, lane.isOpen, r.ahead.texts) {
		return true
	}
	nothingAhead := slices.Values([]string{})
	for next := range r.ahead.eachLine {
		if r.anyOpens(next, lane.isOpen, nothingAhead) {
			return true
		}
	}
	return false
}

// anyOpens reports whether one of the chosen formats would start a stretch at line.
func (r *router) anyOpens(line *pipeline.Line, isChosen func(*plugin) bool, ahead iter.Seq[string]) bool {
	if line.Signs == nil {
		return false
	}
	for _, index := range line.Signs.Indexes {
		plugin := r.plugins[index]
		if isChosen(plugin) && plugin.opensAt(line, ahead) != notOpening {
			return true
		}
	}
	return false
}
