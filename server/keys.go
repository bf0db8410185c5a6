package server

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/catalog"
	"github.com/pith/pith/internal/history"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/stages"
)

// recountInterval is how often a full store is looked at again. Keys may have
// been pruned since, or admitted for uploads that never finished.
const recountInterval = time.Minute

// keys bounds the number of histories, since listing them reads them all.
type keys struct {
	store string
	limit int
	// listing holds an element while a list is being made.
	listing chan struct{}

	mutex sync.Mutex
	// known holds the histories by the names of their files.
	known   map[string]bool
	counted time.Time
}

// list makes one list at a time.
func (k *keys) list(ctx context.Context) (*catalog.HistoryList, error) {
	select {
	case k.listing <- struct{}{}:
		defer func() { <-k.listing }()
		return catalog.Histories(ctx, k.store)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// admit refuses a reduction that would start one history too many.
func (k *keys) admit(ctx context.Context, options pith.Options) error {
	if options.Key == "" || options.NoHistory || options.View == pith.ViewExcerpt {
		return nil
	}
	shown := stages.GroupOptions{NoRedact: options.NoRedact, Rewrite: options.Rewrite}.Shown
	file := store.HistoryFile(history.Name{Key: shown(options.Key), Branch: shown(options.Branch)})
	k.mutex.Lock()
	defer k.mutex.Unlock()
	hasRoom := func() bool { return k.known[file] || len(k.known) < k.limit }
	if k.known == nil || !hasRoom() && time.Since(k.counted) > recountInterval {
		k.count(context.WithoutCancel(ctx))
	}
	if !hasRoom() {
		return refuse(http.StatusInsufficientStorage, "the store has its limit of %d histories; use a key from /runs, or none", k.limit)
	}
	k.known[file] = true
	return nil
}

func (k *keys) count(ctx context.Context) {
	k.known = map[string]bool{}
	k.counted = time.Now()
	// A store that cannot be read costs a reduction a warning, not its report.
	if place, err := store.At(ctx, k.store); err == nil {
		files, _ := place.HistoryFiles(ctx)
		for _, file := range files {
			k.known[file] = true
		}
	}
}
