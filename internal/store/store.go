// Package store keeps originals and run histories. docs/store.md specifies
// what it writes.
package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

var (
	// ErrNotFound says that nothing is stored under a name.
	ErrNotFound = errors.New("not in the store")
	// ErrConflict says that a history was changed by someone else in between.
	ErrConflict = errors.New("changed by another run")
	// ErrUnconfirmed says that a write was sent, and may or may not be done.
	ErrUnconfirmed = errors.New("the write was not confirmed")
	// ErrDamaged says that stored bytes are not what was written.
	ErrDamaged = errors.New("damaged")
	// ErrNewer says that something was stored in a format that is not known yet.
	ErrNewer = errors.New("written by a newer pith; upgrade to read it")
)

// A Backend holds named blobs. Names are "folder/file". It is safe for
// concurrent use, also by several processes.
type Backend interface {
	// Put stores a finished file, all at once or not at all, in place of what is
	// there. It may move the file.
	Put(ctx context.Context, name string, file *os.File) error
	// Open returns what Put stored, or ErrNotFound. The blob may need ctx for reading.
	Open(ctx context.Context, name string) (Blob, error)
	// Has reports whether something is stored under the name.
	Has(ctx context.Context, name string) (bool, error)

	// Load returns what Swap stored and its version, or ErrNotFound.
	Load(ctx context.Context, name string) (data []byte, version string, err error)
	// Swap stores data if the name is still at that version, where "" means
	// absent. Otherwise it returns ErrConflict. If it cannot tell which
	// happened, it returns ErrUnconfirmed.
	Swap(ctx context.Context, name, version string, data []byte) error

	// List returns the blobs in a folder, in any order.
	List(ctx context.Context, folder string) ([]Entry, error)
	// Remove deletes a blob, if it is there.
	Remove(ctx context.Context, name string) error
}

// A Blob can be read in parts.
type Blob interface {
	io.ReaderAt
	io.Closer
	Size() int64
}

// An Entry describes a blob.
type Entry struct {
	Name     string
	Size     int64
	Modified time.Time
}

const (
	originalsFolder = "originals"
	// HistoriesFolder is the folder of a back end that holds the histories.
	HistoriesFolder = "histories"
)

// A Store is a place for originals and histories: a directory, or a bucket
// together with a directory for the originals of this machine.
type Store struct {
	// disk is where every original is written.
	disk *Disk
	// other is nil, or the one of the cache directory and its fallback that is only read.
	other     *Disk
	isInCache bool
	// bucket is nil for a local store.
	bucket Bucket
	quota  quota
}

// At returns the store at a location, else at $PITH_STORE, else the user's own.
// Nothing is created until something is written. See [OneWait] for ctx.
func At(ctx context.Context, location string) (*Store, error) {
	quota, err := readQuota()
	if err != nil {
		return nil, err
	}
	location = Resolve(location)
	if location != "" && !IsShared(location) {
		return &Store{disk: &Disk{Dir: location}, quota: quota}, nil
	}
	cache, err := os.UserCacheDir()
	if location == "" {
		if err != nil {
			return nil, fmt.Errorf("no place for the store (%w); name one with -store or PITH_STORE", err)
		}
		return inCache(filepath.Join(cache, "pith"), nil, quota), nil
	}
	if err != nil {
		return nil, fmt.Errorf("no place for this machine's side of the store (%w)", err)
	}
	bucket, address, err := bucketAt(ctx, location)
	if err != nil {
		return nil, err
	}
	// Not the user's own store, which a service on the bucket must not serve.
	return inCache(filepath.Join(cache, "pith", "buckets", folderName(address.String())), bucket, quota), nil
}

// folderName returns the name of the folder that stands for another place.
func folderName(place string) string {
	sum := sha256.Sum256([]byte(place))
	return hex.EncodeToString(sum[:8])
}

// Resolve returns a location, else $PITH_STORE. It expands "~", which settings
// files and workflows have no shell to do.
func Resolve(location string) string {
	location = cmp.Or(location, os.Getenv("PITH_STORE"))
	if rest, ok := strings.CutPrefix(location, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return location
}

// IsShared reports whether the store that [At] would return is given by a URL.
func IsShared(location string) bool {
	scheme, _, found := strings.Cut(Resolve(location), "://")
	// One letter is a Windows drive.
	return found && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\`)
}

// Check reports what is wrong with a location or the store's size, without looking there.
func Check(location string) error {
	_, err := readQuota()
	if err == nil && IsShared(location) {
		_, _, err = bucketAt(context.Background(), Resolve(location))
	}
	return err
}

// LocalDir returns the store's directory, or "" if its histories are in a bucket.
func (s *Store) LocalDir() string {
	if s.bucket != nil {
		return ""
	}
	return s.disk.Dir
}

// shared returns the back end that holds the histories.
func (s *Store) shared() Backend {
	if s.bucket != nil {
		return s.bucket
	}
	return s.local()
}

// local returns the back end of this machine's directories.
func (s *Store) local() Backend {
	if s.other != nil {
		return overlay{s.disk, s}
	}
	return s.disk
}

// Share copies an original from this machine to the bucket, if there is one.
func (s *Store) Share(ctx context.Context, id string) error {
	if s.bucket == nil {
		return nil
	}
	file, err := os.Open(s.disk.path(originalName(id)))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return s.bucket.Share(ctx, originalName(id), file)
}

// Hold blanks the references whose originals cannot be opened. The others count
// as new again, so that they are not pruned just as a report points to them.
func (s *Store) Hold(ctx context.Context, refs []*string) {
	s.dropDead(ctx, refs, func(id string) {
		name := originalName(id)
		_ = os.Chtimes(s.newest(name).path(name), time.Time{}, time.Now()) // A read-only store is not pruned.
	})
}

// DropDead blanks the references whose originals cannot be opened: pruned, left
// on another machine, or not restored.
func (s *Store) DropDead(ctx context.Context, refs []*string) { s.dropDead(ctx, refs, func(string) {}) }

func (s *Store) dropDead(ctx context.Context, refs []*string, onDisk func(id string)) {
	dead := map[string][]*string{}
	for _, ref := range refs {
		id, _, _ := strings.Cut(*ref, ":")
		dead[id] = append(dead[id], ref)
	}
	var mutex sync.Mutex
	// What a store in trouble does not vouch for counts as missing.
	_ = forEach(ctx, s.shared(), slices.Collect(maps.Keys(dead)), func(ctx context.Context, id string) error {
		if !IsID(id) {
			return nil
		}
		found, _ := s.newest(originalName(id)).Has(ctx, originalName(id))
		if found {
			onDisk(id)
		} else if s.bucket != nil {
			found, _ = s.bucket.Has(ctx, originalName(id))
		}
		mutex.Lock()
		defer mutex.Unlock()
		if found {
			delete(dead, id)
		}
		return nil
	})
	for _, pointing := range dead {
		for _, ref := range pointing {
			*ref = ""
		}
	}
}

// forEach visits items, several at a time if that hides a bucket's latency, and
// stops at the first error.
func forEach[T any](ctx context.Context, backend Backend, items []T, visit func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	if _, remote := backend.(Bucket); remote {
		group.SetLimit(requestsAtOnce)
	} else {
		group.SetLimit(1)
	}
	for _, item := range items {
		group.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return visit(ctx, item)
		})
	}
	return group.Wait()
}
