package main

import "path/filepath"

func copilot() *agent {
	return &agent{
		name: "copilot", npmPackage: "@github/copilot", version: "1.0.102",
		variants:  []string{"bash", "bash user"},
		configure: func(*session) error { return nil },
		command:   copilotCommand,
		answer:    answerChat,
	}
}

// copilotCommand has the deny rule, which Copilot CLI takes only as a flag.
func copilotCommand(s *session) (args, env []string) {
	program := filepath.Join(s.modules, s.agent.npmPackage+"-"+npmPlatform(), "copilot")
	return []string{program, "--trust-folder", "--allow-tool", "shell", "--deny-tool", "shell(" + deniedCommand + ")", "--prompt", "Run the tests."},
		[]string{"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=" + s.url, "COPILOT_MODEL=mock"}
}
