package route

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/pipeline"
)

// maxLanes bounds the streams read apart. Lines of further ones keep their prefix.
const maxLanes = 1000

// A router decides which format reads each line.
type router struct {
	registry formats.Registry
	// tools follows the registry, with logs at the end.
	tools   []*pipeline.Tool
	claimed []bool
	options Options
	send    func(*pipeline.Record)
	// pieced and broken have the bits of the formats that take pieces, and of
	// those that have panicked.
	pieced, broken uint64
	// runners has the bits of the formats of test runners.
	runners uint64

	// lanes starts with the bare lane, of lines without a prefix.
	lanes  []*lane
	byName map[string]*lane
	// logged is the lane whose log took the line before.
	logged *lane
	// touched are the lanes whose logs may hold text of the current batch.
	touched []*lane

	batch *pipeline.Batch
	// line is the number of the line that a format is reading, or if it is
	// closing, of the last that it took.
	line  int
	ahead lookahead
	// offered says that open stretches have passed on the line being decided.
	offered bool
	// long is a line in pieces that no format takes piece by piece.
	long pipeline.Line
}

// A lane is one of the streams interleaved in the input.
type lane struct {
	name string
	// claims are the open stretches, the newest last, and open has their bits.
	claims  []*claim
	open    uint64
	logs    *logs.Parser
	touched bool
	// doubtedUntil is the last line at which another runner may take over.
	doubtedUntil int
}

type claim struct {
	format int
	parser formats.Parser
	glue   formats.Glue
	// opensGlued says that its first line stands behind other output.
	opensGlued bool
	// last is the number of the last line that it took.
	last int
}

func newRouter(registry formats.Registry, options Options, send func(*pipeline.Record)) *router {
	r := &router{registry: registry, options: options, send: send, byName: map[string]*lane{}}
	for i, format := range registry {
		r.tools = append(r.tools, format.Tool())
		if format.Pieces {
			r.pieced |= 1 << i
		}
		if format.Family == pipeline.Tests {
			r.runners |= 1 << i
		}
	}
	r.tools = append(r.tools, logs.Format.Tool())
	r.claimed = make([]bool, len(r.tools))
	r.ahead.seq = r.ahead.all
	r.addLane("")
	return r
}

func (r *router) addLane(name string) *lane {
	added := &lane{name: strings.Clone(name)}
	added.logs = logs.NewParser(formats.NewOutput(r.tools[len(r.registry)], added.name, r.send))
	r.lanes = append(r.lanes, added)
	r.byName[added.name] = added
	return added
}

func (r *router) begin(batch *pipeline.Batch, last bool) {
	r.batch = batch
	r.ahead.last = last
}

func (r *router) end() {
	for _, lane := range r.touched {
		lane.logs.Detach()
		lane.touched = false
	}
	r.touched = r.touched[:0]
}

// route hands out line i of the batch. It returns false, and must be asked
// again, if that depends on lines that have not come yet.
func (r *router) route(i int) bool {
	line := &r.batch.Lines[i]
	r.ahead.lines = r.batch.Lines[i+1:]
	if !line.Continued && !line.Unfinished {
		return r.routeTo(line, ^uint64(0), true)
	}
	if !r.long.Unfinished && !r.routeTo(line, r.pieced, false) {
		return false
	}
	if !line.Claimed {
		if whole := joinPiece(&r.long, line); whole != nil {
			// Nothing waits for what follows a line of this size.
			last := r.ahead.last
			r.ahead.lines = nil
			r.ahead.last = true
			r.routeTo(whole, ^r.pieced, true)
			r.ahead.last = last
		}
	}
	return true
}

// routeTo offers line to the open stretches of the allowed formats, then to
// those that might open, and then, if orLog is set, to the log.
func (r *router) routeTo(line *pipeline.Line, allowed uint64, orLog bool) (decided bool) {
	if line.Mark.Divides() && !r.offered {
		r.closeAll()
	}
	lane := r.laneOf(line)
	if line.Number <= lane.doubtedUntil && !r.offered && !r.settleDoubt(lane, line) {
		return false
	}
	if !r.offered && r.offer(lane, line, allowed) {
		return true
	}
	candidates := line.Signs & allowed &^ lane.open &^ r.broken
	// The indented lines of a trace open nothing, whatever they look like.
	if candidates != 0 && (!lane.logs.InEntry() || !scan.HasPrefix(line.Text, "  ", "\t")) {
		r.offered = !r.open(lane, line, candidates)
		if r.offered {
			return false
		}
	}
	r.offered = false
	if orLog && !line.Claimed {
		r.log(lane, line)
	}
	return true
}

func (r *router) laneOf(line *pipeline.Line) *lane {
	if line.Continued && r.ahead.lane != "" {
		return r.byName[r.ahead.lane]
	}
	found := r.lanes[0]
	if line.Lane != "" {
		if named := r.byName[line.Lane]; named != nil {
			found = named
		} else if len(r.lanes) < maxLanes {
			found = r.addLane(line.Lane)
		} else {
			*line = line.Unlaned()
		}
	}
	r.ahead.lane = found.name
	return found
}

// offer lets the open stretches take the line. What looks like a lane prefix
// within a tool's output, such as a test printing "[db] ready", is that tool's.
func (r *router) offer(lane *lane, line *pipeline.Line, allowed uint64) bool {
	if lane.name != "" && lane.open == 0 {
		outer := ci.Outer(line)
		if around := r.byName[outer.Lane]; around != nil && around != lane && around.open != 0 && r.offer(around, &outer, allowed) {
			*line, r.ahead.lane = outer, around.name
			return true
		}
	}
	for _, claim := range slices.Backward(lane.claims) {
		if allowed&(1<<claim.format) != 0 && r.feed(lane, claim, line) {
			return true
		}
	}
	return false
}

// open starts the stretch of the first candidate that wants the line.
func (r *router) open(lane *lane, line *pipeline.Line, candidates uint64) (decided bool) {
	for ; candidates != 0 && !line.Claimed; candidates &= candidates - 1 {
		index := bits.TrailingZeros64(candidates)
		format, opened := r.registry[index], &claim{format: index, glue: r.registry[index].Glue}
		r.ahead.from = line.Span.End
		r.ahead.starved = false
		r.guard(index, func() {
			opens, glued := opensAt(format, line, r.ahead.seq)
			if opens && !r.ahead.starved {
				opened.opensGlued = glued
				out := formats.NewOutput(r.tools[index], lane.name, r.send)
				out.Budget = r.options.Budget
				out.NoRedact = r.options.NoRedact
				opened.parser = format.New(out)
			}
		})
		if r.ahead.starved {
			line.Signs = candidates
			return false
		}
		if opened.parser != nil {
			lane.claims = append(lane.claims, opened)
			lane.open = lane.open | 1<<index
			if !r.feed(lane, opened, line) {
				r.close(lane, opened)
			}
		}
	}
	return true
}

// feed gives a line to a parser, and reports whether it was taken.
func (r *router) feed(lane *lane, claim *claim, line *pipeline.Line) bool {
	r.batch.Pin() // A plugin may keep what it is shown.
	r.line = line.Number
	verdict := formats.Leave
	r.guard(claim.format, func() { verdict = claim.read(line) })
	line.Claimed = verdict == formats.Take || verdict == formats.TakeLast
	if line.Claimed {
		lane.logs.Flush()
		r.logged = nil
		claim.last = line.Number
		r.credit(claim.format)
	}
	if lane.open&r.runners != 0 && mayEndRun(line) {
		lane.doubtedUntil = line.Number + doubtLines
	}
	if verdict == formats.TakeLast || verdict == formats.Leave {
		r.close(lane, claim)
	}
	return line.Claimed
}

// log gives a line to its lane's log. A logger that starts lines with "[main]"
// prints its traces without, so those go to the lane of the line before.
func (r *router) log(lane *lane, line *pipeline.Line) {
	if lane.name == "" && r.logged != nil && r.logged != lane && r.logged.logs.Extend(line) {
		return
	}
	if !lane.touched {
		lane.touched, r.touched = true, append(r.touched, lane)
	}
	r.logged = lane
	if !r.claimed[len(r.registry)] && !line.Blank() {
		r.credit(len(r.registry))
	}
	lane.logs.Read(line)
}

// credit tells the later stages, once, that a format has read something.
func (r *router) credit(format int) {
	if !r.claimed[format] {
		r.claimed[format] = true
		r.send(&pipeline.Record{
			Level: pipeline.Info, Stretch: &pipeline.Stretch{Tool: r.tools[format]}, Body: &pipeline.Body{Event: pipeline.Opened},
		})
	}
}

func (r *router) close(lane *lane, closing *claim) {
	if at := slices.Index(lane.claims, closing); at >= 0 {
		lane.claims = slices.Delete(lane.claims, at, at+1)
		lane.open = lane.open &^ (1 << closing.format)
		r.line = closing.last
		r.guard(closing.format, closing.parser.Close)
	}
}

func (r *router) closeAll() {
	for _, lane := range r.lanes {
		r.closeLane(lane)
	}
}

func (r *router) closeLane(lane *lane) {
	for len(lane.claims) > 0 {
		r.close(lane, lane.claims[len(lane.claims)-1])
	}
	lane.logs.Flush()
}

// guard runs a plugin's code. A panic costs the format its place, not the user the report.
func (r *router) guard(format int, call func()) {
	defer func() {
		if cause := recover(); cause != nil && r.broken&(1<<format) == 0 {
			r.broken |= 1 << format
			if r.options.Warn != nil {
				r.options.Warn(fmt.Sprintf("format %s failed (%v), so the rest of its output was read as a log", r.tools[format].Name, cause))
			}
		}
	}()
	call()
}
