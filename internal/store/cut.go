package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/pith/pith/internal/words"
)

// A Cut says that only the start of an input is stored. As an error, it is the
// answer to a request for the rest.
type Cut struct {
	// Lines is how many whole lines are stored.
	Lines int64
	// Stored and Size are bytes of the input, before compression.
	Stored, Size int64
}

func (c *Cut) Error() string {
	rest := "the rest"
	if c.Lines > 0 {
		rest = fmt.Sprintf("lines after L%d", c.Lines)
	}
	return fmt.Sprintf("the store had room for only the first %s of this %s input, so %s cannot be expanded; %s sets the store's size",
		words.Size(c.Stored), words.Size(c.Size), rest, quotaVariable)
}

// An allowance decides which of an original's blocks there is room for.
type allowance struct {
	// charged counts against the limit for one original, and reserved against the store's.
	charged, reserved int64
	// full says that no more text is stored.
	full          bool
	offered, kept [streams]extent
}

// An extent is an amount of a stream.
type extent struct{ size, newlines int64 }

func (e *extent) add(b block) {
	e.size += int64(b.Size)
	e.newlines += int64(b.Newlines)
}

// keptText is what is stored of the stream that references count in.
func (a *allowance) keptText() extent {
	if a.offered[textStream].size > 0 {
		return a.kept[textStream]
	}
	return a.kept[inputStream]
}

// admit reports whether a block is to be stored. The index lags behind the text,
// so its blocks are still taken while they speak of text that is stored.
func (w *Writer) admit(ctx context.Context, b block) (bool, error) {
	a := &w.allowance
	if b.Stream.isIndex() {
		return !a.full || b.Covers.Start < a.keptText().size, nil
	}
	a.offered[b.Stream].add(b)
	// The least charge bounds the table of an input that compresses to nearly nothing.
	a.charged += max(int64(b.Stored), diskBlock)
	if a.full || a.charged > w.store.quota.perOriginal() {
		a.full = true
		return false, nil
	}
	err := w.reserve(ctx, w.size+int64(b.Stored))
	if errors.Is(err, errNoRoom) {
		a.full = true
		return false, nil
	}
	a.kept[b.Stream].add(b)
	return true, err
}

// reserve sees to it that the store has room for the spool file at that size.
func (w *Writer) reserve(ctx context.Context, size int64) error {
	a, quota := &w.allowance, w.store.quota
	if size <= max(a.reserved, quota.unreserved()) {
		return nil
	}
	if err := w.openSpool(); err != nil {
		return err
	}
	if err := w.store.reserve(ctx, w.spool, size+quota.step()); err != nil {
		return err
	}
	a.reserved = size + quota.step()
	return nil
}

// Cut returns what Commit left out of the original, or nil if it stored all of it.
func (w *Writer) Cut() *Cut {
	a := &w.allowance
	if !a.full {
		return nil
	}
	return &Cut{Lines: a.keptText().newlines, Stored: a.kept[inputStream].size, Size: a.offered[inputStream].size}
}

// endAt makes an original's text end with its last whole line, and makes reading
// past that an error.
func (o *Original) endAt(cut *Cut) (err error) {
	o.Cut = cut
	if cut.Lines > 0 {
		o.Text.Size, err = o.Text.LineStart(int(cut.Lines) + 1)
	}
	return err
}
