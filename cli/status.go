package cli

import (
	"bytes"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/stages"
)

const (
	redrawInterval = 250 * time.Millisecond
	// quietStart keeps the line away from runs that end at once.
	quietStart = 700 * time.Millisecond
	// maxPrompt is the longest unfinished line that is taken for a prompt.
	maxPrompt = 1 << 10
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// A status shows on standard error that pith is not hung, as a live line on a terminal.
type status struct {
	out   io.Writer
	width func() int
	start time.Time
	done  chan struct{}
	// rewrite is the program's hook for shown text, or nil.
	rewrite func(string) string

	mutex    sync.Mutex
	progress stages.Progress
	total    int64
	// partial is the output's unfinished last line, and fresh says that output
	// has come since the last tick.
	partial []byte
	// last ends with the line before that.
	last  []byte
	fresh bool
	// printed runs ahead of progress, which waits while a format looks at the lines to come.
	printed stages.Progress
	// drawn is the width of the live line on the screen, and prompted says that
	// a prompt is there instead.
	drawn    int
	prompted bool
	// yielded says that the command has the terminal, and may be using it.
	yielded, stopped bool
}

// startStatus starts the live line if that is wanted and can be drawn.
func (c *call) startStatus(live bool) *status {
	s := &status{out: c.stderr, start: time.Now(), done: make(chan struct{}), rewrite: c.plugins.Rewrite}
	s.width = func() int {
		width, _, _ := term.GetSize(int(c.stderr.Fd()))
		return width
	}
	canDraw := isTerminal(c.stderr) && os.Getenv("TERM") != "dumb"
	if live && canDraw && !inCI() {
		go s.keepDrawing()
	}
	return s
}

func (s *status) keepDrawing() {
	for ticks := time.Tick(redrawInterval); ; {
		select {
		case <-s.done:
			return
		case <-ticks:
			s.locked(func() { s.redraw(time.Since(s.start)) })
		}
	}
}

func (s *status) locked(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.stopped {
		change()
	}
}

func (s *status) update(progress stages.Progress) { s.locked(func() { s.progress = progress }) }
func (s *status) expect(total int64)              { s.locked(func() { s.total = total }) }

// Write measures the command's output, and watches it for a prompt.
func (s *status) Write(data []byte) (int, error) {
	s.locked(func() {
		s.printed.Bytes += int64(len(data))
		s.printed.Lines += bytes.Count(data, []byte("\n"))
		rest := data
		if end := bytes.LastIndexByte(data, '\n'); end >= 0 {
			s.last = append(append(s.last[:0], s.partial...), data[max(end-maxPrompt, 0):end]...)
			s.partial = s.partial[:0]
			rest = data[end+1:]
		}
		s.partial = append(s.partial, rest[max(len(rest)-maxPrompt, 0):]...)
		s.fresh = true
		s.partial = s.partial[max(len(s.partial)-maxPrompt, 0):]
	})
	return len(data), nil
}

// yield clears the way for a command that is about to use the terminal.
func (s *status) yield() {
	s.locked(func() {
		s.erase()
		s.yielded = true
	})
}

func (s *status) stop() {
	s.locked(func() {
		s.erase()
		s.stopped = true
		close(s.done)
	})
}

func (s *status) line(elapsed time.Duration) string {
	progress := s.progress
	progress.Bytes = max(progress.Bytes, s.printed.Bytes)
	progress.Lines = max(progress.Lines, s.printed.Lines)
	size := words.Size(progress.Bytes)
	if s.total > 0 {
		size += " of " + words.Size(s.total)
	}
	return words.Join(", ", elapsed.Truncate(time.Second).String(), words.Count(progress.Lines, "line")+" ("+size+")", progress.Troubles())
}

func (s *status) redraw(elapsed time.Duration) {
	fresh := s.fresh
	s.fresh = false
	s.prompted = s.prompted && !fresh
	prompt := s.prompt()
	awaitsAnswer := prompt != "" && (s.yielded || looksLikePrompt(prompt))
	switch {
	case s.prompted:
	case awaitsAnswer && !fresh:
		// It stays, with the cursor behind it, until the command goes on.
		s.erase()
		_, _ = io.WriteString(s.out, prompt)
		s.prompted = true
		s.partial = nil
		s.last = nil
	case s.yielded && !fresh:
		s.erase()
	case elapsed >= quietStart:
		text := "pith: " + s.line(elapsed)
		if width := s.width(); width > 0 {
			text = text[:min(len(text), width-1)]
		}
		s.erase()
		_, _ = io.WriteString(s.out, "\r"+text)
		s.drawn = len(text)
	}
}

// prompt returns the unfinished line or, if the command is reading the terminal
// and there is none, the last whole one.
func (s *status) prompt() string {
	text, end := s.partial, ""
	if len(text) == 0 && s.yielded && len(s.last) > 0 {
		text = s.last[bytes.LastIndexByte(s.last, '\n')+1:]
		end = "\n"
	}
	return stages.GroupOptions{Masker: stages.NewMasker(os.Environ()), Rewrite: s.rewrite}.ShownName(string(text)) + end
}

// looksLikePrompt tells a question from a test runner's row of dots.
func looksLikePrompt(text string) bool {
	text = strings.TrimRight(text, " ")
	return text != "" && strings.IndexByte(":?>])", text[len(text)-1]) >= 0
}

// erase uses no escape sequence, so that it works in any console.
func (s *status) erase() {
	if s.drawn > 0 {
		_, _ = io.WriteString(s.out, "\r"+strings.Repeat(" ", s.drawn)+"\r")
		s.drawn = 0
	}
}
