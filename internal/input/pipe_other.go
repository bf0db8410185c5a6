//go:build !linux

package input

import "os"

// WidenPipe does nothing, since only Linux lets a pipe's reader change its size.
func WidenPipe(*os.File) {}
