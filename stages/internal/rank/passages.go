package rank

import (
	"container/heap"
	"math"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A line that says this much itself can start a passage. Any other line is
// shown only beside one that is, so that a report has no scraps.
const startsPassage = 12.0

// indentedShare is what each line under another keeps of the worth of the one before.
const indentedShare = 0.97

// growPassages returns up to limit lines as evidence, the best first. Each
// starts a passage, or goes on from a line that comes before it in the list.
func growPassages(lines []line, limit int, explained bool) []*line {
	queue := &lineQueue{}
	for i := range lines {
		if line := &lines[i]; line.isShowable() && line.startsPassage {
			line.queued = true
			line.worth = line.score()
			line.margin = scan.Indent(line.Body())
			queue.lines = append(queue.lines, queuedLine{line, i})
		}
	}
	heap.Init(queue)
	var picked []*line
	for queue.Len() > 0 && len(picked) < limit {
		best, _ := heap.Pop(queue).(queuedLine)
		picked = append(picked, best.line)
		if best.endsPassage {
			continue
		}
		for _, direction := range [...]int{1, -1} {
			for _, at := range neighbours(lines, best.index, direction) {
				next := &lines[at]
				if next.says == 0 {
					next.calmRun = best.calmRun + 1
				}
				if explained && next.calmRun > maxCalm(direction) {
					continue
				}
				next.queued = true
				next.follows = best.Number
				next.worth = min(next.score(), best.worth)
				next.margin = scan.Indent(next.Body())
				if at == best.index+1 && next.margin > best.margin && !next.dull {
					// What is indented under a line is the rest of what it says.
					next.worth = max(next.worth, best.worth*indentedShare)
					next.margin = best.margin
				}
				heap.Push(queue, queuedLine{next, at})
			}
		}
	}
	return picked
}

// maxCalm is how many lines that say nothing a passage has at either end, once
// the cause is known. What follows an error explains it more often than what precedes it.
func maxCalm(direction int) int {
	const before, after = 4, 10
	if direction < 0 {
		return before
	}
	return after
}

func (l *line) isShowable() bool { return !l.blank && !l.needless && l.score() >= 1 }

// neighbours returns the lines that a passage may go on with: the next one, and
// if that is dull, also the next that is not.
func neighbours(lines []line, from, direction int) (found []int) {
	for at := from + direction; at >= 0 && at < len(lines); at += direction {
		line := &lines[at]
		if line.Number != lines[at-direction].Number+direction {
			break
		}
		if !line.isShowable() {
			continue
		}
		if line.queued {
			break
		}
		if !line.dull {
			return append(found, at)
		}
		if len(found) == 0 {
			found = append(found, at)
		}
	}
	return found
}

// evidenceOf returns the picked lines in input order, with the blank ones that follow them.
func evidenceOf(summary *pipeline.Summary, lines []line, picked []*line) (evidence []pipeline.Evidence) {
	for i, line := range picked {
		line.order = i + 1
	}
	afterPicked := false
	for i := range lines {
		switch line := &lines[i]; {
		case line.order > 0:
			afterPicked = true
			evidence = append(evidence, pipeline.Evidence{
				Quote: pipeline.Quote{Text: line.shownText(summary), Line: line.Number},
				Score: int(math.Round(line.worth)), Order: line.order, Follows: line.follows,
				Claimed: line.Claimed, Explains: line.Explains,
			})
		case afterPicked && line.blank:
			evidence = append(evidence, pipeline.Evidence{Quote: pipeline.Quote{Line: line.Number}})
		default:
			afterPicked = false
		}
	}
	return evidence
}

type queuedLine struct {
	*line
	index int
}

// A lineQueue is a heap with the best line on top, and of two equal ones the later.
type lineQueue struct{ lines []queuedLine }

func (q *lineQueue) Len() int      { return len(q.lines) }
func (q *lineQueue) Swap(i, j int) { q.lines[i], q.lines[j] = q.lines[j], q.lines[i] }

func (q *lineQueue) Less(i, j int) bool {
	a, b := q.lines[i], q.lines[j]
	return a.worth > b.worth || a.worth == b.worth && a.index > b.index
}

func (q *lineQueue) Push(element any) {
	line, _ := element.(queuedLine)
	q.lines = append(q.lines, line)
}

func (q *lineQueue) Pop() any {
	last := q.lines[len(q.lines)-1]
	q.lines = q.lines[:len(q.lines)-1]
	return last
}
