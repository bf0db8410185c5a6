// Package agents sets coding agents up to use pith, and answers their hooks.
// docs/agents.md says what each agent allows.
package agents

import (
	"fmt"
	"strings"
)

// An Agent is a coding agent that pith knows.
type Agent struct {
	// Name is what `pith init` and `pith hook` take.
	Name string
	// layout returns where the agent keeps its settings.
	layout func(place Place) layout
	// hook is nil if the agent cannot replace a command's output.
	hook *protocol
}

// All returns the agents that pith knows.
func All() []*Agent { return []*Agent{claude(), codex(), gemini(), opencode(), copilot(), cursor()} }

// Find returns the agent of that name.
func Find(name string) (*Agent, error) {
	var names []string
	for _, agent := range All() {
		if agent.Name == name {
			return agent, nil
		}
		names = append(names, agent.Name)
	}
	return nil, fmt.Errorf("unknown agent %q; there are %s", name, strings.Join(names, ", "))
}
