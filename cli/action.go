package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/pith/pith/cli/internal/action"
)

// actionCommand turns the inputs into flags itself, so that a mistake in them
// or in the settings is reported in the runner's own terms.
func actionCommand() *command {
	return &command{
		name:      "action",
		arguments: "prepare|run",
		summary:   "Do a step of the GitHub Action, with its inputs in PITH_INPUT_* variables",
		declare: func(c *call) func(context.Context, []string) error {
			return func(ctx context.Context, args []string) error {
				if len(args) != 1 || args[0] != "prepare" && args[0] != "run" {
					return usageErrorf("action takes prepare or run; action.yml shows how")
				}
				runner, err := action.NewRunner(c.stdout)
				if err != nil {
					return err
				}
				step := &command{name: "action", configurable: true, declare: func(c *call) func(context.Context, []string) error {
					return c.declareStep(runner, args[0] == "prepare")
				}}
				if err := c.run(ctx, step, action.TakeInputs()); err != nil {
					c.status = exitFailed
					return runner.Abort(err)
				}
				return nil
			}
		},
	}
}

func (c *call) declareStep(runner *action.Runner, prepare bool) func(context.Context, []string) error {
	step := &action.Step{Runner: runner, Options: c.declareOptions("exit", "view")}
	step.Declare(c.flags)
	return func(ctx context.Context, _ []string) (err error) {
		if prepare {
			return step.Prepare()
		}
		// A job that is cancelled as the command ends must not lose its report.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGTERM)
		if inCI() && !step.Tee {
			status := c.startStatus(false)
			defer status.stop()
			status.startHeartbeat(eachMinute, "")
			step.Options.Progress = status.update
		}
		c.status, err = step.Run(ctx)
		return err
	}
}
