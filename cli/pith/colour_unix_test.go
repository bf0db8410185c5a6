//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
)

func TestOnlyAPersonsTerminalGetsColour(t *testing.T) {
	t.Parallel()
	const script = "seq 3000; echo 'error: no shelf'; exit 1"
	for _, c := range []struct {
		variable, flag string
		isColoured     bool
	}{
		{"NO_COLOR=", "-full", true},
		{"NO_COLOR=1", "-full", false},
		{"TERM=dumb", "-full", false},
		{"GEMINI_CLI=1", "-full", false},
		{"NO_COLOR=", "-json", false},
		{"NO_COLOR=", "-view=markdown", false},
	} {
		cmd := exec.CommandContext(t.Context(), "pith", "run", "-store", t.TempDir(), c.flag, "--", "sh", "-c", script)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TERM=xterm", c.variable}
		terminal, err := pty.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		screen, _ := io.ReadAll(terminal) // A terminal ends with an error.
		_ = cmd.Wait()
		_ = terminal.Close()
		if !strings.Contains(string(screen), "no shelf") || strings.Contains(string(screen), "\x1b[") != c.isColoured {
			t.Errorf("with %s and %s:\n%q", c.variable, c.flag, screen)
		}
	}
}
