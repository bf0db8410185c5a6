//go:build !windows

package store

import (
	"io/fs"
	"os"
	"strconv"
	"syscall"

	"github.com/gofrs/flock"
)

func rename(from, to string) error { return os.Rename(from, to) }

// hold marks a file as in use, until release is called or the process dies.
func hold(path string) (release func()) {
	lock := flock.New(path, flock.SetFlag(os.O_RDWR))
	_ = lock.Lock() // Where locks fail, removeUnlessHeld removes nothing.
	return func() { _ = lock.Unlock() }
}

func removeUnlessHeld(path string) (removed bool) {
	lock := flock.New(path, flock.SetFlag(os.O_RDWR))
	defer func() { _ = lock.Unlock() }()
	isFree, _ := lock.TryLock()
	return isFree && os.Remove(path) == nil
}

// privateName is that of the user's folder in the temporary directory, which all users share.
func privateName() string { return "pith-" + strconv.Itoa(os.Geteuid()) }

func isPrivate(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid() && info.Mode().Perm() == ownerOnlyDir
}
