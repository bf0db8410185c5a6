// Package cli is pith's command line. With [MainWith], a program is a whole pith
// with formats and stages of its own; cli/example is such a program.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v3"

	"github.com/pith/pith"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/sinks"
	_ "github.com/pith/pith/sinks/s3store" // The store may be a bucket.
)

// The exit codes of pith's own.
const (
	exitFailed = 1
	exitUsage  = 2
)

// A command is one of pith's subcommands.
type command struct {
	name, arguments, summary, examples string
	// declare adds the command's flags, and returns what runs once they are set.
	declare func(c *call) func(ctx context.Context, args []string) error
	// wraps says that flags end at the first argument, which starts a command line.
	wraps bool
	// configurable says that PITH_* variables and settings files set its flags. Other
	// commands take only the store's place from them.
	configurable bool
	// servesOthers says that its input comes from elsewhere, so that it takes the
	// user's declared formats but not those of the repository that it runs in.
	servesOthers bool
}

func commands() []*command {
	return slices.Concat(
		[]*command{reduceCommand, runCommand, execCommand, peekCommand, expandCommand, historyCommand},
		serviceCommands(),
		agentCommands(),
		[]*command{statsCommand, pruneCommand, formatsCommand, completionCommand(), versionCommand},
	)
}

// A call is one invocation of a command.
type call struct {
	stdin, stdout, stderr *os.File
	plugins               pith.Plugins
	flags                 *flag.FlagSet
	// args are the command's arguments as they were given.
	args []string
	// json says that results and errors go to standard output as JSON.
	json bool
	// isAgents says that the call is `pith shell`, where even a terminal is read by an agent.
	isAgents bool
	// status is the exit status of a call that succeeds.
	status int
	// fatalSignal, if set, ends the process in place of that status.
	fatalSignal os.Signal
	// excerptKeep is the user's replacement for the excerpt's keep list.
	// A repository's list only adds to it, or it could hide a failure.
	excerptKeep, repositoryKeep []string
}

// Main runs pith with the process's arguments, and returns its exit status.
// If a signal stopped the command that pith ran, the process dies by it instead.
func Main() int { return MainWith(pith.Plugins{}) }

// MainWith is [Main] with plugins, which every command uses. Name the program
// "pith", since hooks, completion scripts and the GitHub Action call that name.
func MainWith(plugins pith.Plugins) int {
	delayFirstCollection()
	c := &call{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, plugins: plugins}
	if err := c.dispatch(context.Background(), os.Args[1:]); err != nil {
		return c.fail(err)
	}
	if c.fatalSignal != nil {
		dieBy(c.fatalSignal)
	}
	return c.status
}

func usageErrorf(format string, args ...any) error {
	return &pith.UsageError{Err: fmt.Errorf(format, args...)}
}

func find(name string) *command {
	all := commands()
	if at := slices.IndexFunc(all, func(c *command) bool { return c.name == name }); at >= 0 {
		return all[at]
	}
	return nil
}

// dispatch runs the command that args name. With none, that is reduce.
func (c *call) dispatch(ctx context.Context, args []string) error {
	if len(args) == 0 {
		if isTerminal(c.stdin) {
			return c.help(nil)
		}
		return c.run(ctx, reduceCommand, nil)
	}
	switch first := args[0]; {
	case first == "help" || isHelpFlag(first):
		return c.help(args[1:])
	case first == "-version" || first == "--version":
		return c.run(ctx, versionCommand, nil)
	case isJSONFlag(first) && len(args) > 1 && find(args[1]) != nil:
		return c.run(ctx, find(args[1]), slices.Concat(args[:1], args[2:]))
	case find(first) != nil:
		return c.run(ctx, find(first), args[1:])
	case len(args) == 1 && isFolder(first): // With more words, it is likelier a program of that name.
	case !isFlagOrPath(first):
		c.json = wantsJSON(first, args)
		return usageErrorf("unknown command %q; see `pith help`, or to run a program, `pith run -- %s`", first, strings.Join(args, " "))
	}
	return c.run(ctx, reduceCommand, args)
}

func isJSONFlag(arg string) bool { return arg == "-json" || arg == "--json" }

func isFlagOrPath(arg string) bool {
	return strings.HasPrefix(arg, "-") || strings.ContainsAny(arg, `./\`) || isFile(arg)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// prepare declares a command's flags.
func (c *call) prepare(cmd *command) func(context.Context, []string) error {
	c.flags = flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	c.flags.SetOutput(io.Discard)
	return cmd.declare(c)
}

func (c *call) run(ctx context.Context, cmd *command, args []string) error {
	// The flags' options take the formats, but a bad file must not stand in the way of -help.
	formatsErr := c.loadFormatsFor(cmd)
	action := c.prepare(cmd)
	if !cmd.wraps {
		args = flagsFirst(c.flags, args)
	}
	var options []ff.Option
	if cmd.configurable {
		options = append(options, ff.WithEnvVarPrefix("PITH"))
	}
	err := ff.Parse(c.flags, args, options...)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return c.help([]string{cmd.name})
	case err != nil:
		c.json = c.flags.Lookup("json") != nil && wantsJSON(cmd.name, args)
		return usageErrorf("%s; see `pith help %s`", strings.TrimPrefix(err.Error(), "error parsing commandline arguments: "), cmd.name)
	}
	c.args = args
	if formatsErr != nil {
		return &pith.UsageError{Err: formatsErr}
	}
	if err := c.applySettings(cmd); err != nil {
		return &pith.UsageError{Err: err}
	}
	return action(ctx, c.flags.Args())
}

// flagsFirst moves the flags before the other arguments, where parsing stops.
func flagsFirst(flags *flag.FlagSet, args []string) []string {
	var named, others []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			others = append(others, args[i+1:]...)
			i = len(args)
		case len(arg) < 2 || arg[0] != '-':
			others = append(others, arg)
		case !takesValue(flags.Lookup(strings.TrimLeft(arg, "-"))):
			named = append(named, arg)
		case i+1 == len(args):
			return append(named, arg) // Parsing says that its value is missing.
		default:
			named = append(named, arg, args[i+1])
			i++
		}
	}
	return slices.Concat(named, []string{"--"}, others)
}

func takesValue(f *flag.Flag) bool {
	if f == nil {
		return false
	}
	boolean, ok := f.Value.(interface{ IsBoolFlag() bool })
	return !ok || !boolean.IsBoolFlag()
}

// wantsJSON looks for -json in arguments without parsing them, which may fail.
func wantsJSON(command string, args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	line := " " + strings.Join(args, " ") + " "
	return scan.Contains(line, " -json ", " --json ") || command == "exec" && scan.Contains(line, "-format json ", "-format=json ")
}

// fail reports an error, and returns the exit status for it.
func (c *call) fail(err error) int {
	code := exitFailed
	if _, ok := errors.AsType[*pith.UsageError](err); ok {
		code = exitUsage
	} else if start, ok := errors.AsType[*pith.StartError](err); ok {
		code = start.Code
	}
	if !c.json || sinks.WriteJSON(c.stdout, sinks.NewFailure(code, err)) != nil {
		c.say(err.Error())
	}
	return code
}

// say writes a line of pith's own to standard error.
func (c *call) say(text string) { _, _ = fmt.Fprintln(c.stderr, "pith: "+text) }

func (c *call) print(text string) error {
	_, err := io.WriteString(c.stdout, text)
	return err
}

func (c *call) declareStore(location *string) {
	c.flags.StringVar(location, "store", "", "keep originals and histories in `DIR` or s3://bucket/prefix (default $PITH_STORE, else the cache directory)")
}

func (c *call) declareJSON() { c.flags.BoolVar(&c.json, "json", false, "print JSON, errors too") }

// atMost checks the number of arguments.
func (c *call) atMost(n int, args []string) error {
	if len(args) > n {
		return usageErrorf("unexpected argument %q; see `pith help %s`", args[n], c.flags.Name())
	}
	return nil
}
