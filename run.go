package pith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/pith/pith/internal/process"
	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/selection"
	"github.com/pith/pith/internal/source"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages"
)

// A Command is a program or a shell line to run.
type Command = process.Command

// A StartError says that a command was not found or could not be started.
type StartError = process.StartError

// Run runs a command, reduces what it prints while it runs, and compares the
// run with the last of the same command in the same project. After half a
// second, [Peek] can report what it has printed.
//
// Once the command has started, Run fails only if ctx is done, and then stops
// the command first. The command's own status is the report's Exit.
func Run(ctx context.Context, command Command, options Options) (*Report, error) {
	line := process.Line(command)
	if strings.TrimSpace(line) == "" {
		return nil, &UsageError{errors.New("no command to run")}
	}
	options.dir = command.Dir
	options.masker = stages.NewMasker(os.Environ())
	here := project.Find(command.Dir)
	run := store.LiveRun{Command: line, Root: here.Root, Key: options.Key, Started: time.Now()}
	hasOwnKey := options.Key != ""
	if !hasOwnKey && !options.NoHistory && options.View != ViewExcerpt {
		options.Key = here.Key(line)
	}
	if options.View == ViewHTML {
		options.Title = cmp.Or(options.Title, line)
	}
	excerpt := *cmp.Or(options.Excerpt, DefaultExcerpt())
	options.Excerpt = &excerpt
	excerpt.command = options.shown(strings.ReplaceAll(line, "\n", " "))
	job, err := options.plan()
	if err != nil {
		return nil, err
	}
	job.baseline, err = job.readBaseline(ctx)
	if err != nil {
		return nil, err
	}
	watching, stop := context.WithCancel(ctx)
	defer stop()
	origin := job.watch(watching, here, line, hasOwnKey)
	live := job.startLive(ctx, run)
	report, err := job.runCommand(ctx, command, origin, live)
	live.finish(report)
	return report, err
}

func (j *job) runCommand(ctx context.Context, command Command, origin *project.Origin, live *Live) (*Report, error) {
	command.Tee = io.MultiWriter(live.output, cmp.Or(command.Tee, io.Discard))
	running, err := process.Start(ctx, command)
	if err != nil {
		return nil, err
	}
	defer func() { _ = running.Close() }()
	if j.Started != nil {
		j.Started(live)
	}
	j.exit = sync.OnceValue(func() *pipeline.Exit {
		exit := running.Wait()
		origin.Ended = time.Now()
		if command.HidesFailure && exit.Code == 0 {
			return nil
		}
		return exit
	})
	j.ownsCommand = true
	origin.Selection = selection.Read(command.Args, command.Script, os.Environ())
	origin.Sources = source.In(command.Dir)
	report, err := j.reduce(project.WithOrigin(ctx, origin), running)
	if err == nil {
		report.Exit = running.Wait()
		return report, nil
	}
	if ctx.Err() == nil {
		_, _ = io.Copy(io.Discard, running) // The command is not to suffer for it.
	}
	exit := running.Wait()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return &Report{
		Summary: &pipeline.Summary{Exit: exit, Notices: []string{fmt.Sprintf("the output could not be reduced: %v", err)}},
		Text:    fmt.Sprintf("[pith] no report; exit status %d\n", exit.Code),
	}, nil
}

// watch returns the origin of a command that is about to start. A key that the
// caller chose, like any key in a bucket, means one history in every checkout.
func (j *job) watch(ctx context.Context, here project.Project, line string, hasOwnKey bool) *project.Origin {
	if j.Key == "" {
		return &project.Origin{}
	}
	place, err := j.openStore(ctx)
	if err != nil {
		return &project.Origin{} // openStorage reports it.
	}
	dir := place.LocalDir()
	origin := here.Watch(ctx, line, dir)
	if dir != "" && !hasOwnKey {
		origin.Root = here.Root + "\n" + j.Branch
		origin.Worktree = j.shown(here.Worktree(dir))
	}
	return origin
}
