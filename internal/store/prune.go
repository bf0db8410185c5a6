package store

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"sync"
	"time"
)

const (
	originalLife = 7 * 24 * time.Hour
	historyLife  = 90 * 24 * time.Hour
	// spareTime is how long a spool file must be untouched to count as abandoned.
	spareTime     = 24 * time.Hour
	pruneInterval = time.Hour
	pruneStamp    = originalsFolder + "/pith.pruned"
)

// Limits say which originals to remove: all older than Older, and then the
// oldest until the rest fit in MaxSize.
type Limits struct {
	Older   time.Duration
	MaxSize int64
}

// DefaultLimits returns the limits that a local store keeps by itself.
func DefaultLimits() Limits {
	size, _ := readQuota() // Check reports a bad one.
	return Limits{Older: originalLife, MaxSize: int64(size)}
}

// Pruned says what pruning did.
type Pruned struct {
	Removed      int   `json:"removed"`
	RemovedBytes int64 `json:"removed_bytes"`
	Kept         int   `json:"kept"`
	KeptBytes    int64 `json:"kept_bytes"`
	// Histories is the number of unused histories that were removed.
	Histories int `json:"histories_removed"`
}

// Prune removes the originals past the limits, histories and ledger files unused
// for 90 days, and what killed runs left behind. It touches no other file. The
// limits hold for a bucket and for this machine's side of it, each on its own.
func (s *Store) Prune(ctx context.Context, limits Limits) (Pruned, error) {
	p := newPruning(limits, func(Entry) bool { return false })
	err := p.prune(ctx, s.disk)
	if s.other != nil {
		err = errors.Join(err, p.prune(ctx, s.other))
	}
	if s.bucket != nil {
		err = errors.Join(err, p.prune(ctx, s.bucket))
	}
	return p.result(), err
}

// Tidy prunes this machine's directory by age, at most once an hour. It spares
// the last run of each history there. It never asks a bucket for anything.
func (s *Store) Tidy(ctx context.Context) error {
	stamp := s.disk.path(pruneStamp)
	info, err := os.Stat(stamp)
	if err == nil && time.Since(info.ModTime()).Abs() < pruneInterval {
		return nil
	}
	if err := os.WriteFile(stamp, []byte("\n"), ownerOnlyFile); err != nil {
		return err
	}
	_ = os.Remove(s.disk.path(usageFile)) // The next run measures again, and so counts new histories.
	last := sync.OnceValues(func() (map[string]bool, error) {
		histories, _, err := historiesIn(ctx, s.disk)
		names := map[string]bool{}
		for _, h := range histories {
			names[originalName(h.Last.Ref)] = true
		}
		return names, err
	})
	byAge := Limits{Older: originalLife, MaxSize: math.MaxInt64}
	return newPruning(byAge, func(entry Entry) bool {
		names, err := last()
		return err != nil || names[entry.Name]
	}).prune(ctx, s.disk)
}

// age is never negative, though a server's clock may be ahead.
func age(entry Entry) time.Duration { return max(time.Since(entry.Modified), 0) }

func sortOldestFirst(entries []Entry) {
	slices.SortFunc(entries, func(a, b Entry) int { return a.Modified.Compare(b.Modified) })
}

// A pruning goes through one or more back ends.
type pruning struct {
	limits Limits
	spare  func(Entry) bool

	mutex sync.Mutex
	// removed and kept are sizes by name, so that two copies count once.
	removed, kept map[string]int64
}

func newPruning(limits Limits, spare func(Entry) bool) *pruning {
	return &pruning{limits: limits, spare: spare, removed: map[string]int64{}, kept: map[string]int64{}}
}

func (p *pruning) prune(ctx context.Context, backend Backend) error {
	originals, err := backend.List(ctx, originalsFolder)
	if err != nil {
		return err
	}
	histories, faults := backend.List(ctx, HistoriesFolder)
	if disk, isLocal := backend.(*Disk); isLocal {
		faults = errors.Join(faults, disk.pruneLive(ctx, p.limits.Older))
	}
	due := slices.DeleteFunc(slices.Concat(originals, histories, ledgerFiles(ctx, backend)), func(entry Entry) bool {
		abandoned := isSpoolName(entry.Name) && age(entry) > spareTime
		isRecord := isHistoryName(entry.Name) || isResultsName(entry.Name) || isLedgerName(entry.Name)
		unused := isRecord && age(entry) > historyLife
		return !abandoned && !unused
	})
	err = forEach(ctx, backend, append(due, p.choose(originals)...), func(ctx context.Context, entry Entry) error {
		err := backend.Remove(ctx, entry.Name)
		p.mutex.Lock()
		defer p.mutex.Unlock()
		switch {
		case err == nil:
			p.removed[entry.Name] = entry.Size
		case errors.Is(err, ErrBucket):
			return err
		default: // One file that is in use is no reason to keep the others.
			faults = errors.Join(faults, err)
		}
		return nil
	})
	return errors.Join(faults, err)
}

// choose returns the originals that are to go, and counts the others as kept.
func (p *pruning) choose(originals []Entry) (due []Entry) {
	originals = slices.DeleteFunc(originals, func(entry Entry) bool { return !isOriginalName(entry.Name) })
	sortOldestFirst(originals)
	var size int64
	for _, entry := range originals {
		size += entry.Size
	}
	for _, entry := range originals {
		if (age(entry) >= p.limits.Older || size > p.limits.MaxSize) && !p.spare(entry) {
			due = append(due, entry)
			size -= entry.Size
		} else {
			p.kept[entry.Name] = entry.Size
		}
	}
	return due
}

func (p *pruning) result() (pruned Pruned) {
	for _, size := range p.kept {
		pruned.Kept++
		pruned.KeptBytes += size
	}
	for name, size := range p.removed {
		if _, stays := p.kept[name]; isOriginalName(name) && !stays {
			pruned.Removed++
			pruned.RemovedBytes += size
		} else if isHistoryName(name) {
			pruned.Histories++
		}
	}
	return pruned
}
