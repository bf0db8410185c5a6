package usage

import (
	"cmp"
	"os"
	"strings"
)

const (
	// defaultLimit stands for a reader that pith does not know. It is in the middle of the agents' limits.
	defaultLimit = 30_000
	// previewSize is what Claude Code shows of an output that it moves to a file. Copilot CLI is taken to do the same.
	previewSize = 2_000
)

// A limit is how much of a command's output an agent shows its model.
type limit struct {
	// agent is part of every name that the agent goes by, and variable is set for the commands that it runs.
	agent, variable string
	// bytes is the most that is shown whole. If preview is set, only that much is shown of a longer output.
	bytes, preview int64
	// failedBytes, if set, takes the place of both for a command that fails.
	failedBytes int64
	// lines is 0 if they are not counted.
	lines int64
}

var limits = []limit{
	{agent: "claude", variable: "CLAUDECODE", bytes: 30_000, preview: previewSize, failedBytes: 10_000},
	{agent: "codex", variable: "CODEX_THREAD_ID", bytes: 40_000}, // It allows 10,000 tokens of four bytes.
	{agent: "gemini", variable: "GEMINI_CLI", bytes: 40_000},
	{agent: "opencode", variable: "OPENCODE", bytes: 50 << 10, lines: 2_000},
	{agent: "copilot", variable: "COPILOT_CLI", bytes: 20 << 10, preview: previewSize},
}

// limitOf goes by an agent's name, such as "claude" or "claude-code", and else by the environment.
func limitOf(name string) limit {
	for _, l := range limits {
		if strings.Contains(strings.ToLower(name), l.agent) {
			return l
		}
	}
	for _, l := range limits {
		if os.Getenv(l.variable) != "" {
			return l
		}
	}
	return limit{bytes: defaultLimit}
}

// IsUnderAgent reports whether a coding agent started this process, going by the variables that agents set.
func IsUnderAgent() bool { return limitOf("").agent != "" || os.Getenv("CURSOR_AGENT") != "" }

// An output is the measure of what a command printed.
type output struct {
	bytes, lines int64
	failed       bool
}

// shown returns how many bytes of an output reach the model.
func (l limit) shown(o output) int64 {
	switch {
	case o.failed && l.failedBytes > 0:
		return min(o.bytes, l.failedBytes)
	case l.lines > 0 && o.lines > l.lines:
		// The lines are taken to be of one length.
		return min(o.bytes*l.lines/o.lines, l.bytes)
	case o.bytes > l.bytes:
		return cmp.Or(l.preview, l.bytes)
	}
	return o.bytes
}
