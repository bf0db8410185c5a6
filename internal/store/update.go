package store

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/pith/pith/internal/history"
)

const (
	// updateWait is how long a run tries to get its turn.
	updateWait = time.Minute
	// maxPause bounds the wait between tries when runs collide.
	maxPause = time.Second
	// maxDoublings lets the pause grow to 16 times a try, enough for a fleet to take turns.
	maxDoublings = 4
	// maxFailures is how many tries may fail while nobody else's succeeds.
	maxFailures = 4
	// keptWrites is how many updates a history remembers the IDs of.
	keptWrites = 256
)

var errBusy = fmt.Errorf("other runs kept it busy for %s", updateWait)

// UpdateHistory adds a run to a history as one step: if another run gets in
// between, add is called again on what that run left. It takes effect at most
// once. A damaged history starts afresh, which the result reports.
func (s *Store) UpdateHistory(ctx context.Context, name history.Name, add func(*history.History)) (wasDamaged bool, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, updateWait, errBusy)
	defer cancel()
	if s.bucket != nil {
		defer s.bucket.ProbeAhead(ctx)()
	}
	if name.Worktree != "" {
		s.adopt(ctx, name)
	}
	u := &update{Store: s, name: name, add: add, id: strconv.FormatUint(rand.Uint64N(1<<48), 36)}
	for tries := 1; ; tries++ {
		start := time.Now()
		again, err := u.try(ctx)
		if !again {
			return u.wasDamaged, err
		}
		// Runs that collide spread out over a multiple of what a try takes.
		spread := max(time.Since(start), time.Millisecond) << min(tries, maxDoublings)
		select {
		case <-time.After(rand.N(min(spread, maxPause))):
		case <-ctx.Done():
			return false, u.failure(context.Cause(ctx))
		}
	}
}

// An update is one run's tries at a history.
type update struct {
	*Store
	name history.Name
	add  func(*history.History)
	// id is stored with the history, and tells whether a write without an answer was done.
	id string

	// version and run are the history's version and the run's number in the last try.
	version    string
	run        int
	wasDamaged bool
	// unconfirmed says that a write on that version may have been done, or may yet be.
	unconfirmed bool
	failures    int
}

func (u *update) try(ctx context.Context) (again bool, _ error) {
	file := HistoryFile(u.name)
	h, err := loadHistory(ctx, u.shared(), file, true)
	damaged := errors.Is(err, ErrDamaged)
	switch {
	case err != nil && !damaged && !errors.Is(err, ErrNotFound):
		return false, u.failure(err)
	case slices.Contains(h.writes, u.id):
		return false, nil
	case u.unconfirmed && err == nil && h.Last().Number-u.run >= keptWrites:
		return false, u.failure(errors.New("too many runs have come since to tell"))
	case u.run > 0 && h.version != u.version:
		// Losing to another run shows a bucket that works.
		u.unconfirmed = false
		u.failures = 0
		if u.bucket != nil {
			u.bucket.RenewWait()
		}
	}
	h.Name = u.name
	u.add(&h.History)
	u.version = h.version
	u.run = h.Last().Number
	u.wasDamaged = damaged
	data, err := encodeHistory(&h.History, append(h.writes[max(len(h.writes)+1-keptWrites, 0):], u.id))
	if err != nil {
		return false, err
	}
	err = u.shared().Swap(ctx, file, h.version, data)
	if err == nil {
		return false, nil
	}
	lost := errors.Is(err, ErrUnconfirmed)
	u.unconfirmed = u.unconfirmed || lost
	u.failures++
	conflict := errors.Is(err, ErrConflict)
	if conflict && u.failures > maxFailures {
		err = errors.New("its writes are refused as conflicts, though no other run has changed it")
	}
	return (lost || conflict) && u.failures <= maxFailures, u.failure(err)
}

func (u *update) failure(err error) error {
	if u.unconfirmed && !errors.Is(err, ErrUnconfirmed) {
		return fmt.Errorf("%w: %w", ErrUnconfirmed, err)
	}
	return err
}
