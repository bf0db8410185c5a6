package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/usage"
	"github.com/pith/pith/sinks"
)

var reduceCommand = &command{
	name:      "reduce",
	arguments: "[flags] [FILE]",
	summary:   "Reduce a file or standard input to a report",
	examples: `
  go test -json ./... 2>&1 | pith
  pith reduce build.log -budget 2000 -exit 1
  kubectl logs deploy/api | pith -keep 'order=\d+' -key api`,
	configurable: true,
	declare: func(c *call) func(context.Context, []string) error {
		options := c.declareOptions("no-history")
		return func(ctx context.Context, args []string) error { return c.reduce(ctx, args, options) }
	},
}

// declareOptions adds the flags of a reduction, but for those named.
func (c *call) declareOptions(except ...string) *pith.Options {
	options := new(c.plugins.Options())
	options.Declare(c.flags, except...)
	c.declareStore(&options.Store)
	c.declareJSON()
	return options
}

// withSettings adds to the options what no flag stands for.
func (c *call) withSettings(options *pith.Options) pith.Options {
	options.Excerpt.Keep = c.excerptKeep
	options.Excerpt.AlsoKeep = c.repositoryKeep
	options.Excerpt.Quiet = c.json
	// Only the command line may name a file. It is closed when pith ends.
	if file, err := os.Open(options.Baseline); err == nil {
		options.BaselineInput = file
	}
	return *options
}

func (c *call) reduce(ctx context.Context, args []string, options *pith.Options) error {
	if err := c.atMost(1, args); err != nil {
		return err
	}
	input := c.stdin
	if len(args) == 1 && args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return fmt.Errorf("%w; give a file to read, or pipe the output in", err)
		}
		defer func() { _ = file.Close() }()
		input = file
	}
	if isTerminal(input) {
		c.say("reading the terminal; end with Ctrl-D, or see `pith help`")
	}
	status := c.startStatus(!isTerminal(input))
	if info, err := input.Stat(); err == nil && info.Mode().IsRegular() {
		status.expect(info.Size())
	}
	options.Progress = status.update
	report, err := pith.Reduce(ctx, input, c.withSettings(options))
	status.stop()
	if err != nil {
		return err
	}
	meter := usage.Meter{Options: *options}
	if input != c.stdin {
		meter.File = input.Name()
	}
	return c.report(ctx, report, meter)
}

// report prints a report, and records all that its reader was given.
func (c *call) report(ctx context.Context, report *pith.Report, meter usage.Meter) error {
	var given strings.Builder
	stdout := io.MultiWriter(c.stdout, &given)
	var err error
	if c.json {
		err = sinks.WriteJSON(stdout, report.Document())
	} else {
		for _, notice := range report.Notices {
			if notice != sinks.OverBroad { // That one ends the excerpt itself.
				c.say("warning: " + notice)
				given.WriteString(notice)
			}
		}
		_, err = io.WriteString(stdout, report.Text)
	}
	if err == nil {
		meter.Report(ctx, report, given.String())
	}
	return err
}
