//go:build unix

package agents

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters to root, as in a container. Others may have no right to it.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
