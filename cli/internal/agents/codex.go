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
	// codexStartup is named in the user's settings even for a project. In the
	// project's it would replace a teammate's own BASH_ENV. Bash expands the variable.
	codexStartup = "$HOME/.config/pith/codex.sh"

	// codexSwitch is set where the start-up file is to act.
	codexSwitch = "USE_PITH"
	codexGuard  = "# The settings of a project that is set up, or else the user's, set this.\n" +
		`if [ -z "${` + codexSwitch + `-}" ]; then return 0; fi` + "\n"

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
	userFile := filepath.Join(userDir, "config.toml")
	l.wiring = []slot{
		{part: codexVariable{"BASH_ENV", codexStartup}, name: "BASH_ENV", path: userFile, isShared: true},
		{part: codexVariable{codexSwitch, "1"}, name: codexSwitch, path: l.serverFile},
		// In the Linux sandbox, an outermost Bash takes itself for a remote shell, and passes over BASH_ENV.
		{part: codexVariable{"SHLVL", "1"}, name: "SHLVL", path: l.serverFile},
		{part: sharedStartupFile("codex", codexGuard), name: "start-up file", path: filepath.Join(home, strings.TrimPrefix(codexStartup, "$HOME")), isShared: true},
	}
	zshenv := filepath.Join(cmp.Or(os.Getenv("ZDOTDIR"), home), ".zshenv")
	zshLines := slot{part: paragraph(codexZshLines), name: "start-up line", path: zshenv, isShared: true}
	if _, err := exec.LookPath("zsh"); err == nil {
		l.wiring = append(l.wiring, zshLines)
	}
	l.obstacle = cmp.Or(err, keepsBashEnv(l.serverFile, userFile))
	l.probe = probeCodex
	if !place.User {
		l.wiringNote = "Codex reads a project's settings only if you trust the project. Each teammate runs `pith init codex` once, for the files in their home."
	}
	return l
}

// keepsBashEnv fails if the wiring would hide a BASH_ENV of the user's own, or be hidden by one in configFile.
func keepsBashEnv(configFile, userFile string) error {
	users, projects := codexVariablesIn(userFile), codexVariablesIn(configFile)
	isOwn := func(path string) bool { return path != "" && path != codexStartup }
	isKept := cmp.Or(os.Getenv("PITH_BASH_ENV"), users["PITH_BASH_ENV"]) != ""
	switch {
	case isOwn(users["BASH_ENV"]):
		return errors.New(userFile + " sets BASH_ENV; rename that to PITH_BASH_ENV, which pith's start-up file reads first")
	case isOwn(projects["BASH_ENV"]):
		return errors.New(configFile + " sets BASH_ENV, which would win over pith's; use -no-hook")
	case isOwn(os.Getenv("BASH_ENV")) && !isKept:
		return errors.New("your environment sets BASH_ENV, which pith's would replace; also set PITH_BASH_ENV to that file, and pith's reads it first")
	}
	return nil
}

func codexVariablesIn(path string) map[string]string {
	data, _ := os.ReadFile(path) // Planning says what is wrong with a file that it needs.
	variables, _ := codexVariables(string(data))
	return variables
}

func probeCodex(ctx context.Context, scratch probeDir) (string, error) {
	program := "bash"
	if filepath.Base(os.Getenv("SHELL")) == "zsh" {
		program = os.Getenv("SHELL")
	}
	return scratch.run(ctx, []string{"BASH_ENV=" + codexStartup, codexSwitch + "=1"}, program, "-c", probeLine)
}
