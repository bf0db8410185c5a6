package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith"
	"github.com/pith/pith/cli/internal/agents"
	"github.com/pith/pith/cli/internal/checkup"
	"github.com/pith/pith/internal/catalog"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/sinks"
)

// doctorCommand is not configurable, since bad settings are among what it is to report.
func doctorCommand() *command {
	return &command{
		name:    "doctor",
		summary: "Try the set-up, and say how to fix what does not work",
		declare: func(c *call) func(context.Context, []string) error {
			c.declareJSON()
			return func(ctx context.Context, args []string) error {
				if err := c.atMost(0, args); err != nil {
					return err
				}
				return c.doctor(ctx)
			}
		},
	}
}

func (c *call) doctor(ctx context.Context) error {
	options, settings := c.checkSettings(ctx)
	checks := []checkup.Check{checkPath(ctx), settings, checkStore(ctx, options)}
	results := checkup.Results{Checks: append(checks, checkAgents(ctx)...)}
	if slices.ContainsFunc(results.Checks, checkup.Check.IsFault) {
		c.status = exitFailed
	}
	if c.json {
		return sinks.WriteJSON(c.stdout, results)
	}
	return c.print(results.Text())
}

func checkPath(ctx context.Context) checkup.Check {
	check := checkup.Check{Name: "PATH"}
	self, _ := os.Executable()
	found, err := exec.LookPath("pith")
	if err != nil {
		return check.Fault("there is no pith on the PATH, so agents' commands are not reduced", "add "+filepath.Dir(self)+" to the PATH that your agent starts with")
	}
	version, err := exec.CommandContext(ctx, found, "version").Output()
	// Builds from source all have one version, so this asks for what agents need.
	hasShell := exec.CommandContext(ctx, found, "help", "shell").Run() == nil
	if err != nil || !hasShell || string(version) != "pith "+pith.Version()+"\n" {
		return check.Fault(found+" is another version of pith than this one", "replace it with "+self+", or remove it")
	}
	return check.OK(found + ", version " + pith.Version())
}

// checkSettings loads the settings as `pith run` would, and returns the options that they give.
func (c *call) checkSettings(ctx context.Context) (pith.Options, checkup.Check) {
	check := checkup.Check{Name: "settings"}
	var options *pith.Options
	trial := *c
	err := trial.run(ctx, &command{name: "run", configurable: true, declare: func(c *call) func(context.Context, []string) error {
		options = c.declareOptions("exit")
		c.declareWrapped()
		return func(context.Context, []string) error { return options.Validate() }
	}}, nil)
	sources := settingSources()
	if err != nil {
		return pith.Options{}, check.Fault(err.Error(), "correct it in "+cmp.Or(strings.Join(sources, " or "), "that file")+
			"; until then `pith run` refuses to start, and agents' commands are not reduced")
	}
	if options.NoStore {
		return *options, check.Fault("no_store is set, so reports have no references and agents' commands are not reduced", "unset PITH_NO_STORE, or remove no_store from "+userPath("config.toml"))
	}
	if declared := len(trial.plugins.Formats) - len(c.plugins.Formats); declared > 0 {
		sources = append(sources, words.Count(declared, "declared format"))
	}
	return *options, check.OK(cmp.Or(strings.Join(sources, ", "), "the defaults"))
}

// settingSources returns the variables and files that hold settings, in the order in which they count.
func settingSources() (sources []string) {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "PITH_") && name != inShellVariable && value != "" {
			sources = append(sources, "$"+name)
		}
	}
	slices.Sort(sources)
	for _, path := range []string{repositorySettings(), userPath("config.toml")} {
		if isFile(path) {
			sources = append(sources, path)
		}
	}
	return sources
}

func checkStore(ctx context.Context, options pith.Options) checkup.Check {
	check := checkup.Check{Name: "store"}
	folder, err := store.WritesTo(ctx, options.Store)
	if err == nil {
		err = tryStore(ctx, options.Store)
	}
	if err != nil {
		return check.Fault(err.Error(), "make room or give yourself access, or name another folder in PITH_STORE")
	}
	histories, err := catalog.Histories(ctx, options.Store)
	switch {
	case err != nil:
		return check.Fault("the histories cannot be read: "+err.Error(), "give yourself access or, for a bucket, check your credentials")
	case len(histories.Unreadable) > 0:
		return check.Fault(strings.Join(histories.Unreadable, "; "), "upgrade pith if the file is from a newer one; a damaged one starts afresh at its command's next run")
	}
	return check.OK("a sample was stored in " + folder + " and expanded")
}

func tryStore(ctx context.Context, location string) error {
	sample := strings.Repeat("a line that pith doctor stores\n", pith.DefaultBudget)
	report, err := pith.Reduce(ctx, strings.NewReader(sample), pith.Options{Store: location})
	if err != nil {
		return err
	}
	if len(report.Notices) > 0 {
		return errors.New(strings.Join(report.Notices, "; "))
	}
	var expanded bytes.Buffer
	if err := pith.Expand(ctx, &expanded, report.Ref, pith.ExpandOptions{Store: location}); err != nil {
		return err
	}
	if expanded.String() != sample {
		return fmt.Errorf("the sample %s came back changed", report.Ref)
	}
	return nil
}

// checkAgents tries each agent's set-up in this project and in the user's own settings.
func checkAgents(ctx context.Context) (checks []checkup.Check) {
	var unused []string
	for _, agent := range agents.All() {
		found := checkAgent(ctx, agent)
		if len(found) == 0 {
			unused = append(unused, agent.Name)
		}
		checks = append(checks, found...)
	}
	if len(unused) > 0 {
		checks = append(checks, checkup.Check{Name: strings.Join(unused, ", ")}.Unused("not set up; `pith init AGENT` does that"))
	}
	return checks
}

func checkAgent(ctx context.Context, agent *agents.Agent) (checks []checkup.Check) {
	for _, isUser := range []bool{false, true} {
		place, err := agents.Here(isUser)
		// Without a home there are no user's settings, and within it they are the project's.
		if err != nil || place.User != isUser {
			continue
		}
		check := checkup.Check{Name: agent.Name}
		if isUser {
			check.Name += " -user"
		}
		switch status := agent.Check(ctx, place); status.State {
		case agents.Working:
			checks = append(checks, check.OK(status.Detail))
		case agents.Faulty:
			checks = append(checks, check.Fault(status.Detail, status.Fix))
		}
	}
	return checks
}
