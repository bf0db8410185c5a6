package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/pith/pith/internal/history"
)

const (
	historiesSuffix = ".json"
	// historyNameLength is in hex digits of the name's hash.
	historyNameLength = 32
	// maxLabel is the most bytes of a branch in a file's name.
	maxLabel = 64
)

// A historyFile is a history as it is stored.
type historyFile struct {
	Version int `json:"version"`
	// Writes are the random IDs of the last updates, the latest last.
	Writes []string `json:"writes"`
	// Checksum is that of the bytes of History.
	Checksum uint32          `json:"checksum"`
	History  json.RawMessage `json:"history"`
}

// HistoryFile returns the name under which a history is stored. That of a branch
// starts with the branch, so that a bucket's policy can say who writes it.
func HistoryFile(name history.Name) string {
	hashed, start := name.Key, ""
	if name.Branch != "" {
		hashed = name.Key + "\n" + name.Branch
		start = label(name.Branch) + "."
	}
	if name.Worktree != "" {
		hashed += "\n\n" + name.Worktree
	}
	sum := sha256.Sum256([]byte(hashed))
	return HistoriesFolder + "/" + start + hex.EncodeToString(sum[:historyNameLength/2]) + historiesSuffix
}

func label(branch string) string {
	safe := strings.Map(func(r rune) rune {
		isAlphanumeric := r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
		if isAlphanumeric || r == '-' {
			return r
		}
		return '_'
	}, branch)
	return "on-" + safe[:min(len(safe), maxLabel)]
}

func isHistoryName(name string) bool {
	hash, inFolder := strings.CutPrefix(name, HistoriesFolder+"/")
	hash, ends := strings.CutSuffix(hash, historiesSuffix)
	if start, rest, ok := strings.Cut(hash, "."); ok && label(strings.TrimPrefix(start, "on-")) == start {
		hash = rest
	}
	_, err := hex.DecodeString(hash)
	return inFolder && ends && err == nil && len(hash) == historyNameLength
}

func encodeHistory(h *history.History, writes []string) ([]byte, error) {
	body, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	ids, err := json.Marshal(writes)
	return fmt.Appendf(nil, "{\"version\":%d,\"writes\":%s,\"checksum\":%d,\"history\":%s}\n", Version, ids, checksum(body), body), err
}

// PrepareHistories has the JSON package study a history's types, which takes
// longer than reading or writing one. Call it while there is time to spare.
func PrepareHistories() { _, _ = encodeHistory(&history.History{}, nil) }

// A storedHistory is a history as it was loaded.
type storedHistory struct {
	history.History
	version string
	writes  []string
}

// loadHistory also returns the version of one that is damaged. Without details
// it reads only the name and the runs.
func loadHistory(ctx context.Context, backend Backend, name string, details bool) (stored storedHistory, err error) {
	data, version, err := backend.Load(ctx, name)
	if err != nil {
		return stored, err
	}
	var (
		file  historyFile
		whole history.History
	)
	err = json.Unmarshal(data, &file)
	if file.Version > Version {
		return stored, ErrNewer
	}
	if err == nil && details {
		err = json.Unmarshal(file.History, &whole)
	} else if err == nil {
		err = json.Unmarshal(file.History, &struct {
			*history.Name
			Runs *[]history.Run `json:"runs"`
		}{&whole.Name, &whole.Runs})
	}
	if err != nil || checksum(file.History) != file.Checksum || len(whole.Runs) == 0 {
		return storedHistory{version: version}, ErrDamaged
	}
	return storedHistory{whole, version, file.Writes}, nil
}

// History returns the history of that name.
func (s *Store) History(ctx context.Context, name history.Name) (*history.History, error) {
	stored, err := loadHistory(ctx, s.shared(), HistoryFile(name), true)
	if err != nil {
		return nil, err
	}
	return &stored.History, nil
}

// adopt gives a worktree that has no history the one of the same key that belongs
// to no worktree. Only one worktree can get it, since the file is moved.
func (s *Store) adopt(ctx context.Context, name history.Name) {
	own := HistoryFile(name)
	if exists, err := s.disk.Has(ctx, own); exists || err != nil {
		return
	}
	name.Worktree = ""
	if _, err := loadHistory(ctx, s.disk, HistoryFile(name), false); err == nil {
		_ = rename(s.disk.path(HistoryFile(name)), s.disk.path(own)) // Another worktree may be first.
	}
}

// A HistoryEntry is one history in a list of them.
type HistoryEntry struct {
	history.Name
	// Runs is how many are kept.
	Runs int         `json:"runs"`
	Last history.Run `json:"last"`
}

// Histories lists the histories that can be read, sorted by key and branch, and
// says what is wrong with the others.
func (s *Store) Histories(ctx context.Context) (all []HistoryEntry, faults []string, err error) {
	return historiesIn(ctx, s.shared())
}

// HistoryFiles lists the histories as [HistoryFile] names them, and reads none.
func (s *Store) HistoryFiles(ctx context.Context) ([]string, error) {
	return historyFilesIn(ctx, s.shared())
}

func historyFilesIn(ctx context.Context, backend Backend) (names []string, err error) {
	entries, err := backend.List(ctx, HistoriesFolder)
	for _, entry := range entries {
		if isHistoryName(entry.Name) {
			names = append(names, entry.Name)
		}
	}
	return names, err
}

func historiesIn(ctx context.Context, backend Backend) (all []HistoryEntry, faults []string, err error) {
	names, err := historyFilesIn(ctx, backend)
	if err != nil {
		return nil, nil, err
	}
	var mutex sync.Mutex
	err = forEach(ctx, backend, names, func(ctx context.Context, name string) error {
		h, err := loadHistory(ctx, backend, name, false)
		mutex.Lock()
		defer mutex.Unlock()
		switch {
		case err == nil:
			all = append(all, HistoryEntry{Name: h.Name, Runs: len(h.Runs), Last: h.Last()})
		case errors.Is(err, ErrBucket) || ctx.Err() != nil:
			return err
		case !errors.Is(err, ErrNotFound):
			faults = append(faults, name+": "+err.Error())
		}
		return nil
	})
	slices.Sort(faults)
	slices.SortFunc(all, func(a, b HistoryEntry) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Branch, b.Branch), cmp.Compare(a.Worktree, b.Worktree))
	})
	return all, faults, err
}
