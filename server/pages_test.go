package server

import (
	"net/http"
	"strings"
	"testing"
)

func wantPage(t *testing.T, got answer, part string) {
	t.Helper()
	got.want(t, http.StatusOK, part)
	policy := got.header.Get("Content-Security-Policy")
	isStrict := strings.HasPrefix(policy, "default-src 'none'; style-src 'sha256-") && strings.HasSuffix(policy, "; sandbox")
	if !isStrict || !strings.HasPrefix(got.header.Get("Content-Type"), htmlType) {
		t.Errorf("the headers are %v", got.header)
	}
}

func TestAPostedAndAStoredInputGiveOnePage(t *testing.T) {
	s := start(t, Config{})
	posted := s.do("POST /reduce?view=html&exit=1&budget=600", sample)
	wantPage(t, posted, "<h1>Failed")
	report := s.reduce("view=html&json&exit=1&budget=600", sample)
	stored := s.do("GET /page/"+report.Ref+"?exit=1&budget=600", "")
	wantPage(t, stored, "<h1>Failed")
	if stored.body != posted.body || report.Text != posted.body {
		t.Error("the pages differ")
	}
	wantPage(t, s.do("GET /page/"+report.Ref, ""), "The exit status is not known")
	s.do("GET /page/0123456789ab", "").want(t, http.StatusNotFound, "0123456789ab")
	s.do("GET /page/index.html", "").want(t, http.StatusBadRequest, "not a reference")
	s.do("GET /page/"+report.Ref+"?key=k", "").want(t, http.StatusBadRequest, "unknown parameter")
}

func TestThePagesKnowTheHistories(t *testing.T) {
	s := start(t, Config{})
	wantPage(t, s.do("GET /page", ""), "There are none yet")
	s.reduce("key=%3Cb%3Ebuild&exit=0", "linking\n")
	ref := s.reduce("key=%3Cb%3Ebuild&exit=3", "linking again\n").Ref

	histories := s.do("GET /page", "")
	wantPage(t, histories, `<a href="page/`+ref+`?exit=3">Run 2</a>`)
	wantPage(t, histories, "&lt;b&gt;build")
	page := s.do("GET /page/"+ref, "")
	wantPage(t, page, "exit status 3")
	wantPage(t, page, `<table class="grid">`)
}

func TestThePagesAreGuarded(t *testing.T) {
	open, locked := start(t, Config{}), start(t, Config{Token: "a-token-for-the-test"})
	for _, path := range []string{"/page", "/page/0123456789ab"} {
		open.do("GET "+path, "", "Origin: https://example.com").want(t, http.StatusForbidden, "origin")
		locked.do("GET "+path, "").want(t, http.StatusUnauthorized, "token")
	}
}
