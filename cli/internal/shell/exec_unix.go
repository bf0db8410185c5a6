//go:build unix

package shell

import (
	"os"
	"syscall"
)

// Exec turns this process into the program. It returns only if that fails.
func Exec(args []string) (status int, err error) { return 0, syscall.Exec(args[0], args, os.Environ()) }
