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

	"github.com/pith/pith/internal/project"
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

	home, err := os.UserHomeDir()
	l.obstacle = err
	l.wireGemini(place, cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home))
	return l
}

const (
	// geminiSwitch is a file in the .gemini folder of a project, or of the user, where the start-up file is to act.
	geminiSwitch     = "pith.on"
	geminiSwitchText = ownMark + ". Where this file is, Gemini CLI's tests and builds go through pith.\n"
	geminiGuard      = `# It acts in a project that is set up, or everywhere if the user is.
pith_dir=$PWD
while [[ $pith_dir == */* && ! -e $pith_dir/.gemini/pith.on ]]; do pith_dir=${pith_dir%/*}; done
if [[ $pith_dir != */* && ! -e ${BASH_SOURCE%/*}/pith.on ]]; then
	unset pith_dir
	return 0
fi
unset pith_dir
`
	geminiIgnored = "# `pith init gemini` adds a line for one machine to this file.\n/.env\n"
)

// wireGemini creates no .env file in a project. Gemini CLI reads only the nearest
// one, so that file would hide any that the project gets later.
func (l *layout) wireGemini(place Place, home string) {
	dir := filepath.Join(l.base, ".gemini")
	startup := filepath.Join(home, ".gemini", "pith.sh")
	userFile, ownEnvFile := filepath.Join(home, ".gemini", ".env"), filepath.Join(dir, ".env")
	switchFile := slot{part: ownFile{geminiSwitchText}, name: "switch", path: filepath.Join(dir, geminiSwitch)}
	startupFile := slot{part: sharedStartupFile("gemini", geminiGuard), name: "start-up file", path: startup, isShared: true}
	userLine := slot{part: bashEnvLine{startup}, name: "BASH_ENV", path: userFile, isShared: true}

	read := geminiEnvFile(l.base, home)
	switch read {
	case "", userFile:
		l.wiring = []slot{switchFile, startupFile, userLine}
	case ownEnvFile:
		l.wiring = []slot{
			switchFile, startupFile,
			{part: bashEnvLine{startup}, name: "project's BASH_ENV", path: ownEnvFile},
			{part: paragraph(geminiIgnored), name: "ignore rule", path: filepath.Join(dir, ".gitignore")},
		}
	default:
		l.retired = append(l.retired, switchFile)
		l.wiringNote = notWiredNote(ownEnvFile, read)
		if place.User {
			l.retired = append(l.retired, startupFile, userLine)
			return
		}
		if read == geminiEnvFile(home, home) {
			l.retired = append(l.retired, userLine) // It hides that file.
		}
		l.hiddenBy = read
		return
	}

	l.wiringNote = "Each teammate runs `pith init gemini` once, for the files in their home. Run it again if the project gets a .env file."
	if place.User {
		l.wiringNote = "Gemini CLI reads only the nearest .env file, so in a project that has one, run `pith init gemini` too."
		here, _ := os.Getwd() // Without it, only the home directory is searched.
		if readHere := geminiEnvFile(here, home); readHere != userFile {
			l.hiddenBy = readHere
		}
	}
	l.probe = func(ctx context.Context, scratch probeDir) (string, error) {
		return probeGemini(ctx, scratch, startup)
	}
}

func probeGemini(ctx context.Context, scratch probeDir, startup string) (string, error) {
	dir := filepath.Join(string(scratch), ".gemini")
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, geminiSwitch), nil, 0o600)); err != nil {
		return "", err
	}
	return scratch.run(ctx, []string{"BASH_ENV=" + startup}, "bash", "-c", geminiProbe)
}

// geminiEnvFile returns the one file of variables, if any, that Gemini CLI reads when
// it starts in dir. It passes over the user's file if that has nothing but pith's line.
func geminiEnvFile(dir, home string) string {
	dirs := slices.Collect(project.Ancestors(dir))
	userFile := filepath.Join(home, ".gemini", ".env")
	for _, dir := range append(dirs, home) {
		for _, path := range []string{filepath.Join(dir, ".gemini", ".env"), filepath.Join(dir, ".env")} {
			data, err := os.ReadFile(path)
			own, _ := bashEnvLine{}.remove(string(data))
			isPiths := path == userFile && strings.TrimSpace(own) == ""
			if err == nil && !isPiths {
				return path
			}
		}
	}
	return ""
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
