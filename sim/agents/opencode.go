package main

import (
	"fmt"
	"path/filepath"
)

func opencode() *agent {
	return &agent{
		name: "opencode", npmPackage: "opencode-ai", version: "1.19.5",
		variants:    []string{"bash", "zsh user"},
		hidesStatus: true,
		configure:   configureOpenCode,
		command:     openCodeCommand,
		answer:      answerChat,
	}
}

const openCodeConfig = `{
  "model": "mock/mock",
  "provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": %q}, "models": {"mock": {}}}},
  "permission": {"bash": {"*": "allow", %q: "deny"}}
}`

func configureOpenCode(s *session) error {
	return writeFile(filepath.Join(s.home, ".config", "opencode", "opencode.json"), fmt.Sprintf(openCodeConfig, s.url, deniedCommand))
}

// openCodeCommand keeps OpenCode from waiting for the package that it fetches for authors of plugins.
func openCodeCommand(s *session) (args, env []string) {
	program := filepath.Join(s.modules, "opencode-"+npmPlatform(), "bin", "opencode")
	return []string{program, "run", "Run the tests."}, []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "npm_config_offline=true"}
}
