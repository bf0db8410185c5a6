//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// discarder returns a command that reads its input to the end. In a session of
// its own, it is out of reach of the signals meant for this process.
func discarder() *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", "exec cat")
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=/bin:/usr/bin:" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

func duplicate(descriptor uintptr) (uintptr, error) {
	copied, err := unix.FcntlInt(descriptor, unix.F_DUPFD_CLOEXEC, 0)
	return uintptr(copied), err
}

// setBlocking undoes what Go did to the pipe, which other programs do not expect.
func setBlocking(descriptor uintptr) error { return unix.SetNonblock(int(descriptor), false) }
