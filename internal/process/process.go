// Package process runs a command with both its output streams in one pipe, and
// stops it together with what it started.
package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/pipeline"
)

// The statuses that shells and timeout(1) use.
const (
	TimedOut     = 124
	NotStartable = 126
	NotFound     = 127
	Signalled    = 128
)

// Interrupted starts the reason of a command that got a signal, and exited by itself.
const Interrupted = "interrupted by "

const (
	// stacksTime is how long a command that has timed out has to print its stacks.
	stacksTime = 5 * time.Second
	// killDelay is how long a command that is told to stop has to do so.
	killDelay = 2 * time.Second
)

// A Command is a program to run.
type Command struct {
	// Args are the program and its arguments.
	Args []string
	// Script, if Args is empty, is a line for the system's shell. Otherwise it is
	// the line that Args run, which then names the command and its history.
	Script string
	// HidesFailure says that a status of 0 proves nothing, as in "make; echo done".
	HidesFailure bool
	// Dir is where it runs; the default is the current directory.
	Dir string
	// Stdin is its standard input; the default is none.
	Stdin io.Reader
	// Timeout, if above 0, stops it after that long, with status 124. Go tests
	// and JVMs are first asked for their stacks.
	Timeout time.Duration
	// Tee, if set, gets the raw output as it comes. Its errors are ignored.
	Tee io.Writer

	// Attached runs the command as a shell would: it gets the signals sent to
	// this process, and the terminal if it asks for it. That takes over the
	// process's signal handling, so it is for a program's main job only.
	Attached bool
	// SharesGroup leaves an attached command in this process's group, as if this
	// process were not there. Stopping it then reaches only the command itself.
	SharesGroup bool
	// OnTerminal, if set, is called before the command is given the terminal.
	OnTerminal func()
}

// A StartError says that a command could not be started.
type StartError struct {
	// Code is the status that a shell would give: 126 or 127.
	Code    int
	Message string
}

func (e *StartError) Error() string { return e.Message }

// A Process is a running command. Reading it reads its output.
type Process struct {
	*output
	done chan struct{}
	exit pipeline.Exit
}

// Start starts the command. When ctx is done, it is stopped with all it started.
func Start(ctx context.Context, command Command) (*Process, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	input.WidenPipe(reader)
	cmd := command.prepare(writer)
	tree, err := startTree(cmd, command)
	if errors.Is(err, syscall.ENOEXEC) && isText(cmd) { // As shells do, take a file with no #! line for a script.
		command.Args = append([]string{"sh", cmd.Path}, cmd.Args[1:]...)
		tree, err = startTree(command.prepare(writer), command)
	}
	if err != nil {
		return nil, errors.Join(startError(cmd, err), reader.Close(), writer.Close())
	}
	p := &Process{output: &output{pipe: reader, tee: command.Tee}, done: make(chan struct{})}
	go p.supervise(ctx, tree, command, writer)
	return p, nil
}

func (c Command) prepare(output *os.File) *exec.Cmd {
	cmd := shell(c.Script)
	if len(c.Args) > 0 {
		cmd = exec.Command(c.Args[0], c.Args[1:]...)
	}
	if errors.Is(cmd.Err, exec.ErrDot) {
		cmd.Err = nil // The user's PATH says so, and their shell would agree.
	}
	cmd.Dir = c.Dir
	cmd.Stdin = c.Stdin
	cmd.Stdout = output
	cmd.Stderr = output
	cmd.WaitDelay = lastReadWait
	return cmd
}

func isText(cmd *exec.Cmd) bool {
	path := cmd.Path
	if !filepath.IsAbs(path) {
		path = filepath.Join(cmd.Dir, path)
	}
	content, err := os.ReadFile(path)
	return err == nil && bytes.IndexByte(content, 0) < 0
}

func startError(cmd *exec.Cmd, err error) error {
	if info, dirErr := os.Stat(cmd.Dir); cmd.Dir != "" && (dirErr != nil || !info.IsDir()) {
		return &StartError{NotStartable, fmt.Sprintf("cannot run in %s: no such directory", cmd.Dir)}
	}
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return &StartError{NotFound, cmd.Args[0] + ": command not found"}
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &StartError{NotStartable, fmt.Sprintf("%s: cannot be run: %v", cmd.Args[0], err)}
}

// supervise holds the pipe's writing end, for stacks, until the command has ended.
func (p *Process) supervise(ctx context.Context, tree *tree, command Command, writer *os.File) {
	defer close(p.done)
	defer tree.release()
	defer func() { _ = writer.Close() }()
	asking, stopAsking := context.WithCancel(ctx)
	defer stopAsking()
	var (
		expired, overdue <-chan time.Time
		stopped          *pipeline.Exit
		interruption     string
		asked            <-chan struct{}
	)
	if command.Timeout > 0 {
		expired = time.After(command.Timeout)
	}
	cancelled := ctx.Done()
	stop := func() {
		asked = nil
		expired = nil
		cancelled = nil
		overdue = time.After(killDelay)
		tree.terminate()
	}
	for {
		select {
		case <-expired:
			stopped = &pipeline.Exit{Code: TimedOut, Reason: "timed out after " + command.Timeout.String()}
			asked = startAsking(asking, tree, command.Dir, writer)
		case <-asked:
			stop()
		case <-cancelled:
			stopped = &pipeline.Exit{Code: TimedOut, Reason: "cancelled"}
			stop()
		case <-overdue:
			tree.kill()
		case signal := <-tree.signals:
			if name := tree.forward(signal); name != "" {
				interruption = Interrupted + name
			}
		case p.exit = <-tree.exited:
			if stopped != nil {
				tree.kill()
				p.exit = *stopped
			} else if p.exit.Reason == "" {
				p.exit.Reason = interruption
			}
			p.commandEnded()
			return
		}
	}
}

// startAsking asks for stacks, and returns a channel that is closed once they
// have come or their time is up.
func startAsking(ctx context.Context, tree *tree, dir string, output io.Writer) <-chan struct{} {
	ctx, finish := context.WithTimeout(ctx, stacksTime)
	go func() {
		defer finish()
		tree.askForStacks(ctx, dir, output)
	}()
	return ctx.Done()
}

// Wait returns how the command ended. Read its output to the end first.
func (p *Process) Wait() *pipeline.Exit {
	<-p.done
	return &p.exit
}

// signalNames are the signals that have one number on every Unix.
var signalNames = map[int]string{
	1: "SIGHUP", 2: "SIGINT", 3: "SIGQUIT", 4: "SIGILL", 6: "SIGABRT", 8: "SIGFPE", 9: "SIGKILL",
	11: "SIGSEGV", 13: "SIGPIPE", 14: "SIGALRM", 15: "SIGTERM",
}

// ExitOf reads a status as a shell would: 137 is a kill by signal 9.
func ExitOf(code int) *pipeline.Exit {
	exit := &pipeline.Exit{Code: code}
	if name, ok := signalNames[code-Signalled]; ok {
		exit.Reason = "killed by " + name
	} else if code == TimedOut {
		exit.Reason = "timed out"
	}
	return exit
}
