package shell

import (
	"os"
	"os/exec"
	"strings"
)

// Find returns the shell for a line whose caller names none: the one that the
// line was written for, or else the user's if it reads such lines, or else Bash or sh.
func Find(line string) (path string, err error) {
	candidates := []string{"bash", "sh"}
	switch {
	// The name of the file that holds the aliases and functions of Claude Code's shell gives that shell away.
	case strings.Contains(line, "snapshot-zsh-"):
		candidates = []string{"zsh"}
	case strings.Contains(line, "snapshot-bash-"):
		candidates = []string{"bash"}
	case Program([]string{os.Getenv("SHELL")}) == "zsh":
		candidates = []string{"zsh", "bash", "sh"}
	}
	for _, name := range candidates {
		path, err = exec.LookPath(preferred(name))
		if err == nil {
			break
		}
	}
	return path, err
}

// preferred returns the user's own build of a shell, which may be newer than the one on the PATH.
func preferred(name string) string {
	for _, variable := range []string{"CLAUDE_CODE_SHELL", "SHELL"} {
		path := os.Getenv(variable)
		if _, err := os.Stat(path); err == nil && Program([]string{path}) == name {
			return path
		}
	}
	return name
}
