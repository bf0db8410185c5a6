package agents

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/pith/pith/internal/words"
)

// claudeNotice is the most that Claude Code's own notices on stderr come to.
const claudeNotice = 1000

func claude() *Agent {
	return &Agent{
		Name:   "claude",
		layout: claudeLayout,
		hook:   &protocol{event: "PostToolUse", tool: "Bash", limit: 30_000, read: readClaude},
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
	hook := hookEntry{agent: "claude", event: "PostToolUse", matcher: "Bash", timeout: 30}
	l.wiring = []slot{{part: hook, name: "hook", path: filepath.Join(dir, "settings.json")}}
	return l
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
