package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/usage"
)

var reduceCommand = &command{
	name:      "reduce",
	arguments: "[flags] [FILE...]",
	summary:   "Reduce files or standard input to a report",
	examples: `
  go test -json ./... 2>&1 | pith
  pith reduce build.log -budget 2000 -exit 1
  pith reports/*.xml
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
	return *options
}

func (c *call) reduce(ctx context.Context, args []string, options *pith.Options) error {
	if len(args) == 0 {
		args = []string{"-"}
	}
	files, size, err := c.inputFiles(args)
	if err != nil {
		return err
	}
	readsTerminal := slices.Contains(args, "-") && isTerminal(c.stdin)
	if readsTerminal {
		c.say("reading the terminal; end with Ctrl-D, or see `pith help`")
	}
	if err := findBaseline(ctx, options); err != nil {
		return err
	}
	status := c.startStatus(!readsTerminal)
	status.expect(size)
	options.Progress = status.update
	var report *pith.Report
	meter := usage.Meter{Options: *options}
	if len(files) == 1 && args[0] == "-" {
		input.WidenPipe(c.stdin)
		report, err = pith.Reduce(ctx, c.stdin, c.withSettings(options))
	} else {
		meter.File = files[0].Name
		report, err = pith.ReduceFiles(ctx, files, c.withSettings(options))
	}
	status.stop()
	if err != nil {
		return err
	}
	return c.report(ctx, report, meter)
}

// inputFiles checks all files before any is read. Size is that of their text, or 0 if that is not known.
func (c *call) inputFiles(paths []string) (files []pith.File, size int64, _ error) {
	files = pith.Files(paths...)
	isKnown := true
	for i := range files {
		path := files[i].Name
		info, err := os.Stat(path)
		if path == "-" {
			files[i] = pith.File{Name: "standard input", Open: func() (io.ReadCloser, error) { return io.NopCloser(c.stdin), nil }}
			info, err = c.stdin.Stat()
		}
		switch {
		case err != nil:
			return nil, 0, fmt.Errorf("cannot read %s: %w; give a file to read, or pipe the output in", files[i].Name, cmp.Or(errors.Unwrap(err), err))
		case info.IsDir():
			return nil, 0, fmt.Errorf("%s is a directory; name the files in it, as in %s", files[i].Name, filepath.Join(path, "*.xml"))
		}
		isPacked := strings.HasSuffix(path, ".gz") || strings.HasSuffix(path, ".zip")
		isKnown = isKnown && info.Mode().IsRegular() && !isPacked
		size += info.Size()
	}
	if !isKnown {
		return files, 0, nil
	}
	return files, size, nil
}

// report prints a report, and records all that its reader was given.
func (c *call) report(ctx context.Context, report *pith.Report, meter usage.Meter) error {
	out, err := preparePrintout(c, report, report.Document, meter.Options)
	if err != nil {
		return err
	}
	if err := c.print(out.text); err != nil {
		return err
	}
	meter.Report(ctx, report, out.warnings+out.plain)
	return nil
}
