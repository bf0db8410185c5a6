package cli

import (
	"context"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/usage"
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
			out, err := preparePrintout(c, report.Report, report.Document, *options)
			if err != nil {
				return err
			}
			usage.Meter{Options: *options}.Peek(ctx, report, out.plain)
			return c.print(out.text)
		}
	},
}
