package history

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/internal/selection"
	"github.com/pith/pith/pipeline"
)

// Add compares a run with the history, and then makes it the history's last.
// It sets the Standing of the summary's groups. Warnings are always recorded,
// but are news only if compareWarnings is set.
func (h *History) Add(summary *pipeline.Summary, now time.Time, compareWarnings bool) *pipeline.Changes {
	c := &comparison{history: h, summary: summary, changes: &pipeline.Changes{Run: 1}, known: map[uint64]*Trouble{}, seen: map[uint64]*occurrence{}}
	if len(h.Runs) > 0 {
		c.base = h.Last()
		c.changes.Run = c.base.Number + 1
		c.changes.Base = c.base.Number
	}
	for i := range h.Troubles {
		c.known[h.Troubles[i].Key] = &h.Troubles[i]
	}
	c.gather()
	c.comparesWarnings = compareWarnings && !c.overflowed[pipeline.Warn] && !c.base.TooManyWarnings
	c.adoptUnscoped()
	evidence := c.weighEvidence()

	var troubles []Trouble
	for _, occurrence := range c.occurrences {
		troubles = append(troubles, c.present(occurrence))
	}
	for _, trouble := range h.Troubles {
		if c.seen[trouble.Key] == nil && c.absent(&trouble, evidence) {
			troubles = append(troubles, trouble)
		}
	}
	c.conclude(compareWarnings)
	h.Troubles = troubles
	h.Totals = c.totals()
	h.Output = c.output()
	h.Runs = append(h.Runs[max(len(h.Runs)+1-MaxRuns, 0):], c.run(now))
	return c.changes
}

// Start is Add for a branch's first run, which is compared with the last run
// of base. The branch takes over what base knows of its tests, so one that is
// flaky there is not new here.
func (h *History) Start(base *History, summary *pipeline.Summary, now time.Time, compareWarnings bool) *pipeline.Changes {
	h.Runs = slices.Clone(base.Runs)
	h.Troubles = slices.Clone(base.Troubles)
	h.Totals = base.Totals
	h.Output = base.Output
	changes := h.Add(summary, now, compareWarnings)
	first := h.Last()
	first.Number = 1
	first.Base = base.Branch
	changes.Run = 1
	changes.BaseBranch = base.Branch
	h.Runs = []Run{first}
	return changes
}

type comparison struct {
	history *History
	summary *pipeline.Summary
	base    Run
	changes *pipeline.Changes
	known   map[uint64]*Trouble

	// occurrences are this run's troubles in input order, and seen finds them by key.
	occurrences []*occurrence
	seen        map[uint64]*occurrence
	// overflowed marks the levels that had more kinds than could be told apart.
	overflowed       [pipeline.Levels]bool
	comparesWarnings bool
	// flipped says that something flaky passed or failed, unlike last time.
	flipped bool
	// restyled says that a failure is printed in another style than last time, which may hide a change.
	restyled bool
	// selections and shifted are filled when first needed.
	selections map[string]selection.Selection
	shifted    map[shift]map[int]bool
}

// An occurrence is a trouble as this run shows it.
type occurrence struct {
	Trouble
	groups []*pipeline.Group
}

func (c *comparison) gather() {
	for _, group := range c.summary.Groups {
		group.Standing = pipeline.Standing{}
		c.overflowed[group.Level] = c.overflowed[group.Level] || group.Bulk || group.MoreIdentities
		if group.Explained {
			continue
		}
		for _, identity := range group.Identities {
			if c.seen[identity.Key] == nil {
				c.seen[identity.Key] = &occurrence{Trouble: c.troubleOf(group, identity)}
				c.occurrences = append(c.occurrences, c.seen[identity.Key])
			}
			c.seen[identity.Key].groups = append(c.seen[identity.Key].groups, group)
		}
	}
}

func (c *comparison) troubleOf(group *pipeline.Group, identity pipeline.Identity) Trouble {
	trouble := Trouble{
		Key: identity.Key, PassKey: identity.PassKey, Kind: LogError, Name: pipeline.Clip(secrets.Untag(identity.Name), maxName),
		Line: group.First, Message: identity.Message, Values: identity.Values, Codes: identity.Codes,
	}
	if group.Tool != nil {
		trouble.Scope.Tool = group.Tool.Name
	}
	if c.summary.Ref != "" && group.Number > 0 {
		trouble.Ref = c.summary.Ref + ":g" + strconv.Itoa(group.Number)
	}
	switch {
	case group.Level == pipeline.Warn:
		trouble.Kind = Warning
	case group.Role == pipeline.Test:
		trouble.Kind = Test
		trouble.Test = group.Text
		trouble.Scope.Lane = group.Lane
		trouble.Scope.Name = group.Scope
		trouble.Site = c.siteOf(group)
		trouble.Selection = c.selectionOf(trouble.Scope.Tool).Mark
	case group.Role == pipeline.Diagnostic:
		trouble.Kind = Diagnostic
		trouble.AfterTests = c.summary.Tests.Ran && c.summary.Tests.LastLine < group.First
	}
	return trouble
}

// maxName is the most bytes of a name that a history holds.
const maxName = 300

// adoptUnscoped recognises a test whose scope is unknown in this run or was in
// the last, as when go test is killed before it names the package. It takes a
// name that only one missing failure has.
func (c *comparison) adoptUnscoped() {
	missing := map[string][]*Trouble{}
	for i := range c.history.Troubles {
		trouble := &c.history.Troubles[i]
		isMentioned := c.seen[trouble.Key] != nil || c.named(trouble.Key)
		if trouble.Kind == Test && trouble.last() == Failed && !isMentioned {
			missing[trouble.Test] = append(missing[trouble.Test], trouble)
		}
	}
	for _, now := range c.occurrences {
		candidates := slices.DeleteFunc(slices.Clone(missing[now.Test]), func(old *Trouble) bool { return !c.mayBeSameTest(old, now) })
		if now.Kind != Test || len(candidates) != 1 || c.failedBefore(now.Key) {
			continue
		}
		old := candidates[0]
		c.seen[old.Key] = now
		if now.Scope.Name == "" {
			delete(c.seen, now.Key)
			now.Key = old.Key
			now.Scope = old.Scope
			now.Name = old.Name
		} else {
			c.known[now.Key] = old
		}
	}
}

// mayBeSameTest reports whether nothing but a missing scope sets two tests of one name apart.
func (c *comparison) mayBeSameTest(old *Trouble, now *occurrence) bool {
	if c.seen[old.Key] != nil || old.Scope.Lane != now.Scope.Lane {
		return false
	}
	_, scopeEnded := c.summary.Tests.Ending(old.Scope)
	return old.Scope.Name == "" || now.Scope.Name == "" && !scopeEnded
}

func (c *comparison) named(key uint64) bool {
	tests := &c.summary.Tests
	return tests.Passed.Has(key) || tests.Skipped.Has(key) || tests.Parents.Has(key)
}

// failedBefore reports whether the trouble with that key failed in the base run.
func (c *comparison) failedBefore(key uint64) bool {
	return c.known[key] != nil && c.known[key].last() == Failed
}

// present files a trouble that this run shows.
func (c *comparison) present(now *occurrence) Trouble {
	trouble, changes := now.Trouble, c.changes
	old, before := c.known[now.Key], c.failedBefore(now.Key)
	if old != nil {
		trouble.Outcomes = old.Outcomes
		trouble.Explained = old.Explained
		trouble.Streak = old.Streak
	} else if trouble.Kind != Warning {
		// It was not failing in the runs so far, which counts as passing.
		trouble.Outcomes = strings.Repeat(string(Passed), min(len(c.history.Runs), flakyWindow))
	}
	c.history.record(&trouble, Failed)
	standing := pipeline.Standing{Streak: trouble.Streak, Flaky: trouble.Flaky()}
	switch {
	case changes.Base == 0 && old == nil:
	case trouble.Kind == Warning:
		standing = pipeline.Standing{New: c.comparesWarnings && !before}
		if standing.New {
			changes.NewWarnings = append(changes.NewWarnings, trouble.change())
		}
	case standing.Flaky:
		changes.Flaky = append(changes.Flaky, trouble.change())
		c.flipped = c.flipped || !before
		standing.Changed = old != nil && c.hasChanged(old, &trouble)
	case before:
		changes.Still++
		changes.Longest = max(changes.Longest, trouble.Streak)
		standing.Changed = c.hasChanged(old, &trouble)
	default:
		changes.New = append(changes.New, trouble.change())
		standing.New = true
		if old != nil && old.Kind == Test && old.failedWhenLastRun() && !c.failsDifferently(old, &trouble) {
			changes.Resumed = append(changes.Resumed, trouble.change())
		}
	}
	if before && !old.Selection.PrintsLike(trouble.Selection) {
		c.restyled = true
	}
	if standing.Changed {
		changes.Changed = append(changes.Changed, trouble.change())
	}
	for _, group := range now.groups {
		was := group.Standing
		group.Standing = pipeline.Standing{
			New: was.New || standing.New, Changed: was.Changed || standing.Changed,
			Flaky: was.Flaky || standing.Flaky, Streak: max(was.Streak, standing.Streak),
		}
	}
	return trouble
}

// absent files a trouble that this run does not show, and reports whether it
// is still worth following.
func (c *comparison) absent(trouble *Trouble, evidence *evidence) bool {
	changes, before := c.changes, trouble.last() == Failed
	outcome := evidence.outcome(trouble)
	if trouble.Kind == Warning {
		if before && outcome == Passed && c.comparesWarnings {
			changes.GoneWarnings = append(changes.GoneWarnings, trouble.change())
		}
		// A warning that the run did not get to is not new when it comes back.
		return outcome == NotRun && !c.overflowed[pipeline.Warn]
	}
	if outcome == Failed {
		return false // It fails through its subtests now, and they are followed.
	}
	c.history.record(trouble, outcome)
	switch {
	case before && outcome == NotRun:
		changes.NotRun = append(changes.NotRun, trouble.change())
	case trouble.Flaky() && outcome == Passed:
		changes.Flaky = append(changes.Flaky, trouble.change())
		c.flipped = c.flipped || before
	case before:
		changes.Fixed = append(changes.Fixed, trouble.change())
	}
	return strings.ContainsRune(trouble.Outcomes, Failed) || before && outcome == Passed
}

func (c *comparison) conclude(compareWarnings bool) {
	changes, summary := c.changes, c.summary
	if changes.Base == 0 {
		return
	}
	if exit := summary.Exit; exit != nil && c.base.Exit != nil && exit.Code != *c.base.Exit {
		changes.BaseExit = c.base.Exit
	}
	if compareWarnings && !c.comparesWarnings {
		changes.Caveats = append(changes.Caveats, "warnings were not compared: too many kinds")
	}
	if c.overflowed[pipeline.Fail] || c.overflowed[pipeline.Error] {
		changes.Caveats = append(changes.Caveats, "not all failures were compared: too many kinds")
	}
	news := len(changes.New) + len(changes.Fixed) + len(changes.NotRun) + len(changes.Changed) +
		len(changes.NewWarnings) + len(changes.GoneWarnings) + len(changes.Caveats)
	// Failures that the output counts but does not name, or that no format reads, are news too.
	sameFailures := summary.Counts.Failed == c.base.Counts.Failed && summary.Stopped() == c.base.Stopped &&
		summary.Complaints == c.base.Complaints
	changes.Identical = summary.Ref != "" && summary.Ref == c.base.Ref
	if c.compareOutput() {
		news++
	}
	changes.Unchanged = news == 0 && !c.flipped && !c.restyled && changes.BaseExit == nil && sameFailures
}

func (c *comparison) run(now time.Time) Run {
	changes, summary := c.changes, c.summary
	run := Run{
		Number: changes.Run, Time: now.UTC().Truncate(time.Second), Ref: summary.Ref, Counts: summary.Counts,
		Stopped: summary.Stopped(), Complaints: summary.Complaints, TooManyWarnings: c.overflowed[pipeline.Warn],
		New: len(changes.New), Fixed: len(changes.Fixed), NotRun: len(changes.NotRun), Changed: len(changes.Changed),
		Still: changes.Still, Flaky: len(changes.Flaky), Unchanged: changes.Unchanged, Tree: c.history.tree,
	}
	if summary.Exit != nil {
		run.Exit = &summary.Exit.Code
	}
	return run
}

// totals returns this run's counts for the scopes that ran to their end.
func (c *comparison) totals() (totals []Totals) {
	endings := c.summary.Tests.Endings
	for _, scope := range slices.SortedFunc(maps.Keys(endings), func(a, b pipeline.Scope) int {
		return cmp.Or(cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Lane, b.Lane), cmp.Compare(a.Name, b.Name))
	}) {
		if ending := endings[scope]; ending.Totals != nil && !ending.Partial {
			totals = append(totals, Totals{scope, *ending.Totals, ending.Extra})
		}
	}
	return totals
}
