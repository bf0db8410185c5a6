package sinks

import (
	"iter"
	"slices"
	"strings"

	"github.com/pith/pith/pipeline"
)

// dropsContent reports whether an allocated report leaves out more of a small
// input than the tool's own noise. Within a failure or an error, the tool's
// format has already told the two apart.
func (l *layout) dropsContent(report *Page) bool {
	shown := map[string]bool{}
	collectShown(report.Root, shown)
	inDiagnostic := l.shownDiagnosticLines()
	lines := l.Transcript.Unread
	if l.Has(pipeline.Tests) {
		// A runner's format also takes what passing tests print.
		lines = l.Transcript.UnreadOrPassing
	}
	if lines == nil {
		return false
	}
	if !l.failed && countsFailures(lines) {
		return false // Whole, the run would read as failed.
	}
	for quote := range withoutNoise(lines) {
		isShown := shown[oneSpaced(quote.Text)] || inDiagnostic[quote.Line]
		if !isShown && !l.statesFigure(quote.Line) && !l.namesFailure(quote.Text) {
			return true
		}
	}
	return false
}

var failureCount = anyAtStart(`Tests?:? +[1-9]\d* failed`)

func countsFailures(lines iter.Seq[pipeline.Quote]) bool {
	for quote := range lines {
		if failureCount().MatchString(quote.Text) {
			return true
		}
	}
	return false
}

// namesFailure reports whether a line is a runner's mention of one of the first failed tests.
func (l *layout) namesFailure(text string) bool {
	const maxTried = 200
	return slices.ContainsFunc(l.Groups[:min(len(l.Groups), maxTried)], func(g *pipeline.Group) bool {
		return g.Level == pipeline.Fail && !g.Bulk && strings.Contains(text, g.Text)
	})
}

func collectShown(node *pipeline.Node, shown map[string]bool) {
	if !node.Shown {
		return
	}
	shown[oneSpaced(strings.TrimPrefix(node.Text, "- "))] = true
	for _, child := range node.Children {
		collectShown(child, shown)
	}
}

func oneSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// shownDiagnosticLines returns the lines of the warnings, wrap-ups and skipped tests that the report gives in its own words.
func (l *layout) shownDiagnosticLines() map[int]bool {
	lines := map[int]bool{}
	for _, group := range l.Groups {
		isShown := slices.ContainsFunc(l.nodes[group], func(node *pipeline.Node) bool { return node.Shown })
		isCounted := group.Role == pipeline.WrapUp || group.Level == pipeline.Skip
		isTold := group.Role == pipeline.Diagnostic && isShown
		if !isCounted && !isTold {
			continue
		}
		for nth := range group.Lines / max(group.Count, 1) {
			lines[group.First+nth] = true
			lines[group.Last+nth] = true
		}
	}
	return lines
}
