package agents

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
)

const (
	// probeLine is a failing test run, in the folder where a probe starts.
	probeLine   = "./test.sh"
	probeScript = `#!/bin/sh
i=0
while [ $((i += 1)) -le 400 ]; do echo "--- PASS: TestProbe$i (0.00s)"; done
printf '%s\n' '--- FAIL: TestProbe (0.00s)' FAIL 'FAIL	probe	0.1s'
exit 1
`
	// probeLimit allows for a shell with slow start-up files.
	probeLimit = 20 * time.Second
)

// A State says how an agent is set up at one place.
type State int

// The states.
const (
	NotSetUp State = iota
	Faulty
	Working
)

// A Status is what [Agent.Check] has found.
type Status struct {
	State State
	// Detail says what works, or what the fault is. Fix says what to do about a fault.
	Detail, Fix string
}

// A probe runs probeLine as an agent would, and returns what its model would be given.
type probe func(ctx context.Context, scratch probeDir) (string, error)

// Check compares an agent's set-up with what `pith init` writes, and then tries its wiring.
// So it runs no file that differs from pith's own.
func (a *Agent) Check(ctx context.Context, place Place) Status {
	command := "pith init " + a.Name
	if place.User {
		command += " -user"
	}
	l := a.layout(place)
	present, err := a.Plan(Request{Place: place, Undo: true})
	if err != nil {
		return Status{Faulty, err.Error(), "correct that, and run `" + command + "`"}
	}
	if !slices.ContainsFunc(present.Changes, l.removesSetUp) {
		return Status{State: NotSetUp}
	}
	unwired, err := a.Plan(Request{Place: place, NoHook: true})
	if err == nil && len(unwired.Changes) == 0 && !l.hasWiring() {
		return Status{State: Working, Detail: "its instructions tell it to use `pith run`"}
	}
	wired, err := a.Plan(Request{Place: place})
	if err != nil {
		return Status{Faulty, err.Error(), "correct that, and run `" + command + "`"}
	}
	if l.hiddenBy != "" && (place.User || len(wired.Changes) > 0) {
		return a.hiddenStatus(ctx, place, l.hiddenBy)
	}
	if len(wired.Changes) > 0 {
		return Status{Faulty, wired.Changes[0].fault(), "run `" + command + "`"}
	}
	if l.probe == nil {
		return Status{State: Working, Detail: "its settings are up to date"}
	}
	if err := l.probe.try(ctx); err != nil {
		return Status{Faulty, "a test run through its wiring gave no report: " + err.Error(), "put this version of pith first on the PATH"}
	}
	return Status{State: Working, Detail: "a failed test run came back as a report"}
}

// hiddenStatus is for wiring that the agent does not read in this project, because of the file at path.
func (a *Agent) hiddenStatus(ctx context.Context, place Place, path string) Status {
	detail := "its wiring is off here, because it reads " + path + " instead"
	project, err := Here(false)
	if err == nil && place.User && !project.User && a.Check(ctx, project).State != NotSetUp {
		return Status{State: Working, Detail: "this project's own set-up takes its place"}
	}
	return Status{Faulty, detail, "run `pith init " + a.Name + "`"}
}

// removesSetUp tells a set-up from a server that the user may have registered by hand,
// and from the shared files of a project's set-up.
func (l layout) removesSetUp(c *Change) bool {
	return slices.ContainsFunc(c.Removed, func(name string) bool {
		isShared := slices.ContainsFunc(l.wiring, func(s slot) bool { return s.isShared && s.name == name })
		return !isShared && name != serverName
	})
}

// fault says what is wrong with a file that needs the change.
func (c *Change) fault() string {
	if len(c.Removed) > 0 {
		return c.Path + " still has an earlier pith's " + english.WordSeries(c.Removed, "and")
	}
	return c.Path + " lacks the current " + english.WordSeries(c.Added, "and")
}

// hasWiring reports whether any of the place's own wiring is there.
func (l layout) hasWiring() bool {
	return slices.ContainsFunc(l.wiring, func(s slot) bool {
		data, _ := os.ReadFile(s.path) // A file that is missing has no wiring.
		rest, err := s.remove(string(data))
		return !s.isShared && err == nil && rest != string(data)
	})
}

func (p probe) try(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	dir, err := os.MkdirTemp("", "pith-probe-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := os.WriteFile(filepath.Join(dir, probeLine), []byte(probeScript), 0o700); err != nil {
		return err
	}
	output, err := p(ctx, probeDir(dir))
	if strings.Contains(output, "[pith] ") && strings.Contains(output, "1 failed") {
		return nil
	}
	if err == nil || strings.Contains(output, "TestProbe1 ") {
		return errors.New("the output came back as it was")
	}
	return fmt.Errorf("%w: %.200s", err, strings.TrimSpace(output))
}

// A probeDir is a scratch folder that holds probeLine's script.
type probeDir string

// command returns a command that starts there, with a scratch store and more variables.
func (d probeDir) command(ctx context.Context, env []string, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = string(d)
	// The check may itself be an agent's command, below `pith shell`.
	command.Env = slices.Concat(os.Environ(), []string{"PITH_IN_SHELL=", "PITH_STORE=" + filepath.Join(string(d), "store")}, env)
	command.WaitDelay = time.Second
	return command
}

// run returns all that such a command prints.
func (d probeDir) run(ctx context.Context, env []string, program string, args ...string) (string, error) {
	output, err := d.command(ctx, env, program, args...).CombinedOutput()
	return string(output), err
}
