package shell

import (
	"os"
	"os/exec"
	"os/signal"
)

// Exec runs the program on this process's streams, since Windows cannot replace a process.
func Exec(args []string) (status int, err error) {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // The console tells the program too.
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}
