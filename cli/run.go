package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pith/pith"
	"github.com/pith/pith/cli/internal/shell"
	"github.com/pith/pith/internal/process"
	"github.com/pith/pith/internal/usage"
)

var runCommand = &command{
	name:      "run",
	arguments: "[flags] -- COMMAND [ARGUMENT...]",
	summary:   "Run a command, report what changed since its last run, and exit with its status",
	examples: `
  pith run -- go test -json ./...
  pith run -timeout 10m -warnings -- cargo build
  pith run -full -- sh -c 'make lint && make test'`,
	wraps:        true,
	configurable: true,
	declare: func(c *call) func(context.Context, []string) error {
		options := c.declareOptions("exit")
		wrapped := c.declareWrapped()
		return func(ctx context.Context, args []string) error {
			wrapped.Args = args
			if len(args) == 0 {
				return usageErrorf("no command to run; try `pith run -- go test ./...`")
			}
			return adviseOnShellSyntax(c.wrap(ctx, wrapped, options), args)
		}
	},
}

// adviseOnShellSyntax says what to type if the program that was not found is something that only a shell understands.
func adviseOnShellSyntax(err error, args []string) error {
	start, ok := errors.AsType[*pith.StartError](err)
	if !ok || start.Code != process.NotFound {
		return err
	}
	name, _, hasValue := strings.Cut(args[0], "=")
	isLine := strings.ContainsAny(args[0], "&|;<>") || len(args) == 1 && strings.Contains(args[0], " ")
	switch {
	case isLine:
		start.Message += "; for a shell line, type: pith run -- sh -c " + shell.Quote(strings.Join(args, " "))
	case hasValue && syntax.ValidName(name):
		start.Message += "; to set a variable, type: pith run -- env " + shell.Join(args)
	}
	return start
}

var execCommand = &command{
	name:      "exec",
	arguments: `[flags] "SHELL LINE"`,
	summary:   "Run a shell line, and print an excerpt of its output in order",
	examples: `
  pith exec "cargo build"
  pith exec "make 2>&1 | tee build.log" --keep 'cannot|undefined' --tail 15`,
	configurable: true,
	declare: func(c *call) func(context.Context, []string) error {
		options := c.declareOptions("exit", "view", "key", "branch", "base", "no-history", "full", "warnings", "preserve")
		wrapped := c.declareWrapped()
		c.flags.Lookup("format").Usage += "; json means -json"
		return func(ctx context.Context, args []string) error {
			// In a variable or a file, json names the input's format.
			asJSON := options.Format == "json" && wantsJSON("exec", c.args)
			if asJSON || options.Format == "text" {
				c.json = c.json || asJSON
				options.Format = ""
			}
			if len(args) != 1 || strings.TrimSpace(args[0]) == "" {
				return usageErrorf(`exec takes one shell line in quotes, as in: pith exec "go build ./..."`)
			}
			wrapped.Script = args[0]
			options.View = pith.ViewExcerpt
			return c.wrap(ctx, wrapped, options)
		}
	},
}

// A wrapped is a command with the flags that say how to run it.
type wrapped struct {
	pith.Command
	tee bool
	// copy gets the raw output as it comes, and print the report.
	copy  io.Writer
	print func(context.Context, *pith.Report, usage.Meter) error
}

func (c *call) declareWrapped() *wrapped {
	w := &wrapped{Command: pith.Command{Stdin: c.stdin, Attached: true}, copy: io.Discard, print: c.report}
	c.flags.DurationVar(&w.Timeout, "timeout", 0, "stop the command after `TIME`, such as 90s or 10m, with status 124")
	c.flags.BoolVar(&w.tee, "tee", false, "also stream the raw output to standard error")
	return w
}

func (c *call) wrap(ctx context.Context, w *wrapped, options *pith.Options) error {
	if w.Timeout < 0 {
		return usageErrorf("the timeout cannot be negative")
	}
	if err := findBaseline(ctx, options); err != nil {
		return err
	}
	pendingSignal := holdSignals()
	status := c.startStatus(!w.tee && !c.isAgents)
	w.Tee = io.MultiWriter(status, w.copy)
	w.OnTerminal = status.yield
	options.Progress = status.update
	if w.tee {
		w.Tee = io.MultiWriter(status, c.stderr)
	}
	if next := c.scheduleFor(w, inCI(), isTerminal(c.stderr)); next != nil {
		options.Started = status.startHeartbeat(next, options.Store).live.Store
	}
	report, err := pith.Run(ctx, w.Command, c.withSettings(options))
	status.stop()
	if err != nil {
		return err
	}
	meter := usage.Meter{Options: *options, Command: process.Line(w.Command)}
	if err := w.print(ctx, report, meter); err != nil {
		c.say("warning: the report could not be written: " + err.Error())
	}
	c.status = report.Exit.Code
	c.fatalSignal = pendingSignal(report.Exit)
	return nil
}
