//go:build unix

package mcp

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestRun(t *testing.T) {
	a, dir := connect(t, Config{}), t.TempDir()
	want(t, a.call("run", `"command": ["pwd"], "cwd": $1`, dir), filepath.Base(dir))
	want(t, a.call("run", `"command": ["echo", "a  b", "$HOME", ""]`), "a  b $HOME \n")
	want(t, a.call("run", `"command": ["cat"], "stdin": $1`, sample), "declined")
	want(t, a.call("run", `"command": ["cat"], "stdin": $1`, sample), "identical to run 1")
	want(t, a.call("run", `"command": ["cat"], "stdin": $1, "no_history": true`, sample), "ERRORS")
	want(t, a.call("run", `"command": ["true"], "stdin": $1`, strings.Repeat(sample, 100)), "exit status 0")
	want(t, a.call("history", ""), ": cat\n")
}

func TestRunAlwaysStatesTheExitStatus(t *testing.T) {
	a := connect(t, Config{})
	failing := "--- FAIL: TestCart (0.00s)\n    cart_test.go:9: no total\nFAIL\nFAIL\tshop\t0.1s\n" + strings.Repeat("ok  \tshop/other\t0.1s\n", 300)
	for script, status := range map[string]string{
		"true": "0", "echo fine": "0", "printf unfinished": "0", "echo exit status 10; exit 1": "1", "echo exit status 1": "0",
		"cat; exit 1": "1", "cat": "0", "kill -9 $$": "137 (killed by SIGKILL)",
	} {
		for range 2 { // The second report may be one line.
			got := strings.Join(a.call("run", `"command": ["sh", "-c", $1], "stdin": $2`, script, failing), "")
			if strings.Count(got, "exit status "+status+"\n") != 1 {
				t.Errorf("%s gives %s", script, got)
			}
		}
	}
}

func TestProgress(t *testing.T) {
	t.Parallel()
	a, dir := connect(t, Config{}), t.TempDir()
	p := params("run", `"command": ["sh", "-c", "echo ERROR one; echo two; while [ ! -e done ]; do sleep 0.05; done"], "cwd": $1`, dir)
	p.SetProgressToken("job")
	go func() {
		for last := 0.0; ; {
			got := <-a.progress
			if got.ProgressToken != "job" || got.Progress <= last {
				t.Errorf("got %+v after %v", got, last)
			}
			last = got.Progress
			if last >= 2 {
				_ = os.WriteFile(filepath.Join(dir, "done"), nil, 0o600)
				return
			}
		}
	}()
	blocks, _ := a.try(p)
	want(t, blocks, "exit status 0")
}

func fifo(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheWholeTreeIsStopped(t *testing.T) {
	for name, stop := range map[string]func(a *agent, cancel func()){
		"cancellation":      func(_ *agent, cancel func()) { cancel() },
		"the client's exit": func(a *agent, _ func()) { a.hangUp(); <-a.ended },
		"the server's end":  func(a *agent, _ func()) { a.terminate(); <-a.ended },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a, path := connect(t, Config{}), fifo(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() {
				_, _ = a.CallTool(ctx, params("run", `"command": ["sh", "-c", "(trap '' TERM; sleep 600 >\"$0\") & wait", $1]`, path))
			}()
			// The FIFO opens once the grandchild runs, and ends when it does.
			held, err := os.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = held.Close() }()
			stop(a, cancel)
			_ = held.SetReadDeadline(time.Now().Add(time.Minute))
			if _, err := io.ReadAll(held); err != nil {
				t.Errorf("the grandchild lives on: %v", err)
			}
		})
	}
}

func TestTimeout(t *testing.T) {
	t.Parallel()
	a := connect(t, Config{Timeout: 50 * time.Millisecond})
	want(t, a.call("run", `"command": ["sleep", "600"]`), "exit status 124 (timed out after 50ms)")
	want(t, a.call("run", `"command": ["sleep", "600"], "timeout_seconds": 0.1`), "exit status 124 (timed out after 100ms)")
}

func TestReduceRefusesWhatMayNeverEnd(t *testing.T) {
	a := connect(t, Config{})
	for _, path := range []string{fifo(t), "/dev/zero"} {
		a.wantError("plain file", "reduce", `"path": $1`, path)
	}
}
