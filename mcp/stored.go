package mcp

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/catalog"
)

func readsOnly() sdk.ToolAnnotations {
	return sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)}
}

func expandTool() *tool {
	return &tool{
		name:        "expand",
		title:       "Expand a reference",
		description: "Get the original lines behind a reference in a report, or search them, without running the command again. Secrets are not masked.",
		annotations: readsOnly(),
		declare: func(c *call) func(context.Context) ([]string, error) {
			var ref string
			options, flags := pith.ExpandOptions{Store: c.Options.Store}, &flag.FlagSet{}
			options.Declare(flags)
			c.addText("ref", "ID for the whole output, or ID:selector: g2 (a group), L10-40 (lines), fail, error, warn, keep. The ID last is the latest report's", &ref).required = true
			c.addFlag("grep", text, flags.Lookup("grep"), "")
			c.addFlag("context", integer, flags.Lookup("C"), "with grep, also N lines before and after each match")
			c.addFlag("tail", integer, flags.Lookup("tail"), "")
			c.addFlag("numbers", boolean, flags.Lookup("n"), "")
			page := c.addPage()
			c.ignoreOptions()
			return func(ctx context.Context) ([]string, error) {
				ref, err := c.resolveLast(ctx, ref)
				if err != nil {
					return nil, err
				}
				blocks, err := expandPage(ctx, page, ref, options)
				if err == nil {
					c.meter(c.Options).Expansion(ctx, ref, int64(len(strings.Join(blocks, ""))))
				}
				return blocks, err
			}
		},
	}
}

func expandPage(ctx context.Context, page *page, ref string, options pith.ExpandOptions) ([]string, error) {
	failure := pith.Expand(ctx, page, ref, options)
	// Of a very large output only the start is stored, and that is still worth reading.
	isPartial := errors.Is(failure, pith.ErrNothingThere) && len(page.data) > 0
	if failure != nil && !isPartial && !errors.Is(failure, errPageFull) {
		return nil, failure
	}
	blocks, err := page.blocks(", or narrow it with grep, tail or a selector")
	if isPartial {
		blocks = append(blocks, note("%v", failure))
	}
	return blocks, err
}

func historyTool() *tool {
	return &tool{
		name:        "history",
		title:       "Show run history",
		description: "List the commands that have a history, or with key, one's runs and which tests failed or flaked in them.",
		annotations: readsOnly(),
		declare: func(c *call) func(context.Context) ([]string, error) {
			var key, branch string
			c.addText("key", "a key from the list, or a part that only one has", &key)
			c.addText("branch", "a branch from the list", &branch)
			page := c.addPage()
			c.ignoreOptions()
			return func(ctx context.Context) ([]string, error) {
				text, err := historyText(ctx, c.Options.Store, key, branch)
				if err != nil {
					return nil, err
				}
				_, _ = io.WriteString(page, text) // A full page says so itself.
				return page.blocks("")
			}
		},
	}
}

func historyText(ctx context.Context, store, key, branch string) (string, error) {
	if key == "" {
		list, err := catalog.Histories(ctx, store)
		if err != nil {
			return "", err
		}
		list.Narrow(branch)
		return list.Text() + warnings(list.Unreadable), nil
	}
	history, err := catalog.FindHistory(ctx, store, key, branch)
	if errors.Is(err, pith.ErrNotFound) {
		return "", fmt.Errorf("%w; leave key out to list them", err)
	} else if err != nil {
		return "", err
	}
	return history.Text(false), nil
}
