package route

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/pipeline"
)

// maxLanes bounds the streams read apart. Lines of further ones keep their prefix.
const maxLanes = 1000

// A lane is one of the streams interleaved in the input.
type lane struct {
	name string
	// stretches are those that are open, the newest last.
	// A format has at most one, apart from those that are in a test.
	stretches []*stretch
	// untrusted are the open stretches of untrusted formats, which are not among those.
	untrusted []*stretch
	// testRunners is how many of them read a test runner.
	testRunners   int
	log           *logs.Parser
	loggedInBatch bool
	// unclaimed are the last lines that the log took since a format took one.
	unclaimed formats.LastLines
	tally     dotTally
	// takeoverUntil is the last line at which another test runner may take over.
	takeoverUntil int
	// goesOnAt is a line ahead that is known to be from an open stretch's tool.
	goesOnAt int
}

// newerThan returns the stretches that are offered a line before any of a format.
func (l *lane) newerThan(plugin *plugin) []*stretch {
	first := len(l.stretches)
	for first > 0 && l.stretches[first-1].plugin != plugin {
		first--
	}
	return slices.Clone(l.stretches[first:])
}

func (l *lane) add(stretch *stretch) {
	if stretch.plugin.format.Untrusted {
		l.untrusted = append(l.untrusted, stretch)
		return
	}
	l.stretches = append(l.stretches, stretch)
	if stretch.plugin.isTestRunner() {
		l.testRunners++
	}
}

// remove reports whether the stretch was open.
func (l *lane) remove(stretch *stretch) bool {
	if at := slices.Index(l.untrusted, stretch); at >= 0 {
		l.untrusted = slices.Delete(l.untrusted, at, at+1)
		return true
	}
	at := slices.Index(l.stretches, stretch)
	if at < 0 {
		return false
	}
	l.stretches = slices.Delete(l.stretches, at, at+1)
	if stretch.plugin.isTestRunner() {
		l.testRunners--
	}
	return true
}

// laneOf returns the line's lane, and points the look-ahead at it.
func (r *router) laneOf(line *pipeline.Line) *lane {
	if line.Continued && r.ahead.lane != "" {
		return r.lanesByName[r.ahead.lane] // Only the first piece has the prefix.
	}
	found := r.lanes[0]
	if line.Lane != "" {
		found = r.namedLane(line)
	}
	r.ahead.lane = found.name
	return found
}

func (r *router) namedLane(line *pipeline.Line) *lane {
	if known := r.lanesByName[line.Lane]; known != nil {
		return known
	}
	if len(r.lanes) < maxLanes {
		return r.addLane(line.Lane)
	}
	*line = line.Unlaned()
	return r.lanes[0]
}

func (r *router) addLane(name string) *lane {
	added := &lane{name: strings.Clone(name)}
	added.log = logs.NewParser(formats.NewOutput(r.logs.tool, added.name, r.send))
	r.lanes = append(r.lanes, added)
	r.lanesByName[added.name] = added
	return added
}
