package sinks

import (
	"slices"
	"strings"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// earlyNewLines is how many new lines are shown as surely as a failure's message.
const earlyNewLines = 20

// newLinesToShow returns the lines that the last run did not print, where they
// are the news. Those of a new failure in a job, or of a log that has moved on, are not.
func (l *layout) newLinesToShow() []pipeline.Quote {
	c := l.Changes
	switch {
	case c == nil:
		return nil
	case l.Transcript.IsJob && (!l.failed || l.failsAnew()):
		return nil
	case !l.Has(pipeline.Tests, pipeline.Build) && (l.failsAnew() || len(c.NewLines)+c.MoreLines > 2*earlyNewLines):
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.NewLines), func(line pipeline.Quote) bool {
		return l.statesFigure(line.Line) || isNoise(line.Text) || !l.isInFailedStep(line.Line)
	})
}

// failsAnew reports whether the run has a failure or an error that the last one did not.
func (l *layout) failsAnew() bool {
	return len(l.Changes.New) > 0 || l.turnedRed()
}

func (l *layout) turnedRed() bool { return l.failed && l.Changes.BasePassed }

func (l *layout) isInFailedStep(line int) bool {
	steps := l.Transcript.FailedSteps
	return len(steps) == 0 || slices.ContainsFunc(steps, func(step pipeline.Step) bool { return step.Lines.Holds(line) })
}

// newLines lists the new lines that no section above has, and brings those forward that one has.
func (l *layout) newLines() *pipeline.Node {
	lines := l.newLinesToShow()
	if len(lines) == 0 {
		return &pipeline.Node{WithChildren: true}
	}
	section := referringTitle("NEW LINES", "", pipeline.LineRange{First: max(lines[0].Line, 1), Last: max(lines[len(lines)-1].Line, 1)})
	byLine := map[int]*pipeline.Node{}
	for nth, line := range lines {
		rank := rankLastLines + nth
		if nth < earlyNewLines && !l.failsAnew() {
			rank = rankMatches + nth
		}
		above := l.quoted[line.Line]
		switch {
		case above != nil && l.shows(above, line):
			above.Rank = min(above.Rank, rank)
		case l.failsAnew() && (above != nil || l.isInSection(line.Line)):
		default:
			node := l.indented(strings.TrimSpace(line.Text), rank)
			l.quoted[line.Line] = node
			byLine[line.Line] = node
			section.Children = append(section.Children, node)
		}
	}
	section.Items = len(section.Children) + l.Changes.MoreLines
	for i, child := range section.Children {
		child.From = i
		child.To = i + 1
	}
	section.Gap = func(gap pipeline.Gap) string {
		return "  " + pipeline.Ellipsis + " " + words.Number(gap.Count) + " more"
	}
	l.standForOnlyLines(byLine)
	return section
}

// shows reports whether a node has a line's words, and does not only stand for it.
func (l *layout) shows(node *pipeline.Node, line pipeline.Quote) bool {
	const compared = 24
	text := strings.TrimSpace(line.Text)
	start, end := text[:min(len(text), compared)], text[max(len(text)-compared, 0):]
	return strings.Contains(node.Text, start) || strings.Contains(node.Text, end)
}

// changedCounts writes "errors 67 → 49, passed 300 → 1".
func (l *layout) changedCounts() string {
	was := l.Changes.BaseCounts
	if was == nil || l.turnedRed() {
		return ""
	}
	change := func(name string, before, now int) string {
		if before == now {
			return ""
		}
		return name + " " + words.Number(before) + " → " + words.Number(now)
	}
	now := l.Counts
	var tests, errors, failed, skipped string
	// Output that counts only its failures does not say how many tests there are.
	if was.Passed+now.Passed > 0 {
		tests = change("tests", was.Passed+was.Failed+was.Skipped, now.Passed+now.Failed+now.Skipped)
	}
	// The lists of changes already account for counts that rise from nothing or fall to it.
	if was.Errors > 0 && now.Errors > 0 {
		errors = change("errors", was.Errors, now.Errors)
	}
	if len(l.Changes.New)+len(l.Changes.Fixed)+len(l.Changes.NotRun) == 0 {
		failed = change("failed", was.Failed, now.Failed)
	}
	if now.TestCounts != (pipeline.TestCounts{}) || tests == "" {
		skipped = change("skipped", was.Skipped, now.Skipped)
	}
	return words.Join(", ", tests, failed, skipped, errors)
}

// otherNews writes what has changed beside the failures: counts, figures and lines.
func (l *layout) otherNews() string {
	c := l.Changes
	var figures, lines string
	if c.Figures > 0 {
		figures = words.Count(c.Figures, "figure") + " changed"
	}
	if count := len(c.NewLines) + c.MoreLines; count > 0 && !l.failsAnew() && c.Figures == 0 {
		lines = words.Count(count, "new line")
	}
	return words.Join(", ", l.changedCounts(), figures, lines)
}
