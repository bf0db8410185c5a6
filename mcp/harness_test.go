package mcp

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pith/pith"
)

// sample is too long to come back whole, and has one error in line 201.
var sample = strings.Repeat("INFO order 7 was shipped\n", 200) + "ERROR the card was declined\n" + strings.Repeat("INFO order 8 was shipped\n", 200)

// An agent is a client with a server of its own.
type agent struct {
	*sdk.ClientSession
	t        *testing.T
	place    string
	progress chan *sdk.ProgressNotificationParams
	// hangUp ends the server's input and terminate its context. Ended is closed
	// once it has returned.
	hangUp, terminate func()
	ended             chan struct{}
}

func connect(t *testing.T, config Config) *agent {
	t.Helper()
	config.Options.Store = t.TempDir()
	requests, toServer := io.Pipe()
	fromServer, answers := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	a := &agent{
		t: t, place: config.Options.Store, progress: make(chan *sdk.ProgressNotificationParams, 1000),
		hangUp: func() { _ = toServer.Close() }, terminate: cancel, ended: make(chan struct{}),
	}
	go func() {
		defer close(a.ended)
		if err := Serve(ctx, requests, answers, config); err != nil {
			t.Error(err)
		}
		_ = answers.Close()
		_ = requests.Close()
	}()
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) { a.progress <- r.Params },
	})
	var err error
	a.ClientSession, err = client.Connect(t.Context(), &sdk.IOTransport{Reader: fromServer, Writer: toServer}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = a.Close()
		<-a.ended
	})
	return a
}

// params makes a call from the inside of its JSON object, with the values in
// the places of $1, $2 and so on.
func params(tool, arguments string, values ...string) *sdk.CallToolParams {
	var places []string
	for i, value := range values {
		quoted, _ := json.Marshal(value)
		places = append(places, "$"+strconv.Itoa(i+1), string(quoted))
	}
	return &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage("{" + strings.NewReplacer(places...).Replace(arguments) + "}")}
}

func (a *agent) try(p *sdk.CallToolParams) (blocks []string, failed bool) {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), p)
	if err != nil {
		a.t.Fatal(err)
	}
	for _, content := range result.Content {
		blocks = append(blocks, content.(*sdk.TextContent).Text)
	}
	if result.StructuredContent != nil || len(blocks) == 0 || slices.Contains(blocks, "") {
		a.t.Fatalf("not just text: %+v", result)
	}
	return blocks, result.IsError
}

func (a *agent) call(tool, arguments string, values ...string) []string {
	a.t.Helper()
	blocks, failed := a.try(params(tool, arguments, values...))
	if failed {
		a.t.Fatalf("%s {%s}: %s", tool, arguments, blocks)
	}
	return blocks
}

func (a *agent) wantError(part, tool, arguments string, values ...string) {
	a.t.Helper()
	if blocks, failed := a.try(params(tool, arguments, values...)); !failed || !strings.Contains(blocks[0], part) {
		a.t.Errorf("%s {%s} gives %.300q, want an error with %q", tool, arguments, blocks, part)
	}
}

func want(t *testing.T, blocks []string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(blocks, ""), part) {
			t.Errorf("no %q in %.1000q", part, blocks)
		}
	}
}

// store reduces an input, which need not be UTF-8, and returns its ID.
func (a *agent) store(input string) string {
	a.t.Helper()
	report, err := pith.Reduce(a.t.Context(), strings.NewReader(input), pith.Options{Store: a.place})
	if err != nil {
		a.t.Fatal(err)
	}
	return report.Ref
}
