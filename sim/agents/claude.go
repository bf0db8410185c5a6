package main

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"
)

func claude() *agent {
	return &agent{
		name: "claude", npmPackage: "@anthropic-ai/claude-code", version: "2.1.358",
		variants:       []string{"bash", "bash prefix", "zsh user", "bash sandbox"},
		keepsDirectory: true,
		delegates:      true,
		configure:      configureClaude,
		command:        claudeCommand,
		answer:         answerClaude,
	}
}

// npmPlatform is how npm packages name this machine.
func npmPlatform() string { return "linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1) }

func configureClaude(s *session) error {
	settings := fmt.Sprintf(`{"permissions": {"allow": ["Bash"], "deny": ["Bash(%s)"]}, "sandbox": {"enabled": %t, "failIfUnavailable": true}}`,
		deniedCommand, s.is("sandbox"))
	return errors.Join(
		writeFile(filepath.Join(s.home, ".claude", "settings.json"), settings),
		writeFile(filepath.Join(s.home, "prefix"), "#!/bin/sh\nexec bash -c \"$1\"\n"),
	)
}

func claudeCommand(s *session) (args, env []string) {
	program := filepath.Join(s.modules, s.agent.npmPackage+"-"+npmPlatform(), "claude")
	env = []string{"ANTHROPIC_BASE_URL=" + s.url, "ANTHROPIC_API_KEY=mock", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
	if s.is("prefix") {
		env = append(env, "CLAUDE_CODE_SHELL_PREFIX="+filepath.Join(s.home, "prefix"))
	}
	return []string{program, "--print", "--permission-mode", "default", "Run the tests."}, env
}

// subagentTask starts the prompt of a subagent, which answers with what its one command gave it.
const subagentTask = "Run this for me: "

func claudeCall(command string) (tool, input string) {
	if task, ok := strings.CutPrefix(command, inSubagent); ok {
		return "Agent", `{"description":"Test","subagent_type":"general-purpose","run_in_background":false,"prompt":` + quote(subagentTask+task+";") + `}`
	}
	command, isBackground := strings.CutPrefix(command, inBackground)
	return "Bash", fmt.Sprintf(`{"command":%s,"run_in_background":%t}`, quote(command), isBackground)
}

// answerClaude speaks the Messages API.
func answerClaude(s *session, w http.ResponseWriter, r *http.Request, body gjson.Result) {
	if r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	var results []string
	for _, message := range body.Get("messages").Array() {
		for _, result := range message.Get(`content.#(type=="tool_result")#.content`).Array() {
			results = append(results, textOf(result))
		}
	}
	task := body.Get("messages.0.content").Raw
	command, ok, answer := "", false, "Done."
	switch _, delegated, isSubagent := strings.Cut(task, subagentTask); {
	case !isSubagent:
		command, ok = s.next(results)
	case len(results) == 0:
		command, _, ok = strings.Cut(delegated, ";")
	default:
		answer = results[0]
	}
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":`+quote(answer)+`}`, "end_turn"
	if ok && body.Get(`tools.#(name=="Bash")`).Exists() {
		tool, input := claudeCall(command)
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, len(results), tool)
		delta = `{"type":"input_json_delta","partial_json":` + quote(input) + `}`
		stop = "tool_use"
	}
	sendEvents(w,
		fmt.Sprintf(`{"type":"message_start","message":{"id":"msg_%d","type":"message","role":"assistant","model":"mock","content":[],`+
			`"usage":{"input_tokens":1,"output_tokens":1}}}`, len(results)),
		`{"type":"content_block_start","index":0,"content_block":`+block+`}`,
		`{"type":"content_block_delta","index":0,"delta":`+delta+`}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"`+stop+`"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	)
}
