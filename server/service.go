package server

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/pith/pith/internal/secrets"
)

// A service routes requests to the endpoints.
type service struct {
	Config
	routes  []*route
	uploads uploads
	keys    keys
}

// A route is an endpoint. A {name} ends its path, and stands for all the rest.
// http.ServeMux will not do: it rewrites "//" and "/./", which keys and JSON
// pointers hold.
type route struct {
	method, path string
	handle       func(*exchange) error
	// public needs no token.
	public bool
	// open holds an element for each open request. Nobody waits for a place,
	// and uploads take none from other endpoints.
	open chan struct{}
}

// Handler returns the service for a server of the caller's. It takes no notice
// of Addr, Grace and the TLS files. Without a token it answers only loopback.
func Handler(config Config) (http.Handler, error) {
	service, err := newService(config)
	if err != nil {
		return nil, err
	}
	return service, nil
}

func newService(config Config) (*service, error) {
	config, err := config.complete()
	if err != nil {
		return nil, err
	}
	s := &service{
		Config:  config,
		uploads: uploads{maxMemory: config.MaxMemory, measure: liveHeap, open: map[*upload]bool{}},
		keys:    keys{store: config.Store, limit: config.MaxKeys, listing: make(chan struct{}, 1)},
	}
	s.routes = []*route{
		{method: http.MethodPost, path: "/reduce", handle: s.reduce},
		{method: http.MethodGet, path: "/expand/{ref}", handle: s.expand},
		{method: http.MethodGet, path: "/runs", handle: s.histories},
		{method: http.MethodGet, path: "/runs/{key}", handle: s.history},
		{method: http.MethodGet, path: "/page", handle: s.historiesPage},
		{method: http.MethodGet, path: "/page/{ref}", handle: s.page},
		{method: http.MethodGet, path: "/healthz", handle: health, public: true},
		{method: http.MethodGet, path: "/openapi.json", handle: describe},
	}
	for _, route := range s.routes {
		route.open = make(chan struct{}, config.MaxRequests)
	}
	return s, nil
}

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start, x := time.Now(), newExchange(w, r, s.Idle)
	route := s.find(x)
	err := s.serve(x, route)
	cutShort := err != nil && x.status != 0
	if err != nil && !cutShort {
		x.fail(err)
	}
	x.finish()
	s.record(x, route, time.Since(start), err)
	if cutShort {
		panic(http.ErrAbortHandler) // Or the client would take a part for the whole.
	}
}

// find returns the route of a request, or nil, and sets its argument.
func (s *service) find(x *exchange) *route {
	for _, route := range s.routes {
		fixed, _, takesRest := strings.Cut(route.path, "{")
		if rest, ok := strings.CutPrefix(x.request.URL.Path, fixed); ok && takesRest == (rest != "") {
			x.argument = rest
			return route
		}
	}
	return nil
}

func (s *service) serve(x *exchange, route *route) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.Log.Error("panic", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("a fault in pith: %v", cause)
		}
	}()
	if err := s.guard(x, route != nil && route.public); err != nil {
		return err
	}
	if route == nil {
		return refuse(http.StatusNotFound, "no such endpoint; /openapi.json describes them")
	}
	allowed := []string{route.method}
	if route.method == http.MethodGet {
		allowed = append(allowed, http.MethodHead)
	}
	if !slices.Contains(allowed, x.request.Method) {
		x.header.Set("Allow", strings.Join(allowed, ", "))
		return refuse(http.StatusMethodNotAllowed, "%s takes %s", route.path, route.method)
	}
	select {
	case route.open <- struct{}{}:
		defer func() { <-route.open }()
		return route.handle(x)
	default:
		return refuse(http.StatusServiceUnavailable, "%s already has its limit of %d open requests; try again", route.path, s.MaxRequests)
	}
}

// record logs a request. It leaves out references, keys and patterns, and the
// errors that quote them, since they can hold secrets or lead to some.
func (s *service) record(x *exchange, route *route, took time.Duration, err error) {
	level, path := slog.LevelInfo, "unknown"
	if route != nil {
		path = route.path
	}
	attributes := []slog.Attr{
		slog.String("method", x.request.Method), slog.String("path", path), slog.Int("status", x.status),
		slog.Int64("in", x.received), slog.Int64("out", x.sent), slog.Duration("took", took.Round(time.Microsecond)),
		slog.String("client", x.request.RemoteAddr),
	}
	if err != nil && statusOf(err) >= http.StatusInternalServerError {
		level = slog.LevelError
		attributes = append(attributes, slog.String("error", secrets.Mask(err.Error())))
	}
	s.Log.LogAttrs(context.Background(), level, "request", attributes...)
}
