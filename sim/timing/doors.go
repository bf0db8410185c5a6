package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pith/pith"
)

// A door is one way to have the input file reduced.
type door struct {
	name string
	pass func(context.Context) error
}

// A bench holds the servers that stay up between runs.
type bench struct {
	binary, input, store string

	service *exec.Cmd
	address string
	agent   *mcp.ClientSession
}

func (b *bench) doors() []door {
	shell := func(name, script string) door {
		return door{name, func(ctx context.Context) error { return b.command(ctx, "sh", "-c", script, b.binary, b.input).Run() }}
	}
	return []door{
		shell("gzip -1", `gzip -1 <"$1"`),
		shell("file", `"$0" "$1"`),
		shell("pipe", `cat "$1" | "$0"`),
		shell("-keep", `"$0" -keep '(?i)refund.*timed? ?out' "$1"`),
		shell("run", `"$0" run -- cat "$1"`),
		shell("exec", `"$0" exec "cat '$1'"`),
		{"library", b.withInput(b.call)},
		{"HTTP", b.withInput(b.post)},
		{"MCP", b.ask},
	}
}

func (b *bench) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Env = append(os.Environ(), "PITH_STORE="+b.store)
	return command
}

func (b *bench) withInput(use func(context.Context, io.Reader) error) func(context.Context) error {
	return func(ctx context.Context) error {
		file, err := os.Open(b.input)
		if err != nil {
			return err
		}
		return errors.Join(use(ctx, bufio.NewReader(file)), file.Close())
	}
}

func (b *bench) call(ctx context.Context, input io.Reader) error {
	_, err := pith.Reduce(ctx, input, pith.Options{Store: b.store})
	return err
}

func (b *bench) post(ctx context.Context, input io.Reader) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+b.address+"/reduce", input)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, body)
	}
	return errors.Join(err, response.Body.Close())
}

func (b *bench) ask(ctx context.Context) error {
	result, err := b.agent.CallTool(ctx, &mcp.CallToolParams{Name: "reduce", Arguments: map[string]string{"path": b.input}})
	if err == nil && result.IsError {
		return errors.New("the tool reports an error")
	}
	return err
}

func (b *bench) start(ctx context.Context) (err error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "timing"}, nil)
	b.agent, err = client.Connect(ctx, &mcp.CommandTransport{Command: b.command(ctx, b.binary, "mcp")}, nil)
	if err != nil {
		return err
	}
	service := b.command(ctx, b.binary, "serve", "-addr", "127.0.0.1:0", "-store", b.store)
	log, err := service.StderrPipe()
	if err == nil {
		err = service.Start()
	}
	if err != nil {
		return err
	}
	b.service = service
	lines, address := bufio.NewScanner(log), regexp.MustCompile(`127\.0\.0\.1:\d+`)
	for b.address == "" && lines.Scan() {
		b.address = address.FindString(lines.Text())
	}
	go func() { _, _ = io.Copy(io.Discard, log) }() // A full pipe would stop the service.
	return lines.Err()
}

func (b *bench) stop() (err error) {
	if b.agent != nil {
		err = b.agent.Close()
	}
	if b.service != nil {
		err = errors.Join(err, b.service.Process.Kill())
	}
	return err
}
