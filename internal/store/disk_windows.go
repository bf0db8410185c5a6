package store

import (
	"io/fs"
	"os"

	"github.com/rogpeppe/go-internal/robustio"
)

// rename tries again for a while, because Windows cannot replace a file that
// another process is reading.
func rename(from, to string) error { return robustio.Rename(from, to) }

// hold does nothing: Windows cannot remove a file that is open.
func hold(string) (release func()) { return func() {} }

func removeUnlessHeld(path string) (removed bool) { return os.Remove(path) == nil }

// privateName is that of pith's folder in the temporary directory.
func privateName() string { return "pith-store" }

// isPrivate is true because each user has a temporary directory of their own.
func isPrivate(fs.FileInfo) bool { return true }
