package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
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
		{part: codexVariable{}, name: "BASH_ENV", path: l.serverFile},
		{part: startupFile("codex"), name: "start-up file", path: filepath.Join(home, strings.TrimPrefix(codexStartup, "$HOME")), isShared: true},
	}
	zshenv := filepath.Join(cmp.Or(os.Getenv("ZDOTDIR"), home), ".zshenv")
	zshLines := slot{part: paragraph(codexZshLines), name: "start-up line", path: zshenv, isShared: true}
	if _, err := exec.LookPath("zsh"); err == nil {
		l.wiring = append(l.wiring, zshLines)
	}
	l.obstacle = cmp.Or(err, keepsBashEnv(filepath.Join(userDir, "config.toml"), l.serverFile))
	l.probe = probeCodex
	if !place.User {
		l.wiringNote = "Codex reads a project's settings only if you trust the project. Each teammate runs `pith init codex` once, for the files in their home."
	}
	return l
}

// keepsBashEnv fails if the wiring would hide a BASH_ENV of the user's own.
func keepsBashEnv(configFiles ...string) error {
	own, source, isKept := os.Getenv("BASH_ENV"), "your environment", os.Getenv("PITH_BASH_ENV") != ""
	for _, path := range configFiles {
		data, _ := os.ReadFile(path) // Planning says what is wrong with a file that it needs.
		variables, _ := codexVariables(string(data))
		isKept = isKept || variables["PITH_BASH_ENV"] != ""
		if value := variables["BASH_ENV"]; value != "" && value != codexStartup {
			own, source = value, path
		}
	}
	if own == "" || own == codexStartup || isKept {
		return nil
	}
	return fmt.Errorf("%s sets BASH_ENV, which pith's would replace; set PITH_BASH_ENV to that file, and pith's reads it first", source)
}

func probeCodex(ctx context.Context, scratch probeDir) (string, error) {
	program := "bash"
	if filepath.Base(os.Getenv("SHELL")) == "zsh" {
		program = os.Getenv("SHELL")
	}
	return scratch.run(ctx, []string{"BASH_ENV=" + codexStartup}, program, "-c", probeLine)
}

// A codexVariable is the BASH_ENV that Codex gives its model's commands, and not its hooks or servers.
type codexVariable struct{}

const (
	codexSetting = `BASH_ENV = "` + codexStartup + `"`
	codexTable   = "[shell_environment_policy.set]\n" + codexSetting + "\n"
)

// codexSplices are the ways to write the setting into a table that is there already.
var codexSplices = []string{"\nset." + codexSetting, "\nshell_environment_policy.set." + codexSetting, "\n" + codexSetting, " " + codexSetting + ",", codexSetting}

func codexVariables(text string) (map[string]string, error) {
	var config struct {
		Policy struct{ Set map[string]string } `toml:"shell_environment_policy"`
	}
	err := parseTOML(text, &config)
	return config.Policy.Set, err
}

// add tries each way at each place where it may fit, and lets the parser say which is right.
func (codexVariable) add(text string) (string, error) {
	variables, err := codexVariables(text)
	value, isSet := variables["BASH_ENV"]
	if err != nil || value == codexStartup {
		return text, err
	}
	if isSet {
		return "", errors.New("it sets BASH_ENV; rename that to PITH_BASH_ENV, which pith's start-up file reads first")
	}
	candidates := []string{appendParagraph(text, codexTable)}
	for _, at := range spliceOffsets(text) {
		for _, splice := range codexSplices {
			candidates = append(candidates, text[:at]+inLineEndsOf(text, splice)+text[at:])
		}
	}
	for _, candidate := range candidates {
		if addsOnlyTheSetting(text, candidate) {
			return candidate, nil
		}
	}
	return "", errors.New("its shell_environment_policy cannot be edited; add " + codexSetting + " to its `set` yourself")
}

// spliceOffsets returns the line ends and the insides of braces where a line names the policy or its `set`.
func spliceOffsets(text string) (offsets []int) {
	start := 0
	for line := range strings.Lines(text) {
		if strings.Contains(line, "shell_environment_policy") || strings.HasPrefix(strings.TrimSpace(line), "set") {
			offsets = append(offsets, start+len(strings.TrimRight(line, "\r\n")))
			if brace := strings.LastIndexByte(line, '{'); brace >= 0 {
				offsets = append(offsets, start+brace+1)
			}
		}
		start += len(line)
	}
	return offsets
}

func (codexVariable) remove(text string) (string, error) {
	variables, err := codexVariables(text)
	if err != nil || variables["BASH_ENV"] != codexStartup {
		return text, err
	}
	withoutTable, _ := paragraph(codexTable).remove(text)
	candidates := []string{withoutTable}
	for _, splice := range append(codexSplices, ", "+codexSetting) {
		candidates = append(candidates, strings.Replace(text, inLineEndsOf(text, splice), "", 1))
	}
	for _, candidate := range candidates {
		if addsOnlyTheSetting(candidate, text) {
			return candidate, nil
		}
	}
	return text, nil // The user has rewritten it, so it is theirs.
}

func addsOnlyTheSetting(before, after string) bool {
	const key = "shell_environment_policy\x00set\x00BASH_ENV\x00"
	had, errBefore := tomlValues(before)
	has, errAfter := tomlValues(after)
	if errBefore != nil || errAfter != nil || had[key] != "" {
		return false
	}
	had[key] = codexStartup
	return maps.Equal(had, has)
}
