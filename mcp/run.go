package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/process"
	"github.com/pith/pith/pipeline"
)

func runTool() *tool {
	return &tool{
		name:  "run",
		title: "Run a command",
		description: "Run a test, build or lint command and get a short report in place of its output: " +
			"each failure with its cause, what changed since the command's last run, and its exit status.",
		annotations: sdk.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(true)},
		declare: func(c *call) func(context.Context) ([]string, error) {
			// Without Stdin the command reads nothing, and never the client's messages.
			command := pith.Command{Timeout: cmp.Or(c.Timeout, defaultTimeout)}
			c.declareCommand(&command)
			options := c.addOptions("key", "branch", "base", "no-history", "no-redact", "view")
			return func(ctx context.Context) ([]string, error) { return c.run(ctx, command, options()) }
		},
	}
}

func (c *call) declareCommand(command *pith.Command) {
	c.add("command", list, `the program and its arguments, such as ["go", "test", "./..."]; for pipes or &&, ["sh", "-c", "LINE"]`,
		func(arg string) error { command.Args = append(command.Args, arg); return nil }).required = true
	c.addText("cwd", "the directory to run in (default the server's)", &command.Dir)
	c.add("stdin", text, "the command's standard input (default none)",
		func(input string) error { command.Stdin = strings.NewReader(input); return nil })
	c.add("timeout_seconds", number, fmt.Sprintf("stop the command and all it started after this long (default %g)", command.Timeout.Seconds()),
		func(seconds string) error {
			timeout, err := time.ParseDuration(seconds + "s")
			if err != nil || strings.TrimLeft(seconds, "0123456789.") != "" {
				return errors.New("not a number of seconds")
			}
			command.Timeout = cmp.Or(timeout, command.Timeout)
			return nil
		})
}

func (c *call) run(ctx context.Context, command pith.Command, options pith.Options) ([]string, error) {
	defer c.reportProgress(ctx, &options)()
	report, err := pith.Run(ctx, command, options)
	if start, ok := errors.AsType[*pith.StartError](err); ok {
		return nil, fmt.Errorf("%w; exit status %d", err, start.Code)
	} else if err != nil {
		return nil, err
	}
	notes := missingStatus(report.Text, report.Exit) + warnings(report.Notices)
	meter := c.meter(options)
	meter.Command = process.Line(command)
	meter.Dir = command.Dir
	c.session.reportedIn(command.Dir)
	meter.Report(ctx, report, report.Text+notes)
	return []string{report.Text, notes}, nil
}

// missingStatus states the exit status if the report does not. A short report
// leaves it to the shell, and an agent that calls a tool has none.
func missingStatus(report string, exit *pipeline.Exit) string {
	status := "exit status " + strconv.Itoa(exit.Code) + pipeline.Parenthesize(exit.Reason)
	if strings.Contains(report, status+"\n") || strings.Contains(report, status+" (") {
		return ""
	}
	return note("%s", status)
}
