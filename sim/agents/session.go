package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// sessionLimit ends an agent that waits for something that will not come.
const sessionLimit = 3 * time.Minute

var (
	reference  = regexp.MustCompile(`\b[0-9a-f]{12}\b`)
	outputFile = regexp.MustCompile(`/\S+\.output`)
)

// An agent is how to install, start and talk to one coding agent.
type agent struct {
	// name is what `pith init` takes.
	name, npmPackage, version string
	// variants are the set-ups to prove, such as "bash" or "zsh sandbox". The word "user" makes it `pith init -user`.
	variants []string
	// keepsDirectory says that a cd holds for the next command.
	keepsDirectory bool
	// delegates says that the mock model can start a command in the background, or in a subagent.
	delegates bool
	// hidesStatus says that the agent does not tell its model an exit status, so only a report does.
	hidesStatus bool
	// configure writes the user's own settings, before `pith init`. They deny deniedCommand, and allow all else.
	configure func(s *session) error
	// command returns the program and arguments of one unattended session, and its own variables.
	command func(s *session) (args, env []string)
	// answer plays the model for one request, with the help of [session.next].
	answer func(s *session, w http.ResponseWriter, r *http.Request, body gjson.Result)
}

// A session is one run of an agent, in which the model asks for some commands in turn.
type session struct {
	agent   *agent
	variant string
	// root holds home and project. modules is the agent's node_modules, and url the mock model's.
	root, home, project, modules, url string
	hasPith                           bool
	commands                          []string

	mutex   sync.Mutex
	results []string
}

// is reports whether the variant has a word.
func (s *session) is(word string) bool { return slices.Contains(strings.Fields(s.variant), word) }

// next takes the results of all tool calls so far, and returns the next command, if there is one.
// REF in a command stands for the first result's reference, and OUTPUT for the file that the last result names.
func (s *session) next(results []string) (command string, ok bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(results) > len(s.results) {
		s.results = results
	}
	if len(results) >= len(s.commands) {
		return "", false
	}
	command = s.commands[len(results)]
	if len(results) > 0 {
		command = strings.ReplaceAll(command, "REF", reference.FindString(results[0]))
		command = strings.ReplaceAll(command, "OUTPUT", outputFile.FindString(results[len(results)-1]))
	}
	return command, true
}

// run returns what the model is given for each command.
func (s *session) run(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, sessionLimit)
	defer cancel()
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // A broken request shows as a missing result.
		s.agent.answer(s, w, r, gjson.ParseBytes(body))
	}))
	defer model.Close()
	s.url = model.URL
	if err := s.setUp(ctx); err != nil {
		return nil, err
	}
	args, env := s.agent.command(s)
	output, err := s.start(ctx, args, env)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.results) != len(s.commands) {
		return nil, errors.Join(fmt.Errorf("the model got %d of %d results; the agent printed:\n%s", len(s.results), len(s.commands), output), err)
	}
	return s.results, nil
}

func (s *session) setUp(ctx context.Context) error {
	if err := errors.Join(os.MkdirAll(s.home, 0o700), os.MkdirAll(filepath.Join(s.root, "tmp"), 0o700), writeProject(s.project)); err != nil {
		return err
	}
	if err := s.agent.configure(s); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"git", "init", "-q"},
		{filepath.Join(*built, "pith"), "init", fmt.Sprint("-user=", s.is("user")), s.agent.name},
	} {
		if output, err := s.start(ctx, args, nil); err != nil {
			return fmt.Errorf("%s: %w: %s", args[0], err, output)
		}
	}
	return nil
}

// start runs a program in the project, with none of this process's variables.
func (s *session) start(ctx context.Context, args, env []string) ([]byte, error) {
	path := "/usr/local/bin:/usr/bin:/bin"
	// Claude Code's sandbox needs bwrap and socat, which may be installed elsewhere.
	if bwrap, err := exec.LookPath("bwrap"); err == nil && s.is("sandbox") {
		path += ":" + filepath.Dir(bwrap)
	}
	if s.hasPith {
		path = *built + ":" + path
	}
	shell := "/bin/bash"
	if s.is("zsh") {
		shell = "/bin/zsh"
	}
	// A login shell resets the PATH, so a user's profile has to name pith's folder too.
	if err := writeFile(filepath.Join(s.home, ".profile"), "export PATH="+path+"\n"); err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Dir = s.project
	command.Env = append([]string{"HOME=" + s.home, "PATH=" + path, "SHELL=" + shell, "TMPDIR=" + filepath.Join(s.root, "tmp"), "LANG=C.UTF-8"}, env...)
	command.WaitDelay = time.Second
	return command.CombinedOutput()
}

// writeFile makes the folders too. Any file may be run, since some are scripts.
func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o700)
}

// sendEvents answers with server-sent events. Each is JSON, and is named by its "type" if it has one.
func sendEvents(w http.ResponseWriter, events ...string) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name := gjson.Get(event, "type").Str; name != "" {
			_, _ = fmt.Fprintf(w, "event: %s\n", name)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", event)
	}
}

// quote returns text as a JSON string.
func quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }

// textOf returns a result that is a string, or a list of parts with text.
func textOf(result gjson.Result) string {
	if !result.IsArray() {
		return result.String()
	}
	var texts []string
	for _, part := range result.Array() {
		texts = append(texts, part.Get("text").Str)
	}
	return strings.Join(texts, "\n")
}
