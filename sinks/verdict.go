package sinks

import (
	"slices"

	"github.com/pith/pith/pipeline"
)

const (
	// closingLines is how many last lines of a green run are shown, unless they are noise.
	closingLines = 3
	// verdictReach is how many lines of timings and advice may follow a verdict.
	verdictReach = 15
)

// verdictLine is how tools say that their work is done.
var verdictLine = anyAtStart(
	`(\[INFO\] )?BUILD SUCCESS`,
	`Finished .*target\(s\) in `,
	`(added|removed|changed) \d+ packages?|up to date\b`,
	`(✓ )?([Bb]uilt|Done) in \d`,
	`\[100%\] Built target `,
	`All checks passed|Success(fully)?\b|.*\b[Cc]ompiled successfully`,
)

// isPassingBuild reports whether the run is green, and mostly a build's progress.
func (l *layout) isPassingBuild() bool {
	if l.failed || l.Transcript.IsJob {
		return false
	}
	progress := 0
	ends := slices.Concat(l.Transcript.Head, l.Transcript.Tail)
	for _, quote := range ends {
		if progressLine().MatchString(quote.Text) {
			progress++
		}
	}
	return 2*progress > len(ends)
}

// isMeasurement reports whether the run is green, and figures are a good part of its output.
func (l *layout) isMeasurement() bool {
	const share = 4
	stated := 0
	for _, lines := range l.Figures.Lines {
		stated += lines.Last - lines.First + 1
	}
	return !l.failed && !l.Transcript.IsJob && stated*share > l.Lines
}

// verdict shows how a green run ended, in the tool's own words.
func (l *layout) verdict() *pipeline.Node {
	quotes := l.closingQuotes()
	if len(quotes) == 0 {
		return &pipeline.Node{WithChildren: true}
	}
	section := referringTitle("LAST LINES", "", pipeline.LineRange{First: quotes[0].Line, Last: l.Lines})
	byLine := map[int]*pipeline.Node{}
	for i, quote := range quotes {
		node := l.indented(quote.Text, rankRound1+len(quotes)-i)
		byLine[quote.Line] = node
		section.Children = append(section.Children, node)
	}
	l.standForOnlyLines(byLine)
	return section
}

func (l *layout) closingQuotes() (quotes []pipeline.Quote) {
	if len(l.Inputs) > 0 {
		return nil // How the last file ends is not the verdict of all.
	}
	hasEnded := l.Exit != nil || l.Has(pipeline.Tests, pipeline.Build) || l.isPassingBuild() || l.isMeasurement()
	isData := l.IsContent() || l.isTabular()
	if l.failed || !hasEnded || isData || l.Transcript.IsJob {
		return nil
	}
	tail := slices.DeleteFunc(slices.Clone(l.Transcript.Tail), func(q pipeline.Quote) bool { return q.Text == "" })
	tail = tail[max(len(tail)-verdictReach, 0):]
	for i, quote := range tail {
		isClosing := i >= len(tail)-closingLines && !isNoise(quote.Text) && !l.isInSection(quote.Line)
		if isClosing || verdictLine().MatchString(quote.Text) && l.quoted[quote.Line] == nil {
			quotes = append(quotes, quote)
		}
	}
	return quotes
}

// isInSection reports whether a line stands among those that the sections above show or fold.
func (l *layout) isInSection(line int) bool {
	if l.quoted[line] != nil || l.statesFigure(line) {
		return true
	}
	return slices.ContainsFunc(l.Groups, func(g *pipeline.Group) bool {
		entries := pipeline.LineRange{First: g.First, Last: g.Last + g.Lines/max(g.Count, 1) - 1}
		isRepeated := g.Count > 1 && !g.Bulk
		return (g.Level >= pipeline.Keep || isRepeated) && entries.Holds(line)
	})
}
