package process

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/pith/pith/formats/scan"
)

// dieWithParent keeps the command from outliving a pith that is killed outright.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

func listProcesses() (all []processInfo) {
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		found, _, err := readStat(dir)
		if err != nil {
			continue // It has just ended.
		}
		line, _ := os.ReadFile(dir + "/cmdline")
		found.args = strings.FieldsFunc(string(line), func(r rune) bool { return r == 0 })
		all = append(all, found)
	}
	return all
}

// readStat reads the folder of a process or a thread in /proc.
func readStat(dir string) (found processInfo, state string, err error) {
	stat, _ := os.ReadFile(dir + "/stat")
	found.pid, _, _ = scan.Number(string(stat))
	_, fields, _ := scan.CutLast(string(stat), ") ")
	_, err = fmt.Sscan(fields, &state, &found.parent, &found.group)
	return found, state, err
}

func (p processInfo) executable() string {
	path, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", p.pid))
	return path
}

// quit sends SIGQUIT, to a busy thread if there is one: Go cannot print the
// stack of a goroutine that is running on another thread.
func (p processInfo) quit() {
	dirs, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*", p.pid))
	for _, dir := range dirs {
		thread, state, _ := readStat(dir)
		if state == "R" {
			_ = syscall.Tgkill(p.pid, thread.pid, syscall.SIGQUIT)
			return
		}
	}
	_ = syscall.Kill(p.pid, syscall.SIGQUIT)
}
