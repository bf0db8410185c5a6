//go:build unix

package pith_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/store"
)

// An echo is `cat` under Run, so it prints what a test tells it to.
type echo struct {
	t       *testing.T
	options pith.Options
	live    *pith.Live
	input   io.WriteCloser
	cancel  func()
	ended   chan struct{}
	printed int64
}

func startEcho(t *testing.T, options pith.Options) *echo {
	t.Helper()
	stdin, input := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	e := &echo{t: t, options: pith.Options{Store: options.Store}, input: input, cancel: cancel, ended: make(chan struct{})}
	started := make(chan *pith.Live, 1)
	options.Started = func(live *pith.Live) { started <- live }
	go func() {
		defer close(e.ended)
		_, _ = pith.Run(ctx, pith.Command{Args: []string{"cat"}, Stdin: stdin}, options)
	}()
	t.Cleanup(e.end)
	e.live = <-started
	e.await(func() bool { return e.live.Key() != "" })
	return e
}

func (e *echo) await(isDone func() bool) {
	e.t.Helper()
	for deadline := time.Now().Add(time.Minute); !isDone(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			e.t.Fatal("the live copy does not catch up")
		}
	}
}

// print returns once the live copy has the text, but for so many bytes that are held back.
func (e *echo) print(text string, held int) {
	e.t.Helper()
	_, _ = io.WriteString(e.input, text)
	e.printed += int64(len(text))
	place, err := store.At(e.t.Context(), e.options.Store)
	if err != nil {
		e.t.Fatal(err)
	}
	e.await(func() bool {
		output, _ := place.LiveOutput(e.t.Context(), e.live.Key())
		return output.Start+int64(len(output.Text)) >= e.printed-int64(held)
	})
}

func (e *echo) end() {
	_ = e.input.Close()
	<-e.ended
}

// abandon stops the run before its report.
func (e *echo) abandon() {
	e.cancel()
	e.end()
}

// peek wants each part in the report, or out of it if the part starts with "!".
func (e *echo) peek(key string, parts ...string) *pith.PeekReport {
	e.t.Helper()
	report, err := pith.Peek(e.t.Context(), "", key, e.options)
	if err != nil {
		e.t.Fatal(err)
	}
	for _, part := range parts {
		text, isUnwanted := strings.CutPrefix(part, "!")
		if strings.Contains(report.Text, text) == isUnwanted {
			e.t.Errorf("want %q of:\n%s", part, report.Text)
		}
	}
	return report
}

func TestPeekShowsWhatIsNewAndThenTheEnd(t *testing.T) {
	t.Parallel()
	e := startEcho(t, pith.Options{Store: t.TempDir()})
	e.peek("", "`cat` is still running", "it has printed nothing")
	e.print("listening\nName? ", 0)
	e.peek("", "listening\nName? \n")
	e.peek("", "nothing new", "!listening")
	e.print("Ada\n", 0)
	e.peek("", "Name? Ada\n", "!listening")
	e.end()
	report := e.peek("", "with exit status 0")
	if got := expanded(t, report.Ref, pith.ExpandOptions{Store: e.options.Store}); got != "listening\nName? Ada\n" {
		t.Errorf("the reference gives %q", got)
	}
	if left := filesIn(t, e.options.Store, "live/*.out"); len(left) > 0 {
		t.Errorf("the live copy stays: %v", left)
	}
}

func TestPeekCountsOnlyTheLastRoundOfARunningJest(t *testing.T) {
	t.Parallel()
	e := startEcho(t, pith.Options{Store: t.TempDir()})
	e.print(jestFails("no total", "")+jestPasses(""), 0)
	if counts := e.peek("").Counts; counts.Failed != 0 || counts.Passed != 1 {
		t.Errorf("got the counts %+v", counts)
	}
}

func TestPeekGivesNoVerdictOnARunningTest(t *testing.T) {
	t.Parallel()
	e := startEcho(t, pith.Options{Store: t.TempDir()})
	e.print(strings.Repeat("=== RUN   TestOrder\n--- PASS: TestOrder (0.00s)\n", 200)+"=== RUN   TestTotal\n    cart_test.go:9: got 1\n", 0)
	report := e.peek("", "now in TestTotal", "no result yet", "!FAILED", "!cut off")
	if report.Passed || report.Counts.Failed > 0 {
		t.Errorf("got the counts %+v", report.Counts)
	}
	e.print("--- FAIL: TestTotal (0.00s)\n=== RUN   TestHang\n", 0)
	e.peek("", "TestTotal", "cart_test.go:9: got 1", "!TestOrder")
	e.abandon()
	e.peek("", "pith was killed", "TestHang", "cut off", "an earlier peek showed failed tests")
	e.peek("", "nothing new")
}

func TestPeekMasksTheSecretsOfTheCommandsEnvironment(t *testing.T) {
	const secret = "k3J9x7Qw2Lm5Zp8R"
	t.Setenv("DEPLOY_TOKEN", secret)
	e := startEcho(t, pith.Options{Store: t.TempDir(), NoRedact: true})
	t.Setenv("DEPLOY_TOKEN", "") // Whoever peeks need not have it.
	e.print("using "+secret+"\nand "+secret[:12], 12)
	e.peek("", "using ***", "!k3J9")
	e.print(secret[12:]+"\n::add-mask::walnut-tree\n-----BEGIN PRIVATE KEY-----\n", 0)
	e.peek("", "and ***", "!Zp8R", "!walnut")
	e.print(strings.Repeat("aB81xQ", 10)+"\n-----END PRIVATE KEY-----\nplant a walnut-tree\n", 0)
	e.peek("", "plant a ***", "!aB81xQ")
}

func TestTheLastLineIsCleanAndMasked(t *testing.T) {
	t.Setenv("DEPLOY_TOKEN", "k3J9x7Qw2Lm5Zp8R")
	e := startEcho(t, pith.Options{Store: t.TempDir()})
	e.print("first\n10%\r\x1b[32mdone\x1b[0m with k3J9x7Qw2Lm5Zp8R\n\n", 0)
	if got := e.live.LastLine(); got != "done with ***" {
		t.Errorf("got %q", got)
	}
}

func TestPeekKeepsToTheBudgetAndSaysWhatWasDropped(t *testing.T) {
	t.Setenv("PITH_STORE_SIZE", "10MB")
	e := startEcho(t, pith.Options{Store: t.TempDir()})
	for _, budget := range []int{pith.MinBudget, 700, pith.DefaultBudget} {
		e.options.Budget = budget
		e.print(denseLog(5000)+string(failingTests("TestTotal", "TestTax"))+strings.Repeat("é", 300), 0)
		if text := e.peek("", "older output was dropped", "unfinished last line: é").Text; len(text) > budget {
			t.Errorf("%d bytes are over %d:\n%s", len(text), budget, text)
		}
	}
}

func TestPeekFindsARunByItsKey(t *testing.T) {
	t.Parallel()
	location := t.TempDir()
	server := startEcho(t, pith.Options{Store: location, Key: "api"})
	later := startEcho(t, pith.Options{Store: location})
	check := func(key string, want *echo) {
		t.Helper()
		if got := server.peek(key).Run.Key; got != want.live.Key() {
			t.Errorf("%q finds %s, want %s", key, got, want.live.Key())
		}
	}
	check("", later)
	check("ca", later)
	check("api", server)
	check(server.live.Key(), server)
	later.abandon()
	check("", later)
	later.peek("", "also running: `cat` (key "+server.live.Key())
	startEcho(t, pith.Options{Store: location}).end()
	check("", server)
	if _, err := pith.Peek(t.Context(), t.TempDir(), "", server.options); !errors.Is(err, pith.ErrNoRun) {
		t.Errorf("in another project: %v", err)
	}
}
