package server

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/catalog"
)

func TestReduce(t *testing.T) {
	s := start(t, Config{})
	plain := s.reduce("", sample)
	if plain.Counts.Errors != 1 || !strings.Contains(plain.Text, "declined") {
		t.Errorf("got %+v", plain)
	}
	if file := s.reduce("", pack(sample)); file.Text != plain.Text {
		t.Errorf("a gzip file gives %s", file.Text)
	}
	if packed := s.reduce("", pack(sample[:999])+pack(sample[999:]), "Content-Encoding: gzip"); packed.Text != plain.Text {
		t.Errorf("gzip gives %s", packed.Text)
	}
	if empty := s.reduce("", ""); empty.Input.Bytes != 0 {
		t.Errorf("got %+v", empty)
	}
	tuned := s.reduce("budget=600&exit=3&no_store&keep=order+7&keep=nothing", sample)
	if len(tuned.Text) > 600 || *tuned.ExitCode != 3 || tuned.Ref != "" || !strings.Contains(tuned.Text, "MATCHED") {
		t.Errorf("got %+v", tuned)
	}
	const secret = "Authorization: Bearer abcdef0123456789\n"
	if masked, raw := s.reduce("", secret).Text, s.reduce("no-redact", secret).Text; !strings.Contains(masked, "***") || raw != secret {
		t.Errorf("got %q and %q", masked, raw)
	}
}

func TestAcceptChoosesTheForm(t *testing.T) {
	s := start(t, Config{})
	for accept, text := range map[string]bool{
		"*/*": false, "text/plain": true, "TEXT/PLAIN; charset=utf-8": true, "text/plain, */*": true, "text/plain;q=0": false,
		"application/json, text/plain, */*": false, "application/json;q=0.5, text/plain": true, "text/html": false,
	} {
		if got := s.do("POST /reduce", sample, "Accept: "+accept); strings.HasPrefix(got.body, "[pith] ") != text {
			t.Errorf("%s gives %.80s", accept, got.body)
		}
	}
	s.do("POST /reduce?json", sample, "Accept: text/plain").want(t, http.StatusOK, `"schema_version"`)
}

func TestBadRequests(t *testing.T) {
	s := start(t, Config{})
	id := s.reduce("", sample).Ref
	for _, c := range []struct {
		line, body, header string
		status             int
		part               string
	}{
		{"POST /reduce?store=elsewhere", sample, "", 400, `unknown parameter \"store\"`},
		{"POST /reduce?path=x", "", "", 400, "unknown parameter"},
		{"POST /reduce?command=true", "", "", 400, "unknown parameter"},
		{"POST /reduce?budget=lots", sample, "", 400, "whole number"},
		{"POST /reduce?budget=100", sample, "", 400, "at least 512"},
		{"POST /reduce?full=maybe", sample, "", 400, "bad value"},
		{"POST /reduce?keep=(", sample, "", 400, "bad pattern"},
		{"POST /reduce?keep=a;b", sample, "", 400, "percent-encode"},
		{"POST /reduce?" + strings.Repeat("keep=a&", maxPatterns+1), sample, "", 400, "at most"},
		{"POST /reduce?keep=" + strings.Repeat("a", maxPattern+1), sample, "", 400, "at most"},
		{"POST /reduce?key=" + strings.Repeat("k", 5000), sample, "", 400, "at most"},
		{"POST /reduce?format=nope", sample, "", 400, "unknown format"},
		{"POST /reduce?format=gotest", sample, "", 422, "does not look like"},
		{"POST /reduce", strings.Repeat("\x01\x02\x03", 100), "", 422, "binary data"},
		{"POST /reduce", sample, "Content-Encoding: br", 415, "not supported"},
		{"POST /reduce", sample, "Content-Type: multipart/form-data; boundary=x", 415, "--data-binary"},
		{"POST /reduce", sample, "Content-Encoding: gzip", 400, "damaged"},
		{"POST /reduce", "", "Content-Encoding: gzip", 400, "cut off"},
		{"GET /reduce", "", "", 405, "takes POST"},
		{"DELETE /runs", "", "", 405, "takes GET"},
		{"GET /", "", "", 404, "no such endpoint"},
		{"GET /expand/", "", "", 404, "no such endpoint"},
		{"GET /runsX", "", "", 404, "no such endpoint"},
		{"GET /expand/../../config.toml", "", "", 400, "not a reference"},
		{"GET /expand/0123456789ab", "", "", 404, "not in the store"},
		{"GET /expand/" + id + ":g999", "", "", 404, "nothing there"},
		{"GET /expand/" + id + "?store=elsewhere", "", "", 400, "unknown parameter"},
		{"GET /expand/" + id + "?C=2", "", "", 400, "needs a pattern"},
		{"GET /runs?store=elsewhere", "", "", 400, "takes branch"},
		{"GET /runs/nobody", "", "", 404, "/runs lists"},
	} {
		s.do(c.line, c.body, slices.DeleteFunc([]string{c.header}, func(h string) bool { return h == "" })...).want(t, c.status, c.part)
	}
	if allow := s.do("PUT /healthz", "").header.Get("Allow"); allow != "GET, HEAD" {
		t.Errorf("Allow: %s", allow)
	}
}

func TestExpansionsAreInertBytes(t *testing.T) {
	s := start(t, Config{})
	input := "<!DOCTYPE html><script>alert(1)</script>\r\ncaf\xe9\n" + sample
	id := s.reduce("", input).Ref
	got := s.do("GET /expand/"+id, "", "Accept: text/html")
	if got.body != input || got.header.Get("Content-Type") != "application/octet-stream" || got.header.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("got %v %.80q", got.header, got.body)
	}
	for path, want := range map[string]string{
		":L2":               "caf\xe9\n",
		"%3AL2":             "caf\xe9\n",
		"?grep=card&n":      "203:ERROR the card was declined\n",
		":L1-203?tail=1":    "ERROR the card was declined\n",
		"?grep=no+such+row": "",
	} {
		if got := s.do("GET /expand/"+id+path, ""); got.status != http.StatusOK || got.body != want {
			t.Errorf("%s gives %d %q", path, got.status, got.body)
		}
	}
}

func TestAFailedExpansionDoesNotLookWhole(t *testing.T) {
	s := start(t, Config{})
	input := strings.Repeat(sample, 200)
	id := s.reduce("", input).Ref
	files, _ := filepath.Glob(filepath.Join(s.config.Store, "*", id+"*"))
	stored, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	// Past the first blocks, and before the table at the end.
	for at := len(stored) / 3; at < len(stored)/2; at++ {
		stored[at]++
	}
	if err := os.WriteFile(files[0], stored, 0o600); err != nil {
		t.Fatal(err)
	}
	response, err := s.client.Get(s.URL() + "/expand/" + id)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if got, err := io.ReadAll(response.Body); err == nil || !strings.HasPrefix(input, string(got)) {
		t.Errorf("got %d bytes with status %d and error %v", len(got), response.StatusCode, err)
	}
}

func TestAnyKeyHasAnAddress(t *testing.T) {
	s := start(t, Config{})
	for _, key := range []string{"example.com/shop: go test ./...", "/home/dev/shop: make -C ../lib/./x a//b/", "..", "50% a+b?c#d é"} {
		for run := 1; run <= 2; run++ {
			if got := s.reduce("key="+url.QueryEscape(key), sample).History; got.Run != run || got.Unchanged != (run == 2) {
				t.Errorf("%s: got %+v", key, got)
			}
		}
		for _, path := range []string{url.PathEscape(key), strings.ReplaceAll(url.PathEscape(key), "%2F", "/")} {
			if got := decode[pith.RunHistory](t, s.do("GET /runs/"+path, "").body); got.Key != key || len(got.Runs) != 2 {
				t.Errorf("%s gives %+v", path, got)
			}
		}
		s.do("GET /runs/"+url.PathEscape(key), "", "Accept: text/plain").want(t, http.StatusOK, key+"\n")
		s.do("GET /runs", "", "Accept: text/plain").want(t, http.StatusOK, key+"\n")
	}
	if list := decode[catalog.HistoryList](t, s.do("GET /runs", "").body); len(list.Histories) != 4 {
		t.Errorf("got %+v", list)
	}
}

func TestARequestNamesABranchButNoStore(t *testing.T) {
	s := start(t, Config{MaxKeys: 2})
	s.reduce("key=shop&branch=main", sample)
	if text := s.reduce("key=shop&branch=pr:7&base=main", sample).Text; !strings.Contains(text, "run 1 of main") {
		t.Errorf("got %s", text)
	}
	s.do("POST /reduce?key=shop&branch=third", sample).want(t, http.StatusInsufficientStorage, "limit of 2")
	s.do("GET /runs/shop?branch=pr:7", "").want(t, http.StatusOK, `"base":"main"`)
	s.do("GET /runs/shop", "").want(t, http.StatusNotFound, "")
	s.do("GET /runs/sho?branch=main", "").want(t, http.StatusNotFound, "")
	if list := decode[catalog.HistoryList](t, s.do("GET /runs?branch=main", "").body); len(list.Histories) != 1 || list.Histories[0].Branch != "main" {
		t.Errorf("got %+v", list)
	}
	for _, query := range []string{"store=elsewhere", "share-originals", "share_originals=true", "key=a%0Ab", "key=a&branch=%FF"} {
		s.do("POST /reduce?"+query, sample).want(t, http.StatusBadRequest, "")
	}
}

func TestKeysAreLimited(t *testing.T) {
	store := t.TempDir()
	if _, err := pith.Reduce(t.Context(), strings.NewReader(sample), pith.Options{Store: store, Key: "earlier"}); err != nil {
		t.Fatal(err)
	}
	s := start(t, Config{Store: store, MaxKeys: 2})
	s.do("POST /reduce?key=lost", "", "Content-Encoding: gzip").want(t, http.StatusBadRequest, "")
	s.do("POST /reduce?key=second", sample).want(t, http.StatusInsufficientStorage, "limit of 2")
	s.service.keys.mutex.Lock()
	s.service.keys.counted = time.Time{}
	s.service.keys.mutex.Unlock()
	for _, query := range []string{"key=second", "key=earlier", "", "key=third&no-history"} {
		s.reduce(query, sample)
	}
	s.do("POST /reduce?key=third", sample).want(t, http.StatusInsufficientStorage, "limit of 2")
}

func TestStoreTroubleIsAWarning(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s := start(t, Config{Store: filepath.Join(file, "é")})
	if got := s.reduce("key=k", sample); got.Ref != "" || !strings.Contains(got.Warning, "not stored") {
		t.Errorf("got %+v", got)
	}
	if got := s.do("POST /reduce", sample, "Accept: text/plain").want(t, http.StatusOK, "declined"); !strings.Contains(got.header.Get("Pith-Warning"), "not stored") {
		t.Errorf("got %v", got.header)
	}
}

func TestAPanicIsAnError(t *testing.T) {
	s := start(t, Config{MaxRequests: 1}, func(s *service) { s.routes[0].handle = func(*exchange) error { panic("oops") } })
	for range 2 {
		s.do("POST /reduce", sample).want(t, http.StatusInternalServerError, "oops")
	}
}

func TestTheLogHasNoSecrets(t *testing.T) {
	var log bytes.Buffer
	s := start(t, Config{Token: "hush1", Log: slog.New(slog.NewTextHandler(&log, nil))})
	const token = "Authorization: Bearer hush1"
	id := s.reduce("key=hush2&keep=hush3", sample, token).Ref
	s.do("GET /runs/hush4", "", token)
	s.do("GET /expand/"+id, "", token)
	s.do("GET /hush5", "", "Authorization: Bearer hush6")
	s.stop()
	if text := log.String(); strings.Contains(text, "hush") || strings.Contains(text, id) ||
		!strings.Contains(text, "method=POST path=/reduce status=200 in=10028 ") || !strings.Contains(text, "path=/runs/{key} status=404") {
		t.Errorf("logged:\n%s", text)
	}
}
