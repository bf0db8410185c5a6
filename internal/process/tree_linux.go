package process

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/pith/pith/formats/scan"
)

// dieWithParent keeps the command from outliving a pith that is killed outright.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// strayGroups returns the other process groups that descendants of a group's
// members are in, as timeout(1) and setsid(1) make them.
func strayGroups(group int) (strays []int) {
	type process struct{ pid, group int }
	var (
		children = map[int][]process{}
		queue    []process
	)
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		var (
			found  process
			state  string
			parent int
		)
		stat, _ := os.ReadFile(file) // One that has just ended fails to scan.
		found.pid, _, _ = scan.Number(string(stat))
		_, fields, _ := scan.CutLast(string(stat), ") ")
		if _, err := fmt.Sscan(fields, &state, &parent, &found.group); err != nil {
			continue
		}
		if found.group == group {
			queue = append(queue, found)
		} else if found.group > 1 && found.group != syscall.Getpgrp() {
			children[parent] = append(children[parent], found)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, child := range children[queue[0].pid] {
			queue = append(queue, child)
			strays = append(strays, child.group)
		}
		delete(children, queue[0].pid)
	}
	return strays
}
