package route

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
)

// A glueFilter rules out most lines by a few bytes. Without it, the search for
// glued output adds a fifth to the time that a runner's output takes.
type glueFilter []glueProbe

// A glueProbe stands for the glued lines that start and end with the same bytes.
type glueProbe struct {
	// last is 0 if the line may end in anything.
	first, last   byte
	afterIndented bool
	// seconds has the bytes that follow first in those lines.
	seconds *[256]bool
	// starts are how those lines start. A line that starts so is the tool's own throughout.
	starts []string
}

func newGlueFilter(glue formats.Glue) (filter glueFilter) {
	for _, line := range glue {
		probe := glueProbe{first: scan.At(line.Start, 0), last: scan.At(line.Suffix, len(line.Suffix)-1), afterIndented: line.AfterIndented}
		at := slices.IndexFunc(filter, probe.isLike)
		if at < 0 {
			at = len(filter)
			probe.seconds = new([256]bool)
			filter = append(filter, probe)
		}
		filter[at].starts = append(filter[at].starts, line.Start)
		for c := range filter[at].seconds {
			if len(line.Start) < 2 || line.Start[1] == byte(c) {
				filter[at].seconds[c] = true
			}
		}
	}
	return filter
}

func (f glueFilter) mayBeGlued(text string) bool {
	if text == "" {
		return false
	}
	isIndented := text[0] == ' ' || text[0] == '\t'
	if !isIndented && f.startsOwnLine(text) {
		return false
	}
	for i := range f {
		probe := &f[i]
		if isIndented && !probe.afterIndented {
			continue
		}
		endsRight := probe.last == 0 || probe.last == text[len(text)-1]
		if endsRight && probe.startsWithin(text[1:]) {
			return true
		}
	}
	return false
}

func (f glueFilter) startsOwnLine(text string) bool {
	for i := range f {
		if probe := &f[i]; probe.first == text[0] && scan.HasPrefix(text, probe.starts...) {
			return true
		}
	}
	return false
}

func (p *glueProbe) isLike(other glueProbe) bool {
	return p.first == other.first && p.last == other.last && p.afterIndented == other.afterIndented
}

func (p *glueProbe) startsWithin(text string) bool {
	for {
		at := strings.IndexByte(text, p.first)
		if at < 0 {
			return false
		}
		text = text[at+1:]
		if p.seconds[scan.At(text, 0)] {
			return true
		}
	}
}
