package catalog

import (
	"context"
	"errors"
	"strings"

	"github.com/pith/pith/internal/history"
	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/internal/store"
)

// historyHere returns the current worktree's history of that name, or else the
// one of no worktree. Outside the key's project, the last worktree to run stands in.
func historyHere(ctx context.Context, place *store.Store, name history.Name) (*history.History, error) {
	dir := place.LocalDir()
	if dir == "" {
		return place.History(ctx, name)
	}
	here := project.Find("")
	for _, worktree := range []string{secrets.Mask(here.Worktree(dir)), ""} {
		name.Worktree = worktree
		if h, err := place.History(ctx, name); !errors.Is(err, store.ErrNotFound) {
			return h, err
		}
	}
	if strings.HasPrefix(name.Key, here.Name+":") || strings.HasPrefix(name.Key, here.Name+"/") {
		return nil, store.ErrNotFound
	}
	all, _, err := place.Histories(ctx)
	if err != nil {
		return nil, err
	}
	latest := store.HistoryEntry{Name: name}
	for _, entry := range all {
		if entry.Key == name.Key && entry.Branch == name.Branch && entry.Last.Time.After(latest.Last.Time) {
			latest = entry
		}
	}
	return place.History(ctx, latest.Name)
}
