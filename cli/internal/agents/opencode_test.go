//go:build unix

package agents

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestOpenCodeIsToldOfItsInstructions(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", "")
	got := roundTrip(t, "opencode", Place{Dir: scratch(t, files{".opencode/opencode.jsonc": `{"instructions": ["a.md"] /* ours */}`})})
	mustHold(t, got[".opencode/opencode.jsonc"], `["a.md",".opencode/pith.md"]`, `"mcp": {"pith":{"type":"local","command":["pith","mcp"]}}`)
	mustHold(t, got[".opencode/pith.md"], wiredText)

	got = roundTrip(t, "opencode", Place{Dir: scratch(t, nil), User: true})
	mustHold(t, got[".config/opencode/opencode.json"], `"~/.config/opencode/pith.md"`)
	mustHold(t, got[".config/opencode/plugins/pith.js"], ownMark)
}

// openCodeHost plays OpenCode: it runs a line for the model or for the user, with two copies of the plugin loaded.
const openCodeHost = `
import { execFileSync } from "node:child_process"
import { Pith } from "./plugin.mjs"
const [shell, caller, line] = process.argv.slice(2)
const env = {}
for (const hooks of [await Pith(), await Pith()]) {
  if (caller === "model") await hooks["tool.execute.before"]({ tool: "bash", callID: "1" })
  await hooks["shell.env"]({ callID: "1" }, { env })
}
execFileSync(shell, ["-c", line], { env: { ...process.env, ...env }, stdio: "inherit" })
`

// standInPith takes lines that start with "make".
const standInPith = `#!/bin/sh
for line; do :; done
case $line in make*) echo "pith got $line" ;; *) exit 1 ;; esac
`

func TestOpenCodePlugin(t *testing.T) {
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			node, nodeErr := exec.LookPath("node")
			shellPath, shellErr := exec.LookPath(shell)
			if nodeErr != nil || shellErr != nil {
				t.Skip("needs node and " + shell)
			}
			const own = "MINE=kept; make() { echo raw; }\n"
			dir := scratch(t, files{"plugin.mjs": openCodePluginFile().text, "host.mjs": openCodeHost, ".zshenv": own, "own.sh": own})
			writeProgram(t, filepath.Join(dir, "bin", "pith"), standInPith)
			for _, c := range []struct{ name, caller, line, variable, want string }{
				{"a build", "model", "make", "A=", "pith got make\n"},
				{"the user's start-up file", "model", "echo $MINE", "A=", "kept\n"},
				{"the user's own command", "user", "make", "A=", "raw\n"},
				{"no pith", "model", "make", "PATH=" + dir, "raw\n"},
				{"no place for its files", "model", "make", "XDG_CACHE_HOME=" + filepath.Join(dir, "own.sh"), "raw\n"},
			} {
				command := exec.CommandContext(t.Context(), node, "host.mjs", shellPath, c.caller, c.line)
				command.Dir = dir
				command.Env = []string{"HOME=" + dir, "PATH=" + filepath.Join(dir, "bin"), "BASH_ENV=" + filepath.Join(dir, "own.sh"), c.variable}
				if got, err := command.CombinedOutput(); string(got) != c.want {
					t.Errorf("%s: got %q (%v), want %q", c.name, got, err, c.want)
				}
			}
		})
	}
}

func writeProgram(t *testing.T, path, text string) {
	t.Helper()
	write(t, path, text)
	if err := os.Chmod(path, 0o700); err != nil {
		t.Fatal(err)
	}
}
