//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pith": main}) }

// output has work for each plugin, and is too long to be shown whole.
var output = strings.Repeat("CHECK shelves\n", 200) +
	"CHECK doors broke: the door of customer-4711 sticks\n" +
	"ERROR GET /healthz timed out\nERROR GET /orders timed out\n" +
	strings.Repeat("CHECK lights\n", 200)

// expectPlugins checks a report of output.
func expectPlugins(t *testing.T, report string) {
	t.Helper()
	parts := map[string]string{"format": "400 passed, 1 failed", "stage": "ERRORS (1 kind, 1 line)", "rewrite": "of customer-*** sticks"}
	for plugin, part := range parts {
		if !strings.Contains(report, part) {
			t.Errorf("the %s was not used, since %q is not in:\n%s", plugin, part, report)
		}
	}
	if strings.Contains(report, "customer-4711") {
		t.Errorf("the customer is named in:\n%s", report)
	}
}

// newCommand returns the example in a home of its own, which holds output.txt.
func newCommand(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "pith", args...)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"HOME=" + cmd.Dir, "PATH=" + os.Getenv("PATH")}
	writeFile(t, cmd, "output.txt", output)
	return cmd
}

func writeFile(t *testing.T, cmd *exec.Cmd, name, text string) {
	t.Helper()
	path := filepath.Join(cmd.Dir, name)
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func printedBy(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	return string(printed)
}

// start runs a service until the test ends.
func start(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
}

func TestReduceAndRun(t *testing.T) {
	expectPlugins(t, printedBy(t, newCommand(t, "output.txt")))
	expectPlugins(t, printedBy(t, newCommand(t, "reduce", "-format", "checks", "output.txt")))
	expectPlugins(t, printedBy(t, newCommand(t, "run", "--", "cat", "output.txt")))
}

func TestASettingsFileCanNameTheFormat(t *testing.T) {
	cmd := newCommand(t, "output.txt")
	writeFile(t, cmd, ".pith/config.toml", `format = "checks"`)
	expectPlugins(t, printedBy(t, cmd))
}

func TestExec(t *testing.T) {
	document := gjson.Parse(printedBy(t, newCommand(t, "exec", "-json", "cat output.txt")))
	if document.Get("counts.errors").Int() != 1 || !strings.Contains(document.Get("text").Str, "CHECK doors broke: the door of customer-***") {
		t.Errorf("got %s", document)
	}
}

func TestTheFormatIsListedAndCompleted(t *testing.T) {
	if listed := printedBy(t, newCommand(t, "formats")); !strings.HasPrefix(listed, "checks       test-output\n") {
		t.Errorf("got %s", listed)
	}
	for _, shell := range []string{"bash", "zsh", "fish"} {
		if script := printedBy(t, newCommand(t, "completion", shell)); !strings.Contains(script, " logs checks ") {
			t.Errorf("%s does not complete the format's name", shell)
		}
	}
}

func TestHook(t *testing.T) {
	cmd := newCommand(t, "hook", "claude", "-explain")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(
		`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"./inspect"},"tool_response":{"stdout":%q}}`, output))
	expectPlugins(t, printedBy(t, cmd))
}

func TestAction(t *testing.T) {
	cmd := newCommand(t, "action", "run")
	summary := filepath.Join(cmd.Dir, "summary")
	cmd.Env = append(cmd.Env, "PITH_INPUT_RUN=cat output.txt", "RUNNER_TEMP="+t.TempDir(),
		"GITHUB_OUTPUT="+filepath.Join(cmd.Dir, "outputs"), "GITHUB_STEP_SUMMARY="+summary)
	expectPlugins(t, printedBy(t, cmd))
	markdown, err := os.ReadFile(summary)
	check(t, err)
	expectPlugins(t, string(markdown))
}

func TestServe(t *testing.T) {
	cmd := newCommand(t, "serve", "-addr", "127.0.0.1:0")
	log, err := cmd.StderrPipe()
	check(t, err)
	start(t, cmd)
	address := ""
	for lines := bufio.NewScanner(log); address == "" && lines.Scan(); {
		address = regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(lines.Text())
	}
	if address == "" {
		t.Fatal("the service did not start")
	}
	response, err := http.Post("http://"+address+"/reduce?format=checks", "text/plain", strings.NewReader(output))
	check(t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	check(t, err)
	expectPlugins(t, string(body))
}

func TestMCP(t *testing.T) {
	cmd := newCommand(t, "mcp")
	requests, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	start(t, cmd)
	answers := bufio.NewReader(stdout)
	id := 0
	ask := func(method, params string) string {
		id++
		_, err := fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
		check(t, err)
		answer, err := answers.ReadString('\n')
		check(t, err)
		return answer
	}
	ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	expectPlugins(t, ask("tools/call", `{"name":"reduce","arguments":{"path":"output.txt","format":"checks"}}`))
	expectPlugins(t, ask("tools/call", `{"name":"run","arguments":{"command":["cat","output.txt"]}}`))
}
