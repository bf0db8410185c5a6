package route

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A [formats.QuietHost] has no stretch yet while its tests run, so its guests
// are found afterwards. It prints a dot for each pass. If its count adds up only
// with the dots before another tool's output, one of its tests started that tool.

// isMark knows the bytes that stand for tests in a row of dots.
func isMark(c byte) bool {
	switch c {
	case '.', 'F', 'E', 's', 'x', 'X':
		return true
	}
	return false
}

func startsWithMark(text string) bool { return text != "" && isMark(text[0]) }

// A dotTally holds the dots that no runner has counted as its own.
type dotTally struct {
	dots int
	// hasNewDot says that one came after the last candidate had opened.
	hasNewDot bool
	// candidates are the tools' stretches that opened after the first of those dots.
	candidates []*stretch
}

// A candidate is what is known of a stretch that may be a quiet host's guest.
type candidate struct {
	// rowDots are those of its first line, if that may be its own row of marks.
	rowDots int
	passed  int
	// followsDot says that a dot has come since the candidate before, as one does when a guest's test passes.
	followsDot bool
}

// leadingDots counts the dots among the marks that start a line, unless they start a path.
func leadingDots(text string) (dots int, isRow bool) {
	rest := text[scan.Skip(text, 0, isMark):]
	if strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, `\`) {
		return 0, false
	}
	return strings.Count(text[:len(text)-len(rest)], "."), rest == "" || rest[0] == ' '
}

// addLine counts the dots of a line that the log took, that opens a stretch or that is glued.
func (t *dotTally) addLine(text string) {
	if startsWithMark(text) {
		dots, _ := leadingDots(text)
		t.dots += dots
		t.hasNewDot = t.hasNewDot || dots > 0
	}
}

// candidateAt returns nil if a stretch that opens at the line follows no dot.
func (t *dotTally) candidateAt(text string) *candidate {
	dots, isRow := leadingDots(text)
	if t.dots+dots == 0 || len(t.candidates) >= maxGuests {
		return nil
	}
	if isRow {
		return &candidate{rowDots: dots}
	}
	return &candidate{}
}

// admit makes the stretch's records a round, so that they can be withdrawn.
func (t *dotTally) admit(s *stretch, c *candidate, firstLine string) {
	s.candidate = c
	s.out.StartOver()
	t.addLine(firstLine)
	c.followsDot = t.hasNewDot
	t.hasNewDot = false
	t.candidates = append(t.candidates, s)
}

// countingPasses wraps the function that sends the candidate's records.
func (c *candidate) countingPasses(send func(*pipeline.Record)) func(*pipeline.Record) {
	return func(record *pipeline.Record) {
		if record.Role == pipeline.Test && record.Level == pipeline.Pass {
			c.passed++
		}
		if record.Body != nil && record.Ending != nil {
			c.passed += record.Ending.Unnamed.Passed
		}
		send(record)
	}
}

// settleDots takes a closed candidate's own dots off the tally. If it is a quiet
// host and they are all its own, the other candidates were its guests.
func (r *router) settleDots(lane *lane, closed *stretch) {
	tally := &lane.tally
	passed := closed.candidate.passed
	own := min(passed, closed.candidate.rowDots)
	if closed.hasFinishedQuietly() {
		own = passed
		if closed.candidate.followsDot && passed == tally.dots {
			closed.guests = tally.takeCandidatesBefore(closed)
			r.withdrawGuests(lane, closed)
		}
	}
	tally.dots -= own
	if tally.dots <= 0 {
		*tally = dotTally{}
	}
}

func (t *dotTally) takeCandidatesBefore(host *stretch) []*stretch {
	all := t.candidates
	t.candidates = nil
	return all[:max(slices.Index(all, host), 0)]
}

func (s *stretch) hasFinishedQuietly() bool {
	defer s.plugin.recoverPanic()
	host, ok := s.parser.(formats.QuietHost)
	return ok && host.FinishedQuietly()
}
