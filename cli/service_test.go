//go:build unix

package cli_test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pith/pith/cli"
)

// TestServiceProcess is pith itself, for the tests below, which need signals and real pipes.
func TestServiceProcess(t *testing.T) {
	if os.Getenv("AS_PITH") == "" {
		t.Skip("it runs only as another test's child")
	}
	os.Args = append([]string{"pith"}, flag.Args()...)
	os.Exit(cli.Main())
}

// A daemon is `pith serve` or `pith mcp` in a home of its own.
type daemon struct {
	*exec.Cmd
	t      *testing.T
	in     io.WriteCloser
	out    io.ReadCloser
	lines  *bufio.Reader
	errors *bufio.Reader
}

func startDaemon(t *testing.T, home, variable string, args ...string) *daemon {
	t.Helper()
	self, _ := os.Executable()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	d := &daemon{Cmd: exec.CommandContext(ctx, self, append([]string{"-test.run=^TestServiceProcess$", "--"}, args...)...), t: t}
	d.Dir = home
	d.Env = []string{"AS_PITH=1", "GORACE=atexit_sleep_ms=0", "HOME=" + home, "PATH=" + os.Getenv("PATH"), variable}
	d.in, _ = d.StdinPipe()
	d.out, _ = d.StdoutPipe()
	stderr, _ := d.StderrPipe()
	d.lines = bufio.NewReader(d.out)
	d.errors = bufio.NewReader(stderr)
	if err := d.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		cancel()
		_ = d.Wait()
	})
	return d
}

func (d *daemon) send(message string) { _, _ = fmt.Fprintln(d.in, message) }

func (d *daemon) receive() gjson.Result {
	d.t.Helper()
	line, err := d.lines.ReadString('\n')
	if err != nil || !gjson.Valid(line) || gjson.Get(line, "jsonrpc").Str != "2.0" {
		d.t.Fatalf("standard output has %q: %v", line, err)
	}
	return gjson.Parse(line)
}

func startMCP(t *testing.T, home, variable string) *daemon {
	t.Helper()
	d := startDaemon(t, home, variable, "mcp")
	d.send(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
	d.receive()
	d.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return d
}

func (d *daemon) run(script string) {
	d.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"run","arguments":{"command":["sh","-c",%q]}}}`, script))
}

func TestMCPKeepsItsStreamsToItself(t *testing.T) {
	d := startMCP(t, t.TempDir(), "PITH_JSON=1")
	d.run("cat; echo out; echo err >&2")
	if got := d.receive().Get("result.content.#.text").Raw; got != `["out\nerr\n","[pith] exit status 0\n"]` {
		t.Errorf("got %s", got)
	}
	d.send("not JSON")
	d.receive()
	d.send(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"reduce","arguments":{"path":"/dev/stdin"}}}`)
	if got := d.receive(); !got.Get("result.isError").Bool() {
		t.Errorf("got %s", got)
	}
	_ = d.in.Close()
	if rest, _ := io.ReadAll(io.MultiReader(d.lines, d.errors)); len(rest) > 0 || d.Wait() != nil {
		t.Errorf("it printed %q, and ended with %v", rest, d.ProcessState)
	}
}

func TestMCPTakesItsDefaultsFromSettings(t *testing.T) {
	home := t.TempDir()
	_ = os.Mkdir(filepath.Join(home, ".pith"), 0o700)
	if err := os.WriteFile(filepath.Join(home, ".pith", "config.toml"), []byte(`keep = ["^4321$"]`), 0o600); err != nil {
		t.Fatal(err)
	}
	d := startMCP(t, home, "PITH_NO_STORE=true")
	d.run("seq 5000")
	if got := d.receive().Get("result.content.0.text").Str; !strings.Contains(got, "4321") || strings.Contains(got, "ref ") {
		t.Errorf("got %s", got)
	}
}

func TestMCPStopsItsCommandsWhenItEnds(t *testing.T) {
	for name, end := range map[string]func(*daemon){
		"SIGTERM":      func(d *daemon) { _ = d.Process.Signal(syscall.SIGTERM) },
		"SIGINT":       func(d *daemon) { _ = d.Process.Signal(syscall.SIGINT) },
		"closed input": func(d *daemon) { _ = d.in.Close() },
		"closed output": func(d *daemon) {
			_ = d.out.Close()
			d.send(`{"jsonrpc":"2.0","id":2,"method":"ping"}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			if err := syscall.Mkfifo(filepath.Join(home, "fifo"), 0o600); err != nil {
				t.Fatal(err)
			}
			d := startMCP(t, home, "A=1")
			d.run("sleep 600 >fifo & wait")
			// The FIFO opens once the grandchild runs, and ends when it does.
			held, err := os.Open(filepath.Join(home, "fifo"))
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = held.Close() }()
			end(d)
			_ = held.SetReadDeadline(time.Now().Add(time.Minute))
			if _, err := io.ReadAll(held); err != nil {
				t.Errorf("the grandchild lives on: %v", err)
			}
			_ = d.Wait()
			if !d.ProcessState.Exited() {
				t.Errorf("it ended with %v", d.ProcessState)
			}
		})
	}
}

func TestServeTakesItsTokenFromTheEnvironmentAndEndsOnASignal(t *testing.T) {
	d := startDaemon(t, t.TempDir(), "PITH_TOKEN=s3cret", "serve", "-addr", "127.0.0.1:0", "-max-body", "1kB")
	line, _ := d.errors.ReadString('\n')
	for token, want := range map[string]int{"wrong": http.StatusUnauthorized, "s3cret": http.StatusRequestEntityTooLarge} {
		request, _ := http.NewRequest(http.MethodPost, regexp.MustCompile(`http://\S+`).FindString(line)+"/reduce", strings.NewReader(strings.Repeat("a\n", 501)))
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(line, err)
		}
		_ = response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("%s gets %s", token, response.Status)
		}
	}
	_ = d.Process.Signal(syscall.SIGTERM)
	if log, _ := io.ReadAll(d.errors); d.Wait() != nil || !strings.Contains(string(log), "status=401") {
		t.Errorf("it ended with %v, and logged:\n%s", d.ProcessState, log)
	}
}

func TestServiceUsageMistakes(t *testing.T) {
	for line, part := range map[string]string{
		"serve -addr 0.0.0.0:0": "needs a token", "serve -tls-key k": "both", "serve -max-body 0": "not a size", "serve extra": "unexpected",
		"mcp -format nope": "unknown format", "mcp -timeout -1s": "negative", "mcp -key k": "not defined",
	} {
		d := startDaemon(t, t.TempDir(), "PITH_TOKEN=", strings.Fields(line)...)
		message, _ := io.ReadAll(d.errors)
		_ = d.Wait()
		if d.ProcessState.ExitCode() != 2 || !strings.Contains(string(message), part) {
			t.Errorf("%s: %v, %s", line, d.ProcessState, message)
		}
	}
}
