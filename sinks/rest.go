package sinks

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// leadLines of evidence are shown whatever else there is.
	leadLines = 4
	// Evidence with at least these scores comes before the second round of
	// detail, and before the third.
	strongEvidence = 38
	fairEvidence   = 12
	// Evidence below faintEvidence is worth its bytes only in a CI job's log,
	// where the cause can be anywhere.
	faintEvidence = 8
	// fewOthers is how many other groups stand beside a tool's results or the
	// last lines: those are the point, and a shorter report is a better one.
	fewOthers = 5
	// stubWidth is what is repeated of a line that a section above shows.
	stubWidth = 64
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

// isTold reports whether a tool's own account says enough without the lines
// around it. In a CI job's log it never does: there is more than that tool.
func (l *layout) isTold() bool {
	return !l.Transcript.IsJob && slices.ContainsFunc(l.Groups, func(g *pipeline.Group) bool {
		return g.Level == pipeline.Fail && len(g.Detail.Quotes) > 0 ||
			g.Level == pipeline.Error && g.Role != pipeline.WrapUp && g.Claimed()
	})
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
		end, limit := scan.Skip(text, at, func(c byte) bool { return c == text[at] }), 4
		if text[at] == ' ' {
			limit = 12
		} else if strings.IndexByte("=-_*.#!~", text[at]) < 0 {
			limit = end - at
		}
		squeezed.WriteString(text[at:min(end, at+limit)])
		at = end
	}
	return squeezed.String()
}
