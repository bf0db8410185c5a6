package action_test

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"

	"github.com/pith/pith/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"pith": func() { os.Exit(cli.Main()) }})
}

type values map[string]string

// manifest is action.yml.
type manifest struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

type step struct {
	ID, If, Uses, Run string
	Dir               string `yaml:"working-directory"`
	Env, With         values
}

func readManifest(t *testing.T) (m manifest) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(read(t, "../../../action.yml")), &m); err != nil {
		t.Fatal(err)
	}
	return m
}

// A repository runs jobs as GitHub would, with bash for the scripts and a
// stand-in for the cache and artifact actions.
type repository struct {
	*testing.T
	bash, workspace, temp, path string
	// github holds more of that context, and env more of the runner's variables.
	github values
	env    []string
	// caches are in the order of their saving.
	caches []cache
	// artifacts holds what was uploaded, by name.
	artifacts values
}

type cache struct{ key, path, copy string }

func newRepository(t *testing.T) *repository {
	t.Helper()
	t.Parallel()
	return newSerialRepository(t)
}

// newSerialRepository is for a test that sets variables.
func newSerialRepository(t *testing.T) *repository {
	t.Helper()
	bash, err := exec.LookPath("bash")
	if err != nil || strings.Contains(strings.ToLower(bash), "system32") {
		t.Skip("no bash")
	}
	r := &repository{T: t, bash: bash, workspace: t.TempDir(), temp: t.TempDir(), path: os.Getenv("PATH"), artifacts: values{}}
	r.write(".git/config", "[remote \"origin\"]\nurl = https://example.com/shop.git\n")
	return r
}

func (r *repository) write(name, text string) {
	r.Helper()
	path := filepath.Join(r.workspace, name)
	r.check(os.MkdirAll(filepath.Dir(path), 0o700))
	r.check(os.WriteFile(path, []byte(text), 0o700))
}

func (r *repository) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// A job is one use of the Action on a fresh machine.
type job struct {
	*repository
	// context holds what expressions can name: "inputs.run".
	context, outputs values
	runnerModel
	summary string
	used    []string
	status  int
}

func (r *repository) run(inputs values) *job {
	r.Helper()
	r.check(errors.Join(os.RemoveAll(r.temp), os.Mkdir(r.temp, 0o700)))
	m, j := readManifest(r.T), &job{repository: r, context: values{"github.job": "test", "strategy.job-index": "0"}, outputs: values{}}
	j.removed = map[string]bool{}
	for name, value := range r.github {
		j.context["github."+name] = value
	}
	for name, input := range m.Inputs {
		j.context["inputs."+name] = j.expand(input.Default)
	}
	for name, value := range inputs {
		if _, ok := m.Inputs[name]; !ok {
			r.Fatalf("no input %s", name)
		}
		j.context["inputs."+name] = value
	}
	for _, s := range m.Runs.Steps {
		stopped := j.status != 0 && !strings.Contains(s.If, "always()")
		unwanted := s.If != "" && j.evaluate(s.If) == ""
		if stopped || unwanted {
			continue
		}
		if s.Uses != "" {
			j.use(s)
		} else {
			j.script(s)
		}
	}
	for name, output := range m.Outputs {
		j.outputs[name] = j.expand(output.Value)
	}
	return j
}

func (j *job) expand(text string) string {
	return regexp.MustCompile(`\$\{\{.*?\}\}`).ReplaceAllStringFunc(text, func(found string) string { return j.evaluate(found[3 : len(found)-2]) })
}

// evaluate knows the operators that action.yml uses. False is "".
func (j *job) evaluate(expression string) string {
	for _, operator := range []string{"||", "&&", "==", "!="} {
		left, right, ok := strings.Cut(expression, operator)
		if !ok {
			continue
		}
		switch a, b := j.evaluate(left), j.evaluate(right); {
		case operator == "||":
			return cmp.Or(a, b)
		case operator == "&&" && a != "" && b != "", operator == "==" && a == b, operator == "!=" && a != b:
			return "true"
		}
		return ""
	}
	expression = strings.TrimSpace(expression)
	if expression == "always()" || expression[0] == '\'' {
		return strings.Trim(expression, "'")
	}
	return j.context[expression]
}

func (j *job) use(s step) {
	name, _, _ := strings.Cut(s.Uses, "@")
	j.used = append(j.used, name)
	key, path := j.expand(s.With["key"]), j.expand(s.With["path"])
	switch name {
	case "actions/upload-artifact":
		artifact := filepath.Base(path)
		if j.artifacts[artifact] != "" || s.With["archive"] != "false" {
			j.Errorf("the name %s is taken, or would not be the artifact's", artifact)
		}
		j.artifacts[artifact] = read(j.T, path)
		j.context["steps."+s.ID+".outputs.artifact-url"] = "https://example.com/artifacts/" + artifact
	case "actions/cache/save":
		if slices.ContainsFunc(j.caches, func(c cache) bool { return c.key == key }) {
			j.Errorf("the key %s is taken", key)
		}
		saved := cache{key, path, j.TempDir()}
		j.check(os.CopyFS(saved.copy, os.DirFS(path)))
		j.caches = append(j.caches, saved)
	case "actions/cache/restore":
		for _, saved := range slices.Backward(j.caches) {
			if saved.path == path && strings.HasPrefix(saved.key, j.expand(s.With["restore-keys"])) {
				j.check(os.CopyFS(path, os.DirFS(saved.copy)))
				return
			}
		}
	}
}

func (j *job) script(s step) {
	dir := j.TempDir()
	action, err := filepath.Abs("../../..")
	j.check(err)
	cmd := exec.Command(j.bash, "--noprofile", "--norc", "-eo", "pipefail", filepath.Join(dir, "step.sh"))
	j.check(os.WriteFile(cmd.Args[len(cmd.Args)-1], []byte(j.expand(s.Run)), 0o600))
	cmd.Dir = filepath.Join(j.workspace, j.expand(s.Dir))
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "PITH_") })
	cmd.Env = append(cmd.Env, "CI=true", "PATH="+j.path, "RUNNER_TEMP="+j.temp, "GITHUB_WORKSPACE="+j.workspace, "GITHUB_ACTION_PATH="+action)
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "AppData", "LocalAppData"} {
		cmd.Env = append(cmd.Env, name+"="+dir)
	}
	for _, name := range []string{"GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_PATH"} {
		j.check(os.WriteFile(filepath.Join(dir, name), nil, 0o600))
		cmd.Env = append(cmd.Env, name+"="+filepath.Join(dir, name))
	}
	cmd.Env = append(cmd.Env, j.env...)
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+j.expand(value))
	}
	log, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		j.Fatal(err)
	}
	j.read(string(log))
	j.status = cmp.Or(j.status, cmd.ProcessState.ExitCode())
	j.summary += read(j.T, filepath.Join(dir, "GITHUB_STEP_SUMMARY"))
	for line := range strings.Lines(read(j.T, filepath.Join(dir, "GITHUB_OUTPUT"))) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		j.context["steps."+s.ID+".outputs."+name] = value
	}
	for line := range strings.Lines(read(j.T, filepath.Join(dir, "GITHUB_PATH"))) {
		j.path = strings.TrimSpace(line) + string(os.PathListSeparator) + j.path
	}
}

func (j *job) expect(status int, outputs values, commands ...string) {
	j.Helper()
	for name, want := range outputs {
		if j.outputs[name] != want {
			j.Errorf("%s is %q, want %q", name, j.outputs[name], want)
		}
	}
	if j.status != status || !slices.EqualFunc(j.commands, commands, strings.HasPrefix) {
		j.Errorf("want status %d and the commands %q; got %d and:\n%s", status, commands, j.status, j.log)
	}
}

func (j *job) holds(text string, parts ...string) {
	j.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			j.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
