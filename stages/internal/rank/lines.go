package rank

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/normalize"
	"github.com/pith/pith/stages/internal/signals"
)

// maxFailedTests is how many failed tests further back are candidates.
const maxFailedTests = 2000

// A line is a candidate that is being scored.
type line struct {
	pipeline.Candidate
	// group is set for the first line of a group.
	group *pipeline.Group
	// fromGroup says that the text is the group's, and so has been rewritten.
	fromGroup bool
	// kind is the same for lines that differ only in numbers. Count is how many
	// lines of the input are of that kind, and copies how many have its very text.
	kind          uint64
	count, copies int

	// The score is what the line says itself, what its neighbours say, and its
	// nearness to the end. Factor scales all three.
	own, near, end, factor float64
	// least is a floor under the score.
	least float64
	// dull says that it is not worth showing, so it adds little to a distance.
	dull, blank bool
	// routine says that it is set out like many lines that report no failure.
	routine bool
	// says is its own score, however far or frequent it is.
	says float64
	// spareFrame says that it is a frame of a trace that the reader can do without.
	spareFrame, innermostFrame bool
	// statesFigure says that it is a benchmark's result or coverage, which has a section of its own.
	statesFigure bool
	// known says that a green run printed its kind too.
	known bool
	// inOtherLane says that it is from a step of a Docker build that did not fail.
	inOtherLane bool
	// isLast says that it ends its step, or is the step's last command.
	isLast bool

	// needless says that it is not shown, whatever its score.
	needless, startsPassage, endsPassage bool
	queued                               bool
	// worth is its score, but no more than that of the line which it follows.
	worth          float64
	follows, order int
	// margin is the indentation of the line that it stands under, or else its own.
	margin int
	// calmRun counts the lines that say nothing, from the last that did up to this one.
	calmRun int
}

// statesError reports whether its words are those of a failure.
func (l *line) statesError() bool { return l.says >= saysLogged }

func byNumber(l line, number int) int { return cmp.Compare(l.Number, number) }

func (l *line) shownText(summary *pipeline.Summary) string {
	if l.fromGroup {
		return l.Text
	}
	return summary.Rewrite(strings.Clone(l.Text))
}

// isBlank reports whether a line says nothing, but perhaps its level.
func isBlank(text string) bool {
	if tag, rest, _ := strings.Cut(text, "]"); strings.HasPrefix(tag, "[") && logs.Named(tag[1:]) != pipeline.Unrated {
		text = rest
	}
	isDecoration := scan.IsRuler(text) && !pointsAtColumn(text)
	return strings.TrimSpace(text) == "" || ci.IsBookkeeping(text) || isDecoration
}

// pointsAtColumn reports whether a ruler marks a place that a report would show. In minified code it is too far out.
func pointsAtColumn(ruler string) bool {
	const maxColumn = 240
	at := strings.IndexByte(ruler, '^')
	return at >= 0 && at < maxColumn
}

// markFigures finds the lines of benchmarks and coverage in the output of one command.
func markFigures(summary *pipeline.Summary, lines []line) {
	if summary.Transcript.IsJob {
		return
	}
	for _, stated := range summary.Figures.Lines {
		from, _ := slices.BinarySearchFunc(lines, stated.First, byNumber)
		for i := from; i < len(lines) && stated.Holds(lines[i].Number); i++ {
			lines[i].statesFigure = !lines[i].statesError()
		}
	}
}

// linesOf returns the transcript's candidates, and the first lines of the groups
// further back that stand near an alarm, in input order.
func linesOf(summary *pipeline.Summary) []line {
	candidates := summary.Transcript.Candidates
	lines := linesOfCandidates(candidates)
	failedTests, taken := 0, map[int]bool{}
	for i, group := range summary.Groups {
		number := group.Heading.Line
		at, isCandidate := slices.BinarySearchFunc(lines[:len(candidates)], number, byNumber)
		if group.Level == pipeline.Fail {
			failedTests++
		}
		switch {
		case group.Bulk || group.Level == pipeline.Keep || number == 0:
		case isCandidate:
			lines[at].group = group
			lines[at].count = max(lines[at].count, group.Count)
		case summary.Transcript.StepsKnown && group.Aside:
		case group.Level == pipeline.Fail && failedTests > maxFailedTests:
		case !taken[number] && isNearAlarm(summary.Groups, i):
			taken[number] = true
			lines = append(lines, lineOfGroup(group))
		}
	}
	if len(taken) > 0 {
		slices.SortFunc(lines, func(a, b line) int { return a.Number - b.Number })
	}
	return lines
}

func linesOfCandidates(candidates []pipeline.Candidate) []line {
	var normal []byte
	lines := make([]line, len(candidates))
	counts := make(map[uint64]int, len(candidates))
	copies := make(map[string]int, len(candidates))
	for i, candidate := range candidates {
		line, text := &lines[i], candidate.Body()
		normal = normalize.Append(normal[:0], strings.TrimSpace(text))
		line.Candidate = candidate
		line.factor = outsideStep
		line.kind = xxh3.Hash(normal)
		line.blank = isBlank(text)
		line.own = ownScore(&candidate, signals.Alarm(text, candidate.Rating))
		line.says = line.own
		counts[line.kind]++
		copies[text]++
	}
	for i := range lines {
		line := &lines[i]
		line.count = counts[line.kind]
		line.copies = copies[line.Body()]
	}
	return lines
}

func lineOfGroup(group *pipeline.Group) line {
	candidate := pipeline.Candidate{
		Text: group.Heading.Text, Number: group.Heading.Line,
		Rating:  pipeline.Rating{Level: group.Level, WrapUp: group.Role == pipeline.WrapUp},
		Claimed: group.Claimed(), Explains: group.Level >= pipeline.Error, Excluded: group.Echoed,
	}
	own := ownScore(&candidate, group.Alarm)
	return line{
		Candidate: candidate, says: own, group: group, fromGroup: true, kind: group.Fingerprint, count: group.Count,
		own: own, factor: outsideStep, blank: isBlank(candidate.Text),
	}
}

func isNearAlarm(groups []*pipeline.Group, at int) bool {
	first, last := max(at-signals.KindsAfterAlarm, 0), min(at+signals.KindsBeforeAlarm, len(groups)-1)
	return slices.ContainsFunc(groups[first:last+1], signals.IsAlarm)
}
