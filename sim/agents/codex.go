package main

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

func codex() *agent {
	return &agent{
		name: "codex", npmPackage: "@openai/codex", version: "0.177.4",
		variants:  []string{"bash", "zsh user sandbox", "bash code-mode sandbox", "bash no-snapshot terminal", "zsh no-snapshot"},
		configure: configureCodex,
		command:   codexCommand,
		answer:    answerCodex,
	}
}

const codexConfig = `model_provider = "mock"
approval_policy = "never"
sandbox_mode = %q

# The scratch home may be in /tmp, and has to be read-only as a real one is.
[sandbox_workspace_write]
exclude_slash_tmp = true

[model_providers.mock]
name = "mock"
base_url = %q
wire_api = "responses"

[projects.%q]
trust_level = "trusted"
`

func configureCodex(s *session) error {
	sandbox := "danger-full-access"
	if s.is("sandbox") {
		sandbox = "workspace-write"
	}
	rule := fmt.Sprintf(`prefix_rule(pattern = ["%s"], decision = "forbidden")`, strings.ReplaceAll(deniedCommand, " ", `", "`))
	return errors.Join(
		writeFile(filepath.Join(s.home, ".codex", "config.toml"), fmt.Sprintf(codexConfig, sandbox, s.url, s.project)),
		writeFile(filepath.Join(s.home, ".codex", "rules", "default.rules"), rule+"\n"),
	)
}

func codexCommand(s *session) (args, env []string) {
	args = []string{"node", filepath.Join(s.modules, s.agent.npmPackage, "bin", "codex.js"), "exec"}
	if !s.is("code-mode") {
		args = append(args, "--model", "gpt-5.5") // The last one that calls tools directly.
	}
	if s.is("no-snapshot") {
		args = append(args, "--disable", "shell_snapshot")
	}
	return append(args, "Run the tests."), nil
}

// answerCodex speaks the Responses API.
func answerCodex(s *session, w http.ResponseWriter, r *http.Request, body gjson.Result) {
	if r.URL.Path != "/responses" {
		http.NotFound(w, r)
		return
	}
	var results []string
	for _, result := range body.Get(`input.#(type%"*_call_output")#.output`).Array() {
		results = append(results, textOf(result))
	}
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]}`
	if command, ok := s.next(results); ok {
		item = codexCall(s, command, len(results))
	}
	sendEvents(w,
		`{"type":"response.created","response":{"id":"response"}}`,
		`{"type":"response.output_item.done","item":`+item+`}`,
		`{"type":"response.completed","response":{"id":"response"}}`,
	)
}

func codexCall(s *session, command string, id int) string {
	shell := "bash"
	if s.is("zsh") {
		shell = "zsh"
	}
	// Codex takes its default shell from the account, and not from $SHELL.
	arguments := fmt.Sprintf(`{"cmd":%s,"shell":%q,"tty":%t,"yield_time_ms":30000}`, quote(command), shell, s.is("terminal"))
	if s.is("code-mode") {
		script := "text(JSON.stringify(await tools.exec_command(" + arguments + ")))"
		return fmt.Sprintf(`{"type":"custom_tool_call","call_id":"call_%d","name":"exec","input":%s}`, id, quote(script))
	}
	return fmt.Sprintf(`{"type":"function_call","call_id":"call_%d","name":"exec_command","arguments":%s}`, id, quote(arguments))
}
