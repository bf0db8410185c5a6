package agents

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pith/pith/formats/scan"
)

func codex() *Agent {
	return &Agent{
		Name:   "codex",
		layout: codexLayout,
		hook:   &protocol{event: "PostToolUse", tool: "Bash", limit: 9000, read: readCodex},
	}
}

func codexLayout(place Place) layout {
	l := layout{
		base: place.Dir, server: tomlServer{},
		note:       "In Codex's sandbox, `pith run` has references and a history only if its store is among the writable_roots.",
		wiringNote: "Codex runs a new hook only once you have trusted it in /hooks.",
	}
	dir, instructions := filepath.Join(place.Dir, ".codex"), place.Dir
	if place.User {
		if moved := os.Getenv("CODEX_HOME"); moved != "" {
			l.base = moved
			dir = moved
		}
		instructions = dir
	}
	l.instructionFiles = []string{filepath.Join(instructions, "AGENTS.override.md"), filepath.Join(instructions, "AGENTS.md")}
	hook := hookEntry{agent: "codex", event: "PostToolUse", matcher: "Bash", timeout: 30}
	l.wiring = []slot{{part: hook, name: "hook", path: filepath.Join(dir, "hooks.json")}}
	l.serverFile = filepath.Join(dir, "config.toml")
	return l
}

// A codexReply ends the hooks' work on a result, and not the model's turn.
type codexReply struct {
	Continue   bool   `json:"continue"`
	StopReason string `json:"stopReason"`
	Reason     string `json:"reason"`
}

func readCodex(response gjson.Result) (*result, error) {
	caveat := "[pith] exit status unknown, so the command may have failed; `pith run -- COMMAND` shows it\n"
	if scan.Contains(response.Str, " tokens truncated…", " chars truncated…") || strings.HasPrefix(response.Str, "Warning: truncated output") {
		caveat = "[pith] exit status unknown, and Codex had cut out the middle, so failures may be missing; `pith run -- COMMAND` sees all\n"
	}
	return &result{
		output: withoutCodexHeader(response.Str),
		frame:  func(report string) string { return report + caveat },
		reply:  replyWith(func(text string) codexReply { return codexReply{StopReason: "output shortened by pith", Reason: text} }),
	}, nil
}

// withoutCodexHeader keeps Codex's own warning from counting as the command's.
func withoutCodexHeader(text string) string {
	for _, start := range []string{"Warning: truncated output (", "Total output lines: "} {
		if strings.HasPrefix(text, start) {
			_, text, _ = strings.Cut(text, "\n")
			text = strings.TrimPrefix(text, "\n")
		}
	}
	return text
}
