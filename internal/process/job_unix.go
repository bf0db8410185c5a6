//go:build unix

package process

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// resumeWait paces the tries of a command that wants a terminal which this
// process cannot give, if stopping this process has no effect either.
const resumeWait = 100 * time.Millisecond

// A job does for a command what a shell's job control would. The command starts
// in the background, and gets the terminal only by trying to use it, so that a
// pager or a parent that shares the terminal normally keeps it.
type job struct {
	group      int
	onTerminal func()
}

// stopped answers the command's being stopped by a signal.
func (j *job) stopped(cause syscall.Signal) {
	switch {
	case cause == unix.SIGSTOP:
		return // Whoever sent it will continue the command.
	case cause == unix.SIGTSTP && j.takeTerminalBack():
		_ = unix.Kill(0, unix.SIGSTOP) // Ctrl-Z reached only the command.
	case cause == unix.SIGTSTP:
		_ = unix.Kill(os.Getpid(), unix.SIGSTOP)
	case !j.giveTerminal():
		_ = unix.Kill(0, cause) // This process is in the background too.
	default:
		_ = unix.Kill(-j.group, unix.SIGCONT)
		return
	}
	time.Sleep(resumeWait)
	_ = unix.Kill(-j.group, unix.SIGCONT)
}

// killed passes on a Ctrl-C that reached only the command, which had the terminal.
func (j *job) killed(cause syscall.Signal) {
	if cause == unix.SIGINT && j.takeTerminalBack() {
		_ = unix.Kill(0, cause)
	}
}

func (j *job) giveTerminal() bool {
	if j.onTerminal != nil {
		j.onTerminal()
	}
	return moveTerminal(unix.Getpgrp(), j.group)
}

func (j *job) takeTerminalBack() bool { return moveTerminal(j.group, unix.Getpgrp()) }

// moveTerminal makes a group the foreground if another is, and reports whether it did.
func moveTerminal(from, to int) bool {
	terminal, err := unix.Open("/dev/tty", unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(terminal) }()
	if foreground, err := unix.IoctlGetInt(terminal, unix.TIOCGPGRP); err != nil || foreground != from {
		return false
	}
	// From the background, this very call would stop the process.
	signal.Ignore(unix.SIGTTOU)
	return unix.IoctlSetPointerInt(terminal, unix.TIOCSPGRP, to) == nil
}
