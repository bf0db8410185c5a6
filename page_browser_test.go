package pith_test

import (
	"context"
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith"
)

// viewer holds the page in a narrow frame, opens its folds, and prints what it saw.
// The page's own policy would let no script of the test's run in it.
const viewer = `<!DOCTYPE html><pre id="seen"></pre><iframe src="/page" width="380" height="800" onload="
	const page = this.contentDocument, seen = {};
	seen.Closed = page.body.innerText;
	page.querySelectorAll('summary').forEach(summary => summary.click());
	seen.Opened = page.body.innerText;
	seen.Intruders = page.querySelectorAll('script, img, iframe, a, [onerror]').length;
	seen.Number = getComputedStyle(page.querySelector('article .source p'), '::before').content;
	seen.Overflow = page.documentElement.scrollWidth - page.documentElement.clientWidth;
	document.getElementById('seen').textContent = JSON.stringify(seen);
"></iframe>`

type seenInBrowser struct {
	Closed, Opened, Number string
	Intruders, Overflow    int
}

func viewInChromium(t *testing.T, page string) (seen seenInBrowser) {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("there is no chromium on the PATH")
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			_, _ = io.WriteString(w, viewer)
		case "/page":
			_, _ = io.WriteString(w, page)
		case "/favicon.ico":
		default:
			t.Errorf("the page asked for %s", r.URL)
		}
	}))
	defer site.Close()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom", site.URL,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // It does not start as root otherwise.
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, args...).Output()
	match := regexp.MustCompile(`(?s)<pre id="seen">(.+?)</pre>`).FindSubmatch(dom)
	if err != nil || match == nil {
		t.Fatalf("chromium: %v\n%.500s", err, dom)
	}
	if err := json.Unmarshal([]byte(html.UnescapeString(string(match[1]))), &seen); err != nil {
		t.Fatal(err)
	}
	return seen
}

func TestAPageInABrowser(t *testing.T) {
	const hostile = `</div></details><script>document.write(1)</script><img src="/leak" onerror="alert(1)"><a href="/leak">&amp;`
	input := hostile + " at the start\n" + goTestRun(hostile, strings.Repeat("wide", 100))
	seen := viewInChromium(t, reduceToPage(t, input, pith.Options{Title: hostile + " in the title"}).Text)

	wantInPage(t, seen.Closed, "bad0_test.go:9: "+hostile, hostile+" in the title")
	wantNotInPage(t, seen.Closed, "--- FAIL: TestBad0", "TestFine7")
	wantInPage(t, seen.Opened, "--- FAIL: TestBad0", "TestFine7", hostile+" at the start")
	if seen.Intruders > 0 {
		t.Errorf("the output became %d elements", seen.Intruders)
	}
	// The number comes from the style sheet, so this also shows that the policy allows that.
	if !regexp.MustCompile(`^"40\d"$`).MatchString(seen.Number) {
		t.Errorf("the first line of the first failure has the number %s", seen.Number)
	}
	if seen.Overflow > 0 {
		t.Errorf("the page is %d pixels wider than a narrow screen", seen.Overflow)
	}
}
