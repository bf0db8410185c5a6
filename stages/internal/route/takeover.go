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
// But a test may also print what another tool does. So another tool takes over
// only if the first prints nothing more within sight, and either the end of the
// output is in sight or a line that may end a run has just come.

// takeoverLines is how soon. It leaves room for a crash's trace and the next tool's banner.
const takeoverLines = 40

// nothingAhead has a format decide by one line alone.
func nothingAhead(func(string) bool) {}

func mayEndRun(line *pipeline.Line) bool {
	if line.Mark == pipeline.Command || scan.IsDeath(line.Text) {
		return true
	}
	isFromMake := strings.HasPrefix(line.Text, "make") || strings.HasPrefix(line.Text, "gmake")
	return isFromMake && logs.IsWrapUp(line.Text)
}

// mayTakeOver is the cheap part of checkTakeover.
func (r *router) mayTakeOver(lane *lane, line *pipeline.Line) bool {
	if lane.testRunners == 0 || line.Signs == nil || line.Number < lane.goesOnAt {
		return false
	}
	return line.Number <= lane.takeoverUntil || r.ahead.maySeeEnd(line)
}

// checkTakeover closes the stretches that stand in the way if another tool starts
// or goes on at line. It returns false if that depends on lines that have not come yet.
func (r *router) checkTakeover(lane *lane, line *pipeline.Line) (decided bool) {
	r.ahead.startAfter(line)
	newest := lane.stretches[len(lane.stretches)-1].plugin
	// Most lines are plainly the runner's own, which spares the other formats their look ahead.
	isNewest := func(p *plugin) bool { return p == newest && p.isTestRunner() }
	if r.firstToOpen(line, isNewest, nothingAhead) != nil {
		return true
	}
	isOtherTool := func(p *plugin) bool { return p != newest && !p.format.Untrusted && p.mayTakeOverAt(line) }
	other := r.firstToOpen(line, isOtherTool, r.ahead.texts)
	if other == nil || r.ahead.needsMore {
		return !r.ahead.needsMore
	}
	inTheWay := lane.newerThan(other)
	if !slices.ContainsFunc(inTheWay, func(s *stretch) bool { return s.plugin.isTestRunner() }) {
		return true // Other formats know where their output ends.
	}
	mayBeOver := line.Number <= lane.takeoverUntil || r.ahead.seesEnd()
	if r.ahead.needsMore || !mayBeOver {
		return !r.ahead.needsMore
	}
	goesOnAt := r.nextLineOf(inTheWay, line)
	if r.ahead.needsMore {
		return false
	}
	lane.takeoverUntil = 0
	lane.goesOnAt = goesOnAt
	if goesOnAt == 0 {
		for _, stretch := range slices.Backward(inTheWay) {
			stretch.yield()
			r.close(lane, stretch)
		}
	}
	return true
}

// mayTakeOverAt leaves an indented diagnostic to the runner, whose messages and traces look the same.
func (p *plugin) mayTakeOverAt(line *pipeline.Line) bool {
	return p.isTestRunner() || p.tool.Family == pipeline.Build && scan.Indent(line.Text) == 0
}

// nextLineOf returns the number of the first line, from this one on, that is from
// a runner with one of the stretches. It returns 0 if none is in sight.
func (r *router) nextLineOf(stretches []*stretch, line *pipeline.Line) int {
	isTheirs := func(p *plugin) bool {
		return p.isTestRunner() && slices.ContainsFunc(stretches, func(s *stretch) bool { return s.plugin == p })
	}
	if anyResumesAt(stretches, line) || r.firstToOpen(line, isTheirs, r.ahead.texts) != nil {
		return line.Number
	}
	for next := range r.ahead.eachLine {
		if anyResumesAt(stretches, next) || r.firstToOpen(next, isTheirs, nothingAhead) != nil {
			return next.Number
		}
	}
	return 0
}

func anyResumesAt(stretches []*stretch, line *pipeline.Line) bool {
	return slices.ContainsFunc(stretches, func(s *stretch) bool { return s.plugin.resumesAt(line) })
}

// firstToOpen returns the first of the chosen formats that would start a stretch at line, or nil.
func (r *router) firstToOpen(line *pipeline.Line, isChosen func(*plugin) bool, ahead iter.Seq[string]) *plugin {
	if line.Signs == nil {
		return nil
	}
	for _, index := range line.Signs.Indexes {
		plugin := r.plugins[index]
		if isChosen(plugin) && plugin.opensAt(line, ahead) != notOpening {
			return plugin
		}
	}
	return nil
}
