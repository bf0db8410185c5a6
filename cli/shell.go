package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/pith/pith"
	"github.com/pith/pith/cli/internal/shell"
	"github.com/pith/pith/internal/process"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/usage"
)

const (
	// inShellVariable is set below `pith shell`, where a line's output may be another program's input.
	inShellVariable = "PITH_IN_SHELL"
	// maxHeldOutput is more than any agent keeps of a command's output.
	maxHeldOutput = 64 << 20
	// roomForEchoes holds a few lines such as "status=1".
	roomForEchoes = 200
)

// shellCommand is not configurable, so that a line that passes through costs no look at the settings.
func shellCommand() *command {
	return &command{
		name:      "shell",
		arguments: `[flags] "SHELL LINE"`,
		summary:   "Run an agent's shell line, and reduce it if it is a test or a build; `pith init` installs it",
		examples: `
  pith shell "cd api && go test ./..."     prints a report
  pith shell "cat go.mod"                  prints the file
  pith shell -check "npm run dev"          says why this line is left alone`,
		declare: func(c *call) func(context.Context, []string) error {
			var line agentLine
			c.flags.StringVar(&line.agent, "agent", "", "reduce only what the model of the agent `NAME` runs, and not its hooks or servers")
			c.flags.StringVar(&line.shell, "shell", "", "run the line in the shell at `PATH` (default $SHELL if that is bash or zsh, else bash or sh)")
			c.flags.BoolVar(&line.isLogin, "login", false, "make it a login shell")
			check := c.flags.Bool("check", false, "run nothing; exit with 0 if the line would be reduced, or else say why not")
			return func(ctx context.Context, args []string) error {
				if len(args) != 1 {
					return usageErrorf(`shell takes one shell line in quotes, as in: pith shell "go test ./..."`)
				}
				line.text = args[0]
				if *check {
					return line.read()
				}
				return c.runLine(ctx, &line)
			}
		},
	}
}

// An agentLine is a line that an agent has handed to its shell.
type agentLine struct {
	text, agent, shell string
	isLogin            bool

	// command is the model's own part of the text.
	command  string
	envelope shell.Envelope
	shell.Line
}

// read fails for a line that is to be left alone.
func (l *agentLine) read() (err error) {
	if os.Getenv(inShellVariable) != "" {
		return errors.New("this is already within pith shell")
	}
	l.command, l.envelope, err = shell.Open(l.agent, l.text)
	if err != nil {
		return err
	}
	l.Line, err = shell.ReadBuild(l.command)
	return err
}

func (l *agentLine) arguments() ([]string, error) {
	path, err := shell.Find(l.text)
	if l.shell != "" {
		path, err = exec.LookPath(l.shell)
	}
	if err != nil {
		return nil, &pith.StartError{Code: process.NotFound, Message: "no shell to run the line in: " + err.Error()}
	}
	if l.isLogin {
		return []string{path, "-l", "-c", l.text}, nil
	}
	return []string{path, "-c", l.text}, nil
}

// runLine fails open: whatever keeps pith from starting on a line, the line runs as it would have.
func (c *call) runLine(ctx context.Context, line *agentLine) error {
	args, err := line.arguments()
	if err != nil {
		return err
	}
	isBuild := line.read() == nil
	if err := os.Setenv(inShellVariable, "1"); err != nil {
		return err
	}
	if isBuild && c.reduceLine(ctx, line, args) == nil {
		return nil
	}
	c.status, err = shell.Exec(args)
	return err
}

// reduceLine fails only before the line has started. It reads the settings as a command within a command.
func (c *call) reduceLine(ctx context.Context, line *agentLine, args []string) error {
	declare := func(c *call) func(context.Context, []string) error {
		options := c.declareOptions("exit", "view", "key")
		return func(ctx context.Context, _ []string) error {
			c.json = false // $PITH_JSON is not meant for an agent's commands.
			return c.wrapLine(ctx, line, args, options)
		}
	}
	return c.run(ctx, &command{name: "shell", configurable: true, declare: declare}, nil)
}

func (c *call) wrapLine(ctx context.Context, line *agentLine, args []string, options *pith.Options) error {
	if options.NoStore {
		return errors.New("the original would not be stored")
	}
	checkStore := store.CheckWritable
	if line.envelope.LosesTemporaryFiles {
		checkStore = store.CheckWritableInPlace
	}
	if err := checkStore(ctx, options.Store); err != nil {
		return fmt.Errorf("the original cannot be stored: %w", err)
	}
	budget := cmp.Or(options.Budget, pith.DefaultBudget)
	budget = min(budget, cmp.Or(line.envelope.Limit, budget))
	options.Budget = budget
	if len(line.Echoes) > 0 && budget > pith.MinBudget {
		options.Budget = max(budget-roomForEchoes, pith.MinBudget)
	}
	c.isAgents = true
	var raw heldOutput
	w := &wrapped{copy: &raw, Command: pith.Command{
		Args: args, Script: line.command, HidesFailure: line.HidesFailure, Stdin: c.stdin, Attached: true, SharesGroup: true,
	}}
	w.print = func(ctx context.Context, report *pith.Report, meter usage.Meter) error {
		if raw.isCut || report.Ref != "" && line.IsReplaceable(report.Summary) {
			report.Text += line.MissingEchoes(raw.Bytes(), report, budget)
			meter.Agent = line.envelope.Agent
			return c.report(ctx, report, meter)
		}
		_, err := raw.WriteTo(c.stdout)
		return err
	}
	return c.wrap(ctx, w, options)
}

// A heldOutput keeps the raw output, in case there is to be no report.
type heldOutput struct {
	bytes.Buffer
	isCut bool
}

func (h *heldOutput) Write(data []byte) (int, error) {
	h.isCut = h.isCut || h.Len()+len(data) > maxHeldOutput
	if h.isCut {
		h.Buffer = bytes.Buffer{}
		return len(data), nil
	}
	return h.Buffer.Write(data)
}
