package pith

import (
	"context"

	"github.com/pith/pith/internal/expand"
	"github.com/pith/pith/internal/store"
)

// The errors that [Expand] and [History] wrap.
var (
	// ErrNotFound is for a reference or a key that the store does not hold.
	ErrNotFound = store.ErrNotFound
	// ErrNothingThere is for a selector that points past its original.
	ErrNothingThere = expand.ErrNothingThere
	// ErrDamaged is for stored bytes that fail their checksum.
	ErrDamaged = store.ErrDamaged
)

func openStore(ctx context.Context, location string) (*store.Store, error) {
	if err := store.Check(location); err != nil {
		return nil, &UsageError{err}
	}
	return store.At(ctx, location)
}

// PruneLimits say which originals [Prune] removes.
type PruneLimits = store.Limits

// Pruned says what [Prune] did.
type Pruned = store.Pruned

// DefaultPruneLimits returns the limits that a local store keeps by itself.
func DefaultPruneLimits() PruneLimits {
	return PruneLimits{Older: store.DefaultOlder, MaxSize: store.DefaultMaxSize}
}

// Prune removes old originals, and histories that have been unused for 90 days.
// Nothing else removes anything from a bucket.
func Prune(ctx context.Context, location string, limits PruneLimits) (Pruned, error) {
	place, err := openStore(ctx, location)
	if err != nil {
		return Pruned{}, err
	}
	return place.Prune(ctx, limits)
}
