package group

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/normalize"
)

// testResults gives tests their scopes, and for a history's sake remembers the
// tests that did not fail, at eight bytes each.
type testResults struct {
	pipeline.TestResults
	forHistory bool
	// unscoped holds, for each stretch, the tests that wait for an ending.
	unscoped map[*pipeline.Stretch]*unscopedTests
	// rounds holds the results that may still be withdrawn, and heldEndings counts their endings.
	rounds      map[*pipeline.Stretch]*roundResults
	heldEndings int
	serial      uint64
	show        func(string) string
	// lastShown is what show made of lastScope, which most tests share with the one before.
	lastScope, lastShown string
}

// roundResults join the others at the end of the input, unless their round is withdrawn.
type roundResults struct {
	pipeline.TestResults
	keys    hashesByLevel
	endings []scopedEnding
}

// hashesByLevel stand for tests that did not fail. They take less room than a [pipeline.KeySet] while they are few.
type hashesByLevel [pipeline.Levels][]uint64

type scopedEnding struct {
	scope  pipeline.Scope
	ending pipeline.Ending
}

type unscopedTests struct {
	// serial stands for the scope until it is known.
	serial uint64
	// fingerprints become keys with the scope.
	fingerprints hashesByLevel
	failed       []*group
}

func newTestResults(forHistory bool, show func(string) string) *testResults {
	return &testResults{
		TestResults: pipeline.TestResults{Endings: map[pipeline.Scope]pipeline.Ending{}},
		forHistory:  forHistory,
		show:        show,
		unscoped:    map[*pipeline.Stretch]*unscopedTests{},
		rounds:      map[*pipeline.Stretch]*roundResults{},
	}
}

// resultsOf returns where the results of a stretch are kept.
func (t *testResults) resultsOf(stretch *pipeline.Stretch) *pipeline.TestResults {
	if !isRound(stretch) {
		return &t.TestResults
	}
	return &t.roundOf(stretch).TestResults
}

func (t *testResults) roundOf(stretch *pipeline.Stretch) *roundResults {
	if t.rounds[stretch] == nil {
		t.rounds[stretch] = &roundResults{}
	}
	return t.rounds[stretch]
}

func (t *testResults) withdraw(stretch *pipeline.Stretch) {
	if round := t.rounds[stretch]; round != nil {
		t.heldEndings -= len(round.endings)
	}
	delete(t.rounds, stretch)
	delete(t.unscoped, stretch)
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
		t.addKey(record.Stretch, record.Level, testKey(record.Fingerprint, t.shownScope(record.Scope)))
		return
	}
	waiting := &t.unscopedOf(record.Stretch).fingerprints[record.Level]
	*waiting = append(*waiting, record.Fingerprint)
}

func (t *testResults) addKey(stretch *pipeline.Stretch, level pipeline.Level, key uint64) {
	if !isRound(stretch) {
		t.keysOf(level).Add(key)
		return
	}
	held := &t.roundOf(stretch).keys[level]
	*held = append(*held, key)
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
	results := t.resultsOf(record.Stretch)
	if isTrusted(record) && !ending.Partial {
		results.Ran = true
	}
	if !t.forHistory {
		return
	}
	scope := pipeline.Scope{Lane: record.Lane, Name: name}
	if tool := toolOf(record); tool != nil {
		scope.Tool = tool.Name
	}
	_, known := t.Endings[scope]
	hasRoom := name == "" || len(t.Endings)+t.heldEndings < MaxKinds
	switch {
	case hasRoom && isRound(record.Stretch):
		t.hold(record.Stretch, scope, *ending)
	case hasRoom, known && !isRound(record.Stretch):
		t.merge(scope, ending)
	default:
		addFurther(results, scope, ending)
	}
}

func (t *testResults) hold(stretch *pipeline.Stretch, scope pipeline.Scope, ending pipeline.Ending) {
	if ending.Totals != nil {
		ending.Totals = new(*ending.Totals) // The format may go on counting in its own.
	}
	ending.Scope = scope.Name // The record's would keep its whole batch alive.
	round := t.roundOf(stretch)
	round.endings = append(round.endings, scopedEnding{scope, ending})
	t.heldEndings++
}

func (t *testResults) merge(scope pipeline.Scope, ending *pipeline.Ending) {
	merged := t.Endings[scope]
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
func addFurther(results *pipeline.TestResults, scope pipeline.Scope, ending *pipeline.Ending) {
	if !ending.Partial && !ending.NamesPasses && ending.Totals == nil {
		results.FurtherScopes = append(results.FurtherScopes, scope.Hash())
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
		for _, fingerprint := range fingerprints {
			t.addKey(stretch, pipeline.Level(level), testKey(fingerprint, scope))
		}
	}
}

// keep makes a round's results final. The order of rounds makes no difference.
func (t *testResults) keep(round *roundResults) {
	for level, keys := range round.keys {
		for _, key := range keys {
			t.keysOf(pipeline.Level(level)).Add(key)
		}
	}
	t.FurtherScopes = append(t.FurtherScopes, round.FurtherScopes...)
	t.Ran = t.Ran || round.Ran
	for _, held := range round.endings {
		t.merge(held.scope, &held.ending)
	}
}

func (t *testResults) finish() pipeline.TestResults {
	for stretch := range t.unscoped {
		t.giveScope(stretch, "")
	}
	for _, round := range t.rounds {
		t.keep(round)
	}
	slices.Sort(t.FurtherScopes)
	return t.TestResults
}
