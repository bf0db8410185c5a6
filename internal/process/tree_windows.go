package process

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/pith/pith/pipeline"
)

// shell writes the command line itself, because cmd does not unquote its
// arguments as other programs do. With /S it takes off just the outer quotes.
func shell(script string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(os.Getenv("ComSpec"), "cmd.exe")) // The whole tree is stopped instead.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + script + `"`}
	return cmd
}

// A tree is a command in a job object, which its children join by themselves.
type tree struct {
	process *os.Process
	job     windows.Handle
	signals chan os.Signal
	exited  chan pipeline.Exit
}

func startTree(cmd *exec.Cmd, command Command) (*tree, error) {
	t := &tree{signals: make(chan os.Signal, 8), exited: make(chan pipeline.Exit, 1)}
	if command.Attached {
		signal.Notify(t.signals, os.Interrupt, syscall.SIGTERM)
	}
	if err := cmd.Start(); err != nil {
		t.release()
		return nil, err
	}
	t.process = cmd.Process
	// If there can be no job, only the command itself can be stopped.
	t.job, _ = windows.CreateJobObject(nil, nil)
	_ = cmd.Process.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(t.job, windows.Handle(handle)) })
	go func() {
		_ = cmd.Wait() // The status is in ProcessState.
		t.exited <- pipeline.Exit{Code: cmd.ProcessState.ExitCode()}
	}()
	return t, nil
}

// forward has nothing to pass on: the console tells every process attached to it.
func (t *tree) forward(received os.Signal) (name string) {
	if received == os.Interrupt {
		return "Ctrl-C"
	}
	return "the console's closing"
}

// askForStacks does nothing: Windows has no SIGQUIT to send to one process.
func (t *tree) askForStacks(context.Context, string, io.Writer) {}

func (t *tree) terminate() { t.kill() }

func (t *tree) kill() {
	_ = windows.TerminateJobObject(t.job, TimedOut)
	_ = t.process.Kill()
}

func (t *tree) release() {
	signal.Stop(t.signals)
	if t.job != 0 {
		_ = windows.CloseHandle(t.job)
	}
}
