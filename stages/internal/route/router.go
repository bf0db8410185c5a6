package route

import (
	"slices"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/pipeline"
)

// A router decides which format reads each line.
type router struct {
	options Options
	send    func(*pipeline.Record)
	// plugins follows the registry, and logs reads what they leave.
	plugins      []*plugin
	logs         *plugin
	hasUntrusted bool

	// lanes starts with the lane of the lines that have no prefix.
	lanes       []*lane
	lanesByName map[string]*lane
	// lastLogged is the lane whose log took the line before, if any did.
	lastLogged *lane
	// lastClaimed is the lane in which a stretch last took a line.
	lastClaimed *lane
	// loggedInBatch are the lanes whose logs may hold text of the current batch.
	loggedInBatch []*lane

	batch *pipeline.Batch
	ahead *lookahead
	// parserLine is the number of the line that a parser is reading or, if it
	// is closing, of the last that it took.
	parserLine int
	// untried are the formats that may still open at a line that waits for the
	// next batch. The open stretches have passed on that line already.
	untried []int
	// prefixed is the line that offerToOuterLane tries, which would otherwise be allocated each time.
	prefixed pipeline.Line
	// longLine is a line in pieces that no format takes piece by piece.
	longLine pieceJoiner
}

func newRouter(registry formats.Registry, options Options, send func(*pipeline.Record)) *router {
	r := &router{
		options: options, send: send,
		logs: newPlugin(logs.Format, options), lanesByName: map[string]*lane{}, ahead: newLookahead(),
	}
	for i, format := range registry {
		r.plugins = append(r.plugins, newPlugin(format, options))
		r.plugins[i].index = i
		r.hasUntrusted = r.hasUntrusted || format.Untrusted
	}
	r.addLane("")
	return r
}

func (r *router) beginBatch(batch *pipeline.Batch, isLast bool) {
	r.batch = batch
	r.ahead.atEnd = isLast
}

func (r *router) endBatch() {
	for _, lane := range r.loggedInBatch {
		lane.log.Detach()
		lane.unclaimed.Detach()
		lane.loggedInBatch = false
	}
	r.loggedInBatch = r.loggedInBatch[:0]
}

// route hands out line i of the batch. It returns false, and must be asked
// again, if that depends on lines that have not come yet.
func (r *router) route(i int) (decided bool) {
	line := &r.batch.Lines[i]
	r.ahead.lines = r.batch.Lines[i+1:]
	if line.Mark == pipeline.FileStart {
		r.startFile(line)
		return true
	}
	if isPiece(line) {
		return r.routePiece(line)
	}
	return r.routeAs(line, shortLine)
}

// startFile ends all that the file before has left open. No format sees the heading.
func (r *router) startFile(heading *pipeline.Line) {
	r.closeAll()
	r.lanes = nil
	r.lastLogged = nil
	clear(r.lanesByName)
	r.addLane("")
	heading.Claimed = true
	r.send(&pipeline.Record{Level: pipeline.Info, Body: &pipeline.Body{Event: pipeline.FileStarted, Note: heading.HeadedFile()}})
}

// routeAs offers line to the open stretches, then to the formats that may open
// one, and then to the log.
func (r *router) routeAs(line *pipeline.Line, kind lineKind) (decided bool) {
	candidates := r.untried
	isNew := candidates == nil
	if isNew && line.Mark.Divides() {
		r.closeAll()
	}
	lane := r.laneOf(line)
	if isNew {
		if r.mayTakeOver(lane, line) && !r.checkTakeover(lane, line) {
			return false
		}
		if r.offer(lane, line, kind) {
			return true
		}
		if line.Signs != nil && !continuesTrace(lane, line) {
			candidates = line.Signs.Indexes
		}
	}
	if r.hasUntrusted {
		r.untried = r.openWithUntrusted(lane, line, kind, candidates)
	} else if candidates != nil {
		r.untried = r.openFirst(lane, line, kind, candidates)
	}
	if r.untried != nil {
		return false
	}
	if kind != onePiece && !line.Claimed {
		r.log(lane, line)
	}
	return true
}

// continuesTrace knows the indented lines of a log entry, which open nothing whatever they look like.
func continuesTrace(lane *lane, line *pipeline.Line) bool {
	return lane.log.InEntry() && scan.HasPrefix(line.Text, "  ", "\t")
}

// offer reports whether an open stretch took the line.
func (r *router) offer(lane *lane, line *pipeline.Line, kind lineKind) bool {
	if len(lane.stretches) == 0 {
		return lane.name != "" && r.offerToOuterLane(lane, line, kind)
	}
	for _, stretch := range slices.Backward(lane.stretches) {
		if stretch.plugin.reads(kind) && r.feed(lane, stretch, line) {
			return true
		}
	}
	return false
}

// offerToOuterLane tries the line with its prefix put back. What looks like a
// lane prefix within a tool's output, such as a test's "[db] ready", is that tool's.
func (r *router) offerToOuterLane(inner *lane, line *pipeline.Line, kind lineKind) bool {
	prefixed := &r.prefixed
	*prefixed = ci.Outer(line)
	outer := r.lanesByName[prefixed.Lane]
	if outer == nil || outer == inner || len(outer.stretches) == 0 {
		return false
	}
	if !r.offer(outer, prefixed, kind) {
		return false
	}
	*line = *prefixed
	r.ahead.lane = outer.name
	return true
}

// openFirst starts a stretch of the first candidate that takes the line. If one
// needs lines that have not come yet, it returns the candidates from that one on.
func (r *router) openFirst(lane *lane, line *pipeline.Line, kind lineKind, candidates []int) (untried []int) {
	for i, index := range candidates {
		plugin := r.plugins[index]
		if !plugin.reads(kind) || !lane.mayOpen(plugin) {
			continue
		}
		r.ahead.startAfter(line)
		opening := plugin.opensAt(line, r.ahead.texts)
		if r.ahead.needsMore {
			return candidates[i:]
		}
		if opening != notOpening && r.open(lane, plugin, line, opening) {
			break
		}
	}
	return nil
}

// open starts a stretch, and reports whether its parser took the first line.
func (r *router) open(lane *lane, plugin *plugin, line *pipeline.Line, opening opening) bool {
	host, send := lane.hostFor(plugin), r.send
	var candidate *candidate
	if host != nil {
		send = r.sendFromGuest
	} else if plugin.mayBeGuest() {
		candidate = lane.tally.candidateAt(line.Text)
	}
	if candidate != nil {
		send = candidate.countingPasses(send)
	}
	out := formats.NewOutput(plugin.tool, lane.name, send)
	out.Budget = r.options.Budget
	out.NoRedact = r.options.NoRedact
	out.Preceding = lane.unclaimed
	out.Preceding.Detach()
	parser := plugin.newParser(out)
	if parser == nil {
		return false
	}
	stretch := newStretch(plugin, parser, out, opening)
	r.limitNesting(lane, plugin)
	if host != nil {
		host.admit(stretch)
	}
	if candidate != nil {
		lane.tally.admit(stretch, candidate, line.Text)
	}
	lane.add(stretch)
	if plugin.format.Untrusted && !plugin.announced {
		r.announce(plugin) // It may count a line, and yet have to leave it to the log.
	}
	taken := r.feed(lane, stretch, line)
	if !taken && !plugin.format.Untrusted {
		r.close(lane, stretch)
	}
	return taken
}

// feed gives a line to a stretch, and reports whether it was taken.
func (r *router) feed(lane *lane, stretch *stretch, line *pipeline.Line) bool {
	r.batch.Pin() // A parser may keep what it is shown.
	r.parserLine = line.Number
	verdict := stretch.read(line)
	line.Claimed = verdict == formats.Take || verdict == formats.TakeLast
	if line.Claimed {
		line.IsContent = stretch.plugin.tool.Family == pipeline.Content
		lane.log.Flush()
		lane.unclaimed = formats.LastLines{}
		r.lastLogged = nil
		r.lastClaimed = lane
		if line.Printed && stretch.candidate != nil {
			lane.tally.addLine(line.Text)
		}
		stretch.lastLine = line.Number
		stretch.tookToken = line.HasToken(stretch.plugin.index)
		if !stretch.plugin.announced {
			r.announce(stretch.plugin)
		}
	}
	isToken := line.Claimed && stretch.tookToken
	if lane.testRunners > 0 && !isToken && mayEndRun(line) {
		lane.takeoverUntil = line.Number + takeoverLines
	}
	if endsStretch(verdict) {
		r.close(lane, stretch)
	} else if stretch.previewer != nil {
		stretch.preview(line, r.ahead.lines)
	}
	return line.Claimed
}

// log gives a line to its lane's log. A logger that starts lines with "[main]"
// prints its traces without, so those go to the lane of the line before.
func (r *router) log(lane *lane, line *pipeline.Line) {
	followsOtherLane := lane.name == "" && r.lastLogged != nil && r.lastLogged != lane
	if followsOtherLane && r.lastLogged.log.Extend(line) {
		return
	}
	if !lane.loggedInBatch {
		lane.loggedInBatch = true
		r.loggedInBatch = append(r.loggedInBatch, lane)
	}
	r.lastLogged = lane
	if !line.Blank() {
		if !r.logs.announced {
			r.announce(r.logs)
		}
		lane.unclaimed.Add(line.Text, line.Number)
	}
	if startsWithMark(line.Text) && lane.host() == nil {
		lane.tally.addLine(line.Text)
	}
	lane.log.Read(line)
}

// announce tells the later stages that a format has read something.
func (r *router) announce(plugin *plugin) {
	plugin.announced = true
	r.send(&pipeline.Record{
		Level: pipeline.Info, Stretch: &pipeline.Stretch{Tool: plugin.tool}, Body: &pipeline.Body{Event: pipeline.Opened},
	})
}

// close ends a stretch, unless it has ended already.
func (r *router) close(lane *lane, stretch *stretch) {
	wasOpen := lane.remove(stretch)
	if !wasOpen {
		return
	}
	if stretch.hasFinished() {
		r.withdrawGuests(lane, stretch)
	}
	r.parserLine = stretch.lastLine
	stretch.close()
	if stretch.candidate != nil {
		r.settleDots(lane, stretch)
	}
}

func (r *router) closeLane(lane *lane) {
	for len(lane.stretches) > 0 {
		r.close(lane, lane.stretches[len(lane.stretches)-1])
	}
	for len(lane.untrusted) > 0 {
		r.close(lane, lane.untrusted[len(lane.untrusted)-1])
	}
	lane.tally = dotTally{}
	lane.log.Flush()
}

func (r *router) closeAll() {
	for _, lane := range r.lanes {
		r.closeLane(lane)
	}
}
