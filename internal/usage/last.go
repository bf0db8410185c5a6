package usage

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/store"
)

// last stands for the ID of a project's latest report.
const last = "last"

// ResolveLast replaces the "last" of a reference such as "last:fail" with the ID of the latest
// report that was made in dir's work tree. Any other text comes back as it is.
func ResolveLast(ctx context.Context, ref, location, dir string) (string, error) {
	if id, _, _ := strings.Cut(ref, ":"); id != last {
		return ref, nil
	}
	if err := store.Check(location); err != nil {
		return "", &pith.UsageError{Err: err}
	}
	place, err := store.At(ctx, location)
	if err != nil {
		return "", err
	}
	ledger, err := place.ReadLedger()
	if err != nil {
		return "", fmt.Errorf("the latest report is not known, so give its ID: %w", err)
	}
	entries, _ := parseLedger(string(ledger))
	here := project.Find(dir)
	worktree := worktreeOf(here)
	var latest entry
	for _, e := range entries {
		if e.worktree == worktree && e.time >= latest.time {
			latest = e
		}
	}
	switch {
	case latest.worktree == "":
		return "", fmt.Errorf("this store knows of no report made in %s, so `last` stands for nothing", here.Root)
	case latest.id == "":
		return "", errors.New("the latest report has no stored original, so `last` stands for nothing; give an earlier report's ID, or run the command again")
	}
	return latest.id + strings.TrimPrefix(ref, last), nil
}

// worktreeOf tells apart the clones and work trees of one project.
func worktreeOf(here project.Project) string { return checksum(here.Root) }
