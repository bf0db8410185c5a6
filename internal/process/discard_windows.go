package process

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// discarder returns a command that reads its input to the end. With no console,
// it is out of reach of Ctrl-C.
func discarder() *exec.Cmd {
	cmd := exec.Command("findstr", "^")
	cmd.Dir = os.Getenv("SystemRoot")
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
	return cmd
}

func duplicate(handle uintptr) (uintptr, error) {
	var copied windows.Handle
	self := windows.CurrentProcess()
	err := windows.DuplicateHandle(self, windows.Handle(handle), self, &copied, 0, false, windows.DUPLICATE_SAME_ACCESS)
	return uintptr(copied), err
}

// setBlocking has nothing to do: an anonymous pipe always blocks.
func setBlocking(uintptr) error { return nil }
