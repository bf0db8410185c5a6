//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestACommandThatHandlesASignalKeepsItsStatus(t *testing.T) {
	t.Parallel()
	path, opened, gone := lifeline(t)
	cmd, _ := wrapped(t, t.TempDir(), `trap "exit 3" TERM; sh -c 'echo; exec sleep 3000' >`+path)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	opened()
	_ = cmd.Process.Signal(syscall.SIGTERM)
	gone()
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != 3 {
		t.Error(cmd.ProcessState)
	}
}

func TestABackgroundChildCanWriteAfterPithHasEnded(t *testing.T) {
	t.Parallel()
	path, opened, gone := lifeline(t)
	alive := filepath.Join(t.TempDir(), "alive")
	// The child waits for its lifeline to be opened, and then writes more than a pipe holds.
	cmd, _ := wrapped(t, t.TempDir(), `(exec 3>`+path+`; echo >&3; seq 300000 && touch `+alive+`) &`)
	if err := cmd.Run(); err != nil {
		t.Fatal(err)
	}
	opened()
	gone()
	if _, err := os.Stat(alive); err != nil {
		t.Error(err)
	}
}

func TestATimeoutNamesTheGoTestThatHung(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	source := "package shop\n\nimport (\n\t\"testing\"\n\t\"time\"\n)\n\nfunc TestPay(t *testing.T) { time.Sleep(time.Hour) }\n"
	if err := os.WriteFile(filepath.Join(dir, "pay_test.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	build := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-o", "shop.test", "pay_test.go")
	build.Dir = dir
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	cmd, report := wrapped(t, t.TempDir(), "./shop.test; touch went-on", "-timeout", "3s")
	cmd.Dir = dir
	_ = cmd.Run()
	namesTheLine := strings.Contains(report.String(), "- TestPay ") && strings.Contains(report.String(), "pay_test.go:8")
	if cmd.ProcessState.ExitCode() != 124 || !namesTheLine {
		t.Errorf("%v, report %s", cmd.ProcessState, report)
	}
	if _, err := os.Stat(filepath.Join(dir, "went-on")); err == nil {
		t.Error("the script went on to its next command")
	}
}
