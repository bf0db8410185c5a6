package sim

import (
	"maps"
	"slices"
)

// A checkoutOracle works out from docs/history.md what the reports in one
// worktree should say, where the files are known and commands share their
// results. Its runs end in good order: the other oracle covers those that do not.
type checkoutOracle struct {
	// failing holds the message of each test whose last result, under any command, is a failure.
	failing map[subject]int
	// messages are those of each test's last failure.
	messages map[subject]int
	// runs are by command.
	runs map[string][]checkoutRun
}

type checkoutRun struct {
	tree
	failed map[subject]int
	// flips holds the tests whose change in this run counts toward flaky.
	flips map[subject]bool
}

func (r checkoutRun) fails(id subject) bool {
	_, failed := r.failed[id]
	return failed
}

// A checkoutVerdict adds what only a known checkout can tell.
type checkoutVerdict struct {
	verdict
	// otherFailures counts the known failures that the command did not run.
	otherFailures int
	// excused counts the changes that the files explain.
	excused int
}

func newCheckoutOracle() *checkoutOracle {
	return &checkoutOracle{failing: map[subject]int{}, messages: map[subject]int{}, runs: map[string][]checkoutRun{}}
}

// judge takes the next run, in which the selected tests ran.
func (o *checkoutOracle) judge(command string, files tree, selected []subject, failed map[subject]int) (v checkoutVerdict) {
	earlier := o.runs[command]
	run := checkoutRun{tree: files, failed: failed, flips: map[subject]bool{}}
	o.runs[command] = append(earlier, run)
	for _, id := range selected {
		if len(earlier) > 0 && earlier[len(earlier)-1].fails(id) != run.fails(id) {
			run.flips[id] = !filesExplain(id, lastTen(earlier), run)
			if !run.flips[id] {
				v.excused++
			}
		}
		_, before := o.failing[id]
		flaky := flipsIn(id, lastTen(o.runs[command])) >= flakyChanges
		switch {
		case flaky:
			v.flaky = append(v.flaky, id)
		case before && !run.fails(id):
			v.fixed = append(v.fixed, id)
		case !before && run.fails(id):
			v.fresh = append(v.fresh, id)
		}
		isCompared := run.fails(id) && (before || flaky)
		if isCompared && o.messages[id] != failed[id] {
			v.changed = append(v.changed, id)
		}
		delete(o.failing, id)
	}
	v.otherFailures = len(o.failing)
	maps.Copy(o.failing, failed)
	maps.Copy(o.messages, failed)
	return v
}

// flipsIn counts the changes between the given runs.
func flipsIn(id subject, runs []checkoutRun) (flips int) {
	for _, run := range runs[1:] {
		if run.flips[id] {
			flips++
		}
	}
	return flips
}

// filesExplain reports whether a changed result comes with an edit, or with files that have always given it.
func filesExplain(id subject, earlier []checkoutRun, run checkoutRun) bool {
	last := earlier[len(earlier)-1]
	if last.files == run.files {
		return false
	}
	if !last.isClean() || !run.isClean() {
		return true
	}
	alike := slices.DeleteFunc(slices.Clone(earlier), func(then checkoutRun) bool { return then.files != run.files })
	return len(alike) > 0 && !slices.ContainsFunc(alike, func(then checkoutRun) bool { return then.fails(id) != run.fails(id) })
}
