package main

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

func gemini() *agent {
	return &agent{
		name: "gemini", npmPackage: "@google/gemini-cli", version: "0.72.0",
		variants:  []string{"bash", "bash user"},
		configure: configureGemini,
		command:   geminiCommand,
		answer:    answerGemini,
	}
}

const geminiSettings = `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}`

const geminiPolicy = `[[rule]]
toolName = "run_shell_command"
decision = "allow"
priority = 100

[[rule]]
toolName = "run_shell_command"
commandPrefix = %q
decision = "deny"
priority = 200
`

func configureGemini(s *session) error {
	dir := filepath.Join(s.home, ".gemini")
	return errors.Join(
		writeFile(filepath.Join(dir, "settings.json"), geminiSettings),
		writeFile(filepath.Join(dir, "trustedFolders.json"), `{`+quote(s.project)+`: "TRUST_FOLDER"}`),
		writeFile(filepath.Join(dir, "policies", "rules.toml"), fmt.Sprintf(geminiPolicy, deniedCommand)),
	)
}

func geminiCommand(s *session) (args, env []string) {
	program := filepath.Join(s.modules, s.agent.npmPackage, "bundle", "gemini.js")
	return []string{"node", program, "--model", "gemini-2.5-pro", "--prompt", "Run the tests."},
		[]string{"GOOGLE_GEMINI_BASE_URL=" + s.url, "GEMINI_API_KEY=mock"}
}

// answerGemini speaks the Gemini API. A result is the whole response, which
// shows whether Gemini CLI takes it for output or for an error.
func answerGemini(s *session, w http.ResponseWriter, r *http.Request, body gjson.Result) {
	if !strings.HasSuffix(r.URL.Path, ":streamGenerateContent") {
		http.NotFound(w, r)
		return
	}
	var results []string
	for _, content := range body.Get("contents").Array() {
		for _, response := range content.Get("parts.#.functionResponse.response").Array() {
			results = append(results, response.Raw)
		}
	}
	part := `{"text":"Done."}`
	if command, ok := s.next(results); ok {
		part = `{"functionCall":{"name":"run_shell_command","args":{"command":` + quote(command) + `}}}`
	}
	sendEvents(w, `{"candidates":[{"content":{"role":"model","parts":[`+part+`]},"finishReason":"STOP"}]}`)
}
