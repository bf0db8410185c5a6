// Package catalog lists, finds and prunes what a store holds, for the commands
// and endpoints that look at a store without adding to it. Each function takes
// the store's location, as [store.At] does.
package catalog

import (
	"cmp"
	"context"

	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/store"
)

// Prune removes old originals, and histories that have been unused for 90 days.
// Nothing else removes anything from a bucket.
func Prune(ctx context.Context, location string, limits store.Limits) (store.Pruned, error) {
	place, err := store.At(ctx, location)
	if err != nil {
		return store.Pruned{}, err
	}
	return place.Prune(ctx, limits)
}

// BranchHere fills in the branch and its base for a run in dir, if the store is shared.
func BranchHere(location, dir, branch, base string) (_, _ string) {
	if !store.IsShared(location) {
		return branch, base
	}
	found := project.Find(dir).Branch()
	// A pull request is not the branch that its author named it after, as a fork's
	// may be "main", nor its target, which some events give as their own.
	namesPullRequest := found.Source != "" && (branch == found.Source || branch == found.Base)
	if branch == "" || namesPullRequest {
		branch = found.Name
	}
	return branch, cmp.Or(base, found.Base)
}
