package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/pith/pith/mcp"
	"github.com/pith/pith/server"
)

func serviceCommands() []*command { return []*command{mcpCommand, serveCommand} }

var mcpCommand = &command{
	name:      "mcp",
	arguments: "[flags]",
	summary:   "Serve run, reduce, expand and history to a coding agent over MCP",
	examples: `
  claude mcp add pith -- pith mcp
  pith mcp -budget 8000 -timeout 30m    flags set what a call leaves out`,
	configurable: true,
	declare: func(c *call) func(context.Context, []string) error {
		config := mcp.Config{Options: c.plugins.Options()}
		config.Options.Declare(c.flags, "exit", "key", "view", "head", "tail", "collapse-threshold")
		c.declareStore(&config.Options.Store)
		c.flags.DurationVar(&config.Timeout, "timeout", 0, "stop a command after `TIME` (default 10m)")
		return func(ctx context.Context, args []string) error {
			if err := c.atMost(0, args); err != nil {
				return err
			}
			if config.Timeout < 0 {
				return usageErrorf("the timeout cannot be negative")
			}
			if isTerminal(c.stdin) {
				c.say("waiting for an MCP client on standard input; an agent starts this itself, see `pith help mcp`")
			}
			config.Options.Excerpt.Keep = c.excerptKeep
			config.Options.Excerpt.AlsoKeep = c.repositoryKeep
			config.Options.Excerpt.Quiet = true
			ctx, stop := untilSignal(ctx)
			defer stop()
			return mcp.Serve(ctx, c.stdin, c.stdout, config)
		}
	},
}

var serveCommand = &command{
	name:      "serve",
	arguments: "[flags]",
	summary:   "Serve reduce, expand and histories over HTTP",
	examples: `
  pith serve
  curl --data-binary @build.log -H 'Accept: text/plain' 'localhost:7878/reduce?key=build'
  PITH_TOKEN=... pith serve -addr :7878 -tls-cert cert.pem -tls-key key.pem`,
	servesOthers: true,
	declare: func(c *call) func(context.Context, []string) error {
		config := c.declareService()
		return func(ctx context.Context, args []string) error {
			if err := c.atMost(0, args); err != nil {
				return err
			}
			config.Token = cmp.Or(config.Token, os.Getenv("PITH_TOKEN"))
			config.Log = slog.New(slog.NewTextHandler(c.stderr, nil))
			service, err := server.Listen(*config)
			if err != nil {
				return err
			}
			ctx, stop := untilSignal(ctx)
			defer stop()
			context.AfterFunc(ctx, stop) // A second signal does not wait for open requests.
			return service.Serve(ctx)
		}
	},
}

func (c *call) declareService() *server.Config {
	config := &server.Config{Plugins: c.plugins}
	c.flags.StringVar(&config.Addr, "addr", "", "listen on `HOST:PORT`; any host but loopback needs a token (default 127.0.0.1:7878)")
	c.flags.StringVar(&config.Token, "token", "", "ask requests for this bearer `TOKEN` (default $PITH_TOKEN, which ps does not show)")
	c.flags.StringVar(&config.CertFile, "tls-cert", "", "serve HTTPS with the certificate chain in this PEM `FILE`")
	c.flags.StringVar(&config.KeyFile, "tls-key", "", "the PEM `FILE` of the certificate's key")
	c.declareStore(&config.Store)
	c.flags.Lookup("store").Usage += "; without a token, one of the service's own"
	c.flags.BoolVar(&config.ShareOriginals, "share-originals", false, "upload originals, which are not masked, if the store is a bucket")
	c.flags.Func("max-body", "refuse an input over `SIZE`, unpacked (default 4GB)", setLimit(&config.MaxBody))
	c.flags.Func("max-memory", "drop the largest uploads while more than `SIZE` is in use (default 2GB)", setLimit(&config.MaxMemory))
	c.flags.IntVar(&config.MaxRequests, "max-requests", 0, "refuse more than `N` open requests to an endpoint (default 512)")
	c.flags.IntVar(&config.MaxKeys, "max-keys", 0, "start no history past `N` of them (default 10000)")
	c.flags.DurationVar(&config.Idle, "idle", 0, "drop a client that sends or takes nothing for `TIME` (default 5m)")
	c.flags.DurationVar(&config.Grace, "grace", 0, "at shutdown, give open requests `TIME` to finish (default 10s)")
	return config
}

func setLimit(limit *int64) func(string) error {
	return func(text string) (err error) {
		*limit, err = parseSize(text)
		if err == nil && *limit == 0 {
			return errors.New("not a size above 0")
		}
		return err
	}
}

// untilSignal returns a context that is done once the process is told to end.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	// A reader that has gone must not end pith before pith has ended its work.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return signal.NotifyContext(ctx, endSignals()...)
}

// endSignals returns the signals that tell the process to end.
func endSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // Under nohup it stays ignored, for commands too.
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}
