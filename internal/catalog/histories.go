package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith/internal/history"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// A HistoryList is all the histories in a store, sorted by key and branch.
type HistoryList struct {
	Histories []store.HistoryEntry `json:"histories"`
	// Unreadable says what is wrong with those that are not listed.
	Unreadable []string `json:"unreadable,omitempty"`
}

// Narrow keeps only the histories of a branch, if one is named.
func (l *HistoryList) Narrow(branch string) {
	l.Histories = slices.DeleteFunc(l.Histories, func(entry store.HistoryEntry) bool { return branch != "" && entry.Branch != branch })
}

// Text lists the histories, a line each.
func (l *HistoryList) Text() string {
	if len(l.Histories) == 0 {
		return "no histories yet: `pith run -- COMMAND` starts one\n"
	}
	branched := slices.ContainsFunc(l.Histories, func(entry store.HistoryEntry) bool { return entry.Branch != "" })
	branchCell := func(branch string) string {
		if !branched {
			return ""
		}
		return cmp.Or(branch, "-") + "\t"
	}
	worktrees := map[string]int{}
	for _, entry := range l.Histories {
		worktrees[entry.Key]++
	}
	var text strings.Builder
	table := history.NewTable(&text)
	_, _ = fmt.Fprintf(table, "RUN\tTIME (UTC)\tRESULT\t%sKEY\n", branchCell("BRANCH"))
	for _, entry := range l.Histories {
		key := entry.Key
		if worktrees[key] > 1 {
			key = words.Join(" in ", key, entry.Worktree)
		}
		_, _ = fmt.Fprintf(table, "%d\t%s\t%s\t%s%s\n", entry.Last.Number, entry.Last.When(), entry.Last.Result(), branchCell(entry.Branch), key)
	}
	_ = table.Flush() // A strings.Builder does not fail.
	return text.String()
}

// Histories lists the histories in a store.
func Histories(ctx context.Context, location string) (*HistoryList, error) {
	place, err := store.At(ctx, location)
	if err != nil {
		return nil, err
	}
	all, faults, err := place.Histories(ctx)
	var refs []*string
	for i := range all {
		refs = append(refs, &all[i].Last.Ref)
	}
	place.DropDead(ctx, refs)
	return &HistoryList{Histories: append([]store.HistoryEntry{}, all...), Unreadable: faults}, err
}

// BranchHistory returns the history under key on a branch, or if that is empty, on none.
func BranchHistory(ctx context.Context, location, key, branch string) (*history.History, error) {
	place, err := store.At(ctx, location)
	if err != nil {
		return nil, err
	}
	name := history.Name{Key: key, Branch: branch}
	masked := name.Masked()
	h, err := historyHere(ctx, place, name)
	if errors.Is(err, store.ErrNotFound) && masked != name {
		h, err = historyHere(ctx, place, masked)
	}
	switch {
	case errors.Is(err, store.ErrNotFound), errors.Is(err, store.ErrDamaged), errors.Is(err, store.ErrNewer):
		return nil, fmt.Errorf("the history %q%s is %w", masked.Key, masked.Where(), err)
	case err != nil:
		return nil, err
	}
	h.Output = nil // Its hashes tell a reader nothing.
	var refs []*string
	for i := range h.Runs {
		refs = append(refs, &h.Runs[i].Ref)
	}
	for i := range h.Troubles {
		refs = append(refs, &h.Troubles[i].Ref)
	}
	place.DropDead(ctx, refs)
	return h, nil
}

// FindHistory is [BranchHistory] for people. It also takes a part that only one
// key has, and without a branch, the current one or else the key's only one.
func FindHistory(ctx context.Context, location, part, branch string) (*history.History, error) {
	here := branch
	if branch == "" {
		here, _ = BranchHere(location, "", "", "")
	}
	h, missing := BranchHistory(ctx, location, part, here)
	if !errors.Is(missing, store.ErrNotFound) {
		return h, missing
	}
	place, err := store.At(ctx, location)
	if err != nil {
		return nil, err
	}
	// Only the names matter here, not whether each last run is still stored.
	var list HistoryList
	list.Histories, _, err = place.Histories(ctx)
	if err != nil {
		return nil, err
	}
	list.Narrow(branch)
	keys, branches := list.keysWith(secrets.Mask(part))
	switch {
	case len(keys) == 0:
		return nil, missing
	case len(keys) > 1:
		return nil, fmt.Errorf("%d keys have %q in them; name one: %s", len(keys), secrets.Mask(part), pipeline.Clip(strings.Join(keys, "; "), pipeline.MaxText))
	case len(branches) == 1:
		here = branches[0]
	case slices.Contains(branches, here):
	case slices.Contains(branches, ""):
		here = ""
	default:
		return nil, fmt.Errorf("%q has a history on several branches; name one: %s", keys[0], pipeline.Clip(strings.Join(branches, ", "), pipeline.MaxText))
	}
	return BranchHistory(ctx, location, keys[0], here)
}

// keysWith returns the key that is part, or else those that hold it, with their branches.
func (l *HistoryList) keysWith(part string) (keys, branches []string) {
	whole := slices.ContainsFunc(l.Histories, func(entry store.HistoryEntry) bool { return entry.Key == part })
	for _, entry := range l.Histories {
		if entry.Key == part || !whole && strings.Contains(entry.Key, part) {
			keys = append(keys, entry.Key)
			branches = append(branches, entry.Branch)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), slices.Compact(branches)
}
