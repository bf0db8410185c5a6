package agents

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pith/pith/cli/internal/shell"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/words"
)

const (
	// claudeNotice is the most that Claude Code's own notices on stderr come to.
	claudeNotice = 1000
	claudeTools  = "Bash|PowerShell"
)

func claude() *Agent {
	return &Agent{
		Name:   "claude",
		layout: claudeLayout,
		hook:   &protocol{event: "PostToolUse", tool: claudeTools, limit: 30_000, read: readClaude, start: startClaude},
	}
}

// claudeLayout creates no CLAUDE.md, since that would hide an AGENTS.md.
func claudeLayout(place Place) layout {
	l := layout{base: place.Dir, server: jsonServer{}}
	dir := filepath.Join(place.Dir, ".claude")
	l.serverFile = filepath.Join(place.Dir, ".mcp.json")
	if place.User {
		l.serverFile = filepath.Join(place.Dir, ".claude.json")
		if moved := os.Getenv("CLAUDE_CONFIG_DIR"); moved != "" {
			l.base = moved
			dir = moved
			l.serverFile = filepath.Join(moved, ".claude.json")
		}
	} else {
		l.instructionFiles = []string{filepath.Join(place.Dir, "CLAUDE.md")}
	}
	l.instructionFiles = append(l.instructionFiles, filepath.Join(dir, "CLAUDE.md"), filepath.Join(dir, "rules", "pith.md"))
	settings := filepath.Join(dir, "settings.json")
	l.wiring = []slot{
		{part: hookEntry{agent: "claude", event: sessionStart, timeout: 30}, name: "SessionStart hook", path: settings},
		// This one gets what the shell's wiring leaves, such as a log, but only from a command that succeeds.
		{part: hookEntry{agent: "claude", event: "PostToolUse", matcher: claudeTools, timeout: 30}, name: "PostToolUse hook", path: settings},
	}
	l.needsRun = runtime.GOOS == "windows"
	if !l.needsRun {
		l.probe = probeClaude
		l.wiringNote = "The wiring takes effect in Claude Code's next session."
	}
	return l
}

// startClaude adds the hand-over to the script that Claude Code puts before each of its model's
// commands, once it has checked them. A shell prefix would also wrap hooks and servers, and need a path.
func startClaude() error {
	path := os.Getenv("CLAUDE_ENV_FILE")
	if path == "" || runtime.GOOS == "windows" {
		return errors.New("there is no script for the session's shell")
	}
	lines := handOver("claude")
	script, _ := os.ReadFile(path) // Only a session that is resumed has one.
	if strings.Contains(string(script), lines) {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n" + lines)
	return errors.Join(err, file.Close())
}

func probeClaude(ctx context.Context, scratch probeDir) (string, error) {
	path := filepath.Join(string(scratch), "session.sh")
	hook := scratch.command(ctx, []string{"CLAUDE_ENV_FILE=" + path}, "pith", "hook", "claude")
	hook.Stdin = strings.NewReader(`{"hook_event_name":"` + sessionStart + `"}`)
	if err := hook.Run(); err != nil {
		return "", err
	}
	script, _ := os.ReadFile(path) // Without it, the output comes back as it was.
	line := string(script) + "eval " + probeLine + " < /dev/null && pwd -P >| cwd"
	program, err := shell.Find(line)
	if err != nil {
		return "", err
	}
	return scratch.run(ctx, nil, program, "-c", line)
}

type claudeReply struct {
	Specific struct {
		Event  string                     `json:"hookEventName"`
		Output map[string]json.RawMessage `json:"updatedToolOutput"`
	} `json:"hookSpecificOutput"`
}

func readClaude(response gjson.Result) (*result, error) {
	fields := response.Map()
	if fields["interrupted"].Bool() || fields["isImage"].Bool() || fields["backgroundTaskId"].Str != "" {
		return nil, errors.New("the command has not run to its end, or printed an image")
	}
	r := &result{output: fields["stdout"].Str, file: fields["persistedOutputPath"].Str, frame: func(report string) string { return report }}
	if r.file != "" {
		// A file that is capped lacks the end, where the failures are.
		if info, err := os.Stat(r.file); err != nil || !info.Mode().IsRegular() || info.Size() < fields["persistedOutputSize"].Int() {
			return nil, errors.New("the whole output is not there to read")
		}
	}
	if r.file == "" && scan.Contains(r.output, " lines truncated] ...", " characters truncated] ...", "... [output truncated") {
		return nil, errors.New("the output has been cut")
	}
	// The event is for commands that succeed, and for the few whose status of 1
	// means something else.
	if fields["returnCodeInterpretation"].Str == "" {
		r.exit = new(0)
	}
	kept := map[string]json.RawMessage{"stderr": []byte(`""`), "interrupted": []byte("false"), "isImage": []byte("false")}
	if stderr := fields["stderr"].Str; len(stderr) > claudeNotice && r.file == "" {
		r.output = words.Join("\n", r.output, stderr)
		delete(fields, "stderr")
	}
	// With the last two, the model would get a preview of the file instead.
	for _, name := range []string{"stdout", "persistedOutputPath", "persistedOutputSize"} {
		delete(fields, name)
	}
	r.reply = replyWith(func(text string) (reply claudeReply) {
		for name, field := range fields {
			kept[name] = []byte(field.Raw)
		}
		kept["stdout"] = gjson.AppendJSONString(nil, text)
		reply.Specific.Event = "PostToolUse"
		reply.Specific.Output = kept
		return reply
	})
	return r, nil
}
