package group

import (
	"slices"
	"strconv"

	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/normalize"
)

// maxNamesakes is how many ways of failing are told apart for one test.
const maxNamesakes = 20

func (g *Grouper) groupForTest(record *pipeline.Record, key uint64) *group {
	var counts pipeline.TestCounts
	counts.Count(record.Level)
	g.countTests(record.Stretch, counts)
	if isTrusted(record) {
		g.noteTestLine(record.Line)
	}
	if record.Level != pipeline.Fail || record.Role == pipeline.Parent {
		g.tests.remember(record)
	}
	if record.Level < pipeline.Fail {
		return g.bulkOfTest(record)
	}
	return g.groupForFailure(record, key)
}

// groupForFailure returns the group of the same failure, or a new one. A test that
// fails in another way in a later run of its tool is called "name #2".
func (g *Grouper) groupForFailure(record *pipeline.Record, key uint64) *group {
	home := g.groupForName(record, key)
	hasMessage := record.Body != nil && len(record.Detail.Quotes) > 0
	if home.Count == 0 || !hasMessage {
		return home
	}
	message := normalize.Message(record.Detail)
	for number := 2; number <= maxNamesakes && home.failsOtherwise(toolOf(record), message); number++ {
		namesake := *record
		namesake.Text += " #" + strconv.Itoa(number)
		namesake.Fingerprint = normalize.Test(namesake.Text, namesake.Lane)
		home = g.groupForName(&namesake, g.keyOf(&namesake))
	}
	return home
}

// groupForName returns the group of the failures that have the record's name and scope, or a new one.
func (g *Grouper) groupForName(record *pipeline.Record, key uint64) *group {
	key = normalize.Mix(key, g.tests.scopeKey(record)+uint64(record.Role))
	if slot, known := g.byKey[key]; known {
		return g.groupAt(slot)
	}
	home := g.create(record, key)
	if startsWithOutput(record) {
		home.resultStart = record.Span.Start
	}
	g.tests.awaitScope(record, home)
	return home
}

// failsOtherwise compares only the messages of one format, since two word the same failure differently.
func (g *group) failsOtherwise(tool *pipeline.Tool, message uint64) bool {
	isComparable := g.Role == pipeline.Test && !g.Bulk && g.Tool == tool
	return isComparable && g.message != message
}

// startsWithOutput reports whether the earliest line of a test is one that it printed.
func startsWithOutput(test *pipeline.Record) bool {
	return test.Body != nil && slices.ContainsFunc(test.Detail.Quotes, func(quote pipeline.Quote) bool {
		return quote.Line == test.Line && quote.Weight == pipeline.Context
	})
}

func (g *Grouper) countTests(stretch *pipeline.Stretch, counts pipeline.TestCounts) {
	g.summary.Counts.Add(counts)
	g.Failed += counts.Failed
	if round := g.roundOf(stretch); round != nil {
		round.tests.Add(counts)
	}
}
