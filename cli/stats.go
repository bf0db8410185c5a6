package cli

import (
	"context"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/usage"
	"github.com/pith/pith/sinks"
)

var statsCommand = &command{
	name:      "stats",
	arguments: "[flags]",
	summary:   "Say how much reading the reports saved, less their expansions",
	examples: `
  pith stats
  pith stats -here -since 7d    this project's last week`,
	declare: func(c *call) func(context.Context, []string) error {
		var (
			location string
			filter   usage.Filter
		)
		c.declareStore(&location)
		c.declareJSON()
		c.flags.BoolVar(&filter.Here, "here", false, "only the reports made in this project")
		c.flags.Func("since", "only the reports of the last `TIME`, such as 12h or 7d", func(text string) error {
			age, err := parseAge(text)
			filter.Since = time.Now().Add(-age)
			return err
		})
		return func(ctx context.Context, args []string) error {
			if err := c.atMost(0, args); err != nil {
				return err
			}
			if err := store.Check(location); err != nil {
				return &pith.UsageError{Err: err}
			}
			return c.showStats(ctx, location, filter)
		}
	},
}

func (c *call) showStats(ctx context.Context, location string, filter usage.Filter) error {
	stats, err := usage.Read(ctx, location, filter)
	if err != nil {
		return err
	}
	if c.json {
		return sinks.WriteJSON(c.stdout, stats)
	}
	if stats.Warning != "" {
		c.say("warning: " + stats.Warning)
	}
	return c.print(stats.Text())
}
