package store_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pith/pith/internal/history"
	"github.com/pith/pith/internal/store"
)

func TestResultsSurviveDamageAndArePruned(t *testing.T) {
	dir := t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.Mkdir(filepath.Join(dir, store.HistoriesFolder), 0o700))
	place, err := store.At(t.Context(), dir)
	check(err)
	add := func(old history.Results) history.Results { return append(old, history.Result{}) }
	expect := func(when string, want int) {
		t.Helper()
		if results, err := place.Results("shop"); err != nil || len(results) != want {
			t.Fatalf("%s: %d results, %v", when, len(results), err)
		}
	}
	check(place.UpdateResults(t.Context(), "shop", add))
	files, err := filepath.Glob(filepath.Join(dir, store.HistoriesFolder, "*.tests"))
	check(err)
	check(os.Truncate(files[0], 20))
	check(place.UpdateResults(t.Context(), "shop", add))
	expect("after damage", 1)

	check(os.Chtimes(files[0], time.Time{}, time.Now().AddDate(0, 0, -91)))
	_, err = place.Prune(t.Context(), store.DefaultLimits())
	check(err)
	expect("after pruning", 0)
}
