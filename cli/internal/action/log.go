package action

import (
	"bytes"
	"strings"
	"sync"

	"github.com/pith/pith/internal/secrets"
)

// maxHeld is how much of a line waits for its end, in case it declares a secret.
const maxHeld = 1 << 20

// An outputLog is written the command's output. It hands the secrets that the output
// declares to the runner, and streams the lines to a folded group if isShown is set.
type outputLog struct {
	runner  *Runner
	isShown bool
	// rewrite is a program's own hook, or nil.
	rewrite func(string) string

	mutex sync.Mutex
	// held is the lines that have not been printed, and the unfinished one starts at lineStart.
	held      []byte
	lineStart int
}

func startOutputLog(runner *Runner, isShown bool, rewrite func(string) string) *outputLog {
	if isShown {
		runner.command("group", "Output")
		runner.stopCommands()
	}
	return &outputLog{runner: runner, isShown: isShown, rewrite: rewrite}
}

// Write ends a line where the runner would: at a carriage return too.
func (l *outputLog) Write(data []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	rest := data
	for end := bytes.IndexAny(rest, "\r\n"); end >= 0; end = bytes.IndexAny(rest, "\r\n") {
		l.held = append(l.held, rest[:end]...)
		l.endLine(rest[end])
		rest = rest[end+1:]
	}
	l.held = append(l.held, rest...)
	if len(l.held)-l.lineStart > maxHeld {
		l.lineStart = len(l.held) - maxHeld/2 // The end may still declare a secret.
	}
	l.flush()
	return len(data), nil
}

func (l *outputLog) endLine(lineEnd byte) {
	command, _ := secrets.FindCommand(string(l.held[l.lineStart:]))
	if !command.IsMask() {
		l.held = append(l.held, lineEnd)
		l.lineStart = len(l.held)
		return
	}
	// The line is printed before the runner knows the secret, and so without its text.
	l.held = append(l.held[:l.lineStart], "::add-mask::"+secrets.Masked+"\n"...)
	l.lineStart = len(l.held)
	l.flush()
	l.runner.addMask(command.Value)
}

// flush prints what stands before the unfinished line.
func (l *outputLog) flush() {
	if l.isShown && l.lineStart > 0 {
		l.runner.print(l.rewritten(string(l.held[:l.lineStart])))
	}
	l.held = append(l.held[:0], l.held[l.lineStart:]...)
	l.lineStart = 0
}

// rewritten hides what the hook hides in the report, which stands in the same log.
func (l *outputLog) rewritten(text string) string {
	if l.rewrite == nil {
		return text
	}
	var shown strings.Builder
	for line := range strings.Lines(text) {
		body := strings.TrimRight(line, "\r\n")
		shown.WriteString(l.rewrite(body) + line[len(body):])
	}
	return shown.String()
}

// close hands over what is left.
func (l *outputLog) close() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.held) > 0 {
		l.endLine('\n')
	}
	l.flush()
	if l.isShown {
		l.runner.resumeCommands()
		l.runner.command("endgroup", "")
	}
}
