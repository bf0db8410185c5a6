package cli

import (
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/pith/pith/internal/process"
	"github.com/pith/pith/pipeline"
)

// deliveryTime is ample for a signal that a process sends itself to arrive.
const deliveryTime = time.Second

// holdSignals keeps signals from ending pith before its report is out. The
// function that it returns says which of them is to end it then, if any.
func holdSignals() (pending func(*pipeline.Exit) os.Signal) {
	// A reader that has gone away must not cost the command's status.
	signal.Notify(make(chan os.Signal, 1), append(endSignals(), syscall.SIGPIPE, syscall.SIGQUIT)...)
	received := make(chan os.Signal, 1)
	signal.Notify(received, endSignals()...)
	return func(exit *pipeline.Exit) os.Signal {
		signal.Stop(received)
		if len(received) == 0 {
			return nil
		}
		first := <-received
		if choseOwnStatus(exit, first) {
			return nil
		}
		return first
	}
}

// choseOwnStatus reports whether the command handled a signal, and then exited
// with a status that does not stand for that signal.
func choseOwnStatus(exit *pipeline.Exit, received os.Signal) bool {
	number, _ := received.(syscall.Signal)
	return strings.HasPrefix(exit.Reason, process.Interrupted) && exit.Code != process.Signalled+int(number)
}

// dieBy ends the process by a signal, since a shell stops its script only for a
// command that died so. It returns where that cannot be done: on Windows, and
// in the first process of a container.
func dieBy(fatal os.Signal) {
	self, err := os.FindProcess(os.Getpid())
	if err != nil || self.Pid == 1 {
		return
	}
	signal.Reset(fatal)
	if err := self.Signal(fatal); err == nil && !signal.Ignored(fatal) {
		time.Sleep(deliveryTime)
	}
}
