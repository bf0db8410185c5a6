//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/pith/pith"
	"github.com/pith/pith/sinks"
)

// wrapped returns `pith run FLAGS -- sh -c SCRIPT`, with its report going to the buffer.
func wrapped(t *testing.T, store, script string, flags ...string) (*exec.Cmd, *bytes.Buffer) {
	t.Helper()
	args := append(append([]string{"run", "-store", store}, flags...), "--", "sh", "-c", script)
	cmd, report := exec.CommandContext(t.Context(), "pith", args...), &bytes.Buffer{}
	cmd.Stdout = report
	cmd.Env = append(os.Environ(), "CI=", "TERM=xterm", "HOME="+store, "XDG_CONFIG_HOME=")
	return cmd, report
}

func TestTheCommandRunsAsTyped(t *testing.T) {
	cmd, report := wrapped(t, t.TempDir(), `read line; echo "$line $SHELF"; echo two >&2; echo three; kill -SEGV $$`)
	cmd.Stdin = strings.NewReader("one\n")
	cmd.Env = append(cmd.Env, "SHELF=a7")
	_ = cmd.Run()
	if want := "[pith] exit status 139 (killed by SIGSEGV)\none a7\ntwo\nthree\n"; report.String() != want || cmd.ProcessState.ExitCode() != 139 {
		t.Errorf("%v, report %q", cmd.ProcessState, report)
	}
	cmd = exec.CommandContext(t.Context(), "pith", "run", "-no-store", "-no-history", "--", "./main.go")
	_ = cmd.Run()
	if cmd.ProcessState.ExitCode() != 126 {
		t.Errorf("a file that is no program: %v", cmd.ProcessState)
	}
}

// lifeline returns a named pipe, and a function that waits until every process
// that opened it for writing has gone.
func lifeline(t *testing.T) (path string, opened, gone func()) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "lifeline")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	var pipe *os.File
	opened = func() {
		pipe, _ = os.Open(path)
		_, _ = bufio.NewReader(pipe).ReadString('\n')
	}
	return path, opened, func() { _, _ = io.Copy(io.Discard, pipe); _ = pipe.Close() }
}

func TestASignalReachesAllThatTheCommandStarted(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		path, opened, gone := lifeline(t)
		cmd, report := wrapped(t, t.TempDir(), `echo started; sh -c 'echo; exec sleep 3000' >`+path+`; echo finished`)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		opened()
		_ = cmd.Process.Signal(signal)
		gone()
		_ = cmd.Wait()
		status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
		if status.Signal() != signal || !strings.Contains(report.String(), "started") {
			t.Errorf("%v: %v, report %q", signal, cmd.ProcessState, report)
		}
	}
}

func TestATimeoutStopsACommandThatResists(t *testing.T) {
	t.Parallel()
	cmd, report := wrapped(t, t.TempDir(), `trap "" TERM; sleep 3000`, "-timeout", "300ms")
	_ = cmd.Run()
	if cmd.ProcessState.ExitCode() != 124 || !strings.Contains(report.String(), "timed out after 300ms") {
		t.Errorf("%v, report %q", cmd.ProcessState, report)
	}
}

func TestABackgroundChildDoesNotHoldUpTheReport(t *testing.T) {
	t.Parallel()
	for _, child := range []string{"sleep 3000", "while echo more; do sleep 0.01; done"} {
		cmd, report := wrapped(t, t.TempDir(), "echo $$; ("+child+") &", "-budget", "9000")
		err := cmd.Run()
		first, _, _ := strings.Cut(report.String(), "\n")
		group, _ := strconv.Atoi(first)
		if err != nil || group <= 1 {
			t.Fatalf("error %v, report %q", err, report)
		}
		_ = syscall.Kill(-group, syscall.SIGKILL)
	}
}

func TestACommandCanReadTheTerminalAndItsPromptIsShown(t *testing.T) {
	t.Parallel()
	cmd, report := wrapped(t, t.TempDir(), `printf 'Which shelf? '; read answer; echo "took $answer"`)
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = terminal.Close() }()
	screen := bufio.NewReader(terminal)
	if shown, err := screen.ReadString('?'); err != nil || !strings.HasSuffix(shown, "Which shelf?") {
		t.Fatalf("the terminal shows %q, %v", shown, err)
	}
	_, _ = io.WriteString(terminal, "a7\n")
	go func() { _, _ = io.Copy(io.Discard, screen) }()
	if err := cmd.Wait(); err != nil || report.String() != "Which shelf? took a7\n" {
		t.Errorf("error %v, report %q", err, report)
	}
}

func TestBinaryOutputIsStoredAndMeasured(t *testing.T) {
	store := t.TempDir()
	cmd, report := wrapped(t, store, "head -c 100000 /dev/urandom; exit 3")
	_ = cmd.Run()
	if !strings.HasPrefix(report.String(), "[pith] binary data (100.0 kB), ref ") || cmd.ProcessState.ExitCode() != 3 {
		t.Fatalf("%v, report %q", cmd.ProcessState, report)
	}
	var original bytes.Buffer
	if err := pith.Expand(t.Context(), &original, report.String()[35:47], pith.ExpandOptions{Store: store}); err != nil || original.Len() != 100000 {
		t.Fatalf("error %v, %d bytes", err, original.Len())
	}
	cmd = exec.CommandContext(t.Context(), "pith", "-no-store")
	cmd.Stdin = &original
	if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 || !bytes.Contains(output, []byte("binary data")) {
		t.Errorf("reduce: %v, %q", cmd.ProcessState, output)
	}
}

func TestRunsAtOnceGetDistinctNumbers(t *testing.T) {
	const runs = 32
	var (
		store   = t.TempDir()
		numbers sync.Map
		running sync.WaitGroup
	)
	for range runs {
		running.Go(func() {
			cmd, report := wrapped(t, store, "echo ERROR $$", "-key", "shared", "-json")
			var document sinks.Document
			if err := cmd.Run(); err != nil || json.Unmarshal(report.Bytes(), &document) != nil || document.Warning != "" {
				t.Errorf("error %v, report %s", err, report)
				return
			}
			numbers.Store(document.History.Run, true)
		})
	}
	running.Wait()
	for number := 1; number <= runs; number++ {
		if _, ok := numbers.Load(number); !ok {
			t.Errorf("no run got the number %d", number)
		}
	}
}

func TestAKillAtAnyMomentLeavesTheStoreReadable(t *testing.T) {
	store, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	run := func() *exec.Cmd {
		cmd, _ := wrapped(t, store, "echo ERROR $$; seq 20000", "-key", "killed")
		return cmd
	}
	start := time.Now()
	if err := run().Run(); err != nil {
		t.Fatal(err)
	}
	whole := time.Since(start)
	for range 60 {
		cmd := run()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.Int64N(int64(whole * 3 / 2))))
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	history, err := pith.History(t.Context(), store, "killed")
	if err != nil {
		t.Fatal(err)
	}
	refs, _ := filepath.Glob(filepath.Join(store, "originals", "*.pith"))
	for _, run := range history.Runs {
		refs = append(refs, run.Ref)
	}
	for _, ref := range refs {
		if err := pith.Expand(t.Context(), io.Discard, strings.TrimSuffix(filepath.Base(ref), ".pith"), pith.ExpandOptions{Store: store}); err != nil {
			t.Error(err)
		}
	}
}
