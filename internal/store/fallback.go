package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// ForWriting is [At] for a run. Where the cache directory cannot be written, as
// in a sandbox, the store writes to a private folder in the temporary directory.
func ForWriting(ctx context.Context, location string) (*Store, error) {
	s, err := At(ctx, location)
	if err != nil || !s.isInCache {
		return s, err
	}
	refusal := s.disk.probe()
	if refusal == nil {
		return s, nil
	}
	if err := makePrivate(privateFolder()); err != nil {
		return nil, fmt.Errorf("no place for the store, so the report has no references (%w; %w); name one with -store or PITH_STORE", refusal, err)
	}
	s.other = s.disk
	s.disk = fallbackFor(s.other)
	return s, nil
}

// inCache returns the store for a folder of the cache directory, which also
// reads what runs have written to the temporary directory in its place.
func inCache(dir string, bucket Bucket, quota quota) *Store {
	s := &Store{disk: &Disk{Dir: dir}, bucket: bucket, quota: quota, isInCache: true}
	if checkPrivate(privateFolder()) == nil {
		s.other = fallbackFor(s.disk)
	}
	return s
}

func privateFolder() string { return filepath.Join(os.TempDir(), privateName()) }

func fallbackFor(disk *Disk) *Disk {
	return &Disk{Dir: filepath.Join(privateFolder(), folderName(disk.Dir))}
}

func makePrivate(dir string) error {
	if err := os.Mkdir(dir, ownerOnlyDir); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return checkPrivate(dir)
}

// checkPrivate refuses a folder that another user could have prepared or could read.
func checkPrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err == nil && (!info.IsDir() || !isPrivate(info)) {
		return fmt.Errorf("%s is not a folder of your own with mode 0700", dir)
	}
	return err
}

// newest returns the directory with the later copy of a file, and by default the one that is written to.
func (s *Store) newest(name string) *Disk {
	if s.other == nil {
		return s.disk
	}
	other, err := os.Stat(s.other.path(name))
	if err != nil {
		return s.disk
	}
	own, err := os.Stat(s.disk.path(name))
	if err != nil || other.ModTime().After(own.ModTime()) {
		return s.other
	}
	return s.disk
}

// An overlay is the Backend for the histories of a store with two directories.
// It writes to one and reads both, so that a history goes on in and out of a sandbox.
type overlay struct {
	*Disk
	store *Store
}

// Load returns the later copy, with the version of the one that Swap replaces.
func (o overlay) Load(ctx context.Context, name string) (data []byte, version string, err error) {
	data, version, err = o.Disk.Load(ctx, name)
	if newest := o.store.newest(name); newest != o.Disk {
		data, _, err = newest.Load(ctx, name)
	}
	return data, version, err
}

// List returns each name once. It fails only if neither directory can be listed.
func (o overlay) List(ctx context.Context, folder string) ([]Entry, error) {
	own, ownErr := o.Disk.List(ctx, folder)
	others, otherErr := o.store.other.List(ctx, folder)
	if ownErr != nil && otherErr != nil {
		return nil, ownErr
	}
	listed := map[string]bool{}
	for _, entry := range own {
		listed[entry.Name] = true
	}
	return append(own, slices.DeleteFunc(others, func(entry Entry) bool { return listed[entry.Name] })...), nil
}

// CheckWritable says why a run could not store its original, as far as that can be known beforehand.
func CheckWritable(ctx context.Context, location string) error {
	_, err := WritesTo(ctx, location)
	return err
}

// CheckWritableInPlace is [CheckWritable] for a run whose temporary directory may not outlast it.
func CheckWritableInPlace(ctx context.Context, location string) error {
	s, err := At(OneWait(ctx), location)
	if err != nil {
		return err
	}
	return s.disk.probe()
}

// WritesTo returns the folder in which a run would store its original.
func WritesTo(ctx context.Context, location string) (string, error) {
	s, err := ForWriting(OneWait(ctx), location)
	if err != nil {
		return "", err
	}
	return s.disk.Dir, s.disk.probe()
}

// probe writes a file. A sandbox's rules do not show in a directory's mode, so only a write tells.
func (d *Disk) probe() error {
	file, err := d.spool(".")
	if err == nil {
		discard(file)
	}
	return err
}
