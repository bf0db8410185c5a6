package mcp

import (
	"context"

	"github.com/pith/pith"
)

func peekTool() *tool {
	annotations := readsOnly()
	annotations.IdempotentHint = false // Each call goes on from the last.
	return &tool{
		name:  "peek",
		title: "Peek at a running command",
		description: "Get a short report of what a command under pith has printed since the last peek, " +
			"while it runs or after it was killed, as by a time limit.",
		annotations: annotations,
		declare: func(c *call) func(context.Context) ([]string, error) {
			var key, dir string
			c.addText("key", "the command, a part of it, or its key (default the latest in the project)", &key)
			c.addText("cwd", "a directory of the project (default the server's)", &dir)
			options := c.addOptions("no-redact")
			c.hide("full", "warnings")
			return func(ctx context.Context) ([]string, error) {
				report, err := pith.Peek(ctx, dir, key, options())
				if err != nil {
					return nil, err
				}
				notes := warnings(report.Notices)
				meter := c.meter(options())
				meter.Dir = dir
				c.session.reportedIn(dir)
				meter.Peek(ctx, report, report.Text+notes)
				return []string{report.Text, notes}, nil
			}
		},
	}
}
