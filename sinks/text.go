package sinks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const httpPort, httpsPort = 80, 443

// listsPlaces reports whether the input ends in findings at places, as a checker prints them.
func (l *layout) listsPlaces() bool {
	placed := 0
	for _, quote := range l.Transcript.Tail {
		if startsWithPlace(quote.Text) {
			placed++
		}
	}
	return 2*placed > len(l.Transcript.Tail)
}

// startsWithPlace is false for a host and a port, as in "www.shop.de:443 opened".
func startsWithPlace(text string) bool {
	place, _, ok := scan.Place(text)
	isBare := place.Column == 0 && strings.HasPrefix(text, place.String()+" ") && !strings.ContainsAny(place.File, `/\`)
	looksLikeHost := strings.Count(place.File, ".") > 1 || place.Line == httpPort || place.Line == httpsPort
	isEndpoint := isBare && looksLikeHost
	return ok && !isEndpoint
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
	l.offerHeadings(passage)
	return passage.titled("TEXT")
}

// repeatsFewKinds reports whether the input is a log that repeats a few
// messages up to its end. Their order then tells less than their counts.
func (l *layout) repeatsFewKinds() bool {
	const linesPerKind, lastLines, minWords = 10, 3, 2
	if l.Counts.Groups*linesPerKind > min(l.Lines, l.budget/2) || l.listsPlaces() {
		return false
	}
	repeated, reachesEnd := 0, false
	for _, group := range l.Groups {
		if group.Count >= linesPerKind && countWords(group.Text) >= minWords {
			repeated += group.Lines
			reachesEnd = reachesEnd || group.Last > l.Lines-lastLines
		}
	}
	return reachesEnd && 2*repeated > l.Lines
}

// countWords counts the fields of text that start with a letter.
func countWords(text string) int {
	count := 0
	for field := range strings.FieldsSeq(text) {
		if scan.IsLetter(field[0]) {
			count++
		}
	}
	return count
}

// kinds lists the kinds of line by their counts. If not all fit, those that
// speak of a failure come first, and then the most and the least frequent in turn.
func (l *layout) kinds(groups []*pipeline.Group) *pipeline.Node {
	slices.SortStableFunc(groups, func(a, b *pipeline.Group) int { return cmp.Compare(b.Count, a.Count) })
	entries := make([]entry, len(groups))
	for i, group := range groups {
		entries[i] = entry{Group: group, rank: rankLastLines + min(i, len(groups)-1-i), late: rankOther}
		if group.Alarm >= pipeline.Alarming {
			entries[i].rank = rankEvidence + i
		}
	}
	return l.section("OTHER", countKinds(groups), entries)
}
