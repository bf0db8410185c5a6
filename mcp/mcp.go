// Package mcp serves pith to coding agents over the Model Context Protocol.
// docs/mcp.md is its manual.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pith/pith"
	_ "github.com/pith/pith/sinks/s3store" // The store may be a bucket.
)

const (
	instructions = "Run tests, builds and linters with `run`, and read long logs with `reduce`. " +
		"Reports mark what they leave out with [ref ID:selector]; `expand` returns it."

	defaultTimeout = 10 * time.Minute
	// stopWait is more than a command takes to be stopped. Past it, what is left
	// is an answer that the client does not read.
	stopWait = 6 * time.Second
)

// A Config sets up the server. The zero value gives the defaults.
type Config struct {
	// Options are those of a call that sets none. No call can change the Store
	// or ShareOriginals.
	Options pith.Options
	// Timeout is that of a command whose call sets none. Default: 10 minutes.
	Timeout time.Duration
}

// Serve answers one client, a message a line, until in ends or ctx is done.
// Either way it stops the commands that are running before it returns.
func Serve(ctx context.Context, in io.Reader, out io.Writer, config Config) error {
	if err := config.Options.Validate(); err != nil {
		return err
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "pith", Version: pith.Version()}, &sdk.ServerOptions{
		Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	client := &session{}
	for _, tool := range []*tool{runTool(), peekTool(), reduceTool(), expandTool(), historyTool()} {
		server.AddTool(tool.describe(config), tool.handler(ctx, config, client))
	}
	ended := make(chan error, 2)
	go func() { ended <- server.Run(ctx, newTransport(in, out)) }()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopWait, func() { ended <- nil }) })()
	if err := <-ended; ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// A tool is what an agent can call.
type tool struct {
	name, title, description string
	annotations              sdk.ToolAnnotations
	// declare adds the tool's parameters to a call, and returns what runs once
	// they are set. That returns the blocks of text of the answer.
	declare func(*call) func(context.Context) ([]string, error)
}

func (t *tool) describe(config Config) *sdk.Tool {
	c := &call{Config: config}
	t.declare(c)
	return &sdk.Tool{Name: t.name, Title: t.title, Description: t.description, Annotations: &t.annotations, InputSchema: c.schema()}
}

// handler also ends a call when the server's life does, which the SDK would wait for.
func (t *tool) handler(life context.Context, config Config, client *session) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(life, cancel)()
		result := &sdk.CallToolResult{}
		blocks, err := t.answer(ctx, &call{Config: config, request: request, session: client})
		if err != nil {
			result.SetError(err)
		}
		// Text only: some clients hide the text of an answer that has structured
		// content too, and some models refuse an empty block.
		for _, text := range blocks {
			if text != "" {
				result.Content = append(result.Content, &sdk.TextContent{Text: text})
			}
		}
		return result, nil
	}
}

func (t *tool) answer(ctx context.Context, c *call) (_ []string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in pith: %v", cause)
		}
	}()
	action := t.declare(c)
	if err := c.parse(c.request.Params.Arguments); err != nil {
		return nil, err
	}
	return action(ctx)
}

// note is a line of pith's own, beside a report or an expansion.
func note(format string, args ...any) string { return "[pith] " + fmt.Sprintf(format, args...) + "\n" }

func warnings(notices []string) (notes string) {
	for _, notice := range notices {
		notes += note("warning: %s", notice)
	}
	return notes
}
