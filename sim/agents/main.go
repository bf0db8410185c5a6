// Command agents proves pith's wiring with real coding agents:
//
//	go run ./sim/agents [-installs DIR] [-only WORD] [-v] [AGENT...]
//
// It installs each agent's pinned npm build, and runs it in a scratch home, with
// an empty environment, in a network namespace whose only server is a mock model.
// It needs Linux, npm, unshare, ip and zsh, and for sandboxes bwrap and socat.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var (
	installs = flag.String("installs", "", "keep each agent in `DIR`/AGENT/node_modules (default in the user's cache)")
	only     = flag.String("only", "", "prove only the variants that have `WORD`")
	verbose  = flag.Bool("v", false, "print what the model is given, and keep the scratch folders")
	built    = flag.String("built", "", "the `DIR` that holds pith; set when this program calls itself within the namespace")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "agents:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	chosen, err := choose(flag.Args())
	if err != nil {
		return err
	}
	if *built == "" {
		return prepare(ctx, chosen)
	}
	if err := execute(ctx, "ip", "link", "set", "lo", "up"); err != nil {
		return err
	}
	var failures []error
	for _, a := range chosen {
		failures = append(failures, a.prove(ctx))
	}
	return errors.Join(failures...)
}

func choose(names []string) ([]*agent, error) {
	all := []*agent{
		claude(),
		codex(),
		gemini(),
		opencode(),
		copilot(),
	}
	var chosen []*agent
	for _, name := range names {
		at := slices.IndexFunc(all, func(a *agent) bool { return a.name == name })
		if at < 0 {
			return nil, fmt.Errorf("unknown agent %q", name)
		}
		chosen = append(chosen, all[at])
	}
	if len(chosen) == 0 {
		return all, nil
	}
	return chosen, nil
}

// prepare does what needs the network, and then calls this program again without one.
func prepare(ctx context.Context, chosen []*agent) error {
	if *installs == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return err
		}
		*installs = filepath.Join(cache, "pith-agents")
	}
	dir, err := filepath.Abs(*installs)
	if err != nil {
		return err
	}
	for _, a := range chosen {
		if err := a.install(ctx, filepath.Join(dir, a.name)); err != nil {
			return err
		}
	}
	bin, err := os.MkdirTemp("", "pith-bin-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(bin) }()
	if err := execute(ctx, "go", "build", "-o", bin, "github.com/pith/pith/cli/pith"); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := []string{"--map-root-user", "--net", self, "-built", bin, "-installs", dir, "-only", *only, fmt.Sprint("-v=", *verbose)}
	return execute(ctx, "unshare", append(args, flag.Args()...)...)
}

// install runs none of the package's scripts, which would see the user's own home.
func (a *agent) install(ctx context.Context, dir string) error {
	manifest, _ := os.ReadFile(filepath.Join(dir, "node_modules", a.npmPackage, "package.json")) // Without it, npm installs.
	if strings.Contains(string(manifest), `"version": "`+a.version+`"`) {
		return nil
	}
	return execute(ctx, "npm", "install", "--ignore-scripts", "--prefix", dir, a.npmPackage+"@"+a.version)
}

func execute(ctx context.Context, program string, args ...string) error {
	command := exec.CommandContext(ctx, program, args...)
	command.Stdout = os.Stdout
	command.Stderr = os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", program, err)
	}
	return nil
}
