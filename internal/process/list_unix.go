//go:build unix

package process

import (
	"path/filepath"
	"syscall"
)

// A processInfo is a row of the system's list of processes.
type processInfo struct {
	pid, parent, group int
	// args are empty for a process that has ended.
	args []string
}

func (p processInfo) name() string {
	if len(p.args) == 0 {
		return ""
	}
	return filepath.Base(p.args[0])
}

// members returns a group's processes, and their descendants in other groups,
// as timeout(1) and setsid(1) make them.
func members(all []processInfo, group int) (found []processInfo) {
	children := map[int][]processInfo{}
	for _, process := range all {
		if process.group == group {
			found = append(found, process)
		} else if process.group > 1 && process.group != syscall.Getpgrp() {
			children[process.parent] = append(children[process.parent], process)
		}
	}
	for i := 0; i < len(found); i++ {
		pid := found[i].pid
		found = append(found, children[pid]...)
		delete(children, pid)
	}
	return found
}
