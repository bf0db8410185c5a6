package action

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pith/pith/internal/secrets"
)

const (
	// maxLine bounds memory. A longer line is left out whole, since GitHub would not mask a secret that is cut.
	maxLine = 1 << 20
	// groupSize is how many bytes of output end a group before its time.
	groupSize = 512 << 10
	// A group holds the output of half the time that has passed, within these bounds.
	shortestGroup = 10 * time.Second
	longestGroup  = time.Minute
)

// A teeMode says how the raw output reaches the log.
type teeMode string

const (
	teeOff teeMode = "false"
	// teeGroups gives the runner many lines in one command, out of sight of problem matchers.
	teeGroups teeMode = "true"
	// teeLive gives it each line as it comes, which alone GitHub shows whole while the step runs.
	teeLive teeMode = "live"
)

func (m *teeMode) set(text string) error {
	if text == string(teeLive) {
		*m = teeLive
		return nil
	}
	isOn, err := strconv.ParseBool(text)
	if err != nil {
		return errors.New("not true, false or live")
	}
	*m = teeMode(strconv.FormatBool(isOn))
	return nil
}

// An outputLog is written the command's output. It hands the secrets that the output
// declares to the runner at once, and the numbered lines in folded groups.
type outputLog struct {
	runner *Runner
	mode   teeMode
	done   chan struct{}

	mutex sync.Mutex
	// partial is the unfinished line, or its end if isTooLong is set.
	partial   []byte
	isTooLong bool
	// number is that of the unfinished line, as references count. isNumberUsed says that a part of it has ended at a carriage return.
	number       int
	isNumberUsed bool
	// group holds the lines from first to last, which the runner has not been given yet.
	group       strings.Builder
	first, last int
}

func startOutputLog(runner *Runner, mode teeMode) *outputLog {
	l := &outputLog{runner: runner, mode: mode, done: make(chan struct{}), number: 1}
	if mode == teeLive {
		runner.command("group", "Output")
		runner.stopCommands()
	}
	go l.keepFlushing()
	return l
}

func (l *outputLog) keepFlushing() {
	for start := time.Now(); ; {
		select {
		case <-l.done:
			return
		case <-time.After(min(max(time.Since(start)/2, shortestGroup), longestGroup)):
			l.mutex.Lock()
			l.flush()
			l.mutex.Unlock()
		}
	}
}

// Write ends a line where the runner would: at a carriage return too.
func (l *outputLog) Write(data []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	rest := data
	for {
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			l.hold(rest)
			return len(data), nil
		}
		l.hold(rest[:end])
		isLineFeed := rest[end] == '\n'
		if len(l.partial) > 0 || isLineFeed && !l.isNumberUsed {
			l.endLine()
		}
		if isLineFeed {
			l.number++
			l.isNumberUsed = false
		}
		rest = rest[end+1:]
	}
}

func (l *outputLog) hold(data []byte) {
	l.partial = append(l.partial, data...)
	if len(l.partial) > maxLine {
		l.isTooLong = true
		l.partial = bytes.Clone(l.partial[len(l.partial)-maxLine/2:]) // The end may still declare a secret.
	}
}

func (l *outputLog) endLine() {
	text := string(l.partial)
	command, isCommand := secrets.FindCommand(text)
	if isCommand && command.IsMask() {
		l.runner.addMask(command.Value)
	}
	switch {
	case l.isTooLong:
		text = "[pith] a line of over 1 MB is left out"
	case isCommand && isUnlogged(command):
		text = command.Head + secrets.Masked
	}
	l.partial = l.partial[:0]
	l.isTooLong = false
	l.isNumberUsed = true
	numbered := fmt.Sprintf("L%-6d %s", l.number, text)
	switch l.mode {
	case teeGroups:
		l.add(numbered)
	case teeLive:
		l.runner.print(numbered + "\n")
	case teeOff:
	}
}

// isUnlogged reports whether the log of a plain step would not have the command's value.
func isUnlogged(command secrets.Command) bool {
	switch command.Name {
	case "set-output", "save-state", "set-env", "debug":
		return true
	}
	return command.IsMask()
}

func (l *outputLog) add(text string) {
	if l.group.Len() == 0 {
		l.first = l.number
	}
	l.last = l.number
	l.group.WriteString("\n" + text)
	if l.group.Len() >= groupSize {
		l.flush()
	}
}

func (l *outputLog) flush() {
	if l.group.Len() == 0 {
		return
	}
	l.runner.fold(fmt.Sprintf("Output, L%d-%d%s", l.first, l.last, l.group.String()))
	l.group.Reset()
}

// close hands over what is left.
func (l *outputLog) close() {
	close(l.done)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.partial) > 0 {
		l.endLine()
	}
	l.flush()
	if l.mode == teeLive {
		l.runner.resumeCommands()
		l.runner.command("endgroup", "")
	}
}
