//go:build unix

package store

import (
	"os"
	"testing"
	"time"
)

// blockCache puts a file in the place of the user's store, which stops even root.
func blockCache(t *testing.T) (dir string) {
	t.Helper()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "TMPDIR"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("PITH_STORE", "")
	dir = must(ForWriting(t.Context(), "")).disk.Dir
	must(0, os.Remove(dir))
	must(0, os.WriteFile(dir, nil, ownerOnlyFile))
	return dir
}

func TestWhatASandboxStoresIsFoundOutsideIt(t *testing.T) {
	cache := blockCache(t)
	inside := must(ForWriting(t.Context(), ""))
	id := put(t, inside, "text")
	must(inside.UpdateHistory(t.Context(), named("key"), addRun(id)))
	// Two writes can fall within one tick of the file system's clock.
	must(0, os.Chtimes(inside.disk.path(HistoryFile(named("key"))), time.Time{}, time.Now().Add(-time.Minute)))

	check := func(runs int) {
		t.Helper()
		s := must(At(t.Context(), ""))
		all, _, err := s.Histories(t.Context())
		if err != nil || len(all) != 1 || all[0].Runs != runs || string(must(readAll(t, s, id))) != "text" {
			t.Errorf("want %d runs, got %+v, %v", runs, all, err)
		}
	}
	check(1)
	must(0, os.Remove(cache))
	outside := must(ForWriting(t.Context(), ""))
	must(outside.UpdateHistory(t.Context(), named("key"), addRun("")))
	check(2)
	if pruned := must(outside.Prune(t.Context(), Limits{})); outside.LocalDir() != cache || pruned.Removed != 1 {
		t.Errorf("the store is %s, and pruning did %+v", outside.LocalDir(), pruned)
	}
}

func TestAFallbackThatIsNotPrivateIsNotUsed(t *testing.T) {
	for name, spoil := range map[string]func(dir string) error{
		"open to others": func(dir string) error { return os.Chmod(dir, 0o755) },
		"another user's": func(dir string) error { return os.Chown(dir, os.Geteuid()+1, -1) },
		"a link": func(dir string) error {
			must(0, os.Rename(dir, dir+".moved"))
			return os.Symlink(dir+".moved", dir)
		},
	} {
		t.Run(name, func(t *testing.T) {
			blockCache(t)
			id := put(t, must(ForWriting(t.Context(), "")), "text")
			if err := spoil(privateFolder()); err != nil {
				t.Skip(err) // Only root can give a folder away.
			}
			if _, err := ForWriting(t.Context(), ""); err == nil {
				t.Error("it is written to")
			}
			if _, err := readAll(t, must(At(t.Context(), "")), id); err == nil {
				t.Error("it is read")
			}
		})
	}
}
