package action

import (
	"os"
	"path/filepath"
	"strings"
)

// A matcher is a problem matcher that one of GitHub's setup actions adds to a job.
type matcher struct {
	// file is its definition, within the action's folder.
	owner, action, file string
}

func setupMatchers() []matcher {
	return []matcher{
		{"go", "setup-go", "matchers.json"},
		{"tsc", "setup-node", ".github/tsc.json"},
		{"eslint-stylish", "setup-node", ".github/eslint-stylish.json"},
		{"eslint-compact", "setup-node", ".github/eslint-compact.json"},
		{"python", "setup-python", ".github/python.json"},
		{"java", "setup-java", ".github/java.json"},
		{"csc", "setup-dotnet", ".github/csc.json"},
	}
}

// removeMatchers keeps the matchers from the output and the report, as "::stop-commands::"
// does not. The runner ignores an owner that it does not know.
func (r *Runner) removeMatchers() {
	for _, m := range setupMatchers() {
		r.command("remove-matcher owner="+m.owner, "")
	}
}

// restoreMatchers adds those of the job's setup actions again, for its later steps.
func (r *Runner) restoreMatchers() {
	for _, m := range setupMatchers() {
		if file := r.fileOf(m); file != "" {
			r.command("add-matcher", file)
		}
	}
}

// fileOf returns "" unless the job uses the matcher's action. A step cannot ask for the
// matchers, but the runner downloads the job's actions into a folder beside its temporary one.
func (r *Runner) fileOf(m matcher) string {
	// Every job has setup-go there, since action.yml names it.
	isGoSetUp := strings.Contains(os.Getenv("PATH"), filepath.Join(os.Getenv("RUNNER_TOOL_CACHE"), "go")+string(filepath.Separator))
	if m.action == "setup-go" && !isGoSetUp {
		return ""
	}
	folder := filepath.Join(filepath.Dir(r.temp), "_actions", "actions", m.action)
	versions, _ := os.ReadDir(folder) // A folder that is missing has none.
	for _, version := range versions {
		file := filepath.Join(folder, version.Name(), filepath.FromSlash(m.file))
		if _, err := os.Stat(file); err == nil {
			return file
		}
	}
	return ""
}
