package pith

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/pith/pith/internal/catalog"
	"github.com/pith/pith/internal/history"
	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

// A RunHistory is the runs under one key on one branch, with the tests and
// errors being followed.
type RunHistory = history.History

// History returns the history that a run under key in the current directory is
// added to. The location is that of the store, as in [Options].
func History(ctx context.Context, location, key string) (*RunHistory, error) {
	if err := store.Check(location); err != nil {
		return nil, &UsageError{err}
	}
	branch, _ := catalog.BranchHere(location, "", "", "")
	return catalog.BranchHistory(ctx, location, key, branch)
}

// recorder returns nil if the run has no history.
func (s *storage) recorder() stages.Recorder {
	if s.job.Key == "" || s.store == nil {
		return nil
	}
	return s
}

// Record implements [stages.Recorder].
func (s *storage) Record(ctx context.Context, summary *pipeline.Summary) (changes *pipeline.Changes, err error) {
	s.awaitCommit(summary)
	origin := project.OriginOf(ctx)
	base := sync.OnceValues(func() (*history.History, error) {
		return s.store.History(ctx, history.Name{Key: s.job.Key, Branch: s.job.Base, Worktree: origin.Worktree})
	})
	hasBase := s.job.Base != "" && s.job.Base != s.job.Branch
	var baseErr error
	var snapshot *project.Snapshot
	if origin.Snapshot != nil {
		snapshot = origin.Snapshot()
	}
	var results history.Results
	if origin.Root != "" {
		results, _ = s.store.Results(origin.Root) // Updating them reports what is wrong.
	}
	var updated *history.History
	name := history.Name{Key: s.job.Key, Branch: s.job.Branch, Worktree: origin.Worktree}
	wasDamaged, err := s.store.UpdateHistory(ctx, name, func(h *history.History) {
		var from *history.History
		baseErr = nil
		if len(h.Runs) == 0 && hasBase {
			from, baseErr = base()
		}
		updated = h
		h.SetOrigin(origin, snapshot)
		if from != nil {
			changes = h.Start(from, summary, time.Now(), s.job.Warnings)
		} else {
			loan := h.Borrow(results, summary, time.Now())
			changes = h.Add(summary, time.Now(), s.job.Warnings)
			loan.Settle(changes)
		}
	})
	if changes != nil {
		s.store.Hold(ctx, earlierRefs(changes, summary.Ref))
	}
	s.job.history = updated
	var resultsErr error
	if err == nil && origin.Root != "" {
		resultsErr = s.store.UpdateResults(ctx, origin.Root, func(old history.Results) history.Results { return old.With(updated, time.Now()) })
	}
	switch {
	case errors.Is(err, store.ErrUnconfirmed):
		return changes, fmt.Errorf("this run may be missing from its history: %w", err)
	case err != nil:
		return changes, fmt.Errorf("this run was not added to its history: %w", err)
	case wasDamaged:
		return changes, errors.New("the history was damaged, and starts again with this run")
	case resultsErr != nil:
		return changes, fmt.Errorf("other commands will not know this run's test results: %w", resultsErr)
	case baseErr != nil && !errors.Is(baseErr, store.ErrNotFound):
		return changes, fmt.Errorf("this run was not compared with %s: %w", s.job.Base, baseErr)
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
