package sinks

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/pith/pith/internal/failure"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	// fewCauses is how many causes get more than their message and place at any budget.
	fewCauses = 4
	// frameSize is about what the header, the counts and the footer take.
	frameSize = 300
)

// causesOf returns the causes of failed tests, those with news first, then the largest.
func causesOf(tests []*pipeline.Group) []*pipeline.FailureCause {
	tests = slices.Clone(tests)
	slices.SortStableFunc(tests, func(a, b *pipeline.Group) int { return cmp.Or(byNews(a, b), sizeOfCause(b)-sizeOfCause(a)) })
	var causes []*pipeline.FailureCause
	seen := map[*pipeline.FailureCause]bool{}
	for _, test := range tests {
		cause := test.Cause
		if cause == nil {
			cause = &pipeline.FailureCause{Tests: []*pipeline.Group{test}, Example: test}
		}
		if !seen[cause] {
			seen[cause] = true
			causes = append(causes, cause)
		}
	}
	return causes
}

func sizeOfCause(test *pipeline.Group) int {
	if test.Cause == nil {
		return 1
	}
	return len(test.Cause.Tests)
}

// selectorOf returns "g3" or "g3-40", or "" if the tests cover no input.
func selectorOf(tests []*pipeline.Group) string {
	first, last := 0, 0
	for _, test := range tests {
		first = cmp.Or(first, test.Number)
		last = max(last, test.Number)
	}
	switch first {
	case 0:
		return ""
	case last:
		return "g" + strconv.Itoa(first)
	}
	return "g" + strconv.Itoa(first) + "-" + strconv.Itoa(last)
}

// failures lists the failed tests by cause. If a line for each cause fits beside the
// first few messages, those lines come first. If not, a cause is worth a line only with its message.
func (l *layout) failures() *pipeline.Node {
	tests := l.listed(pipeline.Fail)
	causes := causesOf(tests)
	section := countedTitle("FAILED", l.countFailed(tests, len(causes)))
	section.EditStyle().Tone = pipeline.Bad
	entries, size := map[*pipeline.FailureCause]*causeEntry{}, frameSize
	for turn, cause := range inTurn(causes, l.budget/shortestLine) {
		entry := &causeEntry{
			layout: l, FailureCause: cause, reading: failure.Read(cause.Example), turn: turn,
			hasFewTests: len(tests) <= pipeline.FewTests, hasFewCauses: len(causes) <= fewCauses,
		}
		entry.node = entry.heading()
		entries[cause] = entry
		size += lineSize(lineOf(entry.node, referrerOf(l.Summary)), "")
		if turn < fewCauses && len(cause.Tests) == 1 { // Names alone explain nothing.
			size += lineSize(detailIndent+messageOf(entry.reading, entry.reading.Gist, l.lineWidth()), "")
		}
	}
	for _, cause := range causes {
		if entry := entries[cause]; entry != nil {
			entry.fill(size <= l.budget)
			section.Children = append(section.Children, entry.node)
		}
	}
	return section
}

// inTurn returns at most limit causes, in the order that they deserve showing.
func inTurn(causes []*pipeline.FailureCause, limit int) []*pipeline.FailureCause {
	newest := map[*pipeline.FailureCause]*pipeline.Group{}
	for _, cause := range causes {
		newest[cause] = slices.MinFunc(cause.Tests, byNews)
	}
	causes = slices.Clone(causes)
	slices.SortStableFunc(causes, func(a, b *pipeline.FailureCause) int { return cmp.Or(byNews(newest[a], newest[b]), a.Turn-b.Turn) })
	return causes[:min(len(causes), limit)]
}

// countFailed accounts for the difference between the tests listed and the line of counts.
func (l *layout) countFailed(tests []*pipeline.Group, causes int) string {
	repeats, parents := -len(tests), 0
	for _, test := range tests {
		repeats += test.Count
	}
	for _, group := range l.Groups {
		if group.Role == pipeline.Parent && group.Level == pipeline.Fail {
			parents += group.Count
		}
	}
	count, missing := words.Number(len(tests)), l.Counts.Failed-len(tests)
	if missing > 0 && parents > 0 {
		count += " and " + words.Count(min(parents, missing), "parent test")
		missing -= min(parents, missing)
	}
	if missing > 0 && repeats > 0 {
		count += " and " + words.Count(min(repeats, missing), "repeat")
		missing -= min(repeats, missing)
	}
	if missing != 0 { // Such as a test that fails again in its teardown.
		count += " named, " + words.Number(l.Counts.Failed) + " counted by the runner"
	}
	if causes < len(tests) {
		count += ", " + words.Count(causes, "cause")
	}
	return count
}
