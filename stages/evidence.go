package stages

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/pipeline"
)

// A witness is a line being weighed as evidence.
type witness struct {
	recalled
	// group is set for the first line of a group.
	group *group
	// kind is the same for lines that differ only in numbers. Count is how many
	// lines of the input are of that kind.
	kind  uint64
	count int
	// factor scales all that the line gets.
	factor         float64
	own, near, end float64
	// copies is how many of the recalled lines have its very text.
	copies int
	// explains says that a format has read it as part of a failure or an error.
	explains bool
	// dull says that it is not worth showing, so it adds little to a distance.
	dull, blank bool
	// routine says that it is set out like many lines that report no failure.
	routine bool
}

func (w *witness) body() string { return w.text[min(w.laneWidth, len(w.text)):] }

// isBlank reports whether a line says nothing, but perhaps its level.
func isBlank(text string) bool {
	if tag, rest, _ := strings.Cut(text, "]"); strings.HasPrefix(tag, "[") && logs.Named(tag[1:]) != pipeline.Unrated {
		text = rest
	}
	return strings.TrimSpace(text) == "" || ci.IsBookkeeping(text) || scan.IsRuler(text) && !strings.Contains(text, "^")
}

// weighEvidence scores the lines of the steps in focus, and further back, the
// first line of each group.
func (g *grouper) weighEvidence(groups []*group) []pipeline.Evidence {
	slices.SortFunc(g.troubled, func(a, b pipeline.Span) int { return cmp.Compare(a.Start, b.Start) })
	witnesses := g.witnesses(groups)
	job := &g.scene.job
	calmRoutines(witnesses)
	for _, step := range job.focus() {
		from, _ := slices.BinarySearchFunc(witnesses, step.first, atLine)
		to, _ := slices.BinarySearchFunc(witnesses, step.last+1, atLine)
		weighStep(witnesses[from:max(from, to)])
	}
	for i := range witnesses {
		if w := &witnesses[i]; job.isScript(w.number) || job.isSure && job.isAside(w.number, w.number, w.text) ||
			!job.framed && (trace.IsLibraryFrame(w.body()) || trace.IsElision(scan.Unindent(w.body()))) {
			w.factor = 0
			w.own = 0
		}
	}
	spread(witnesses)
	if !job.framed {
		dropRoutine(witnesses)
	}
	dampRepeats(witnesses)
	return g.best(witnesses)
}

func atLine(w witness, number int) int { return cmp.Compare(w.number, number) }

func (g *grouper) witnesses(groups []*group) []witness {
	size := 0
	for _, step := range g.scene.job.focus() {
		size += len(step.end)
	}
	var (
		masker    masker
		buffer    []byte
		witnesses = make([]witness, 0, size+size/4)
		counts    = make(map[uint64]int, size)
		index     = make(map[int]int, size)
		copies    = make(map[string]int, size)
	)
	for _, step := range g.scene.job.focus() {
		for _, line := range step.end {
			if _, seen := index[line.number]; !seen {
				w := witness{recalled: line, factor: outsideStep}
				buffer = masker.append(buffer[:0], strings.TrimSpace(w.body()))
				w.kind, w.own, index[line.number] = xxh3.Hash(buffer), says(&w, scan.Alarm(w.body())), len(witnesses)
				w.blank = isBlank(w.body())
				witnesses = append(witnesses, w)
				counts[w.kind]++
				copies[w.body()]++
			}
		}
	}
	for i := range witnesses {
		w := &witnesses[i]
		w.count, w.copies, w.explains = counts[w.kind], copies[w.body()], w.claimed && g.explains(w.offset)
	}
	failedTests := 0
	for i, group := range groups {
		at, recalls := index[group.Heading.Line]
		if group.Level == pipeline.Fail {
			failedTests++
		}
		switch {
		case group.Bulk || group.Level == pipeline.Keep || group.Heading.Line == 0:
		case recalls:
			witnesses[at].group, witnesses[at].count = group, max(witnesses[at].count, group.Count)
		case g.scene.job.isSure && group.Aside, group.Level == pipeline.Fail && failedTests > g.shownKinds():
		case isNearAlarm(groups, i):
			w := witness{recalled: recalled{text: group.Heading.Text, number: group.Heading.Line}, group: group, kind: group.key, count: group.Count, factor: outsideStep}
			w.claimed = group.Claimed()
			w.explains = group.Level >= pipeline.Error
			w.own = says(&w, group.Alarm)
			w.blank = isBlank(w.text)
			index[w.number] = len(witnesses)
			witnesses = append(witnesses, w)
		}
	}
	slices.SortFunc(witnesses, func(a, b witness) int { return atLine(a, b.number) })
	return witnesses
}

// explains reports whether a byte is part of a failure or an error.
func (g *grouper) explains(offset int64) bool {
	after := sort.Search(len(g.troubled), func(i int) bool { return g.troubled[i].Start > offset })
	return after > 0 && offset < g.troubled[after-1].End
}

func isNearAlarm(groups []*group, at int) bool {
	return slices.ContainsFunc(groups[max(at-kindsAfterAlarm, 0):min(at+kindsBeforeAlarm+1, len(groups))], (*group).isAlarm)
}

func byScore(witnesses []witness) []*witness {
	order := make([]*witness, 0, len(witnesses))
	for i := range witnesses {
		if !witnesses[i].blank {
			order = append(order, &witnesses[i])
		}
	}
	slices.SortStableFunc(order, func(a, b *witness) int { return cmp.Compare(math.Round(b.score()), math.Round(a.score())) })
	return order
}

// best returns as many of the top lines as could fit, with the blank ones that
// follow them, and gives the groups their scores.
func (g *grouper) best(witnesses []witness) (evidence []pipeline.Evidence) {
	order := byScore(witnesses)
	chosen := map[*witness]bool{}
	for _, w := range order[:min(len(order), max(g.options.Budget, 4096)/16)] {
		chosen[w] = w.score() >= 1
	}
	follows := false
	for i := range witnesses {
		w := &witnesses[i]
		score := int(math.Round(w.score()))
		if w.group != nil {
			w.group.Score = score
		}
		follows = chosen[w] || follows && w.blank
		if chosen[w] {
			evidence = append(evidence, pipeline.Evidence{Quote: pipeline.Quote{Text: g.mask(w.text), Line: w.number}, Score: score, Claimed: w.claimed, Explains: w.explains})
		} else if follows {
			evidence = append(evidence, pipeline.Evidence{Quote: pipeline.Quote{Line: w.number}})
		}
	}
	return evidence
}
