package store

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith/internal/history"
	"github.com/pith/pith/pipeline"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func put(t testing.TB, s *Store, text string) (id string) {
	t.Helper()
	w := s.Create(t.Context())
	defer w.Abort()
	must(io.WriteString(w.Input(), text))
	span := pipeline.Span{End: int64(len(text))}
	w.Note(0, span)
	return must(w.Commit(t.Context(), Manifest{Slots: []uint32{1}, Groups: []Group{{Level: pipeline.Error, Span: span}}}))
}

// readAll reads everything that an original holds.
func readAll(t testing.TB, s *Store, id string) ([]byte, error) {
	t.Helper()
	original, err := s.Open(t.Context(), id)
	if err != nil {
		return nil, err
	}
	defer func() { _ = original.Close() }()
	if _, err := original.Spans(pipeline.Span{End: original.Text.Size}, make([]bool, len(original.Groups)+1)); err != nil {
		return nil, err
	}
	if _, err := original.Text.LineStart(3); err != nil {
		return nil, err
	}
	return io.ReadAll(io.NewSectionReader(original.Input, 0, original.Input.Size))
}

func TestLinesAreFoundAcrossBlocks(t *testing.T) {
	s := must(At(t.Context(), t.TempDir()))
	const line, lines = "0123456789abcde\n", 3 * blockSize / 16
	original := must(s.Open(t.Context(), put(t, s, strings.Repeat(line, lines)+"end")))
	defer func() { _ = original.Close() }()
	for _, number := range []int{1, 2, lines / 3, lines/3 + 1, lines + 1} {
		start := must(original.Text.LineStart(number))
		if start != int64((number-1)*len(line)) || must(original.Text.LineAt(start)) != number {
			t.Errorf("line %d starts at %d", number, start)
		}
	}
}

func TestAnyDamageIsNoticed(t *testing.T) {
	s := must(At(t.Context(), t.TempDir()))
	const text = "one\ntwo\nthree\n"
	id := put(t, s, text)
	path := s.disk.path(originalName(id))
	intact := must(os.ReadFile(path))
	for at := range intact {
		flipped := bytes.Clone(intact)
		flipped[at] ^= 0x10
		for _, damaged := range [][]byte{flipped, intact[:at]} {
			must(0, os.WriteFile(path, damaged, ownerOnlyFile))
			if _, err := readAll(t, s, id); !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNewer) {
				t.Fatalf("damage at byte %d: %v", at, err)
			}
		}
	}
	put(t, s, text)
	if string(must(readAll(t, s, id))) != text {
		t.Error("storing the input again did not mend it")
	}
}

// FuzzObject keeps the table's checksum right, so that it gets past it.
func FuzzObject(f *testing.F) {
	s := must(At(f.Context(), f.TempDir()))
	id := put(f, s, "one\ntwo\nthree\n")
	path := s.disk.path(originalName(id))
	f.Add(must(os.ReadFile(path)))
	f.Fuzz(func(t *testing.T, object []byte) {
		object = bytes.Clone(object)
		if end := len(object) - trailerSize; end >= 0 && order.Uint64(object[end:]) <= uint64(end) {
			order.PutUint32(object[end+8:], checksum(object[end-int(order.Uint64(object[end:])):end]))
		}
		must(0, os.WriteFile(path, object, ownerOnlyFile))
		if _, err := readAll(t, s, id); err != nil && !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNewer) {
			t.Error(err)
		}
	})
}

func TestOnlyTheOwnerCanRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	s := must(At(t.Context(), filepath.Join(t.TempDir(), "new")))
	put(t, s, "text")
	must(s.UpdateHistory(t.Context(), named("key"), addRun("")))
	must(0, filepath.WalkDir(s.disk.Dir, func(path string, entry os.DirEntry, err error) error {
		if mode := must(entry.Info()).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has mode %v", path, mode)
		}
		return err
	}))
}

func named(key string) history.Name { return history.Name{Key: key} }

func addRun(ref string) func(*history.History) {
	return func(h *history.History) { h.Add(&pipeline.Summary{Ref: ref}, time.Now(), false) }
}

func TestADamagedHistoryStartsAgainButANewerOneIsLeftAlone(t *testing.T) {
	s := must(At(t.Context(), t.TempDir()))
	must(s.UpdateHistory(t.Context(), named("key"), addRun("")))
	path := s.disk.path(HistoryFile(named("key")))
	must(0, os.WriteFile(path, bytes.Replace(must(os.ReadFile(path)), []byte(`"run":1`), []byte(`"run":7`), 1), ownerOnlyFile))
	if !must(s.UpdateHistory(t.Context(), named("key"), addRun(""))) || must(s.History(t.Context(), named("key"))).Last().Number != 1 {
		t.Error("the damage was not noticed")
	}
	const newer = `{"version":2,"history":[]}`
	must(0, os.WriteFile(path, []byte(newer), ownerOnlyFile))
	if _, err := s.UpdateHistory(t.Context(), named("key"), addRun("")); !errors.Is(err, ErrNewer) || string(must(os.ReadFile(path))) != newer {
		t.Errorf("a newer history: %v", err)
	}
}

func TestPruning(t *testing.T) {
	const day = 24 * time.Hour
	s := must(At(t.Context(), t.TempDir()))
	age := func(name string, by time.Duration) string {
		must(0, os.Chtimes(s.disk.path(name), time.Time{}, time.Now().Add(-by)))
		return name
	}
	plant := func(name string, by time.Duration) string {
		must(0, os.WriteFile(s.disk.path(name), nil, ownerOnlyFile))
		return age(name, by)
	}
	check := func(when string, want map[string]bool) {
		for name, stays := range want {
			if _, err := os.Stat(s.disk.path(name)); (err == nil) != stays {
				t.Errorf("%s: %s should stay: %v", when, name, stays)
			}
		}
	}
	lastRun := put(t, s, "last")
	must(s.UpdateHistory(t.Context(), named("used"), addRun(lastRun)))
	must(s.UpdateHistory(t.Context(), named("unused"), addRun("")))
	last, fresh, foreign := age(originalName(lastRun), 30*day), originalName(put(t, s, "fresh")), plant("originals/notes.pith", 99*day)
	writing := plant("originals/pith-1.spool", time.Hour)
	want := map[string]bool{
		last: true, fresh: true, foreign: true, writing: true, HistoryFile(named("used")): true, plant("histories/mine.json", 99*day): true,
		age(originalName(put(t, s, "old")), 8*day): false, age(HistoryFile(named("unused")), 91*day): false, plant("originals/pith-2.spool", 2*day): false,
	}
	must(0, s.Tidy(t.Context()))
	check("after tidying", want)

	again := age(originalName(put(t, s, "old again")), 8*day)
	must(0, s.Tidy(t.Context()))
	check("within the hour", map[string]bool{again: true})

	must(s.Prune(t.Context(), Limits{Older: 99 * day, MaxSize: must(os.Stat(s.disk.path(fresh))).Size()}))
	check("after pruning by size", map[string]bool{last: false, again: false, fresh: true, foreign: true, writing: true})
}
