package group

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/scan"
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
		return g.bulkOf(record.Level)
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

// testResults gives tests their scopes, and for a history's sake remembers the
// tests that did not fail, at eight bytes each.
type testResults struct {
	pipeline.TestResults
	forHistory bool
	// unscoped holds, for each stretch, the tests that wait for an ending.
	unscoped map[*pipeline.Stretch]*unscopedTests
	serial   uint64
	show     func(string) string
	// lastShown is what show made of lastScope, which most tests share with the one before.
	lastScope, lastShown string
}

type unscopedTests struct {
	// serial stands for the scope until it is known.
	serial uint64
	// fingerprints are those of the tests that did not fail, by level. They become keys with the scope.
	fingerprints [pipeline.Levels][]uint64
	failed       []*group
}

func newTestResults(forHistory bool, show func(string) string) *testResults {
	return &testResults{
		TestResults: pipeline.TestResults{Endings: map[pipeline.Scope]pipeline.Ending{}},
		forHistory:  forHistory,
		show:        show,
		unscoped:    map[*pipeline.Stretch]*unscopedTests{},
	}
}

func testKey(fingerprint uint64, scope string) uint64 {
	return normalize.Mix(fingerprint, xxh3.HashString(scope))
}

// firstNamesakeOf returns the fingerprint of "name" for the test "name #2", and else 0.
func firstNamesakeOf(record *pipeline.Record) uint64 {
	name, number, found := scan.CutLast(record.Text, " #")
	if !found || !scan.All(number, scan.IsDigit) {
		return 0
	}
	return normalize.Test(name, record.Lane)
}

// passKey returns the key under which a namesake is named once it passes, and else 0.
func (g *group) passKey() uint64 {
	if g.firstNamesake == 0 {
		return 0
	}
	return testKey(g.firstNamesake, g.Scope)
}

func isScoped(record *pipeline.Record) bool { return record.Body != nil && record.Scope != "" }

func (t *testResults) unscopedOf(stretch *pipeline.Stretch) *unscopedTests {
	if t.unscoped[stretch] == nil {
		t.serial++
		t.unscoped[stretch] = &unscopedTests{serial: t.serial}
	}
	return t.unscoped[stretch]
}

// scopeKey tells apart failed tests of one name, even before their scopes are known.
func (t *testResults) scopeKey(record *pipeline.Record) uint64 {
	if isScoped(record) {
		return xxh3.HashString(record.Scope)
	}
	return normalize.Mix(t.unscopedOf(record.Stretch).serial, 1)
}

// awaitScope has a failure's group named with its scope, when that comes.
func (t *testResults) awaitScope(record *pipeline.Record, failed *group) {
	if !isScoped(record) && !failed.Bulk {
		waiting := t.unscopedOf(record.Stretch)
		waiting.failed = append(waiting.failed, failed)
	}
}

// shownScope returns a scope as failures and endings hold it, so that their keys agree.
func (t *testResults) shownScope(scope string) string {
	if scope != t.lastScope {
		t.lastScope = strings.Clone(scope)
		t.lastShown = t.show(scope)
	}
	return t.lastShown
}

func (t *testResults) remember(record *pipeline.Record) {
	if !t.forHistory {
		return
	}
	if isScoped(record) {
		t.keysOf(record.Level).Add(testKey(record.Fingerprint, t.shownScope(record.Scope)))
		return
	}
	waiting := &t.unscopedOf(record.Stretch).fingerprints[record.Level]
	*waiting = append(*waiting, record.Fingerprint)
}

func (t *testResults) keysOf(level pipeline.Level) *pipeline.KeySet {
	switch level {
	case pipeline.Pass:
		return &t.Passed
	case pipeline.Skip:
		return &t.Skipped
	}
	return &t.Parents
}

// isTrusted reports whether a record may say that tests ran, and until where. The judge excuses errors on that word.
func isTrusted(record *pipeline.Record) bool {
	return record.Stretch == nil || record.Stretch.Tool == nil || !record.Stretch.Tool.Untrusted
}

// end takes an ending, whose scope is named as the summary may hold it.
func (t *testResults) end(record *pipeline.Record, name string) {
	ending := record.Ending
	t.giveScope(record.Stretch, name)
	if isTrusted(record) {
		t.Ran = t.Ran || !ending.Partial
	}
	if !t.forHistory {
		return
	}
	scope := pipeline.Scope{Lane: record.Lane, Name: name}
	if tool := toolOf(record); tool != nil {
		scope.Tool = tool.Name
	}
	merged, known := t.Endings[scope]
	if !known && name != "" && len(t.Endings) >= MaxKinds {
		t.addFurther(scope, ending)
		return
	}
	merged.Partial = merged.Partial || ending.Partial
	merged.NamesPasses = merged.NamesPasses || ending.NamesPasses
	if ending.Totals != nil {
		if merged.Totals == nil {
			merged.Totals = &pipeline.TestCounts{}
		}
		merged.Totals.Add(*ending.Totals)
		merged.Extra += ending.Extra
	}
	t.Endings[scope] = merged
}

// addFurther keeps eight bytes of an ending. Leaving one out is safe, since a
// history then calls only those tests fixed that the output names.
func (t *testResults) addFurther(scope pipeline.Scope, ending *pipeline.Ending) {
	if !ending.Partial && !ending.NamesPasses && ending.Totals == nil {
		t.FurtherScopes = append(t.FurtherScopes, scope.Hash())
	}
}

func (t *testResults) giveScope(stretch *pipeline.Stretch, scope string) {
	waiting := t.unscoped[stretch]
	if waiting == nil {
		return
	}
	delete(t.unscoped, stretch)
	for _, failed := range waiting.failed {
		failed.Scope = scope
	}
	for level, fingerprints := range waiting.fingerprints {
		keys := t.keysOf(pipeline.Level(level))
		for _, fingerprint := range fingerprints {
			keys.Add(testKey(fingerprint, scope))
		}
	}
}

func (t *testResults) finish() pipeline.TestResults {
	for stretch := range t.unscoped {
		t.giveScope(stretch, "")
	}
	slices.Sort(t.FurtherScopes)
	return t.TestResults
}
