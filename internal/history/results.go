package history

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pith/pith/pipeline"
)

const (
	// maxResults bounds a file that every run in a checkout reads.
	maxResults = 2000
	// resultLife lets go of a test that was deleted while it failed.
	resultLife = 7 * 24 * time.Hour
)

// Results are the last results of the tests that failed lately in one checkout,
// whichever command ran them. The newest come first.
type Results []Result

// A Result is a test as the last run that ran it left it.
type Result struct {
	Trouble
	// History is the key of that run, and Within its directory.
	History string    `json:"history"`
	Within  string    `json:"within"`
	Files   uint64    `json:"files,string,omitempty"`
	Time    time.Time `json:"time"`
}

// A Loan is what a history took over from the runs of other commands.
type Loan struct {
	history *History
	// taken are the results that differ from what the history knew.
	taken []Result
	// foreign are the failures of the same tools that the history did not follow.
	foreign []Result
}

// Borrow brings the history up to date with what other commands found out about
// the tests of a run. Call it after SetOrigin, and settle the loan after Add.
func (h *History) Borrow(results Results, summary *pipeline.Summary, now time.Time) *Loan {
	loan := &Loan{history: h}
	if len(results) == 0 {
		return loan
	}
	failing := map[uint64]bool{}
	for _, group := range summary.Groups {
		for _, identity := range group.Identities {
			failing[identity.Key] = true
		}
	}
	followed := h.positions()
	for _, result := range results {
		if result.History == h.Key || now.Sub(result.Time) > resultLife || !result.isVisibleFrom(h.origin.Within) {
			continue
		}
		at, isFollowed := followed[result.Key]
		failed := result.last() == Failed
		ran := failing[result.Key] || failed && h.mayHavePassed(result, summary)
		stillUnrun := isFollowed && failed && !ran && h.Troubles[at].last() == NotRun
		switch {
		case stillUnrun:
		case isFollowed:
			loan.take(&h.Troubles[at], result)
		case ran:
			h.Troubles = append(h.Troubles, Trouble{Outcomes: strings.Repeat(string(Passed), min(len(h.Runs), flakyWindow))})
			loan.take(&h.Troubles[len(h.Troubles)-1], result)
		}
		sameTool := slices.ContainsFunc(summary.Tools, func(tool *pipeline.Tool) bool { return tool.Name == result.Scope.Tool })
		if failed && sameTool && !isFollowed && !summary.Tests.Parents.Has(result.Key) {
			loan.foreign = append(loan.foreign, result)
		}
	}
	return loan
}

func (h *History) positions() map[uint64]int {
	positions := map[uint64]int{}
	for i := range h.Troubles {
		positions[h.Troubles[i].Key] = i
	}
	return positions
}

func (l *Loan) take(own *Trouble, result Result) {
	bothFailed := own.last() == Failed && result.last() == Failed
	if bothFailed && !own.Selection.PrintsLike(result.Selection) {
		// Only the history's own account of the failure can be compared with its next.
		own.Streak = result.Streak
		return
	}
	if own.last() != result.last() || own.Message != result.Message {
		l.taken = append(l.taken, result)
	}
	// The last run's counts must agree with what is now known to have failed.
	switch failed := result.last() == Failed; {
	case failed && own.last() != Failed:
		l.history.addPasses(result.Scope, -1)
	case !failed && own.last() == Failed:
		l.history.addPasses(result.Scope, 1)
	}
	updated := result.Trouble
	updated.Outcomes = own.Outcomes
	updated.Explained = own.Explained
	updated.elsewhere = result.last()
	*own = updated
}

func (h *History) addPasses(scope pipeline.Scope, passes int) {
	for i := range h.Totals {
		if totals := &h.Totals[i]; totals.Scope == scope || totals.Scope == wholeRun(scope) {
			totals.Counts.Passed += passes
		}
	}
}

// isVisibleFrom reports whether the test's name means the same in a directory.
// Two packages of one repository may each have a "test/index.js", whereas an
// import path holds its directory.
func (r Result) isVisibleFrom(within string) bool {
	holdsDir := func(dir string) bool { return dir == "." || strings.Contains("/"+r.Scope.Name+"/", "/"+dir+"/") }
	return r.Within == within || holdsDir(r.Within) && holdsDir(within)
}

// mayHavePassed reports whether a run is known to have selected a test that it
// does not show as failed. Silence alone proves nothing about another command's test.
func (h *History) mayHavePassed(result Result, summary *pipeline.Summary) bool {
	if result.isAmong(summary.Tests.Passed) {
		return true
	}
	isItsRunner := func(tool *pipeline.Tool) bool {
		return strings.TrimSuffix(tool.Name, "-json") == strings.TrimSuffix(result.Scope.Tool, "-json")
	}
	if !slices.ContainsFunc(summary.Tools, isItsRunner) {
		return false // The runner's program also builds and lints, as "go vet" does.
	}
	asked := h.origin.Selection.For(result.Scope.Tool)
	if asked.Mark.Filters != 0 || h.origin.Selection.Calls(result.Scope.Tool) {
		return asked.Selects(result.Test, result.Selection)
	}
	// A script may choose tests in any way, but leaves out no more for having fewer arguments.
	return strings.Contains(result.History, ": "+h.origin.Command+" ")
}

// Settle completes the changes of the run that was added since Borrow.
func (l *Loan) Settle(changes *pipeline.Changes) {
	h := l.history
	followed := h.positions()
	unrun := map[string]bool{}
	for _, result := range l.foreign {
		at, isFollowed := followed[result.Key]
		if !isFollowed || h.Troubles[at].last() == NotRun {
			unrun[result.Name] = true
		}
	}
	changes.OtherFailures = len(unrun)
	changes.NotRun = slices.DeleteFunc(changes.NotRun, func(change pipeline.Change) bool { return unrun[change.Name] })
	changes.Borrowed = len(l.taken) > 0
	changes.Unchanged = changes.Unchanged && !changes.Borrowed

	sameFiles := len(l.taken) > 0
	if len(h.Runs) > 1 {
		sameFiles = h.tree.sameFiles(h.Runs[len(h.Runs)-2].Tree)
	}
	for _, result := range l.taken {
		sameFiles = sameFiles && h.tree.sameFiles(Tree{Files: result.Files})
	}
	changes.SameFiles = sameFiles
	run := &h.Runs[len(h.Runs)-1]
	run.NotRun = len(changes.NotRun)
	run.Unchanged = changes.Unchanged
}

// With returns the results after the last run of a history.
func (r Results) With(h *History, now time.Time) Results {
	followed := h.positions()
	known := map[uint64]bool{}
	var updated Results
	for _, result := range r {
		known[result.Key] = true
		at, isFollowed := followed[result.Key]
		superseded := isFollowed && h.Troubles[at].last() != NotRun
		abandoned := !isFollowed && result.History == h.Key && result.last() == Failed
		if !superseded && !abandoned && now.Sub(result.Time) <= resultLife {
			updated = append(updated, result)
		}
	}
	for _, trouble := range h.Troubles {
		isWorthKeeping := trouble.last() == Failed || trouble.last() == Passed && known[trouble.Key]
		if trouble.Kind == Test && isWorthKeeping {
			updated = append(updated, Result{Trouble: trouble, History: h.Key, Within: h.origin.Within, Files: h.tree.Files, Time: now.UTC()})
		}
	}
	slices.SortStableFunc(updated, func(a, b Result) int { return cmp.Compare(b.Time.UnixNano(), a.Time.UnixNano()) })
	return updated[:min(len(updated), maxResults)]
}
