package stages

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/pipeline"
)

// A roll gives tests their scopes, and for a history's sake remembers the
// tests that did not fail, at eight bytes each.
type roll struct {
	pipeline.Roll
	remember bool
	// unscoped holds, for each stretch, the tests that wait for an ending.
	unscoped map[*pipeline.Stretch]*unscoped
	serial   uint64
}

type unscoped struct {
	serial uint64
	// Roll holds fingerprints, which become keys with the scope.
	pipeline.Roll
	failed []*group
}

func newRoll(remember bool) *roll {
	return &roll{
		Roll:     pipeline.Roll{Endings: map[pipeline.Scope]pipeline.Ending{}},
		remember: remember,
		unscoped: map[*pipeline.Stretch]*unscoped{},
	}
}

func testKey(fingerprint uint64, scope string) uint64 {
	return mix(fingerprint, xxh3.HashString(scope))
}

func isScoped(record *pipeline.Record) bool { return record.Body != nil && record.Scope != "" }

func (r *roll) waiting(stretch *pipeline.Stretch) *unscoped {
	if r.unscoped[stretch] == nil {
		r.serial++
		r.unscoped[stretch] = &unscoped{serial: r.serial}
	}
	return r.unscoped[stretch]
}

// scopeKey tells apart failed tests of one name, even before their scopes are known.
func (r *roll) scopeKey(record *pipeline.Record) uint64 {
	if isScoped(record) {
		return xxh3.HashString(record.Scope)
	}
	return mix(r.waiting(record.Stretch).serial, 1)
}

// await has a failure's group named with its scope, when that comes.
func (r *roll) await(record *pipeline.Record, failed *group) {
	if !isScoped(record) && !failed.Bulk {
		waiting := r.waiting(record.Stretch)
		waiting.failed = append(waiting.failed, failed)
	}
}

func (r *roll) add(record *pipeline.Record) {
	if !r.remember {
		return
	}
	lists, key := &r.Roll, record.Fingerprint
	if isScoped(record) {
		key = testKey(key, record.Scope)
	} else {
		lists = &r.waiting(record.Stretch).Roll
	}
	switch record.Level {
	case pipeline.Pass:
		lists.Passed = append(lists.Passed, key)
	case pipeline.Skip:
		lists.Skipped = append(lists.Skipped, key)
	default:
		lists.Parents = append(lists.Parents, key)
	}
}

// end takes an ending, whose scope is given as the summary may hold it.
func (r *roll) end(record *pipeline.Record, name string) {
	r.settle(record.Stretch, name)
	r.Ran = r.Ran || !record.Ending.Partial
	if !r.remember {
		return
	}
	scope := pipeline.Scope{Tool: record.Stretch.Tool.Name, Lane: record.Lane, Name: name}
	merged := r.Endings[scope]
	merged.Partial = merged.Partial || record.Ending.Partial
	merged.NamesPasses = merged.NamesPasses || record.Ending.NamesPasses
	if totals := record.Ending.Totals; totals != nil {
		if merged.Totals == nil {
			merged.Totals = &pipeline.TestCounts{}
		}
		merged.Totals.Add(*totals)
		merged.Extra += record.Ending.Extra
	}
	r.Endings[scope] = merged
}

func (r *roll) settle(stretch *pipeline.Stretch, scope string) {
	waiting := r.unscoped[stretch]
	if waiting == nil {
		return
	}
	delete(r.unscoped, stretch)
	for _, failed := range waiting.failed {
		failed.Scope = scope
	}
	keyed := func(keys, fingerprints []uint64) []uint64 {
		for _, fingerprint := range fingerprints {
			keys = append(keys, testKey(fingerprint, scope))
		}
		return keys
	}
	r.Passed = keyed(r.Passed, waiting.Passed)
	r.Skipped = keyed(r.Skipped, waiting.Skipped)
	r.Parents = keyed(r.Parents, waiting.Parents)
}

func (r *roll) finish() pipeline.Roll {
	for stretch := range r.unscoped {
		r.settle(stretch, "")
	}
	slices.Sort(r.Passed)
	slices.Sort(r.Skipped)
	slices.Sort(r.Parents)
	return r.Roll
}
