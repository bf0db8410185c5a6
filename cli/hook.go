package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/pith/pith/cli/internal/agents"
)

// hookCommand must never fail: to an agent, status 2 means "block the result".
// So it parses its flags and reads the settings as a command within a command.
func hookCommand() *command {
	return &command{
		name:      "hook",
		arguments: "AGENT [flags]",
		summary:   "Answer an agent's hook with a report; `pith init` installs it",
		examples: `
  pith hook claude -budget 8000             also -format, -keep, -preserve, -no-redact and -store
  pith hook claude -explain < call.json     say why the output is left as it is`,
		wraps: true,
		declare: func(c *call) func(context.Context, []string) error {
			// Called for a flag before the agent's name, which would end in status 2.
			c.flags.Usage = func() {
				if !slices.ContainsFunc(os.Args, isHelpFlag) {
					c.endHook(os.Args, errors.New("the agent's name comes before the flags"))
					os.Exit(0)
				}
			}
			return func(ctx context.Context, args []string) error {
				if isTerminal(c.stdin) {
					return c.help([]string{"hook"})
				}
				c.endHook(args, c.answerHook(ctx, args))
				return nil
			}
		},
	}
}

func isHelpFlag(arg string) bool { return slices.Contains([]string{"-h", "-help", "--help"}, arg) }

func (c *call) answerHook(ctx context.Context, args []string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return c.run(ctx, &command{name: "hook", configurable: true, declare: func(c *call) func(context.Context, []string) error {
		options := c.declareOptions("exit", "view", "key", "branch", "base", "no-history", "full", "warnings", "head", "tail", "collapse-threshold")
		c.flags.Bool("explain", false, "")
		return func(ctx context.Context, args []string) error {
			agent, err := agents.Find(strings.Join(args, " "))
			if err != nil {
				return err
			}
			reply, err := agent.Respond(ctx, c.stdin, *options)
			if err != nil {
				return err
			}
			return c.print(string(reply))
		}
	}}, args)
}

// endHook reads what is left of the payload, so that the agent's write does not fail.
func (c *call) endHook(args []string, err error) {
	if !isTerminal(c.stdin) {
		_, _ = io.Copy(io.Discard, c.stdin)
	}
	if err != nil && (slices.Contains(args, "-explain") || slices.Contains(args, "--explain")) {
		c.say("left as it is: " + err.Error())
	}
}
