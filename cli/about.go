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

// printing declares a command that takes nothing and prints a text.
func printing(text func(*call) string) func(*call) func(context.Context, []string) error {
	return func(c *call) func(context.Context, []string) error {
		return func(_ context.Context, args []string) error {
			if err := c.atMost(0, args); err != nil {
				return err
			}
			return c.print(text(c))
		}
	}
}

var formatsCommand = &command{
	name:    "formats",
	summary: "List the input formats",
	declare: printing(func(c *call) string {
		var text strings.Builder
		for _, format := range append(c.listedFormats(), logs.Format) {
			line := fmt.Sprintf("%-12s %-12s %s", format.Name, format.Tool().Family, format.About)
			text.WriteString(strings.TrimSpace(line) + "\n")
		}
		return text.String()
	}),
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
	declare: printing(func(*call) string { return "pith " + pith.Version() + "\n" }),
}
