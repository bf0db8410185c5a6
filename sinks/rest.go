package sinks

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// fewOthers is how many other groups stand beside a tool's results or the
	// last lines: those are the point, and a shorter report is a better one.
	fewOthers = 5
	// A run of spaces is cut to maxSpaces, and a ruler longer than maxRuler to shortRuler.
	maxSpaces  = 12
	maxRuler   = 20
	shortRuler = 4
)

// rest lays out what is neither a failure, an error, a match nor a warning.
func (l *layout) rest() []*pipeline.Node {
	var groups []*pipeline.Group
	for _, group := range l.Groups {
		if isListable(group) && (group.Level == pipeline.Info || !l.hasSection(group.Level)) {
			groups = append(groups, group)
		}
	}
	switch {
	case !l.failed && l.isTabular():
		return []*pipeline.Node{l.other(groups, false)}
	case len(l.Evidence) == 0 || l.isPassingBuild() || l.isMeasurement():
		verdict := l.verdict()
		return []*pipeline.Node{l.other(groups, l.failed), verdict}
	case l.failed || l.Transcript.IsJob || l.Has(pipeline.Tests, pipeline.Build) || l.IsContent():
		lastLines := l.lastLines()
		return []*pipeline.Node{l.other(groups, true), lastLines}
	}
	if l.repeatsFewKinds() {
		return []*pipeline.Node{l.kinds(groups)}
	}
	text := l.text()
	return []*pipeline.Node{text, l.other(slices.DeleteFunc(groups, func(g *pipeline.Group) bool { return g.Count == 1 && g.Level == pipeline.Info }), true)}
}

func (l *layout) plain(text string, rank int) *pipeline.Node { return l.clipped("", text, "", rank) }

func (l *layout) indented(text string, rank int) *pipeline.Node {
	return l.clipped("  ", squeeze(text), "", rank)
}

// squeeze shortens the runs of spaces and the rulers that pad a line.
func squeeze(text string) string {
	if scan.IsRuler(text) {
		return text // It may point at a column.
	}
	var squeezed strings.Builder
	for at := 0; at < len(text); {
		end := scan.Skip(text, at, func(c byte) bool { return c == text[at] })
		run := text[at:end]
		switch {
		case text[at] == ' ':
			run = run[:min(len(run), maxSpaces)]
		case len(run) > maxRuler && strings.IndexByte("=-_*.#!~", text[at]) >= 0:
			run = run[:shortRuler]
		}
		squeezed.WriteString(run)
		at = end
	}
	return squeezed.String()
}
