package route

import "github.com/pith/pith/pipeline"

// takeTokens gives the lines from i on straight to a stretch, for as long as they
// have its format's tokens and follow a line that it took. It returns how many it took.
//
// Only at the first of such lines may another tool take over, so no other format is asked
// about the rest. The lane's log and last lines stay as the line before has left them.
func (r *router) takeTokens(i int) int {
	lines, lane := r.batch.Lines[i:], r.lastClaimed
	wasOffered := r.untried != nil
	if wasOffered || lane == nil || len(lane.stretches) == 0 {
		return 0
	}
	stretch := lane.stretches[len(lane.stretches)-1]
	if stretch.tokenReader == nil || !stretch.mayTakeToken(&lines[0], lane) {
		return 0
	}
	r.ahead.lines = lines[1:]
	if !stretch.tookToken && r.mayTakeOver(lane, &lines[0]) {
		return 0
	}
	r.batch.Pin()
	taken := r.feedTokens(lane, stretch, lines)
	if stretch.plugin.panicked {
		r.close(lane, stretch)
	}
	return taken
}

func (r *router) feedTokens(lane *lane, stretch *stretch, lines []pipeline.Line) (taken int) {
	defer stretch.plugin.recoverPanic()
	for ; taken < len(lines) && stretch.mayTakeToken(&lines[taken], lane); taken++ {
		line := &lines[taken]
		r.parserLine = line.Number
		line.Claimed = stretch.tokenReader.ReadToken(line)
		if !line.Claimed {
			break
		}
		stretch.lastLine = line.Number
		stretch.tookToken = true
	}
	return taken
}

func (s *stretch) mayTakeToken(line *pipeline.Line, lane *lane) bool {
	isNext := line.Number == s.lastLine+1 && line.Lane == lane.name
	isOrdinary := line.Mark == pipeline.NoMark && !line.Kept && line.AsData == nil
	return isNext && isOrdinary && line.HasToken(s.plugin.index) && !s.plugin.panicked
}
