package pith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/pith/pith/internal/history"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

// An archive is a job's side of the store. Reading it reads the input as text,
// and sends the original down the store's branch on the way.
type archive struct {
	job *job
	// store is nil if none is needed or there is no place for one, and writer
	// is nil if the original is not kept.
	store  *store.Store
	writer *store.Writer

	source   io.Reader
	original io.Writer
	text     input.Reader
	size     int64
	binary   bool
	wrote    bool
}

func (j *job) openArchive(ctx context.Context, source io.Reader) *archive {
	a := &archive{job: j, source: source, original: io.Discard, text: input.Reader{Decoded: io.Discard}}
	a.text.Source = readerFunc(a.readOriginal)
	if j.NoStore && j.Key == "" {
		return a
	}
	var err error
	if a.store, err = store.At(store.OneWait(ctx), j.Store); err != nil {
		j.notice(err.Error())
	} else if !j.NoStore {
		a.writer = a.store.Create(ctx)
		a.original, a.text.Decoded = a.writer.Input(), a.writer.Text()
	}
	return a
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }

func (a *archive) readOriginal(buffer []byte) (int, error) {
	n, err := a.source.Read(buffer)
	a.size += int64(n)
	_, _ = a.original.Write(buffer[:n]) // The store reports its trouble at the commit.
	if errors.Is(err, io.EOF) && a.writer != nil {
		a.writer.EndInput()
	}
	return n, err
}

func (a *archive) Read(buffer []byte) (int, error) {
	n, err := a.text.Read(buffer)
	if a.binary = errors.Is(err, input.ErrBinary) && a.job.ownsCommand; a.binary {
		if _, err = io.Copy(io.Discard, a.text.Source); err == nil {
			err = io.EOF
		}
	}
	return n, err
}

func (a *archive) index() func(int, pipeline.Span) {
	if a.writer == nil {
		return nil
	}
	return a.writer.Note
}

// commit stores the original and returns its ID, or "" if it is not stored.
func (a *archive) commit(ctx context.Context, summary *pipeline.Summary) string {
	if a.writer == nil {
		return ""
	}
	id, err := a.writer.Commit(ctx, store.ManifestOf(summary))
	if a.wrote = err == nil; !a.wrote {
		a.job.notice(fmt.Sprintf("the original was not stored, so the report has no references: %v", err))
		return ""
	}
	if a.job.ShareOriginals {
		if err := a.store.Share(ctx, id); err != nil {
			a.job.notice(fmt.Sprintf("the original was not shared, so its references work only on this machine: %v", err))
		}
	}
	return id
}

func (a *archive) close(ctx context.Context) {
	if a.writer != nil {
		a.writer.Abort()
	}
	if a.wrote {
		_ = a.store.Tidy(ctx) // Housekeeping: `pith prune` says what is in its way.
	}
}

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
		if baseErr = nil; len(h.Runs) == 0 && a.job.Base != "" && a.job.Base != a.job.Branch {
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
