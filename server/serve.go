package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/pith/pith"
)

const (
	headerTimeout = 10 * time.Second
	// maxHeader has room for the longest key and patterns, fully escaped.
	maxHeader = 128 << 10
	// lastWords is how long requests that are stopped have to say so.
	lastWords = 3 * time.Second
)

// A Server is the service on its port.
type Server struct {
	config   Config
	listener net.Listener
	http     *http.Server
}

// Listen opens the port. It refuses an address that other machines can reach,
// unless there is a token.
func Listen(config Config) (*Server, error) {
	address, err := resolve(config)
	if err != nil {
		return nil, &pith.UsageError{Err: err}
	}
	service, err := newService(config)
	if err != nil {
		return nil, err
	}
	s := &Server{config: service.Config, http: &http.Server{
		Handler: service, ReadHeaderTimeout: headerTimeout, IdleTimeout: service.Idle, MaxHeaderBytes: maxHeader,
		ErrorLog: slog.NewLogLogger(service.Log.Handler(), slog.LevelWarn),
	}}
	if config.CertFile != "" {
		pair, err := tls.LoadX509KeyPair(config.CertFile, config.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("loading the TLS certificate: %w", err)
		}
		s.http.TLSConfig = &tls.Config{Certificates: []tls.Certificate{pair}}
	} else if !address.IP.IsLoopback() {
		service.Log.Warn("the token and the inputs cross the network in the clear; use -tls-cert and -tls-key, or a proxy with TLS")
	}
	s.listener, err = net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with -addr", err)
	}
	return s, nil
}

// resolve looks a name up once, so that the address checked is the one opened.
func resolve(config Config) (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", cmp.Or(config.Addr, defaultAddr))
	if err != nil {
		return nil, fmt.Errorf("%w; an address looks like %s", err, defaultAddr)
	}
	if config.Token == "" && !address.IP.IsLoopback() {
		return nil, fmt.Errorf("other machines can reach %s, so it needs a token: set PITH_TOKEN or -token", config.Addr)
	}
	return address, nil
}

// URL returns the service's address, with the port that it got.
func (s *Server) URL() string {
	if s.config.CertFile != "" {
		return "https://" + s.listener.Addr().String()
	}
	return "http://" + s.listener.Addr().String()
}

// Serve answers requests until ctx is done. It then closes the port, and stops
// the requests that are still open after the Grace.
func (s *Server) Serve(ctx context.Context) error {
	requests, stopRequests := context.WithCancelCause(context.WithoutCancel(ctx))
	defer stopRequests(nil)
	s.http.BaseContext = func(net.Listener) context.Context { return requests }
	ended := make(chan error, 1)
	go func() {
		if s.config.CertFile != "" {
			ended <- s.http.ServeTLS(s.listener, "", "")
		} else {
			ended <- s.http.Serve(s.listener)
		}
	}()
	s.config.Log.Info("listening", "url", s.URL(), "version", pith.Version())
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	s.config.Log.Info("shutting down")
	if !s.drain(s.config.Grace) {
		stopRequests(refuse(http.StatusServiceUnavailable, "the service is shutting down"))
		s.drain(lastWords)
	}
	return s.http.Close()
}

// drain reports whether all requests ended in time.
func (s *Server) drain(limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return s.http.Shutdown(ctx) == nil
}
