package cli

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/cli/internal/shell"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	firstBeat = 15 * time.Second
	// secondBeat is late, and the later ones rarer still, because an agent pays for every line.
	secondBeat = 5 * time.Minute
	// ciBeatInterval keeps CI from taking a quiet job for a hung one.
	ciBeatInterval = time.Minute
	maxBeatQuote   = 100
)

// inCI goes by the variables that CI systems set.
func inCI() bool {
	for _, name := range []string{"CI", "JENKINS_URL", "TF_BUILD", "TEAMCITY_VERSION"} {
		if value := os.Getenv(name); value != "" && value != "false" && value != "0" {
			return true
		}
	}
	return false
}

// A schedule returns when the next line is due, given when the last one was. Both count from the command's start.
type schedule func(last time.Duration) time.Duration

func rarely(last time.Duration) time.Duration {
	if last < firstBeat {
		return firstBeat
	}
	return max(secondBeat, 2*last)
}

func eachMinute(last time.Duration) time.Duration {
	if last < firstBeat {
		return firstBeat
	}
	return last.Truncate(ciBeatInterval) + ciBeatInterval
}

// scheduleFor returns nil if the command is to have no heartbeat.
func (c *call) scheduleFor(w *wrapped, isCI, onTerminal bool) schedule {
	hasLiveLine := onTerminal && !c.isAgents
	switch {
	case isCI:
		return eachMinute
	case w.tee || hasLiveLine:
		return nil
	}
	return rarely
}

// A heartbeat says now and then that a command still runs, where no live line can.
type heartbeat struct {
	status *status
	// store is the flag's value that a peek needs, if any.
	store string
	live  atomic.Pointer[pith.Live]
}

// startHeartbeat prints lines until the status is stopped. Once the result is told of the command, they quote it.
func (s *status) startHeartbeat(next schedule, store string) *heartbeat {
	h := &heartbeat{status: s}
	if store != os.Getenv("PITH_STORE") {
		h.store = store
	}
	go func() {
		for elapsed := time.Duration(0); ; {
			select {
			case <-s.done:
				return
			case <-time.After(next(elapsed) - time.Since(s.start)):
				elapsed = time.Since(s.start)
				h.beat(elapsed)
			}
		}
	}()
	return h
}

func (h *heartbeat) beat(elapsed time.Duration) {
	var lastLine, key string
	if live := h.live.Load(); live != nil {
		lastLine = live.LastLine()
		key = live.Key()
	}
	h.status.locked(func() { _, _ = fmt.Fprintln(h.status.out, h.line(elapsed, lastLine, key)) })
}

func (h *heartbeat) line(elapsed time.Duration, lastLine, key string) string {
	var quote, advice string
	if lastLine != "" {
		quote = "last line: " + pipeline.Clip(withoutDirectives(lastLine), maxBeatQuote)
	}
	if key != "" {
		args := []string{"pith", "peek", key}
		if h.store != "" {
			args = append(args, "-store", h.store)
		}
		advice = "see `" + shell.Join(args) + "`"
	}
	return words.Join("; ", "pith: still running: "+h.status.line(elapsed), advice, quote)
}

// withoutDirectives breaks the marks that CI systems obey anywhere in a line: ##[error], ##vso[…] and ##teamcity[…].
// GitHub's ::error:: counts only at a line's start.
func withoutDirectives(text string) string {
	return strings.NewReplacer("##[", "## [", "##vso[", "## vso[", "##teamcity[", "## teamcity[").Replace(text)
}
