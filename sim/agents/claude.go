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
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`, "end_turn"
	command, ok := s.next(results)
	if ok && body.Get(`tools.#(name=="Bash")`).Exists() {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":"Bash","input":{}}`, len(results))
		delta = `{"type":"input_json_delta","partial_json":` + quote(`{"command":`+quote(command)+`}`) + `}`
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
