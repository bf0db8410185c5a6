//go:build unix

package process

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/pith/pith/pipeline"
)

func shell(script string) *exec.Cmd {
	return exec.Command("sh", "-c", script) // The whole tree is stopped instead.
}

// A tree is a command in a process group of its own, so that a signal reaches
// all that it started, and reaches it once.
type tree struct {
	pid     int
	signals chan os.Signal
	exited  chan pipeline.Exit
	// strays are the groups that descendants had made for themselves when the
	// tree was told to stop. By the time of the kill they may be orphans.
	strays []int
	// sharesGroup says that the command has no group of its own after all.
	sharesGroup bool
}

func startTree(cmd *exec.Cmd, command Command) (*tree, error) {
	t := &tree{signals: make(chan os.Signal, 8), exited: make(chan pipeline.Exit, 1), sharesGroup: command.SharesGroup}
	// Without a session of its own, a detached command that opened the terminal
	// would stop and wait for ever.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: command.Attached && !command.SharesGroup, Setsid: !command.Attached}
	dieWithParent(cmd.SysProcAttr)
	if command.Attached {
		t.listen()
	}
	started := make(chan error)
	go func() {
		// To the kernel, the parent is the thread that started the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		if err == nil {
			t.pid = cmd.Process.Pid
		}
		started <- err
		if err == nil {
			exit := t.wait(command)
			_ = cmd.Wait() // It has been reaped; this frees what exec holds.
			t.exited <- exit
		}
	}()
	if err := <-started; err != nil {
		t.release()
		return nil, err
	}
	return t, nil
}

func (t *tree) listen() {
	signal.Notify(t.signals, unix.SIGINT, unix.SIGTERM, unix.SIGQUIT, unix.SIGUSR1, unix.SIGUSR2)
	if !t.sharesGroup {
		signal.Notify(t.signals, unix.SIGWINCH, unix.SIGTSTP)
	}
	if !signal.Ignored(unix.SIGHUP) { // Under nohup, the command inherits that.
		signal.Notify(t.signals, unix.SIGHUP)
	}
}

// target is what kill(2) takes for the command's group, or for the command alone.
func (t *tree) target() int {
	if t.sharesGroup {
		return t.pid
	}
	return -t.pid
}

// wait also sees the command stop, which exec's own Wait does not.
func (t *tree) wait(command Command) pipeline.Exit {
	job := &job{group: t.pid, onTerminal: command.OnTerminal}
	defer job.takeTerminalBack()
	for {
		var status unix.WaitStatus
		switch _, err := unix.Wait4(t.pid, &status, unix.WUNTRACED, nil); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return pipeline.Exit{Code: 1, Reason: "status lost: " + err.Error()}
		case status.Signaled():
			job.killed(status.Signal())
			return pipeline.Exit{Code: Signalled + int(status.Signal()), Reason: "killed by " + unix.SignalName(status.Signal())}
		case status.Exited():
			return *ExitOf(status.ExitStatus())
		case command.Attached && !t.sharesGroup:
			job.stopped(status.StopSignal())
		}
	}
}

// forward passes a signal on, and returns its name if it asks the command to end.
func (t *tree) forward(received os.Signal) (name string) {
	number, _ := received.(syscall.Signal)
	if !slices.Contains([]syscall.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGQUIT, unix.SIGHUP}, number) {
		_ = unix.Kill(t.target(), number)
		return ""
	}
	t.signalAll(number)
	return unix.SignalName(number)
}

func (t *tree) signalAll(number syscall.Signal) {
	if t.sharesGroup {
		_ = unix.Kill(t.pid, number)
		return
	}
	for _, member := range members(listProcesses(), t.pid) {
		if member.group != t.pid {
			t.strays = append(t.strays, member.group)
		}
	}
	slices.Sort(t.strays)
	t.strays = slices.Compact(t.strays)
	for _, group := range append([]int{t.pid}, t.strays...) {
		// A group that has gone needs no signal, and a stopped one cannot act on it.
		_ = unix.Kill(-group, number)
		_ = unix.Kill(-group, unix.SIGCONT)
	}
}

func (t *tree) terminate() { t.signalAll(unix.SIGTERM) }
func (t *tree) kill()      { t.signalAll(unix.SIGKILL) }
func (t *tree) release()   { signal.Stop(t.signals) }
