package cli

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestWhoGetsAHeartbeatAndWhen(t *testing.T) {
	for _, c := range []struct {
		call             call
		command          wrapped
		isCI, onTerminal bool
		want             string
	}{
		{want: "[15s 5m0s 10m0s 20m0s]"},
		{call: call{isAgents: true}, onTerminal: true, want: "[15s 5m0s 10m0s 20m0s]"},
		{isCI: true, want: "[15s 1m0s 2m0s 3m0s]"},
		{onTerminal: true, want: "[]"},
		{command: wrapped{tee: true}, want: "[]"},
	} {
		var times []time.Duration
		var last time.Duration
		next := c.call.scheduleFor(&c.command, c.isCI, c.onTerminal)
		for next != nil && len(times) < 4 {
			last = next(last)
			times = append(times, last)
		}
		if got := fmt.Sprint(times); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestTheHeartbeatCountsWhatWasPrintedAndEndsWithTheRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		s := &status{out: &out, start: time.Now(), done: make(chan struct{})}
		s.startHeartbeat(rarely, "")
		_, _ = s.Write([]byte("one\ntwo\n"))
		time.Sleep(time.Minute)
		s.stop()
		time.Sleep(time.Hour)
		if got := out.String(); got != "pith: still running: 15s, 2 lines (8 B)\n" {
			t.Errorf("got %q", got)
		}
	})
}

func TestTheHeartbeatSaysHowToPeekAndQuotesNoDirective(t *testing.T) {
	h := &heartbeat{status: &status{}, store: "my store"}
	const want = "pith: still running: 15s, 0 lines (0 B); see `pith peek k2 -store 'my store'`; last line: ## [error] no"
	if got := h.line(firstBeat, "##[error] no", "k2"); got != want {
		t.Errorf("got %q", got)
	}
}
