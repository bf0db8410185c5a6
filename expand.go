package pith

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/pith/pith/internal/expand"
	"github.com/pith/pith/internal/pattern"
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

// ExpandOptions tune [Expand].
type ExpandOptions struct {
	// Store is as in [Options].
	Store string
	// Grep keeps the lines that match, and Context lines around each.
	Grep    string
	Context int
	// Tail keeps that many last lines of the rest, if it is above 0.
	Tail int
	// Numbers puts each line's number in front of it.
	Numbers bool
}

// Expand writes the original bytes that a reference stands for. They are not masked.
func Expand(ctx context.Context, w io.Writer, ref string, options ExpandOptions) error {
	reference, err := expand.Parse(ref)
	if err != nil {
		return &UsageError{err}
	}
	filter, err := options.filter()
	if err != nil {
		return &UsageError{err}
	}
	if err := store.Check(options.Store); err != nil {
		return &UsageError{err}
	}
	place, err := store.At(ctx, options.Store)
	if err != nil {
		return err
	}
	original, err := place.Open(ctx, reference.ID)
	if err == nil {
		defer func() { _ = original.Close() }()
		err = expand.Write(ctx, w, original, reference, filter)
	}
	switch {
	case errors.Is(err, ErrNotFound) && store.IsShared(options.Store):
		return fmt.Errorf("%s is %w: it was made on another machine without -share-originals, or pruned, or made with another store", reference.ID, err)
	case errors.Is(err, ErrNotFound):
		return fmt.Errorf("%s is %w: it was pruned, or made with another store; run the command again for a fresh reference", reference.ID, err)
	case errors.Is(err, ErrDamaged):
		return fmt.Errorf("the original of %s is %w; reduce the input again to replace it", reference.ID, err)
	case errors.Is(err, store.ErrNewer):
		return fmt.Errorf("%s was %w", reference.ID, err)
	}
	return err
}

func (o ExpandOptions) filter() (expand.Options, error) {
	filter := expand.Options{Context: o.Context, Tail: o.Tail, Numbers: o.Numbers}
	switch {
	case o.Context < 0 || o.Tail < 0:
		return filter, errors.New("a number of lines cannot be negative")
	case o.Grep == "" && o.Context > 0:
		return filter, errors.New("context (-C) needs a pattern (-grep); for the lines around a place, widen the selector: ID:L10-40")
	case o.Grep == "":
		return filter, nil
	}
	compiled, err := pattern.Compile(o.Grep)
	filter.Grep = compiled.Match
	return filter, err
}
