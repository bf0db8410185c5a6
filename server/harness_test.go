package server

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pith/pith/sinks"
)

// sample is too long to come back whole, and has one error in line 201.
var sample = strings.Repeat("INFO order 7 was shipped\n", 200) + "ERROR the card was declined\n" + strings.Repeat("INFO order 8 was shipped\n", 200)

// A site is a service on a loopback port.
type site struct {
	*Server
	t       *testing.T
	service *service
	client  *http.Client
	// stop shuts it down, and waits for that.
	stop func()
}

func start(t *testing.T, config Config, prepare ...func(*service)) *site {
	t.Helper()
	config.Addr = "127.0.0.1:0"
	if config.Store == "" {
		config.Store = t.TempDir()
	}
	server, err := Listen(config)
	if err != nil {
		t.Fatal(err)
	}
	s := &site{Server: server, t: t, service: server.http.Handler.(*service), client: &http.Client{Transport: &http.Transport{}}}
	for _, change := range prepare {
		change(s.service)
	}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx) }()
	s.stop = sync.OnceFunc(func() {
		s.client.CloseIdleConnections()
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(s.stop)
	return s
}

type answer struct {
	status int
	header http.Header
	body   string
}

// do sends "METHOD /path" with headers given as "Name: value", and holds the
// answer to the OpenAPI file.
func (s *site) do(line, body string, headers ...string) answer {
	s.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequest(method, s.URL()+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			request.Host = value
		} else {
			request.Header.Add(name, value)
		}
	}
	response, err := s.client.Do(request) //nolint:bodyclose // take closes it.
	got := s.take(response, err)
	if route := s.service.find(&exchange{request: request}); route != nil && route.method == method {
		checkDescribed(s.t, route, got)
	}
	return got
}

func (s *site) take(response *http.Response, err error) answer {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return answer{response.StatusCode, response.Header, string(body)}
}

func (a answer) want(t *testing.T, status int, part string) answer {
	t.Helper()
	if a.status != status || !strings.Contains(a.body, part) {
		t.Errorf("got %d %.600s\nwant %d with %q", a.status, a.body, status, part)
	}
	if status >= http.StatusBadRequest && decode[sinks.Failure](t, a.body).Error.Code != status {
		t.Errorf("the error does not have its status: %s", a.body)
	}
	return a
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.600s", err, text)
	}
	return value
}

func (s *site) reduce(query, input string, headers ...string) sinks.Document {
	s.t.Helper()
	return decode[sinks.Document](s.t, s.do("POST /reduce?"+query, input, headers...).want(s.t, http.StatusOK, "").body)
}

// A stream is a POST that a test writes by hand.
type stream struct {
	*net.TCPConn
	site *site
}

// open starts a POST, and returns once the service is reading its body.
func (s *site) open(query, header string) *stream {
	s.t.Helper()
	p := s.dial()
	p.write("POST /reduce?" + query + " HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n" + header + "\r\n\r\n")
	const goOn = "HTTP/1.1 100 Continue\r\n\r\n"
	if got, _ := io.ReadAll(io.LimitReader(p, int64(len(goOn)))); string(got) != goOn {
		s.t.Fatalf("got %q, want %q", got, goOn)
	}
	return p
}

const chunked = "Transfer-Encoding: chunked"

func (s *site) dial() *stream {
	s.t.Helper()
	conn, err := net.DialTCP("tcp", nil, s.listener.Addr().(*net.TCPAddr))
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	return &stream{conn, s}
}

func (p *stream) write(text string) {
	p.site.t.Helper()
	if _, err := io.WriteString(p, text); err != nil {
		p.site.t.Fatal(err)
	}
}

// chunk sends chunks in one write. An empty one ends the body.
func (p *stream) chunk(chunks ...string) {
	var framed strings.Builder
	for _, text := range chunks {
		fmt.Fprintf(&framed, "%x\r\n%s\r\n", len(text), text)
	}
	p.write(framed.String())
}

func (p *stream) answer() answer {
	p.site.t.Helper()
	got := p.site.take(http.ReadResponse(bufio.NewReader(p), nil)) //nolint:bodyclose // take closes it.
	checkDescribed(p.site.t, p.site.service.routes[0], got)
	_ = p.Close()
	return got
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: " + what)
		}
	}
}

func pack(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return packed.String()
}
