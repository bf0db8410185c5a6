package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/catalog"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/usage"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/sinks"
)

var expandCommand = &command{
	name:      "expand",
	arguments: "[flags] REF",
	summary:   "Print the original bytes that a reference stands for",
	examples: `
  pith expand 3e35712ad529:g2                    one group
  pith expand last:fail                          the failures of this project's latest report
  pith expand 3e35712ad529:L10-40 -n             lines, numbered
  pith expand 3e35712ad529:warn -tail 20         also fail, error, info, pass, skip, keep
  pith expand 3e35712ad529 -grep timeout -C 3    a search of the whole input`,
	declare: func(c *call) func(context.Context, []string) error {
		var options pith.ExpandOptions
		options.Declare(c.flags)
		c.declareStore(&options.Store)
		return func(ctx context.Context, args []string) error {
			if len(args) > 0 && strings.TrimPrefix(args[0], "[") == "ref" {
				args = args[1:]
			}
			if len(args) != 1 {
				return usageErrorf("expand takes one reference from a report, such as 3e35712ad529:g2")
			}
			ref, err := usage.ResolveLast(ctx, args[0], options.Store, "")
			if err != nil {
				return err
			}
			gauge := usage.Meter{Options: pith.Options{Store: options.Store}}.Gauge(ctx, ref)
			err = pith.Expand(ctx, io.MultiWriter(gauge, c.stdout), ref, options)
			gauge.Finish(err)
			return err
		}
	},
}

var historyCommand = &command{
	name:      "history",
	arguments: "[flags] [KEY]",
	summary:   "List the run histories, or the runs of one",
	examples: `
  pith history
  pith history 'go test'    a key, or a part that only one key has
  pith history 'go test' -store s3://team/pith -branch main`,
	declare: func(c *call) func(context.Context, []string) error {
		var location, branch string
		c.declareStore(&location)
		c.declareJSON()
		c.flags.StringVar(&branch, "branch", os.Getenv("PITH_BRANCH"), "only the histories of `BRANCH` (default for a key: the one you are on, or its only one)")
		return func(ctx context.Context, args []string) error {
			if err := store.Check(location); err != nil {
				return &pith.UsageError{Err: err}
			}
			switch len(args) {
			case 0:
				return c.listHistories(ctx, location, branch)
			case 1:
				return c.showHistory(ctx, location, args[0], branch)
			}
			return usageErrorf("history takes one key; put it in quotes if it has spaces")
		}
	},
}

func (c *call) listHistories(ctx context.Context, location, branch string) error {
	list, err := catalog.Histories(ctx, location)
	if err != nil {
		return err
	}
	list.Narrow(branch)
	if c.json {
		return sinks.WriteJSON(c.stdout, list)
	}
	for _, fault := range list.Unreadable {
		c.say("warning: " + fault)
	}
	if branch != "" && len(list.Histories) == 0 {
		return c.print(fmt.Sprintf("no histories on the branch %q\n", branch))
	}
	return c.print(list.Text())
}

func (c *call) showHistory(ctx context.Context, location, key, branch string) error {
	history, err := catalog.FindHistory(ctx, location, key, branch)
	if errors.Is(err, pith.ErrNotFound) {
		return fmt.Errorf("%w; `pith history` lists the keys", err)
	}
	if err != nil {
		return err
	}
	if c.json {
		return sinks.WriteJSON(c.stdout, history)
	}
	return c.print(history.Text(c.showsColour()))
}

var pruneCommand = &command{
	name:      "prune",
	arguments: "[flags]",
	summary:   "Remove old stored originals",
	examples: `
  pith prune -older 2d -max-size 100MB
  pith prune -older 0    every original`,
	declare: func(c *call) func(context.Context, []string) error {
		var location string
		limits := store.DefaultLimits()
		c.declareStore(&location)
		c.declareJSON()
		c.flags.Func("older", "remove originals older than `TIME` (default 168h)", func(text string) (err error) {
			limits.Older, err = parseAge(text)
			return err
		})
		c.flags.Func("max-size", "then the oldest, until the rest fit in `SIZE` (default 500MB, or $PITH_STORE_SIZE)", func(text string) (err error) {
			limits.MaxSize, err = parseSize(text)
			return err
		})
		return func(ctx context.Context, args []string) error {
			if err := c.atMost(0, args); err != nil {
				return err
			}
			if err := store.Check(location); err != nil {
				return &pith.UsageError{Err: err}
			}
			return c.prune(ctx, location, c.limitsFor(location, limits))
		}
	},
}

// limitsFor drops the defaults for a bucket: they suit one machine, not a team.
func (c *call) limitsFor(location string, limits store.Limits) store.Limits {
	if !store.IsShared(location) {
		return limits
	}
	given := store.Limits{Older: math.MaxInt64, MaxSize: math.MaxInt64}
	none := given
	c.flags.Visit(func(f *flag.Flag) {
		switch f.Name {
		case "older":
			given.Older = limits.Older
		case "max-size":
			given.MaxSize = limits.MaxSize
		}
	})
	if given == none {
		c.say("the store is a shared bucket, whose originals go only by -older or -max-size")
	}
	return given
}

// parseAge also takes days, which time.ParseDuration does not.
func parseAge(text string) (time.Duration, error) {
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		return time.Duration(days) * 24 * time.Hour, nil
	}
	age, err := time.ParseDuration(text)
	if err != nil || age < 0 {
		return 0, errors.New("not a time such as 12h or 7d")
	}
	return age, nil
}

func (c *call) prune(ctx context.Context, location string, limits store.Limits) error {
	pruned, err := catalog.Prune(ctx, location, limits)
	if err != nil {
		return err
	}
	if c.json {
		return sinks.WriteJSON(c.stdout, pruned)
	}
	text := fmt.Sprintf("removed %s (%s), kept %s (%s)", words.Count(pruned.Removed, "original"), words.Size(pruned.RemovedBytes),
		words.Number(pruned.Kept), words.Size(pruned.KeptBytes))
	if pruned.Histories > 0 {
		text += "; unused histories removed: " + words.Number(pruned.Histories)
	}
	return c.print(text + "\n")
}

func parseSize(text string) (int64, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil {
		return 0, errors.New("not a size such as 500MB")
	}
	return int64(min(size, math.MaxInt64)), nil
}
