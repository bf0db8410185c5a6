package storetest

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pith/pith/internal/store"
)

// TestBackend holds a back end to what [store.Backend] promises. Empty returns
// a new one with nothing in it.
func TestBackend(t *testing.T, empty func(*testing.T) store.Backend) {
	t.Helper()
	for name, test := range map[string]func(suite){
		"nothing is there at first":         suite.missing,
		"any range reads as it was put":     suite.ranges,
		"put replaces":                      suite.replacing,
		"a swap needs the current version":  suite.swapping,
		"of swaps at once, one wins":        suite.racing,
		"a list is of one folder, and true": suite.listing,
	} {
		t.Run(name, func(t *testing.T) { test(suite{t, empty(t)}) })
	}
}

type suite struct {
	*testing.T
	store.Backend
}

const (
	original = "originals/0123456789ab.pith"
	history  = "histories/a.json"
)

func (s suite) want(err, want error) {
	s.Helper()
	if !errors.Is(err, want) {
		s.Fatalf("got %v, want %v", err, want)
	}
}

func (s suite) put(name string, data []byte) {
	s.Helper()
	path := filepath.Join(s.TempDir(), "spool")
	s.want(os.WriteFile(path, data, 0o600), nil)
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	s.want(err, nil)
	defer func() { _ = file.Close() }()
	s.want(s.Put(s.Context(), name, file), nil)
}

func (s suite) missing() {
	_, err := s.Open(s.Context(), original)
	s.want(err, store.ErrNotFound)
	_, _, err = s.Load(s.Context(), history)
	s.want(err, store.ErrNotFound)
	s.want(s.Remove(s.Context(), original), nil)
	has, err := s.Has(s.Context(), original)
	s.want(err, nil)
	entries, err := s.List(s.Context(), "originals")
	s.want(err, nil)
	if has || len(entries) > 0 {
		s.Errorf("has %v, lists %v", has, entries)
	}
}

func (s suite) ranges() {
	source := rand.NewChaCha8([32]byte{})
	random := rand.New(source)
	for _, size := range []int{0, 1, 64 << 10, 64<<10 + 1, 9 << 20} {
		data := make([]byte, size)
		_, _ = source.Read(data)
		s.put(original, data)
		blob, err := s.Open(s.Context(), original)
		s.want(err, nil)
		if all, err := io.ReadAll(io.NewSectionReader(blob, 0, blob.Size())); err != nil || !bytes.Equal(all, data) {
			s.Errorf("%d bytes read as %d: %v", size, len(all), err)
		}
		for range 40 {
			at, got := random.IntN(size+2), make([]byte, 1+random.IntN(100_000))
			want := data[min(at, size):min(at+len(got), size)]
			if n, err := blob.ReadAt(got, int64(at)); !bytes.Equal(got[:n], want) || (n < len(got)) != errors.Is(err, io.EOF) {
				s.Fatalf("%d bytes at %d of %d: got %d, %v", len(got), at, size, n, err)
			}
		}
		s.want(blob.Close(), nil)
	}
}

func (s suite) replacing() {
	s.put(original, []byte("damaged"))
	s.put(original, []byte("mended"))
	data, _, err := s.Load(s.Context(), original)
	if has, _ := s.Has(s.Context(), original); string(data) != "mended" || !has {
		s.Errorf("got %q, %v; has %v", data, err, has)
	}
}

func (s suite) swapping() {
	s.want(s.Swap(s.Context(), history, "", []byte("one")), nil)
	s.want(s.Swap(s.Context(), history, "", []byte("lost")), store.ErrConflict)
	_, first, err := s.Load(s.Context(), history)
	s.want(err, nil)
	s.want(s.Swap(s.Context(), history, first, []byte("two")), nil)
	s.want(s.Swap(s.Context(), history, first, []byte("lost")), store.ErrConflict)
	data, second, err := s.Load(s.Context(), history)
	if string(data) != "two" {
		s.Errorf("got %q, %v", data, err)
	}
	s.want(s.Remove(s.Context(), history), nil)
	s.want(s.Swap(s.Context(), history, second, []byte("lost")), store.ErrConflict)
}

func (s suite) racing() {
	version := ""
	for round := range 3 {
		var (
			writers sync.WaitGroup
			results [8]error
			data    []byte
		)
		for writer := range results {
			writers.Go(func() { results[writer] = s.Swap(s.Context(), history, version, []byte{byte(round), byte(writer)}) })
		}
		writers.Wait()
		data, version, _ = s.Load(s.Context(), history)
		if len(data) != 2 || int(data[0]) != round {
			s.Fatalf("round %d left %v, after %v", round, data, results)
		}
		for writer, err := range results {
			want := store.ErrConflict
			if writer == int(data[1]) {
				want = nil
			}
			if !errors.Is(err, want) && !errors.Is(err, store.ErrUnconfirmed) {
				s.Errorf("writer %d won, and writer %d got %v", data[1], writer, err)
			}
		}
	}
}

func (s suite) listing() {
	for _, name := range []string{"originals/a", "originals/b b", "originals/gone", "originals/within/c", "originals-2/d"} {
		s.put(name, []byte(name))
	}
	s.want(s.Remove(s.Context(), "originals/gone"), nil)
	entries, err := s.List(s.Context(), "originals")
	s.want(err, nil)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name)
		if entry.Size != int64(len(entry.Name)) || time.Since(entry.Modified).Abs() > time.Hour {
			s.Errorf("listed %+v", entry)
		}
	}
	slices.Sort(names)
	if strings.Join(names, ",") != "originals/a,originals/b b" {
		s.Errorf("listed %q", names)
	}
}
