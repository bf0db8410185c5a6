// Package fleet_test has the tests that need a real S3 server. Its folder's name
// is what `go test ./...` shows when it has to leave them out.
package fleet_test

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pith/pith"
	"github.com/pith/pith/cli"
	"github.com/pith/pith/internal/store/storetest"
)

func TestMain(m *testing.M) {
	testscript.Main(tests{m}, map[string]func(){"pith": func() { os.Exit(cli.Main()) }})
}

type tests struct{ *testing.M }

// Run runs none without a server. Of a package that passes, go test shows no
// output and no skip, but it does say "no tests to run".
func (m tests) Run() int {
	flag.Parse()
	if storetest.Endpoint() == "" {
		_ = flag.Set("test.run", "^TestTheServer$/^$")
		fmt.Println(storetest.Skipped)
		if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil && !testing.Verbose() {
			_, _ = fmt.Fprintln(terminal, storetest.Skipped)
		}
	}
	return m.M.Run()
}

// Without a server this still starts, though with nothing in it that runs. Only
// a variable that a test reads keeps go test from reusing that result later.
func TestTheServer(t *testing.T) {
	endpoint := storetest.Endpoint()
	t.Run("has the bucket", func(t *testing.T) { storetest.Objects(t, endpoint, storetest.NewLocation()) })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// goTests is the output of a run in which the named tests fail.
func goTests(failing ...string) string {
	var text strings.Builder
	for _, name := range failing {
		fmt.Fprintf(&text, "--- FAIL: %s (0.00s)\n    cart_test.go:7: wrong total in %[1]s\n", name)
	}
	if len(failing) == 0 {
		return "ok  \texample.com/shop/cart\t0.012s\n"
	}
	return text.String() + "FAIL\nFAIL\texample.com/shop/cart\t0.012s\n"
}

// reduce wants one notice for each of notices, which holds it.
func reduce(t *testing.T, input string, options pith.Options, notices ...string) *pith.Report {
	t.Helper()
	return reduceFrom(t, strings.NewReader(input), options, notices...)
}

func reduceFrom(t *testing.T, input io.Reader, options pith.Options, notices ...string) *pith.Report {
	t.Helper()
	options.Foreign = true // Or the branch would be that of pith's own checkout.
	report := must(pith.Reduce(t.Context(), input, options))
	if len(report.Notices) != len(notices) {
		t.Fatalf("got the notices %q, want %q", report.Notices, notices)
	}
	for i, notice := range notices {
		if !strings.Contains(report.Notices[i], notice) {
			t.Errorf("got the notice %q, want %q", report.Notices[i], notice)
		}
	}
	return report
}

func expand(t *testing.T, location, ref string) (string, error) {
	t.Helper()
	var text strings.Builder
	err := pith.Expand(t.Context(), &text, ref, pith.ExpandOptions{Store: location})
	return text.String(), err
}
