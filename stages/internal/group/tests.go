package group

import (
	"slices"
	"strconv"

	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/normalize"
)

// maxNamesakes is how many ways of failing are told apart for one test.
const maxNamesakes = 20

func (g *Grouper) groupForTest(record *pipeline.Record) *group {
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
	return g.groupForFailure(record)
}

// groupForFailure returns the group of the same failure, or a new one. A test that
// fails in another way in a later run of its tool is called "name #2".
func (g *Grouper) groupForFailure(record *pipeline.Record) *group {
	failure := record
	for number := 2; ; number++ {
		key := normalize.Mix(g.keyOf(failure), g.tests.scopeKey(failure)+uint64(failure.Role))
		slot, known := g.byKey[key]
		if !known {
			return g.createFailure(failure, key)
		}
		home := g.groupAt(slot)
		if number > maxNamesakes || !home.failsOtherwise(failure) {
			return home
		}
		failure = new(*record)
		failure.Text += " #" + strconv.Itoa(number)
		failure.Fingerprint = normalize.Test(failure.Text, failure.Lane)
	}
}

func (g *Grouper) createFailure(record *pipeline.Record, key uint64) *group {
	home := g.create(record, key)
	if startsWithOutput(record) {
		home.resultStart = record.Span.Start
	}
	g.tests.awaitScope(record, home)
	return home
}

// failsOtherwise compares only the messages of one format, since two word the same failure differently.
func (g *group) failsOtherwise(failure *pipeline.Record) bool {
	isComparable := g.Role == pipeline.Test && !g.Bulk && g.Tool == toolOf(failure)
	if !isComparable || failure.Body == nil || len(failure.Detail.Quotes) == 0 {
		return false
	}
	return g.message != normalize.Message(failure.Detail)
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
