package pith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/pith/pith/internal/history"
	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

func (a *archive) ledger() stages.Ledger {
	if a.job.Key == "" || a.store == nil {
		return nil
	}
	return a
}

// Record implements stages.Ledger.
func (a *archive) Record(ctx context.Context, summary *pipeline.Summary) (changes *pipeline.Changes, err error) {
	base := sync.OnceValues(func() (*history.History, error) {
		return a.store.History(ctx, history.Name{Key: a.job.Key, Branch: a.job.Base})
	})
	var baseErr error
	wasDamaged, err := a.store.UpdateHistory(ctx, history.Name{Key: a.job.Key, Branch: a.job.Branch}, func(h *history.History) {
		var from *history.History
		baseErr = nil
		if len(h.Runs) == 0 && a.job.Base != "" && a.job.Base != a.job.Branch {
			from, baseErr = base()
		}
		if from != nil {
			changes = h.Start(from, summary, time.Now(), a.job.Warnings)
		} else {
			changes = h.Add(summary, time.Now(), a.job.Warnings)
		}
	})
	if changes != nil {
		a.store.Hold(ctx, earlierRefs(changes, summary.Ref))
	}
	switch {
	case errors.Is(err, store.ErrUnconfirmed):
		return changes, fmt.Errorf("this run may be missing from its history: %w", err)
	case err != nil:
		return changes, fmt.Errorf("this run was not added to its history: %w", err)
	case wasDamaged:
		return changes, errors.New("the history was damaged, and starts again with this run")
	case baseErr != nil && !errors.Is(baseErr, store.ErrNotFound):
		return changes, fmt.Errorf("this run was not compared with %s: %w", a.job.Base, baseErr)
	}
	return changes, nil
}

// earlierRefs returns the references that point into runs before the current one.
func earlierRefs(changes *pipeline.Changes, current string) (refs []*string) {
	for _, list := range [][]pipeline.Change{changes.Fixed, changes.NotRun, changes.Flaky, changes.GoneWarnings} {
		for i := range list {
			if id, _, _ := strings.Cut(list[i].Ref, ":"); id != current {
				refs = append(refs, &list[i].Ref)
			}
		}
	}
	return refs
}

// branchHere fills in the branch and its base for a run in dir, if the store is shared.
func branchHere(location, dir, branch, base string) (_, _ string) {
	if !store.IsShared(location) {
		return branch, base
	}
	found := project.Find(dir).Branch()
	// A pull request is not the branch that its author named it after, as a fork's
	// may be "main", nor its target, which some events give as their own.
	if branch == "" || branch == found.Source || found.Source != "" && branch == found.Base {
		branch = found.Name
	}
	return branch, cmp.Or(base, found.Base)
}
