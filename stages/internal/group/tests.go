package group

import (
	"slices"

	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/normalize"
)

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
