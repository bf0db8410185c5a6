// Package server is pith's HTTP service. docs/http.md is its manual.
package server

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/store"
	_ "github.com/pith/pith/sinks/s3store" // The store may be a bucket.
)

// defaultAddr is where the service listens unless it is told otherwise.
const defaultAddr = "127.0.0.1:7878"

// A Config sets up the service. The zero value gives the defaults.
type Config struct {
	// Addr is the host and port. Any host but a loopback one needs a Token.
	Addr string
	// Token, if set, is asked of every request but the health check.
	Token string
	// CertFile and KeyFile are PEM files, and turn TLS on.
	CertFile, KeyFile string
	// Store is as in [pith.Options]. If neither it nor $PITH_STORE names one, a
	// service without a Token keeps a store of its own.
	Store string
	// ShareOriginals is as in [pith.Options]. Replicas need it to expand each
	// other's references.
	ShareOriginals bool
	// Plugins are the program's own formats and stages, for every request.
	Plugins pith.Plugins
	// Log gets a line for each request. The default is none.
	Log *slog.Logger

	// MaxBody is the most bytes in an input, after decompression. Default: 4 GB.
	MaxBody int64
	// MaxMemory is the live heap of this process past which the largest open
	// uploads are dropped. Default: 2 GB.
	MaxMemory int64
	// MaxRequests is the most open requests to each endpoint. Default: 512.
	MaxRequests int
	// MaxKeys is the most histories that requests can add up to. Default: 10,000.
	MaxKeys int
	// Idle is how long a client may send or take nothing. Default: 5 minutes.
	Idle time.Duration
	// Grace is how long open requests have to finish at shutdown. Default: 10 seconds.
	Grace time.Duration
}

// complete checks the settings, and fills in the defaults.
func (c Config) complete() (Config, error) {
	if err := c.check(); err != nil {
		return c, &pith.UsageError{Err: err}
	}
	c.Addr = cmp.Or(c.Addr, defaultAddr)
	c.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	c.MaxBody = cmp.Or(c.MaxBody, 4e9)
	c.MaxMemory = cmp.Or(c.MaxMemory, 2e9)
	c.MaxRequests = cmp.Or(c.MaxRequests, 512)
	c.MaxKeys = cmp.Or(c.MaxKeys, 10_000)
	c.Idle = cmp.Or(c.Idle, 5*time.Minute)
	c.Grace = cmp.Or(c.Grace, 10*time.Second)
	if c.Token != "" {
		return c, nil
	}
	if c.Store != "" || os.Getenv("PITH_STORE") != "" {
		c.Log.Warn("there is no token, so every user of this machine can read the named store")
		return c, nil
	}
	// Every local user can reach loopback, and the owner's runs are not for them.
	cache, err := os.UserCacheDir()
	if err != nil {
		return c, fmt.Errorf("no place for the service's store (%w); name one with -store", err)
	}
	c.Store = filepath.Join(cache, "pith-service")
	c.Log.Info("there is no token, so the service keeps its own store", "store", c.Store)
	return c, nil
}

func (c Config) check() error {
	switch {
	case strings.ContainsFunc(c.Token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New("a token is printable ASCII, without spaces or a line end")
	case (c.CertFile == "") != (c.KeyFile == ""):
		return errors.New("TLS needs both -tls-cert and -tls-key")
	case min(c.MaxBody, c.MaxMemory) < 0 || min(c.MaxRequests, c.MaxKeys) < 0 || min(c.Idle, c.Grace) < 0:
		return errors.New("a limit cannot be negative")
	}
	return cmp.Or(store.Check(c.Store), formats.Registry(c.Plugins.Formats).Validate())
}
