package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/builtin"
	"github.com/pith/pith/formats/logs"
)

var formatsCommand = &command{
	name:      "formats",
	arguments: "[-try FILE [SAMPLE]]",
	summary:   "List the input formats, or try one that a TOML file declares",
	examples: `
  pith formats -try .pith/formats/mine.toml out.txt    show what each line becomes
  pith formats -try .pith/formats/mine.toml            check the file's own samples`,
	declare: func(c *call) func(context.Context, []string) error {
		path := c.flags.String("try", "", "try the format in `FILE` on SAMPLE, or on the samples that it holds")
		return func(ctx context.Context, args []string) error {
			if *path != "" {
				return c.tryFormat(ctx, *path, args)
			}
			return c.listFormats(args)
		}
	},
}

func (c *call) listFormats(args []string) error {
	if err := c.atMost(0, args); err != nil {
		return err
	}
	if err := c.loadFormats(); err != nil {
		return &pith.UsageError{Err: err}
	}
	var text strings.Builder
	for _, format := range append(c.listedFormats(), logs.Format) {
		line := fmt.Sprintf("%-12s %-12s %s", format.Name, format.Tool().Family, format.About)
		text.WriteString(strings.TrimSpace(line) + "\n")
	}
	return c.print(text.String())
}

// listedFormats returns one format for each name. Of several that share a name,
// that is the one with a description.
func (c *call) listedFormats() (listed formats.Registry) {
	for _, format := range builtin.Formats().With(c.plugins.Formats...) {
		at := slices.IndexFunc(listed, func(other *formats.Format) bool { return other.Name == format.Name })
		if at < 0 {
			listed = append(listed, format)
		} else if listed[at].About == "" {
			listed[at] = format
		}
	}
	return listed
}

var versionCommand = &command{
	name:    "version",
	summary: "Print the version",
	declare: func(c *call) func(context.Context, []string) error {
		return func(_ context.Context, args []string) error {
			if err := c.atMost(0, args); err != nil {
				return err
			}
			return c.print("pith " + pith.Version() + "\n")
		}
	},
}
