package cli

import (
	"context"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/usage"
	"github.com/pith/pith/sinks"
)

var peekCommand = &command{
	name:      "peek",
	arguments: "[flags] [KEY]",
	summary:   "Report what a running or killed command has printed since the last peek",
	examples: `
  pith peek                  the latest command in this project
  pith peek "npm run dev"    the command as typed, or a part of it
  pith peek api              the command that was run with -key api`,
	configurable: true,
	declare: func(c *call) func(context.Context, []string) error {
		options := c.declareOptions("exit", "view", "head", "tail", "collapse-threshold",
			"key", "branch", "base", "baseline", "no-history", "full", "warnings", "share-originals")
		return func(ctx context.Context, args []string) error {
			report, err := pith.Peek(ctx, "", strings.Join(args, " "), *options)
			if err != nil {
				return err
			}
			var text strings.Builder
			if c.json {
				err = sinks.WriteJSON(&text, report.Document())
			} else {
				for _, notice := range report.Notices {
					c.say("warning: " + notice)
				}
				text.WriteString(report.Text)
			}
			if err != nil {
				return err
			}
			usage.Meter{Options: *options}.Peek(ctx, report, text.String())
			if c.json {
				return c.print(text.String())
			}
			return c.print(c.textOf(report.Report, *options))
		}
	},
}
