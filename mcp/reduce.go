package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/input"
)

func reduceTool() *tool {
	return &tool{
		name:        "reduce",
		title:       "Reduce output",
		description: "Reduce a log, or test or build output, to a short report. Give path, paths or text.",
		// It adds to pith's store, so it is not read-only.
		annotations: sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)},
		declare: func(c *call) func(context.Context) ([]string, error) {
			var (
				path   string
				paths  []string
				output *strings.Reader
			)
			c.addText("path", "a file of any size, also gzip or zip", &path)
			c.add("paths", list, "several files, for one report", func(path string) error { paths = append(paths, path); return nil })
			c.add("text", text, "the output itself", func(text string) error { output = strings.NewReader(text); return nil })
			options := c.addOptions("baseline", "encoding", "exit", "key", "branch", "base", "no-redact", "view")
			return func(ctx context.Context) ([]string, error) {
				if path != "" {
					paths = slices.Insert(paths, 0, path)
				}
				switch {
				case len(paths) == 0 && output == nil, len(paths) > 0 && output != nil && output.Len() > 0:
					return nil, errors.New("give either path or text")
				case len(paths) == 0:
					return c.reduce(ctx, []pith.File{{Open: func() (io.ReadCloser, error) { return io.NopCloser(output), nil }}}, options())
				}
				return c.reduce(ctx, plainFiles(paths), options())
			}
		},
	}
}

func (c *call) reduce(ctx context.Context, files []pith.File, options pith.Options) ([]string, error) {
	baseline, err := c.resolveLast(ctx, options.Baseline)
	if err != nil {
		return nil, err
	}
	options.Baseline = baseline
	defer c.reportProgress(ctx, &options)()
	report, err := pith.ReduceFiles(ctx, files, options)
	if err != nil {
		return nil, err
	}
	meter := c.meter(options)
	meter.File = files[0].Name
	c.session.reportedIn("")
	meter.Report(ctx, report, report.Text+warnings(report.Notices))
	if report.Text == "" {
		return []string{note("the input is empty") + warnings(report.Notices)}, nil
	}
	return []string{report.Text, warnings(report.Notices)}, nil
}

func plainFiles(paths []string) (files []pith.File) {
	for _, path := range input.Distinct(paths) {
		files = append(files, pith.File{Name: path, Open: func() (io.ReadCloser, error) { return openPlain(path) }})
	}
	return files
}

// openPlain opens only a file that ends. A device or a pipe may never, and may
// be the very one that the client's messages come through.
func openPlain(path string) (*os.File, error) {
	// Just opening a device can have effects, so it is looked at first.
	if err := requirePlain(os.Stat(path)); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	// It may have become a FIFO since, whose opening would wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if err := requirePlain(file.Stat()); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot read %s: %w", path, err), file.Close())
	}
	return file, nil
}

func requirePlain(info fs.FileInfo, err error) error {
	switch {
	case err != nil:
		return cmp.Or(errors.Unwrap(err), err)
	case info.IsDir():
		return errors.New("it is a directory; give one file")
	case !info.Mode().IsRegular():
		return errors.New("it is a device, pipe or socket; give a plain file, or use run")
	}
	return nil
}
