package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// geminiProbe is probeLine as Gemini CLI hands it to Bash.
const geminiProbe = "shopt -u promptvars; _bgpids_file=pids\n(\n  trap 'jobs -p > \"$_bgpids_file\"' EXIT\n" +
	probeLine + "\n)\n__code=$?\nexit $__code"

// gemini has no hook. A hook's report would reach the model as an error, which
// Gemini CLI leaves out when it checks later commands for words from untrusted output.
func gemini() *Agent { return &Agent{Name: "gemini", layout: geminiLayout} }

func geminiLayout(place Place) layout {
	l := layout{base: place.Dir, server: jsonServer{comments: true}}
	l.instructionFiles = []string{filepath.Join(l.base, "GEMINI.md")}
	if place.User {
		l.base = cmp.Or(os.Getenv("GEMINI_CLI_HOME"), place.Dir)
		l.instructionFiles = []string{filepath.Join(l.base, ".gemini", "GEMINI.md")}
	}
	dir := filepath.Join(l.base, ".gemini")
	l.serverFile = filepath.Join(dir, "settings.json")
	l.retired = []slot{{part: hookEntry{agent: "gemini", event: "AfterTool", comments: true}, name: "hook", path: l.serverFile}}
	// On Windows its shell is PowerShell, which reads no start-up file.
	if runtime.GOOS == "windows" {
		return l
	}

	startup, envFile := filepath.Join(dir, "pith.sh"), filepath.Join(dir, ".env")
	wiring := []slot{
		{part: startupFile("gemini"), name: "start-up file", path: startup},
		{part: bashEnvLine{startup}, name: "BASH_ENV", path: envFile},
	}
	if !place.User {
		wiring = append(wiring, slot{part: paragraph(geminiIgnored), name: "ignore rules", path: filepath.Join(dir, ".gitignore")})
	}
	if hidden := hiddenEnvFile(envFile, geminiEnvFiles(l.base, place.User)); hidden != "" {
		l.retired = append(l.retired, wiring...)
		l.wiringNote = notWiredNote(envFile, hidden)
		return l
	}
	l.wiring = wiring
	l.wiringNote = "Gemini CLI reads only the nearest .env file. Put any variables of your own for it into " + envFile + "."
	if place.User {
		l.wiringNote = "Gemini CLI reads only the nearest .env file, so in a project that has one, run `pith init gemini` too."
	}
	l.probe = func(ctx context.Context, scratch probeDir) (string, error) {
		return scratch.run(ctx, []string{"BASH_ENV=" + startup}, "bash", "-c", geminiProbe)
	}
	return l
}

const geminiIgnored = "# `pith init gemini` writes these for one machine.\n/.env\n/pith.sh\n"

// geminiEnvFiles lists where Gemini CLI looks for variables. It reads only the first file that it finds.
func geminiEnvFiles(dir string, isUser bool) (paths []string) {
	dirs := []string{dir}
	if !isUser {
		for ; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
			dirs = append(dirs, filepath.Dir(dir))
		}
		home, _ := os.UserHomeDir() // Without one, the folder itself is listed again.
		dirs = append(dirs, cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home, dirs[0]))
	}
	for _, dir := range dirs {
		paths = append(paths, filepath.Join(dir, ".gemini", ".env"), filepath.Join(dir, ".env"))
	}
	return paths
}

// hiddenEnvFile returns the user's file, if any, that Gemini CLI would stop reading because of pith's line in envFile.
func hiddenEnvFile(envFile string, paths []string) string {
	at := slices.IndexFunc(paths, func(path string) bool {
		data, _ := os.ReadFile(path) // What cannot be read holds nothing to lose.
		own, _ := bashEnvLine{}.remove(string(data))
		return strings.TrimSpace(own) != ""
	})
	if at < 0 || paths[at] == envFile {
		return ""
	}
	return paths[at]
}

func notWiredNote(envFile, hidden string) string {
	return fmt.Sprintf("Gemini CLI is told to use `pith run`, because wiring it takes a line in %s,\n"+
		"and it would then stop reading %s. To wire it, create the first file with\n"+
		"what Gemini CLI needs from the second (or just a comment), and run this again.", envFile, hidden)
}

// A bashEnvLine names a start-up file in a .env file.
type bashEnvLine struct{ path string }

const bashEnvStart = "# Hands tests and builds to pith. `pith init gemini -undo` takes it out.\nBASH_ENV="

func (b bashEnvLine) add(text string) (string, error) {
	// Bash expands these in BASH_ENV.
	if strings.ContainsAny(b.path, "$`\\\"\r\n") {
		return "", fmt.Errorf("the path %q cannot be the value of BASH_ENV; use -no-hook", b.path)
	}
	own, _ := b.remove(text)
	if setsBashEnv(own) {
		return "", errors.New("it sets BASH_ENV; rename that to PITH_BASH_ENV, whose file pith's start-up file reads first")
	}
	lines := paragraph(bashEnvStart + `"` + b.path + "\"\n")
	if strings.Contains(text, inLineEndsOf(text, string(lines))) {
		return text, nil
	}
	return lines.add(own)
}

// remove takes the line out whatever its path, since the project may have moved.
func (bashEnvLine) remove(text string) (string, error) {
	before, rest, found := strings.Cut(text, inLineEndsOf(text, bashEnvStart))
	if !found {
		return text, nil
	}
	_, after, _ := strings.Cut(rest, "\n")
	return joinAround(before, after), nil
}

func setsBashEnv(text string) bool {
	for line := range strings.Lines(text) {
		name, _, _ := strings.Cut(line, "=")
		if strings.TrimSpace(strings.TrimPrefix(name, "export ")) == "BASH_ENV" {
			return true
		}
	}
	return false
}
