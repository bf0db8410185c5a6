package stages

import (
	"cmp"
	"math"
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// The model behind docs/ranking.md. A line's score is what it says itself, plus
// what the lines around it say, plus its nearness to the end.
const (
	// What a line says itself.
	saysFatal    = 50.0
	saysError    = 45.0
	saysAlarming = 30.0
	// saysLogged is for an error in a program's own log, as tests provoke them.
	saysLogged  = 26.0
	saysPlace   = 14.0
	saysUneasy  = 12.0
	saysWarning = 6.0
	// saysRemark is for each grade of alarm in a warning or a line of information.
	saysRemark = 4.0
	// firstErrorBonus is for the first error of a step, which later ones often follow from.
	firstErrorBonus = 12.0

	// Of a line's score, the next line gets this share, and so on: an
	// explanation follows its error further than it precedes it.
	shareAfter  = 0.84
	shareBefore = 0.66
	// dullShare is what gets past a line that is not worth showing.
	dullShare = 0.98
	// nearShare is what the neighbours add to a line that has a score of its own.
	nearShare = 0.35

	// The last line gets endScore, and each line before it endShare of the next one's.
	endScore = 28.0
	endShare = 0.93
	// A line's own score sinks to farShare over about farLines from the end.
	farShare = 0.55
	farLines = 150.0

	// Factors for lines that are less likely to be the cause.
	outsideStep   = 0.25
	beforeCommand = 0.8
	otherLane     = 0.4
	routine       = 0.25
	libraryFrame  = 0.45
	alreadyRead   = 0.8
	passedOver    = 0.4
	repeated      = 0.6
	manyCopies    = 4
	inRun         = 0.88
	longRun       = 0.3
	underHeading  = 0.96
)

// passesOn returns the share of a neighbour's score that gets past the line.
func (w *witness) passesOn(share float64) float64 {
	if w.dull {
		return dullShare
	}
	// Distance is in bytes, since that is what showing the way there costs.
	const short, usual, long = 20, 70, 200
	return math.Pow(share, float64(min(max(len(w.text), short), long))/usual)
}

func (w *witness) score() float64 {
	return w.factor * (max(w.own, w.near) + nearShare*min(w.own, w.near) + w.end)
}

// says returns the score of what a line says itself.
func says(w *witness, alarm pipeline.Alarm) float64 {
	text := w.body()
	level := logs.Level(text)
	if w.group != nil {
		level = max(level, w.group.Level)
	}
	_, _, isPlaced := scan.Place(scan.Unindent(text))
	switch {
	case logs.IsSuccess(text) && level < pipeline.Error || w.mark == pipeline.Command || trace.IsFrame(text):
		return 0
	case logs.IsWrapUp(text):
		return saysAlarming
	case level < pipeline.Error && scan.Contains(text, " FAILED", " FAIL ") && !isTimed(text):
		return saysError // A runner may log its results as information.
	case level == pipeline.Warn && alarm < pipeline.Fatal:
		return saysWarning + saysRemark*float64(alarm)
	case level == pipeline.Info && alarm < pipeline.Fatal:
		return saysRemark * float64(alarm)
	case alarm == pipeline.Alarming && countsFailures(text):
		return saysError
	case level >= pipeline.Error && isTimed(text):
		return saysLogged
	case alarm == pipeline.Fatal:
		return saysFatal
	case level >= pipeline.Error || w.mark > pipeline.JobName && w.mark != pipeline.FoldEnd && alarm > pipeline.Calm || w.mark == pipeline.Flagged:
		return saysError
	case alarm == pipeline.Alarming || logs.IsFailureMark(text):
		return saysAlarming
	case isPlaced:
		return saysPlace + saysUneasy*float64(alarm)
	}
	return saysUneasy * float64(alarm)
}

// countsFailures reports whether text is a tool's summary: "Found 3 errors".
func countsFailures(text string) bool {
	for word, count := range scan.Tally(text) {
		if count > 0 && scan.HasPrefix(word, "error", "fail") {
			return true
		}
	}
	return false
}

// weighStep sets what depends on a line's place in the step that failed.
func weighStep(step []witness) {
	failedLane := ""
	for i := range step {
		if w := &step[i]; w.laneWidth > 0 && w.text[0] == '#' && strings.HasPrefix(w.body(), "ERROR") {
			failedLane = w.text[:strings.IndexByte(w.text, ' ')+1]
		}
	}
	distance, end, factor := 0.0, endScore, 1.0
	var first *witness
	for i := len(step) - 1; i >= 0; i-- {
		w := &step[i]
		looks := likelihood(w, failedLane)
		w.factor = factor * looks
		w.dull = looks < alreadyRead
		w.routine = looks <= routine
		if w.blank {
			w.factor = 0
			w.dull = false
			continue
		}
		w.own *= farShare + (1-farShare)*math.Exp(-distance/farLines)
		w.end, end = end, end*w.passesOn(endShare)
		// Lines that were not recalled count for distance too.
		distance++
		if i > 0 {
			distance += float64(w.number - step[i-1].number - 1)
		}
		isLaneStart := failedLane != "" && strings.HasPrefix(w.text, failedLane+"[")
		if w.mark == pipeline.Command && factor == 1 || isLaneStart {
			w.end = max(w.end, saysAlarming)
		}
		if w.mark == pipeline.Command && distance > tinyStep {
			factor = beforeCommand
		}
		if w.own >= saysError*farShare && w.factor >= beforeCommand*alreadyRead {
			first = w
		}
	}
	if first != nil {
		first.own += firstErrorBonus
	}
}

// likelihood is below 1 for lines whose looks speak against their being the cause.
func likelihood(w *witness, failedLane string) float64 {
	text, factor := w.body(), 1.0
	switch {
	case w.routine, w.own < saysAlarming && (logs.IsSuccess(text) || logs.IsProgress(text)), logs.IsAdvice(text):
		factor = routine
	case trace.IsLibraryFrame(text):
		factor = libraryFrame
	case w.claimed && !w.explains && w.own < saysAlarming:
		factor = passedOver
	case w.copies >= manyCopies && w.own < saysAlarming, w.mark == pipeline.Command && scan.HasPrefix(text, "+ echo ", "+ [", "+ set ", "+ export "):
		factor = repeated
	case w.claimed:
		factor = alreadyRead
	}
	if failedLane != "" && w.laneWidth > 0 && w.text[0] == '#' && !strings.HasPrefix(w.text, failedLane) {
		factor *= otherLane
	}
	return factor
}

// spread gives each line a share of what its neighbours say. What is frequent
// in this log says less.
func spread(witnesses []witness) {
	run, heading := 1.0, -1
	for i := range witnesses {
		w := &witnesses[i]
		follows := i > 0 && witnesses[i-1].number == w.number-1
		// In a run of lines that all say "error", the first say what it is.
		run *= inRun
		if !follows || w.own == 0 || w.blank || !strings.HasPrefix(w.body(), labelOfLine(witnesses[i-1].body())) {
			run = 1
		}
		w.own *= max(run, longRun) / (1 + math.Log2(float64(max(w.count, 1)))/8)
		// What is listed under "Failed tests:" is as telling as that line.
		switch {
		case heading >= 0 && follows && !w.blank && scan.Indent(w.body()) > scan.Indent(witnesses[heading].body()):
			w.near = witnesses[heading].own * math.Pow(underHeading, float64(i-heading-1))
		case w.own > saysUneasy && strings.HasSuffix(strings.TrimSpace(w.text), ":"):
			heading = i
		default:
			heading = -1
		}
	}
	pass := func(order func(int) int, share float64) {
		carried, last := 0.0, 0
		for i := range witnesses {
			w := &witnesses[order(i)]
			carried *= w.passesOn(share) * math.Pow(share, math.Abs(float64(w.number-last))-1)
			w.near = max(w.near, carried)
			last = w.number
			carried = max(carried, w.own*min(w.factor/alreadyRead, 1))
		}
	}
	pass(func(i int) int { return i }, shareAfter)
	pass(func(i int) int { return len(witnesses) - 1 - i }, shareBefore)
}

// labelOfLine returns a line's first word with the space after it.
func labelOfLine(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return cmp.Or(word, "\n") + " "
}

// dampRepeats lowers each line for the better lines of its kind, and more for
// those that are the same to the letter.
func dampRepeats(witnesses []witness) {
	const perKind, perCopy = 0.8, 0.4
	order := byScore(witnesses)
	kinds, copies := map[uint64]float64{}, map[string]float64{}
	for _, w := range order {
		text := strings.TrimSpace(w.body())
		w.factor *= math.Pow(perKind, kinds[w.kind]) * math.Pow(perCopy, copies[text])
		kinds[w.kind]++
		copies[text]++
	}
}
