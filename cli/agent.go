package cli

import (
	"context"
	"errors"
	"os/exec"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/cli/internal/agents"
	"github.com/pith/pith/internal/secrets"
)

func agentCommands() []*command {
	return []*command{initCommand, doctorCommand(), shellCommand(), hookCommand(), actionCommand()}
}

var initCommand = &command{
	name:      "init",
	arguments: "[flags] claude|codex|gemini|opencode|copilot|cursor",
	summary:   "Set a coding agent up to use pith",
	examples: `
  pith init claude -dry-run     show what would change in this project
  pith init codex -user -mcp    for all your projects, with the MCP server
  pith init gemini -undo        take it out again`,
	declare: func(c *call) func(context.Context, []string) error {
		var request agents.Request
		user := c.flags.Bool("user", false, "change your own settings, not the project's")
		dryRun := c.flags.Bool("dry-run", false, "show the changes, and make none")
		c.flags.BoolVar(&request.MCP, "mcp", false, "also register the MCP server")
		c.flags.BoolVar(&request.NoHook, "no-hook", false, "add no wiring, and tell the agent to type pith run")
		c.flags.BoolVar(&request.Undo, "undo", false, "take out the instructions, the wiring and the server")
		return func(_ context.Context, args []string) error {
			if len(args) != 1 {
				return usageErrorf("init takes one agent: claude, codex, gemini, opencode, copilot or cursor")
			}
			agent, err := agents.Find(args[0])
			if err != nil {
				return &pith.UsageError{Err: err}
			}
			request.Place, err = agents.Here(*user)
			if err != nil {
				return err
			}
			return c.setUp(agent, request, *dryRun)
		}
	},
}

func (c *call) setUp(agent *agents.Agent, request agents.Request, dryRun bool) error {
	plan, err := agent.Plan(request)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, change := range plan.Changes {
		if dryRun {
			// The lines around a change can hold keys, and an agent may be reading.
			for line := range strings.Lines(change.Diff()) {
				text.WriteString(secrets.Mask(strings.TrimSuffix(line, "\n")) + "\n")
			}
		} else if err := change.Apply(); err != nil {
			return errors.Join(err, c.print(text.String()))
		} else {
			text.WriteString(change.Summary() + "\n")
		}
	}
	if len(plan.Changes) == 0 {
		text.WriteString("nothing to change\n")
	}
	for _, note := range plan.Notes {
		text.WriteString(note + "\n")
	}
	if _, err := exec.LookPath("pith"); err != nil && !request.Undo {
		c.say("warning: pith is not on the PATH, where the agent will look for it")
	}
	return c.print(text.String())
}
