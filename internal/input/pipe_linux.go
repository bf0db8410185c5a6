package input

import (
	"os"

	"golang.org/x/sys/unix"

	"github.com/pith/pith/pipeline"
)

// WidenPipe lets a pipe hold a whole batch, and not a quarter of one. Its writer
// and its reader then wait for each other less often. Any other file stays as it is.
func WidenPipe(file *os.File) {
	raw, err := file.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Control(func(descriptor uintptr) {
		size, err := unix.FcntlInt(descriptor, unix.F_GETPIPE_SZ, 0)
		if err == nil && size < pipeline.PieceSize {
			_, _ = unix.FcntlInt(descriptor, unix.F_SETPIPE_SZ, pipeline.PieceSize) // A user's quota may forbid it.
		}
	})
}
