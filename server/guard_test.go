package server

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pith/pith"
)

func TestToken(t *testing.T) {
	s := start(t, Config{Token: "s3cret"})
	for _, line := range []string{"POST /reduce", "GET /runs", "GET /runs/k", "GET /expand/0123456789ab", "GET /openapi.json", "GET /nothing"} {
		for _, value := range []string{"", "Bearer", "Bearer s3cre", "Bearer s3cret2", "Basic s3cret", "s3cret"} {
			if got := s.do(line, "", "Authorization: "+value).want(t, http.StatusUnauthorized, "token"); got.header.Get("WWW-Authenticate") == "" {
				t.Error("no challenge")
			}
		}
	}
	s.do("GET /healthz", "").want(t, http.StatusOK, pith.Version())
	s.do("GET /runs", "", "Authorization: bearer s3cret", "Host: pith.example", "Origin: https://ci.example").want(t, http.StatusOK, "histories")
}

func TestWithoutATokenOnlyLocalNamesAreAnswered(t *testing.T) {
	s := start(t, Config{})
	port := s.URL()[strings.LastIndexByte(s.URL(), ':'):]
	for header, status := range map[string]int{
		"Host: localhost": 200, "Host: LOCALHOST:9": 200, "Host: [::1]:7878": 200, "Origin: " + s.URL(): 200, "Origin: http://localhost" + port: 200,
		"Host: shop.example" + port: 403, "Host: localhost.shop.example": 403, "Host: 127.0.0.1.shop.example": 403, "Host: 0.0.0.0" + port: 403,
		"Origin: https://shop.example" + port: 403, "Origin: null": 403, "Origin: http://localhost:1": 403,
	} {
		s.do("POST /reduce", "", header).want(t, status, "")
		s.do("GET /runs", "", header).want(t, status, "")
	}
}

func TestWithoutATokenAHandlerRefusesOtherMachines(t *testing.T) {
	handler, err := Handler(Config{Store: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	for client, want := range map[string]int{"192.0.2.1:1234": http.StatusForbidden, "[::1]:1234": http.StatusOK} {
		request, recorder := httptest.NewRequest(http.MethodPost, "http://localhost/reduce", strings.NewReader(sample)), httptest.NewRecorder()
		request.RemoteAddr = client
		handler.ServeHTTP(recorder, request)
		if recorder.Code != want {
			t.Errorf("%s gets %d", client, recorder.Code)
		}
	}
}

func TestListenRefuses(t *testing.T) {
	for part, configs := range map[string][]Config{
		"needs a token": {{Addr: ":0"}, {Addr: "0.0.0.0:0"}, {Addr: "[::]:0"}, {Addr: "192.0.2.1:0"}},
		"looks like":    {{Addr: "7878"}},
		"printable":     {{Token: "s3cret\n"}},
		"both":          {{CertFile: "cert.pem"}, {KeyFile: "key.pem"}},
		"negative":      {{Idle: -1}, {MaxRequests: -1}},
	} {
		for _, config := range configs {
			if _, err := Listen(config); !errors.As(err, new(*pith.UsageError)) || !strings.Contains(err.Error(), part) {
				t.Errorf("%+v: got %v, want %q", config, err, part)
			}
		}
	}
}

func TestTheOwnersStoreIsServedOnlyOnPurpose(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("PITH_STORE", "")
	if _, err := pith.Reduce(t.Context(), strings.NewReader(sample), pith.Options{Key: "private"}); err != nil {
		t.Fatal(err)
	}
	cache, _ := os.UserCacheDir()
	sees := func(config Config) bool {
		service, err := newService(config)
		if err != nil {
			t.Fatal(err)
		}
		_, err = pith.History(t.Context(), service.Store, "private")
		return err == nil
	}
	if sees(Config{}) || !sees(Config{Token: "s3cret"}) || !sees(Config{Store: filepath.Join(cache, "pith")}) {
		t.Error("only a token or a named store should give the owner's runs")
	}
	t.Setenv("PITH_STORE", filepath.Join(cache, "pith"))
	if !sees(Config{}) {
		t.Error("$PITH_STORE names a store")
	}
	const bucket = "s3://bucket//a/../b/"
	if config, _ := (Config{Store: bucket}).complete(); config.Store != bucket {
		t.Errorf("the location became %q", config.Store)
	}
}

// startTLS borrows httptest's certificate, and a client that trusts it and speaks HTTP/2.
func startTLS(t *testing.T, config Config) *site {
	t.Helper()
	lender := httptest.NewUnstartedServer(nil)
	lender.EnableHTTP2 = true
	lender.StartTLS()
	defer lender.Close()
	pair := lender.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	config.CertFile = filepath.Join(t.TempDir(), "cert.pem")
	config.KeyFile = filepath.Join(t.TempDir(), "key.pem")
	if err := errors.Join(err,
		os.WriteFile(config.CertFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}), 0o600),
		os.WriteFile(config.KeyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	s := start(t, config)
	s.client = lender.Client()
	return s
}

func TestTLS(t *testing.T) {
	s := startTLS(t, Config{})
	if got := s.do("GET /expand/"+s.reduce("", sample).Ref, ""); got.body != sample || !strings.HasPrefix(s.URL(), "https:") {
		t.Errorf("%s gives %.80s", s.URL(), got.body)
	}
	if _, err := Listen(Config{Store: t.TempDir(), CertFile: s.config.KeyFile, KeyFile: s.config.KeyFile}); err == nil {
		t.Error("a key passed for a certificate")
	}
}
