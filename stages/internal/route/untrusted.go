package route

import (
	"slices"

	"github.com/pith/pith/pipeline"
)

// An untrusted format gets only the lines that would otherwise be the log's. So
// its stretches are kept apart, and the other formats work as if it were not there.

// openWithUntrusted is openFirst for a registry that ends in untrusted formats. Their
// open stretches come after the candidates that are trusted, and before those that are not.
func (r *router) openWithUntrusted(lane *lane, line *pipeline.Line, kind lineKind, candidates []int) (untried []int) {
	isNew := r.untried == nil
	trusted := slices.IndexFunc(candidates, func(index int) bool { return r.plugins[index].format.Untrusted })
	if trusted < 0 {
		trusted = len(candidates)
	}
	if waiting := r.openFirst(lane, line, kind, candidates[:trusted]); waiting != nil {
		return candidates[trusted-len(waiting):]
	}
	wasOffered := !isNew && trusted == 0
	if line.Claimed || !wasOffered && r.offerToUntrusted(lane, line, kind) {
		return nil
	}
	return r.openFirst(lane, line, kind, candidates[trusted:])
}

func (r *router) offerToUntrusted(lane *lane, line *pipeline.Line, kind lineKind) bool {
	if continuesTrace(lane, line) && lane.log.InTrace() {
		return false
	}
	for _, stretch := range slices.Backward(lane.untrusted) {
		if stretch.plugin.reads(kind) && r.feed(lane, stretch, line) {
			return true
		}
	}
	return false
}
