package server

import (
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pith/pith/sinks"
)

// large fills several batches, so that the store has begun to write.
var large = strings.Repeat(sample, 100)

func (s *site) files() (names []string) {
	_ = filepath.WalkDir(s.config.Store, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, path)
		}
		return nil
	})
	return names
}

func (s *site) wantNothingStored() {
	s.t.Helper()
	s.stop()
	if len(s.files()) > 0 {
		s.t.Errorf("stored: %v", s.files())
	}
}

func TestTheBodyIsReducedWhileItArrives(t *testing.T) {
	s := start(t, Config{})
	p := s.open("", chunked)
	p.chunk(large)
	eventually(t, "the store writes before the body ends", func() bool { return len(s.files()) > 0 })
	p.chunk("")
	if got, want := decode[sinks.Document](t, p.answer().body), s.reduce("", large); got.Text != want.Text {
		t.Errorf("got %s, want %s", got.Text, want.Text)
	}
}

func TestAPartIsNoRun(t *testing.T) {
	s := start(t, Config{})
	packed := pack(large)
	for header, body := range map[string]string{
		"Content-Length: 9999999": large,
		chunked:                   "5\r\nINFO\n\r\n",
		"Content-Encoding: gzip\r\nContent-Length: 9999999": packed,
	} {
		p := s.open("key=k", header)
		p.write(body)
		_ = p.CloseWrite()
		p.answer().want(t, http.StatusBadRequest, "cut off")
	}
	for _, body := range []string{packed[:len(packed)-1], packed[:len(packed)/2], packed + "trailing bytes"} {
		s.do("POST /reduce?key=k", body, "Content-Encoding: gzip").want(t, http.StatusBadRequest, "cut off or damaged")
	}
	gone := s.open("key=k", chunked)
	gone.chunk(large)
	_ = gone.SetLinger(0)
	_ = gone.Close()
	s.wantNothingStored()
}

func TestTheBodyIsLimited(t *testing.T) {
	s := start(t, Config{MaxBody: int64(len(sample)) - 1})
	s.do("POST /reduce?key=k", sample).want(t, http.StatusRequestEntityTooLarge, "10.0 kB")
	for _, bomb := range []string{pack(sample), strings.Repeat(pack(""), 1000)} {
		p := s.open("key=k", chunked+"\r\nContent-Encoding: gzip")
		p.chunk(bomb, "")
		p.answer().want(t, http.StatusRequestEntityTooLarge, "limit")
	}
	p := s.open("key=k", chunked)
	p.chunk(sample)
	p.answer().want(t, http.StatusRequestEntityTooLarge, "limit")
	s.wantNothingStored()

	exact := start(t, Config{MaxBody: int64(len(sample))})
	exact.reduce("", pack(sample), "Content-Encoding: gzip")
	exact.do("POST /reduce", pack(sample+"\n")).want(t, http.StatusUnprocessableEntity, "unpacks to more than")
}

func TestASilentClientIsDropped(t *testing.T) {
	s := start(t, Config{Idle: 500 * time.Millisecond})
	s.open("key=k", chunked).answer().want(t, http.StatusRequestTimeout, "no input came")
	s.wantNothingStored()

	s = startTLS(t, Config{Idle: 500 * time.Millisecond})
	body, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	s.take(s.client.Post(s.URL()+"/reduce?key=k", "", body)).want(t, http.StatusRequestTimeout, "no input came") //nolint:bodyclose // take closes it.
	s.wantNothingStored()
}

func TestAClientThatTakesNothingIsDropped(t *testing.T) {
	s := start(t, Config{})
	id := s.reduce("", strings.Repeat(large, 16)).Ref
	s = start(t, Config{Store: s.config.Store, Idle: 500 * time.Millisecond})
	p := s.dial()
	_ = p.SetReadBuffer(4096)
	p.write("GET /expand/" + id + " HTTP/1.1\r\nHost: localhost\r\n\r\n")
	if _, err := p.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the request ends", func() bool { return len(s.service.routes[1].open) == 0 })
}

func TestARefusalDoesNotWaitForTheBody(t *testing.T) {
	s := start(t, Config{Token: "s3cret"})
	p := s.dial()
	p.write("POST /reduce HTTP/1.1\r\nHost: localhost\r\n" + chunked + "\r\n\r\n")
	if got, err := io.ReadAll(p); err != nil || !strings.HasPrefix(string(got), "HTTP/1.1 401") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSlowUploadsHoldUpNobody(t *testing.T) {
	const limit = 40
	s := start(t, Config{MaxRequests: limit})
	var slow []*stream
	stall := func() {
		slow = append(slow, s.open("key=k", chunked))
		slow[len(slow)-1].chunk(sample)
	}
	for range limit - 1 {
		stall()
	}
	id := s.reduce("key=k", sample).Ref
	eventually(t, "the place is free again", func() bool { return len(s.service.routes[0].open) < limit })

	stall()
	if got := s.do("POST /reduce", sample).want(t, http.StatusServiceUnavailable, "open requests"); got.header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	for _, path := range []string{"/healthz", "/runs", "/expand/" + id} {
		s.do("GET "+path, "").want(t, http.StatusOK, "")
	}
	for _, p := range slow {
		p.chunk("")
	}
	runs := map[int]bool{}
	for _, p := range slow {
		runs[decode[sinks.Document](t, p.answer().want(t, http.StatusOK, "").body).History.Run] = true
	}
	if len(runs) != limit || !runs[limit+1] {
		t.Errorf("the runs are numbered %v", runs)
	}
}

func TestTheLargestUploadGivesWayToMemory(t *testing.T) {
	var short atomic.Bool
	s := start(t, Config{MaxMemory: 250}, func(s *service) {
		s.uploads.measure = func() int64 {
			s.uploads.mutex.Lock()
			defer s.uploads.mutex.Unlock()
			if !short.Load() {
				return 0
			}
			return 100 * int64(len(s.uploads.open))
		}
	})
	small, largest := s.open("", chunked), s.open("key=k", chunked)
	largest.chunk(large)
	eventually(t, "the large upload is under way", func() bool { return len(s.files()) > 0 })
	short.Store(true)
	s.reduce("", sample)
	largest.answer().want(t, http.StatusServiceUnavailable, "memory")
	small.chunk("")
	small.answer().want(t, http.StatusOK, "")
	s.do("GET /runs/k", "").want(t, http.StatusNotFound, "")

	runtime.GC()
	start(t, Config{MaxMemory: 1}).do("POST /reduce", sample).want(t, http.StatusServiceUnavailable, "memory")
}

func TestShutdownLetsRequestsFinish(t *testing.T) {
	s := start(t, Config{Grace: time.Minute})
	closing := make(chan struct{})
	s.http.RegisterOnShutdown(sync.OnceFunc(func() { close(closing) }))
	p := s.open("", chunked)
	go s.stop()
	<-closing
	p.chunk(sample, "")
	p.answer().want(t, http.StatusOK, "declined")
}

func TestShutdownStopsWhatIsLeft(t *testing.T) {
	before := runtime.NumGoroutine()
	s := start(t, Config{Grace: time.Millisecond})
	p := s.open("key=k", chunked)
	p.chunk(sample)
	go s.stop()
	p.answer().want(t, http.StatusServiceUnavailable, "shutting down")
	s.wantNothingStored()
	eventually(t, "all goroutines end", func() bool { return runtime.NumGoroutine() <= before })
}
