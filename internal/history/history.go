// Package history remembers the runs of one command, and compares each new run
// with the one before.
package history

import (
	"strings"
	"time"

	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/internal/selection"
	"github.com/pith/pith/pipeline"
)

const (
	// MaxRuns is how many runs a history keeps.
	MaxRuns = 50
	// Something is flaky if it changed between passing and failing flakyChanges
	// times in the last flakyWindow runs.
	flakyWindow  = 10
	flakyChanges = 3
)

// A Name says which history is meant.
type Name struct {
	Key string `json:"key"`
	// Branch is empty for the history of runs that are on no known branch.
	Branch string `json:"branch,omitempty"`
	// Worktree is the root of the checkout that has this history to itself, if one does.
	Worktree string `json:"worktree,omitempty"`
}

// Masked returns the name without the secrets in it.
func (n Name) Masked() Name {
	return Name{secrets.Mask(n.Key), secrets.Mask(n.Branch), secrets.Mask(n.Worktree)}
}

// Where writes " on BRANCH", or nothing.
func (n Name) Where() string {
	if n.Branch == "" {
		return ""
	}
	return " on " + n.Branch
}

// A History is the runs under one key on one branch.
type History struct {
	Name
	// Runs are the last MaxRuns, the oldest first.
	Runs []Run `json:"runs"`
	// Troubles are the tests and errors that failed in one of the last runs,
	// and the warnings of the very last.
	Troubles []Trouble `json:"troubles,omitempty"`
	// Totals are the runners' own counts in the last run that printed them.
	Totals []Totals `json:"totals,omitempty"`
	// Output is missing from a history that an earlier release wrote, and from one that is listed.
	Output *Output `json:"output,omitempty"`

	// origin and tree are those of the run being added.
	origin project.Origin
	tree   Tree
}

// Last returns the latest run. A stored history has at least one.
func (h *History) Last() Run { return h.Runs[len(h.Runs)-1] }

// A Run is one reduction under a key.
type Run struct {
	Number int       `json:"run"`
	Time   time.Time `json:"time"`
	// Ref is empty if the original was not stored.
	Ref    string          `json:"ref"`
	Exit   *int            `json:"exit_code,omitempty"`
	Counts pipeline.Counts `json:"counts"`
	// Tree is left out for input that pith did not run.
	Tree Tree `json:"tree,omitzero"`
	// Base is the branch that the run was compared with, if not its own.
	Base string `json:"base,omitempty"`
	// Stopped says that the run was killed or its output cut off.
	Stopped bool `json:"stopped,omitempty"`
	// Complaints tells one failure from another where no format could read it.
	Complaints uint64 `json:"complaints,omitempty,string"`
	// TooManyWarnings says that not all kinds of warning were recorded.
	TooManyWarnings bool `json:"too_many_warnings,omitempty"`

	New       int  `json:"new"`
	Fixed     int  `json:"fixed"`
	NotRun    int  `json:"not_run"`
	Changed   int  `json:"changed"`
	Still     int  `json:"still"`
	Flaky     int  `json:"flaky"`
	Unchanged bool `json:"unchanged"`
}

// Totals are a runner's counts for a scope.
type Totals struct {
	Scope  pipeline.Scope      `json:"scope"`
	Counts pipeline.TestCounts `json:"counts"`
	// Extra is as in [pipeline.Ending].
	Extra int `json:"extra,omitempty"`
}

// A Kind is what a trouble is.
type Kind string

// The kinds of trouble.
const (
	Test       Kind = "test"
	Diagnostic Kind = "diagnostic"
	LogError   Kind = "error"
	Warning    Kind = "warning"
)

// The letters of Trouble.Outcomes.
const (
	Failed = 'F'
	Passed = 'P'
	NotRun = '-'
)

// A Trouble is a test, error or warning that is being followed.
type Trouble struct {
	Key  uint64 `json:"key,string"`
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
	// PassKey is as in [pipeline.Identity].
	PassKey uint64 `json:"pass_key,string,omitempty"`
	// Test is a test's name without its scope.
	Test  string         `json:"test,omitempty"`
	Scope pipeline.Scope `json:"scope"`

	// Outcomes has a letter for each of the last runs, the latest last.
	Outcomes string `json:"outcomes"`
	// Explained has a bit for each outcome, the latest lowest, set if the files explain a change.
	Explained uint16 `json:"explained,omitempty"`
	// elsewhere is the outcome that another command has seen since the last of these.
	elsewhere byte
	// Streak is the number of runs in a row that it has failed in, up to now.
	Streak int `json:"streak,omitempty"`

	// Ref, Line, Message and Codes are from the run in which it last failed.
	Ref     string   `json:"ref,omitempty"`
	Line    int      `json:"line,omitempty"`
	Message uint64   `json:"message,string,omitempty"`
	Codes   []string `json:"codes,omitempty"`
	// Values, Site and Selection are from that run too. Values is as in [pipeline.Identity].
	Values    uint64         `json:"values,string,omitempty"`
	Site      Site           `json:"site,omitzero"`
	Selection selection.Mark `json:"selection,omitzero"`
	// AfterTests says that an error came after the last test of that run.
	AfterTests bool `json:"after_tests,omitempty"`
}

func (t *Trouble) last() byte {
	if t.elsewhere != 0 {
		return t.elsewhere
	}
	if t.Outcomes == "" {
		return NotRun
	}
	return t.Outcomes[len(t.Outcomes)-1]
}

// failedWhenLastRun is like last, but passes over the runs that did not run it.
func (t *Trouble) failedWhenLastRun() bool {
	if t.elsewhere != 0 {
		return t.elsewhere == Failed
	}
	return strings.HasSuffix(strings.TrimRight(t.Outcomes, string(NotRun)), string(Failed))
}

// isAmong reports whether the keys of the tests that passed name this one.
func (t *Trouble) isAmong(passed pipeline.KeySet) bool {
	return passed.Has(t.Key) || t.PassKey != 0 && passed.Has(t.PassKey)
}

func (t *Trouble) record(outcome byte) {
	t.elsewhere = 0
	t.Outcomes += string(outcome)
	t.Outcomes = t.Outcomes[max(len(t.Outcomes)-flakyWindow, 0):]
	t.Streak++
	if outcome != Failed {
		t.Streak = 0
	}
}

func (t *Trouble) change() pipeline.Change {
	return pipeline.Change{Name: t.Name, Ref: t.Ref, Test: t.Kind == Test}
}
