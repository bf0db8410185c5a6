package shell

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An Envelope is what an agent puts around its model's command, such as its
// own variables before it and the saving of the directory after it.
type Envelope struct {
	// Agent is the name that `pith shell -agent` takes.
	Agent string
	// Limit is the most bytes of a failed command's output that the agent shows its model whole.
	Limit int
	// LosesTemporaryFiles says that the agent's sandbox gives each command a temporary directory of its own.
	LosesTemporaryFiles bool
	// open returns the model's command, and false for a line that is the agent's own, such as a hook.
	// It is nil if only the model's commands come through the wiring, with nothing around them.
	open func(line string) (command string, ok bool)
}

var envelopes = []Envelope{
	{Agent: "claude", Limit: 10_000, open: openClaude},
	// Codex shows 10,000 tokens, at four bytes each.
	{Agent: "codex", Limit: 39_000},
	// Gemini CLI's 40,000 include its own lines around the output.
	{Agent: "gemini", Limit: 39_000, LosesTemporaryFiles: true, open: openGemini},
	{Agent: "opencode", Limit: 50 << 10},
}

// Open returns the model's command in a line of the named agent. With no name,
// any agent's envelope comes off, and a line that has none is the command.
func Open(agent, line string) (command string, envelope Envelope, err error) {
	for _, envelope := range envelopes {
		if agent == envelope.Agent && envelope.open == nil {
			return line, envelope, nil
		}
		if envelope.open == nil || agent != "" && agent != envelope.Agent {
			continue
		}
		if command, ok := envelope.open(line); ok {
			return command, envelope, nil
		}
	}
	if agent != "" {
		return "", Envelope{}, fmt.Errorf("the line is not a command of %s's model", agent)
	}
	return line, Envelope{}, nil
}

// openClaude reads "source SNAPSHOT && … && eval 'COMMAND' < /dev/null && pwd -P >| FILE".
func openClaude(line string) (command string, ok bool) {
	if !strings.Contains(line, "pwd -P >") {
		return "", false
	}
	script, err := Parse(line)
	if err != nil {
		return "", false
	}
	for node := range syntax.Preorder(script) {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall {
			continue
		}
		if words := Words(call); len(words) == 2 && slices.Index(words, "eval") == 0 {
			command, ok = words[1], true
		}
	}
	return command, ok
}

// openGemini reads the subshell in which Gemini CLI notes the jobs that a command leaves running.
func openGemini(line string) (command string, ok bool) {
	const (
		start = "\n(\n  trap 'jobs -p > \"$_bgpids_file\"' EXIT\n"
		end   = "\n)\n__code=$?\nexit $__code"
	)
	setup, rest, _ := strings.Cut(line, start)
	command, ok = strings.CutSuffix(rest, end)
	return command, ok && strings.HasPrefix(setup, "shopt -u ")
}
