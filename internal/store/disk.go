package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	ownerOnlyDir  = 0o700
	ownerOnlyFile = 0o600
	spoolPattern  = "pith-*.spool"
	// lockWait is far more than a swap takes, even behind a queue of others.
	lockWait = 20 * time.Second
	lockPoll = 2 * time.Millisecond
)

// Disk is the Backend in a local directory, which only its owner can read.
type Disk struct{ Dir string }

func (d *Disk) path(name string) string { return filepath.Join(d.Dir, filepath.FromSlash(name)) }

// spool returns a new file in folder, for Put.
func (d *Disk) spool(folder string) (*os.File, error) {
	if err := os.MkdirAll(d.path(folder), ownerOnlyDir); err != nil {
		return nil, err
	}
	return os.CreateTemp(d.path(folder), spoolPattern)
}

func isSpoolName(name string) bool {
	matches, _ := path.Match(spoolPattern, path.Base(name))
	return matches
}

// discard removes a spool file, unless Put has moved it.
func discard(spool *os.File) {
	_ = spool.Close()
	_ = os.Remove(spool.Name())
}

// Put moves the spool file into place.
func (d *Disk) Put(ctx context.Context, name string, spool *os.File) error {
	if err := errors.Join(d.syncIfReplacing(ctx, name, spool), os.MkdirAll(d.path(path.Dir(name)), ownerOnlyDir)); err != nil {
		return err
	}
	return d.install(name, spool)
}

// syncIfReplacing waits for the disk only if a power cut could otherwise destroy a file that
// was safe there. A new file that is torn costs no more than a missing one, since it fails its checksums.
func (d *Disk) syncIfReplacing(ctx context.Context, name string, spool *os.File) error {
	exists, err := d.Has(ctx, name)
	if err == nil && !exists {
		return nil
	}
	return spool.Sync()
}

// install moves a spool file into place. Its folder is not synced: a power cut
// may undo the move, which costs no more than pruning would.
func (d *Disk) install(name string, spool *os.File) error {
	if err := spool.Close(); err != nil {
		return err
	}
	return rename(spool.Name(), d.path(name))
}

type diskBlob struct {
	*os.File
	size int64
}

func (b diskBlob) Size() int64 { return b.size }

// Open opens a file. On Unix it stays readable even if it is pruned meanwhile.
func (d *Disk) Open(_ context.Context, name string) (Blob, error) {
	file, err := os.Open(d.path(name))
	if err != nil {
		return nil, notFound(err)
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return diskBlob{file, info.Size()}, nil
}

// Has reports whether a file is there.
func (d *Disk) Has(_ context.Context, name string) (bool, error) {
	_, err := os.Stat(d.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func notFound(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNotFound
	}
	return err
}

// Load reads a file. Its version is a hash of its content.
func (d *Disk) Load(_ context.Context, name string) (data []byte, version string, err error) {
	data, err = os.ReadFile(d.path(name))
	if err != nil {
		return nil, "", notFound(err)
	}
	sum := sha256.Sum256(data)
	return data, string(sum[:]), nil
}

// Swap compares and replaces under a lock, which dies with its process.
func (d *Disk) Swap(ctx context.Context, name, version string, data []byte) error {
	folder := path.Dir(name)
	spool, err := d.spool(folder)
	if err != nil {
		return err
	}
	defer discard(spool)
	if _, err := spool.Write(data); err != nil {
		return err
	}
	unlock, err := d.lock(ctx, folder)
	if err != nil {
		return err
	}
	defer unlock()
	switch _, current, err := d.Load(ctx, name); {
	case err != nil && !errors.Is(err, ErrNotFound):
		return err
	case current != version:
		return ErrConflict
	}
	return d.Put(ctx, name, spool)
}

func (d *Disk) lock(ctx context.Context, folder string) (unlock func(), err error) {
	lock := flock.New(d.path(folder+"/pith.lock"), flock.SetPermissions(ownerOnlyFile))
	waiting, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	if _, err := lock.TryLockContext(waiting, lockPoll); err != nil {
		return nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// List returns the plain files of a folder.
func (d *Disk) List(_ context.Context, folder string) ([]Entry, error) {
	files, err := os.ReadDir(d.path(folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var entries []Entry
	for _, file := range files {
		// A file that has gone since the listing is not an error.
		if info, err := file.Info(); err == nil && info.Mode().IsRegular() {
			entries = append(entries, Entry{Name: folder + "/" + file.Name(), Size: info.Size(), Modified: info.ModTime()})
		}
	}
	return entries, nil
}

// Remove deletes a file.
func (d *Disk) Remove(_ context.Context, name string) error {
	if err := os.Remove(d.path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
