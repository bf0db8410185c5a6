package history

import (
	"slices"
	"time"

	"github.com/pith/pith/internal/project"
)

// A Tree is the state of the files as a run started.
type Tree struct {
	Commit string `json:"commit,omitempty"`
	// Files is a digest of all the files, committed or not. It is 0 if the state is unknown.
	Files uint64 `json:"files,string,omitempty"`
	// Uncommitted is a digest of what differs from the commit, or 0 if nothing does.
	Uncommitted uint64 `json:"uncommitted,string,omitempty"`
	// Started and Ended tell which files the command wrote itself.
	Started time.Time `json:"started,omitzero"`
	Ended   time.Time `json:"ended,omitzero"`
}

func (t Tree) sameFiles(other Tree) bool { return t.Files != 0 && t.Files == other.Files }

// SetOrigin says where the run that is added next comes from. The snapshot may be nil.
func (h *History) SetOrigin(origin project.Origin, snapshot *project.Snapshot) {
	h.origin = origin
	h.tree = Tree{Started: origin.Started.UTC(), Ended: origin.Ended.UTC()}
	if snapshot == nil {
		return
	}
	var untracked uint64
	for _, file := range snapshot.Untracked {
		if !h.isOutput(file) {
			untracked += file.Digest
		}
	}
	h.tree.Commit = snapshot.Commit
	h.tree.Files = max(snapshot.Tracked+untracked, 1)
	h.tree.Uncommitted = snapshot.Modified + snapshot.Staged + untracked
}

// isOutput reports whether a file was written while the command ran, now or
// earlier. A report that each run writes anew would otherwise pass for an edit.
func (h *History) isOutput(file project.File) bool {
	wrote := func(tree Tree) bool { return file.Written.After(tree.Started) && !file.Written.After(tree.Ended) }
	return wrote(h.tree) || slices.ContainsFunc(h.Runs, func(run Run) bool { return wrote(run.Tree) })
}

// isEditOf reports whether someone changed the files since an earlier tree. A
// move to another commit alone is no edit, or nothing in CI could be flaky.
func (h *History) isEditOf(earlier Tree) bool {
	return h.tree.Commit == earlier.Commit || !h.origin.CI && h.tree.Uncommitted != earlier.Uncommitted
}

// record adds this run's outcome to a trouble.
func (h *History) record(trouble *Trouble, outcome byte) {
	explained := outcome != NotRun && h.filesExplain(trouble.Outcomes, outcome)
	trouble.record(outcome)
	trouble.Explained = trouble.Explained << 1 & (1<<flakyWindow - 1)
	if explained {
		trouble.Explained |= 1
	}
}

// filesExplain reports whether an outcome differs from the last one because of
// an edit, or a return to files that have always given that outcome.
func (h *History) filesExplain(outcomes string, outcome byte) bool {
	var (
		last            Tree
		lastOutcome     byte
		agrees, differs bool
	)
	known := min(len(outcomes), len(h.Runs))
	for i, run := range h.Runs[len(h.Runs)-known:] {
		then := outcomes[len(outcomes)-known+i]
		if then == NotRun {
			continue
		}
		last = run.Tree
		lastOutcome = then
		if h.tree.sameFiles(run.Tree) {
			agrees = agrees || then == outcome
			differs = differs || then != outcome
		}
	}
	if lastOutcome == outcome || h.tree.Files == 0 || h.tree.sameFiles(last) {
		return false
	}
	returned := agrees && !differs
	return returned || last.Files != 0 && h.isEditOf(last)
}

// Flaky reports whether it keeps changing between passing and failing. Runs in
// which it did not run are passed over, and so are changes that the files explain.
func (t *Trouble) Flaky() bool {
	changes, last := 0, byte(NotRun)
	for i, outcome := range []byte(t.Outcomes) {
		if outcome == NotRun {
			continue
		}
		explained := t.Explained>>(len(t.Outcomes)-1-i)&1 == 1
		if last != NotRun && outcome != last && !explained {
			changes++
		}
		last = outcome
	}
	return changes >= flakyChanges
}
