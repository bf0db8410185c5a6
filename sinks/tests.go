package sinks

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pith/pith/internal/failure"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	// slowTest is the time from which a test may have failed by waiting for something.
	slowTest = 5 * time.Second
	// namedNews is how many tests of one cause are named for being new, changed or flaky.
	namedNews = 5
)

// testNode returns the line that names a test.
func (l *layout) testNode(before string, test *pipeline.Group, rank int) *pipeline.Node {
	count := repeatsOf(test)
	after := pipeline.Clip(pipeline.Parenthesize(test.Lane, test.Scope, noteOf(test)), l.lineWidth())
	node := l.clipped(before+times(count), test.Text, after+standing(test), rank)
	node.Style = &pipeline.Style{Count: count, Standing: standing(test), News: newsOf(standing(test), test)}
	return node
}

// noteOf returns a test's note without a time that says nothing.
func noteOf(test *pipeline.Group) string {
	parts := slices.DeleteFunc(strings.Split(test.Note, ", "), func(part string) bool {
		took, err := time.ParseDuration(strings.ReplaceAll(strings.TrimSuffix(part, "ec"), " ", ""))
		return err == nil && took < slowTest
	})
	return strings.Join(parts, ", ")
}

// sharedStanding returns the mark that all of the tests have, or "".
func sharedStanding(tests []*pipeline.Group) string {
	first := standing(tests[0])
	if slices.ContainsFunc(tests, func(test *pipeline.Group) bool { return standing(test) != first }) {
		return ""
	}
	return first
}

// standings sums up the marks of several tests: " (new)" or " (2 new, 1 flaky)".
func standings(tests []*pipeline.Group) string {
	if shared := sharedStanding(tests); shared != "" {
		return shared
	}
	counts := map[string]int{}
	for _, test := range tests {
		counts[strings.Trim(standing(test), " ()")]++
	}
	return pipeline.Parenthesize(words.IfAny(counts["new"], "new"), words.IfAny(counts["changed"], "changed"), words.IfAny(counts["flaky"], "flaky"))
}

// addTests names the tests of a cause, the example first. While they are few, each has a
// line. Otherwise one line names their files, and the rest wait for a larger budget.
func (e *causeEntry) addTests() {
	others := slices.DeleteFunc(slices.Clone(e.Tests), func(test *pipeline.Group) bool { return test == e.Example })
	slices.SortStableFunc(others, func(a, b *pipeline.Group) int { return cmp.Or(byNews(a, b), e.variantOrder(a)-e.variantOrder(b)) })
	marks := standings(e.Tests)
	namesAll := e.hasFewTests || len(others) == 1
	if namesAll {
		e.add(e.testNode(detailIndent, e.Example, e.placeRank()))
	} else {
		e.add(e.summaryOfTests())
		if inputs := e.inputsOfTests(e.Tests); inputs != "" {
			e.add(line(detailIndent+inputs, e.placeRank()))
		}
	}
	for nth, test := range others[:min(len(others), e.budget/shortestLine)] {
		isNews := test.Standing.New || test.Standing.Changed || test.Standing.Flaky
		rank := rankRound4 + nth
		standsOut := isNews && standing(test) != marks
		if namesAll || standsOut && nth < namedNews {
			rank = rankRound1 + nth
		}
		node := e.testNode(detailIndent, test, rank)
		if slices.Contains(e.Variants, test) {
			node.Children = []*pipeline.Node{e.variantNode(test, rank)}
		}
		e.add(node)
	}
}

func (e *causeEntry) variantOrder(test *pipeline.Group) int {
	if at := slices.Index(e.Variants, test); at >= 0 && !e.hasFewTests {
		return at
	}
	return len(e.Variants)
}

// variantNode returns the message and the place of a test, as far as they are not the example's.
func (e *causeEntry) variantNode(test *pipeline.Group, nameRank int) *pipeline.Node {
	r := failure.Read(test)
	var message, place string
	if lines := r.Beyond(e.reading); len(lines) > 0 {
		message = messageOf(r, lines, e.lineWidth())
	}
	if message == messageOf(e.reading, e.reading.Gist, e.lineWidth()) { // They differ only in what is cut off.
		message = ""
	}
	if r.Place != e.reading.Place && !strings.Contains(message, r.Place.String()) {
		place = "at " + pipeline.Clip(r.Place.String(), e.lineWidth())
	}
	text := words.Join("  ", message, place)
	if text != "" {
		text = detailIndent + detailIndent + text
	}
	return line(text, max(nameRank, rankRound2))
}

// summaryOfTests writes "test_total and 134 more: test_cart.py x80, test_tax.py x55".
func (e *causeEntry) summaryOfTests() *pipeline.Node {
	start := detailIndent + pipeline.Clip(e.Example.Text, e.lineWidth()) + " and " + words.Number(len(e.Tests)-1) + " more"
	homes := homesOf(e.Tests)
	if len(homes) == 1 && strings.Contains(e.Example.Text, homes[0].name) {
		return line(start, e.placeRank())
	}
	node := line(start, e.placeRank())
	if e.budget >= smallBudget {
		node.Text += listHomes(homes, e.lineWidth())
	}
	room := e.budget / 2
	if e.Transcript.IsJob {
		room = e.budget / 4 // The job's other tools need their share.
	}
	allowLonger(node, start+listHomes(homes, room), rankRound1+e.turn)
	return node
}

// A home is a file, package or class with its number of failed tests.
type home struct {
	name  string
	count int
}

func homesOf(tests []*pipeline.Group) (homes []home) {
	index := map[string]int{}
	for _, test := range tests {
		name := failure.Home(test)
		if _, known := index[name]; !known {
			index[name] = len(homes)
			homes = append(homes, home{name: cmp.Or(name, "others")})
		}
		homes[index[name]].count++
	}
	if _, isUnknown := index[""]; isUnknown && len(homes) == 1 {
		return nil
	}
	slices.SortStableFunc(homes, func(a, b home) int { return b.count - a.count })
	return homes
}

// listHomes writes the directory that all homes share only once.
func listHomes(homes []home, width int) string {
	switch len(homes) {
	case 0:
		return ""
	case 1:
		return " in " + pipeline.Clip(homes[0].name, width)
	}
	directory := sharedDirectory(homes, func(h home) string { return h.name })
	text := ": "
	if directory != "" {
		text = " in " + directory + ": "
	}
	for i, home := range homes {
		if len(text) > width {
			return text + words.Number(len(homes)-i) + " others"
		}
		text += pipeline.Clip(strings.TrimPrefix(home.name, directory), width)
		if home.count > 1 {
			text += " x" + words.Number(home.count)
		}
		text += ", "
	}
	return strings.TrimSuffix(text, ", ")
}
