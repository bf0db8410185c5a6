package agents

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	// codexStartup is in the user's home even for a project, whose settings can name no path
	// of their own. Bash expands the variable, and passes over a file that a teammate lacks.
	codexStartup = "$HOME/.config/pith/codex.sh"

	// codexZshLines stand in for BASH_ENV, which zsh does not read.
	codexZshLines = "# Added by `pith init codex`. It acts only in the shells that Codex starts.\n" +
		`if [ "${BASH_ENV-}" = '` + codexStartup + `' ] && [ -r "` + codexStartup + `" ]; then . "` + codexStartup + `"; fi` + "\n"
)

func codex() *Agent { return &Agent{Name: "codex", layout: codexLayout} }

func codexLayout(place Place) layout {
	home, err := os.UserHomeDir()
	userDir := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	l := layout{base: place.Dir, server: tomlServer{}}
	dir, instructions := filepath.Join(place.Dir, ".codex"), place.Dir
	if place.User {
		l.base = cmp.Or(os.Getenv("CODEX_HOME"), place.Dir)
		dir = userDir
		instructions = userDir
	}
	l.instructionFiles = []string{filepath.Join(instructions, "AGENTS.override.md"), filepath.Join(instructions, "AGENTS.md")}
	l.serverFile = filepath.Join(dir, "config.toml")
	// It saw output with its middle cut out, and no exit status.
	l.retired = []slot{{part: hookEntry{agent: "codex", event: "PostToolUse"}, name: "hook", path: filepath.Join(dir, "hooks.json")}}
	if runtime.GOOS == "windows" {
		return l // Codex runs PowerShell there.
	}
	l.wiring = []slot{
		{part: codexVariable{"BASH_ENV", codexStartup}, name: "BASH_ENV", path: l.serverFile},
		// In the Linux sandbox, an outermost Bash takes itself for a remote shell, and passes over BASH_ENV.
		{part: codexVariable{"SHLVL", "1"}, name: "SHLVL", path: l.serverFile},
		{part: startupFile("codex"), name: "start-up file", path: filepath.Join(home, strings.TrimPrefix(codexStartup, "$HOME")), isShared: true},
	}
	zshenv := filepath.Join(cmp.Or(os.Getenv("ZDOTDIR"), home), ".zshenv")
	zshLines := slot{part: paragraph(codexZshLines), name: "start-up line", path: zshenv, isShared: true}
	if _, err := exec.LookPath("zsh"); err == nil {
		l.wiring = append(l.wiring, zshLines)
	}
	l.obstacle = cmp.Or(err, keepsBashEnv(l.serverFile, filepath.Join(userDir, "config.toml")))
	l.probe = probeCodex
	if !place.User {
		l.wiringNote = "Codex reads a project's settings only if you trust the project. Each teammate runs `pith init codex` once, for the files in their home."
	}
	return l
}

// keepsBashEnv fails if the wiring in configFile would hide a BASH_ENV of the user's own.
func keepsBashEnv(configFile, userFile string) error {
	own, source := os.Getenv("BASH_ENV"), "your environment"
	isKept := os.Getenv("PITH_BASH_ENV") != ""
	for _, path := range []string{userFile, configFile} {
		data, _ := os.ReadFile(path) // Planning says what is wrong with a file that it needs.
		set, _ := codexVariables(string(data))
		isKept = isKept || set["PITH_BASH_ENV"] != ""
		if set["BASH_ENV"] == "" || set["BASH_ENV"] == codexStartup {
			continue
		}
		if path == configFile {
			return errors.New(path + " sets BASH_ENV; rename that to PITH_BASH_ENV, which pith's start-up file reads first")
		}
		own = set["BASH_ENV"]
		source = path
	}
	if own == "" || own == codexStartup || isKept {
		return nil
	}
	return errors.New(source + " sets BASH_ENV, which pith's would replace; also set PITH_BASH_ENV to that file, and pith's reads it first")
}

func probeCodex(ctx context.Context, scratch probeDir) (string, error) {
	program := "bash"
	if filepath.Base(os.Getenv("SHELL")) == "zsh" {
		program = os.Getenv("SHELL")
	}
	return scratch.run(ctx, []string{"BASH_ENV=" + codexStartup}, program, "-c", probeLine)
}
