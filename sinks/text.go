package sinks

import (
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// listsPlaces reports whether the input ends in findings at places, as a checker prints them.
func (l *layout) listsPlaces() bool {
	placed := 0
	for _, quote := range l.Transcript.Tail {
		if _, _, ok := scan.Place(quote.Text); ok {
			placed++
		}
	}
	return 2*placed > len(l.Transcript.Tail)
}

// text keeps unrecognised text in its order: start, end, and what stands out.
func (l *layout) text() *pipeline.Node {
	passage := newPassage(pipeline.LineRange{First: 1, Last: l.Lines}, l.indented)
	l.offerEvidence(passage)
	repeats := l.Counts.Groups*4 < min(l.Lines, l.budget) && !l.listsPlaces()
	for nth, quote := range l.Transcript.Head {
		switch {
		case nth < leadLines:
			passage.offer(quote, rankEvidence+nth)
		case !repeats || nth < fewOthers*leadLines:
			passage.offer(quote, rankFaintEvidence+nth)
		}
	}
	for nth := range l.Transcript.Tail {
		if quote := l.Transcript.Tail[len(l.Transcript.Tail)-1-nth]; !repeats && passage.picks[quote.Line] == nil {
			passage.offer(quote, rankFaintEvidence+nth)
		}
	}
	l.pair(passage)
	return passage.titled("TEXT")
}
