package stages

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A layout is how a line is set out, whatever it says in between.
type layout struct {
	indent     int
	start, end string
}

// layoutOf returns the marks around a line's words, without their digits. A line
// that neither starts nor ends with a mark has no layout.
func layoutOf(text string) (layout, bool) {
	markOf := func(word string) string {
		if scan.IsLetter(scan.At(word, 0)) {
			return ""
		}
		return strings.Map(func(r rune) rune {
			if '0' <= r && r <= '9' {
				return -1
			}
			return r
		}, word)
	}
	words := strings.Fields(text)
	if len(words) < 3 {
		return layout{}, false
	}
	found := layout{indent: scan.Indent(text), start: markOf(words[0]) + markOf(words[1]), end: markOf(words[len(words)-1])}
	return found, found.start+found.end != ""
}

// calmRoutines finds the lines that an unknown runner prints for each test: many
// have one layout, and the few that alarm do so only by a word of a test's name.
func calmRoutines(witnesses []witness) {
	const minLines, minCalmShare = 20, 0.75
	type census struct{ all, calm float64 }
	layouts, counts := make([]*census, len(witnesses)), map[layout]*census{}
	for i := range witnesses {
		w := &witnesses[i]
		found, ok := layoutOf(w.body())
		if !ok || w.claimed || isTimed(w.body()) {
			continue
		}
		if counts[found] == nil {
			counts[found] = &census{}
		}
		layouts[i] = counts[found]
		layouts[i].all++
		if w.own < saysUneasy {
			layouts[i].calm++
		}
	}
	for i, count := range layouts {
		w := &witnesses[i]
		if count != nil && count.all >= minLines && count.calm >= minCalmShare*count.all && !statesFailure(w) {
			w.routine = true
			w.own = min(w.own, saysUneasy)
		}
	}
}

// statesFailure reports whether a line does more than use a word of failure.
func statesFailure(w *witness) bool {
	text := w.body()
	return w.own > saysAlarming || logs.Level(text) >= pipeline.Error || logs.IsFailureMark(text) || logs.IsWrapUp(text) || w.mark != pipeline.NoMark
}

// dropRoutine leaves out the routine lines that only others like them stand
// near, except the last, which say how far the run got.
func dropRoutine(witnesses []witness) {
	const reach = 3
	isTelling := func(w witness) bool { return !w.routine && !w.blank && w.own >= saysUneasy }
	for i := range max(len(witnesses)-2*reach, 0) {
		if w := &witnesses[i]; w.routine && !slices.ContainsFunc(witnesses[max(i-reach, 0):i+reach+1], isTelling) {
			w.factor = 0
		}
	}
}
