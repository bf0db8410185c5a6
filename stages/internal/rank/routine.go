package rank

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/signals"
)

const (
	// A layout is routine if minRoutineLines have it, and minCalmShare of those are calm.
	minRoutineLines = 20
	minCalmShare    = 0.75
	// minLayoutWords is the fewest words that have a start, a middle and an end.
	minLayoutWords = 3
	// routineReach is how near a telling line must be for a routine one to stay.
	routineReach = 3
)

// A layout is how a line is set out, whatever it says in between.
type layout struct {
	indent     int
	start, end string
}

// layoutOf returns the marks around a line's words. A line that neither starts
// nor ends with a mark has no layout.
func layoutOf(text string) (layout, bool) {
	words := strings.Fields(text)
	if len(words) < minLayoutWords {
		return layout{}, false
	}
	found := layout{indent: scan.Indent(text), start: markOf(words[0]) + markOf(words[1]), end: markOf(words[len(words)-1])}
	return found, found.start+found.end != ""
}

// markOf returns a word without its digits, unless it starts with a letter.
func markOf(word string) string {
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

// markRoutine finds the lines that an unknown runner prints for each test: many
// have one layout, and the few that alarm do so only by a word of a test's name.
func markRoutine(lines []line) {
	byLayout := map[layout][]*line{}
	for i := range lines {
		line := &lines[i]
		if line.Claimed || signals.IsTimed(line.Body()) {
			continue
		}
		if found, ok := layoutOf(line.Body()); ok {
			byLayout[found] = append(byLayout[found], line)
		}
	}
	for _, alike := range byLayout {
		if !isRoutine(alike) {
			continue
		}
		for _, line := range alike {
			if !statesFailure(line) {
				line.routine = true
				line.own = min(line.own, saysUneasy)
			}
		}
	}
}

func isRoutine(alike []*line) bool {
	calm := 0
	for _, line := range alike {
		if line.own < saysUneasy {
			calm++
		}
	}
	return len(alike) >= minRoutineLines && float64(calm) >= minCalmShare*float64(len(alike))
}

// statesFailure reports whether a line does more than use a word of failure.
func statesFailure(line *line) bool {
	isError := line.Level >= pipeline.Error || line.WrapUp
	isMarked := line.Mark != pipeline.NoMark || logs.IsFailureMark(line.Body())
	return isError || isMarked || line.own > saysAlarming
}

// dropRoutine leaves out the routine lines that only others like them stand
// near, except the last, which say how far the run got.
func dropRoutine(lines []line) {
	isTelling := func(l line) bool { return !l.routine && !l.blank && l.own >= saysUneasy }
	for i := range max(len(lines)-2*routineReach, 0) {
		around := lines[max(i-routineReach, 0) : i+routineReach+1]
		if lines[i].routine && !slices.ContainsFunc(around, isTelling) {
			lines[i].factor = 0
		}
	}
}
