package sinks

import (
	"slices"
	"strings"

	"github.com/pith/pith/internal/failure"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// A causeEntry lays out one cause of failed tests.
type causeEntry struct {
	*layout
	*pipeline.FailureCause
	// reading is that of the example.
	reading *failure.Reading
	turn    int
	// gistRank is the rank of the message.
	gistRank                  int
	hasFewTests, hasFewCauses bool
	node                      *pipeline.Node
	// inHeading are the lines of detail that the heading shows.
	inHeading []int
}

// heading returns the entry's first line: the name of a lone test, or the message of several.
func (e *causeEntry) heading() *pipeline.Node {
	var node *pipeline.Node
	if len(e.Tests) == 1 {
		node = e.testNode("- ", e.Example, 0)
	} else {
		e.inHeading = headlineOf(e.reading)
		count := words.Number(len(e.Tests))
		before := "- " + times(count)
		marks := standings(e.Tests)
		node = line(before+messageOf(e.reading, e.inHeading, e.lineWidth())+marks, 0)
		allowLonger(node, before+messageOf(e.reading, e.inHeading, e.longerWidth())+marks, e.longerRank())
		node.Style = &pipeline.Style{Count: count, Standing: sharedStanding(e.Tests), News: newsOf(marks, e.Tests...)}
	}
	node.Selector = selectorOf(e.Tests)
	node.EditStyle().Tone = pipeline.Bad
	return node
}

func allowLonger(node *pipeline.Node, longer string, rank int) {
	if longer != node.Text {
		node.Longer = longer
		node.LongerRank = max(node.Rank+1, rank)
	}
}

// longerRank is late for compared values, whose short form already shows the difference.
func (e *causeEntry) longerRank() int {
	if len(e.reading.Comparisons) > 0 {
		return rankRound4
	}
	return rankLonger
}

// headlineOf returns the gist, or only its first line if a diff stands below that.
func headlineOf(r *failure.Reading) []int {
	const titleAndDiff = 3
	if r.Exception == "" && len(r.Gist) == titleAndDiff && len(r.Comparisons) > 0 && r.Comparisons[0].IsDiff {
		return r.Gist[:1]
	}
	return r.Gist
}

// messageOf joins lines of detail.
func messageOf(r *failure.Reading, lines []int, width int) string {
	if len(lines) == 0 {
		return "(no message)"
	}
	texts := make([]string, len(lines))
	for i, at := range lines {
		texts[i] = strings.TrimSpace(r.Cut(at, width))
	}
	return strings.Join(texts, "  ")
}

// fill ranks the heading and adds the lines below it.
func (e *causeEntry) fill(allHeadingsFit bool) {
	e.gistRank = rankFailures + e.turn
	if e.turn < leadGroups && !allHeadingsFit {
		e.gistRank = rankLead + e.turn
	}
	e.node.Rank = e.gistRank
	if allHeadingsFit {
		e.node.Rank = rankLead + e.turn
	}
	for _, test := range e.Tests {
		e.nodes[test] = append(e.nodes[test], e.node)
		e.quoted[test.Heading.Line] = e.node
	}
	e.addDetail()
	if len(e.Tests) > 1 {
		e.addOtherPlaces()
		e.addTests()
	}
}

func (e *causeEntry) add(node *pipeline.Node) { e.node.Children = append(e.node.Children, node) }

// addDetail adds the example's detail in its own order.
func (e *causeEntry) addDetail() {
	r := e.reading
	ranks := e.detailRanks()
	var lines []int
	for at, quote := range r.Quotes {
		if _, isOffered := ranks[at]; isOffered {
			lines = append(lines, at)
		} else {
			e.quoted[quote.Line] = e.node
		}
	}
	texts, longer := cutLines(r, lines, e.lineWidth()), cutLines(r, lines, e.longerWidth())
	for i, at := range lines {
		node := line(detailIndent+texts[i], ranks[at])
		allowLonger(node, detailIndent+longer[i], e.longerRank())
		e.quoted[r.Quotes[at].Line] = node
		// Only a message that is cut short needs a mark. The reference has the rest.
		node.From = e.node.Items
		if slices.Contains(r.Message, at) && !slices.Contains(r.Repeats, at) {
			e.node.Items++
		}
		node.To = e.node.Items
		e.add(node)
	}
	if e.node.Items > 0 && len(e.Tests) == 1 && e.hasFewCauses {
		countHiddenDetail(e.node, 0)
	}
	if r.Frame == failure.None && r.Place.File != "" && !e.mentions(r.Place) {
		e.add(e.clipped(detailIndent+"at ", r.Place.String(), "", e.placeRank()))
	}
}

// mentions reports whether the example's name or detail holds a place in some form.
func (e *causeEntry) mentions(place pipeline.Place) bool {
	place.Column = 0
	holds := func(quote pipeline.Quote) bool { return strings.Contains(quote.Text, place.String()) }
	return place.Line == 0 || strings.Contains(e.Example.Note, place.String()) || slices.ContainsFunc(e.reading.Quotes, holds)
}

func cutLines(r *failure.Reading, lines []int, width int) []string {
	quotes := make([]pipeline.Quote, len(lines))
	for i, at := range lines {
		quotes[i].Text = r.Cut(at, width)
	}
	return dedent(quotes)
}

// placeRank puts the name and the place of several tests before the places of lone ones.
func (e *causeEntry) placeRank() int {
	if len(e.Tests) > 1 {
		return e.gistRank
	}
	return rankFailures + rankBand/2 + e.turn
}

// detailRanks returns the rank of each line of detail that is worth offering.
func (e *causeEntry) detailRanks() map[int]int {
	r := e.reading
	ranks := map[int]int{r.Source: rankRound1 + e.turn}
	ranks[r.Frame] = e.placeRank()
	for _, at := range r.Gist {
		ranks[at] = e.gistRank
	}
	delete(ranks, failure.None)
	nth := rounds[0].lines
	for _, at := range r.Order() {
		if _, isRanked := ranks[at]; isRanked || slices.Contains(r.Filler, at) {
			continue
		}
		ranks[at] = detailRank(nth)
		if !e.isNeeded(at) {
			ranks[at] = max(ranks[at], e.spareRank(at)+nth)
		}
		nth++
	}
	for _, at := range e.inHeading {
		delete(ranks, at)
	}
	return ranks
}

// isNeeded reports whether a line beyond the gist and the place is worth its bytes at any budget.
func (e *causeEntry) isNeeded(at int) bool {
	r := e.reading
	switch {
	case slices.Contains(r.Repeats, at):
		return false
	case slices.Contains(r.Message, at):
		return e.hasFewTests || e.hasFewCauses || at == r.Message[0]
	}
	return e.hasFewCauses && e.hasFewTests
}

// spareRank leaves repeats, and the output and callers of one of many tests, for a larger budget.
func (e *causeEntry) spareRank(at int) int {
	isContext := e.reading.Quotes[at].Weight == pipeline.Context || e.reading.IsCaller(at)
	if slices.Contains(e.reading.Repeats, at) || isContext && !e.hasFewTests {
		return rankRound4
	}
	return rankRound3
}

func (e *causeEntry) addOtherPlaces() {
	places := make([]string, len(e.OtherPlaces))
	for i, place := range e.OtherPlaces {
		places[i] = place.String()
	}
	if len(places) > 0 {
		e.add(e.clipped(detailIndent+"also at ", strings.Join(places, ", "), "", rankRound1+e.turn))
	}
}
