package pipeline

import (
	"hash/maphash"
	"slices"
)

// An Identity is a failure, error or warning as history knows it.
type Identity struct {
	// Key stays the same from run to run.
	Key uint64
	// PassKey, if set, is the key under which the test passes: that of its first namesake.
	PassKey uint64
	// Name is what a list of changes calls it.
	Name string
	// Message is a fingerprint of a failure's message, with timings,
	// addresses and line numbers left out.
	Message uint64
	// Values is a fingerprint of the durations, addresses and the like that the message compares.
	Values uint64
	// Codes are the status and error codes that an error came with.
	Codes []string
}

// TestResults are what test runners said beyond their failures.
type TestResults struct {
	// Passed, Skipped and Parents hold the keys of those tests.
	// They are kept only for a history.
	Passed, Skipped, Parents KeySet
	// Ran says that some scope ran all its tests.
	Ran bool
	// LastLine is the last line in which a runner said anything.
	LastLine int
	// Endings merges the endings of each scope. It is kept only for a history.
	Endings map[Scope]Ending
	// FurtherScopes holds the sorted hashes of the scopes for which Endings had no
	// room, and whose ending says no more than that all their tests ran.
	FurtherScopes []uint64
}

// Ending returns what the runners said at the end of a scope.
func (t *TestResults) Ending(scope Scope) (ending Ending, ended bool) {
	if ending, ended := t.Endings[scope]; ended {
		return ending, true
	}
	_, ended = slices.BinarySearch(t.FurtherScopes, scope.Hash())
	return Ending{}, ended
}

var scopeSeed = maphash.MakeSeed()

// Hash stands for the scope within this process.
func (s Scope) Hash() uint64 { return maphash.Comparable(scopeSeed, s) }

// A Scope is a set of tests: a package, file, task or module. An empty Name
// means all that the tool ran.
type Scope struct {
	Tool string `json:"tool"`
	Lane string `json:"lane,omitempty"`
	Name string `json:"name,omitempty"`
}

// A Standing is how a group compares with the runs before.
type Standing struct {
	New, Changed, Flaky bool
	// Streak is the number of runs in a row that it has failed in.
	Streak int
}

// Changes is how a run compares with the one before it.
type Changes struct {
	// Run counts from 1. Base is the run compared with, or 0 if there is none.
	Run, Base int
	// BaseBranch is set if Base is a run of another branch.
	BaseBranch string
	// Identical says that the input is, byte for byte, that of the base.
	Identical bool
	// Unchanged says that there is no news.
	Unchanged bool
	// BaseExit is the base's exit status, if this run's differs from it.
	BaseExit *int
	// BasePassed says that the base exited with 0, whatever errors it printed.
	BasePassed bool
	// BaseCounts are the base's counts, if this run's tests or errors differ from them.
	BaseCounts *Counts
	// NewLines are the first lines that the base did not print, and MoreLines counts the rest.
	NewLines  []Quote
	MoreLines int
	// Figures counts the benchmarks and coverage figures that are new or have changed.
	Figures int
	// Baseline holds the kinds of line of the last run that passed, if this one did not.
	Baseline HashSet

	New, Fixed, NotRun, Changed, Flaky []Change
	NewWarnings, GoneWarnings          []Change
	// Still counts what failed in both runs, and Longest is its longest streak.
	Still, Longest int
	// Resumed are the new failures of tests that failed when they last ran, and were not run since.
	Resumed []Change
	// Borrowed says that some tests are compared with what another command found since the base.
	Borrowed bool
	// SameFiles says that no file has changed since the results that this run is compared with.
	SameFiles bool
	// OtherFailures counts the tests that failed under another command, and that this run did not run.
	OtherFailures int
	// Caveats name what could not be compared.
	Caveats []string
}

// A Change is an entry in a list of changes.
type Change struct {
	Name string `json:"name"`
	// Ref points into the run where it last failed, if that is stored.
	Ref string `json:"ref"`
	// Test tells a test from an error, which is worded differently.
	Test bool `json:"-"`
}
