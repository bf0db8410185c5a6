package pith

import (
	"context"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/tail"
	"github.com/pith/pith/internal/terminal"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

const (
	// liveDelay spares the many commands that end at once any work on the disk.
	liveDelay = 500 * time.Millisecond
	// liveBuffer is the most output that waits in memory to be copied.
	liveBuffer = 4 << 20
	// liveOverlap is read again with each copy, for the start of a secret that has come in pieces.
	liveOverlap = 64
	// The pause after a write grows with its size, to 16 MB a second. Of a flood, only the newest part would stay anyway.
	minLivePause     = 10 * time.Millisecond
	livePausePerByte = 60 * time.Nanosecond
)

// Live is a command that [Run] is running. Any goroutine may use it.
type Live struct {
	options Options
	output  *tail.Buffer
	key     atomic.Pointer[string]

	stopCopying func()
	// writer is nil unless there is a copy on disk.
	writer *store.LiveWriter
}

// Key returns the key by which [Peek] finds this very run, or "" while it has no live copy.
func (l *Live) Key() string {
	if key := l.key.Load(); key != nil {
		return *key
	}
	return ""
}

// LastLine returns the last line printed that is not blank, as a report would show it.
func (l *Live) LastLine() string {
	_, data := l.output.Since(0, nil)
	options := l.options
	output := string(options.masker.TrimSecretStart(data))
	options.masker = options.masker.ForPart(output, secrets.Digests{})
	return options.shownLastLine(strings.TrimRight(output, " \t\r\n"))
}

// shownLastLine returns what follows the last newline of an output.
func (o Options) shownLastLine(output string) string {
	if _, isInKey := secrets.OpenKeyStart(output); isInKey && !o.NoRedact {
		return secrets.Masked
	}
	line := strings.TrimRight(output[lastLineStart(output):], "\r")
	drawn, _ := terminal.Clean([]byte(line), func([]byte) int { return 0 })
	return strings.TrimSpace(o.shown(pipeline.Clip(string(drawn), pipeline.MaxText)))
}

func lastLineStart(text string) int { return strings.LastIndexByte(text, '\n') + 1 }

// startLive starts copying to the store what is written to the result's output.
func (j *job) startLive(ctx context.Context, run store.LiveRun) *Live {
	l := &Live{options: j.Options, output: tail.New(liveBuffer), stopCopying: func() {}}
	if j.NoStore {
		return l
	}
	place, err := j.openStore(ctx)
	if err != nil {
		return l // openStorage reports it.
	}
	done := make(chan struct{})
	var copying sync.WaitGroup
	copying.Go(func() {
		if sleep(liveDelay, done) {
			l.copyTo(ctx, place, run, done)
		}
	})
	l.stopCopying = func() {
		close(done)
		copying.Wait()
	}
	return l
}

// copyTo gives up quietly on any trouble, of which the original will have its share and tell.
func (l *Live) copyTo(ctx context.Context, place *store.Store, run store.LiveRun, done <-chan struct{}) {
	// Whoever peeks decides on masking, whatever this run's options are.
	masked := Options{masker: stages.NewMasker(os.Environ()), Rewrite: l.options.Rewrite}
	run.Command = masked.shown(run.Command)
	run.Key = masked.shown(run.Key)
	run.Secrets = masked.masker.Digests()
	writer, err := place.StartLive(ctx, run)
	if err != nil {
		return
	}
	l.key.Store(new(writer.ID()))
	var (
		copied, start int64
		data          []byte
	)
	for isLast := false; ; {
		start, data = l.output.Since(max(copied-liveOverlap, 0), data[:0])
		// Buffered output may stop within a secret, and half of one would not be recognised.
		data = masked.masker.TrimSecretStart(data)
		copied = max(copied, start)
		news := data[min(copied-start, int64(len(data))):]
		if err := writer.Append(copied, news); err != nil {
			l.key.Store(nil)
			writer.Remove()
			return
		}
		copied += int64(len(news))
		if isLast {
			l.writer = writer
			return
		}
		sleep(max(minLivePause, time.Duration(len(news))*livePausePerByte), done)
		select {
		case <-l.output.Written():
		case <-done:
			isLast = true
		}
	}
}

// sleep reports whether the time passed before done was closed.
func sleep(duration time.Duration, done <-chan struct{}) bool {
	select {
	case <-time.After(duration):
		return true
	case <-done:
		return false
	}
}

// finish removes the live copy. A run with no report leaves it, as the only trace of its output.
func (l *Live) finish(report *Report) {
	l.stopCopying()
	switch {
	case l.writer == nil:
	case report == nil:
		l.writer.Abandon()
	default:
		l.writer.End(store.LiveEnd{Time: time.Now(), Exit: *report.Exit, Ref: report.Ref})
	}
}
