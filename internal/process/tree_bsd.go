//go:build unix && !linux

package process

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
)

// dieWithParent does nothing: only Linux ties a child's life to its parent's.
func dieWithParent(*syscall.SysProcAttr) {}

func listProcesses() (all []processInfo) {
	const numbers = 3
	table, _ := exec.Command("/bin/ps", "-A", "-ww", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "args=").Output()
	for row := range strings.Lines(string(table)) {
		var found processInfo
		if _, err := fmt.Sscan(row, &found.pid, &found.parent, &found.group); err == nil {
			found.args = strings.Fields(row)[numbers:]
			all = append(all, found)
		}
	}
	return all
}

func (p processInfo) executable() string { return p.args[0] }

func (p processInfo) quit() { _ = syscall.Kill(p.pid, syscall.SIGQUIT) }
