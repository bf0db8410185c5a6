package pith

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/sinks"
	"github.com/pith/pith/stages"
)

// A RunState says what has become of a command.
type RunState string

// The states of a command.
const (
	Running RunState = "running"
	// Killed says that pith was stopped before it could make the command's report.
	Killed RunState = "killed"
	Ended  RunState = "ended"
)

// A PeekedRun is the command that [Peek] has looked at.
type PeekedRun struct {
	// Key names this very run.
	Key     string    `json:"key"`
	Command string    `json:"command"`
	State   RunState  `json:"state"`
	Started time.Time `json:"started"`
	// NewBytes came since the last peek. DroppedBytes more came before those, and were not kept.
	NewBytes     int64 `json:"new_bytes"`
	DroppedBytes int64 `json:"dropped_bytes"`
}

// A PeekReport is a report of part of a command's output. Its Text starts with a line about the command.
type PeekReport struct {
	*Report
	Run PeekedRun
}

// A PeekDocument is the JSON view of a [PeekReport].
type PeekDocument struct {
	*sinks.Document
	Run PeekedRun `json:"run"`
}

// Document returns the report's JSON view.
func (r *PeekReport) Document() PeekDocument { return PeekDocument{r.Report.Document(), r.Run} }

// ErrNoRun is wrapped by the error of a [Peek] that finds no command.
var ErrNoRun = errors.New("no command to peek at")

// Peek reports what a command under [Run], in any process, has printed since
// the last peek. For a command that has ended, it gives the status and the reference.
//
// The key is a [Live.Key], an [Options.Key], or the command or a part of it.
// With none, Peek takes the latest command in the project of dir, or of the
// current directory. If that has ended, it prefers one that still runs.
// Options for histories and views are ignored.
func Peek(ctx context.Context, dir, key string, options Options) (*PeekReport, error) {
	options.NoHistory = true
	options.ShareOriginals = false
	options.View = ViewReport
	options.masker = stages.NewMasker(os.Environ())
	job, err := options.plan()
	if err != nil {
		return nil, err
	}
	place, err := job.openStore(ctx)
	if err != nil {
		return nil, err
	}
	runs, err := place.LiveRuns(ctx)
	if err != nil {
		return nil, err
	}
	runs = findRuns(runs, project.Find(dir).Root, key, job.masker)
	if len(runs) == 0 {
		where := "in this project"
		if key != "" {
			where = fmt.Sprintf("by the name %q", job.shown(key))
		}
		return nil, fmt.Errorf("%w %s; pith knows only those that it has run for half a second, without -no-store", ErrNoRun, where)
	}
	p := &peek{options: job.Options, store: place, run: runs[0], others: runs[1:]}
	return p.report(ctx)
}

// findRuns returns the runs that a key may mean, the best first.
func findRuns(runs []store.LiveRun, root, key string, masker *stages.Masker) []store.LiveRun {
	var named, containing, elsewhere []store.LiveRun
	for _, run := range runs {
		masked := Options{masker: masker.ForPart(key, run.Secrets)}.shown(key)
		isKey := key != "" && (key == run.ID || masked == run.Key)
		switch {
		case run.Root != root:
			if isKey {
				elsewhere = append(elsewhere, run)
			}
		case isKey || unquoted(masked) == unquoted(run.Command):
			named = append(named, run)
		case strings.Contains(unquoted(run.Command), unquoted(masked)):
			containing = append(containing, run)
		}
	}
	for _, found := range [][]store.LiveRun{named, elsewhere, containing} {
		if len(found) > 0 {
			return bestFirst(found)
		}
	}
	return nil
}

// bestFirst puts a run that goes on before later ones, if the latest has given its report.
func bestFirst(runs []store.LiveRun) []store.LiveRun {
	at := slices.IndexFunc(runs, func(run store.LiveRun) bool { return run.IsRunning })
	if at < 0 || runs[0].End == nil {
		return runs
	}
	return slices.Concat(runs[at:at+1], runs[:at], runs[at+1:])
}

// unquoted makes the ways of typing one command alike.
func unquoted(line string) string {
	return strings.Join(strings.Fields(strings.NewReplacer(`"`, "", "'", "", `\`, "").Replace(line)), " ")
}

// A peek is one look at a run.
type peek struct {
	options Options
	store   *store.Store
	run     store.LiveRun
	// others are the runs that the key could also have meant.
	others []store.LiveRun

	output store.LiveOutput
	cursor store.Cursor
}

func (p *peek) report(ctx context.Context) (*PeekReport, error) {
	var err error
	p.output, err = p.store.LiveOutput(ctx, p.run.ID)
	if err != nil {
		return nil, err
	}
	// It may have ended meanwhile, and taken its output away.
	p.run, err = p.store.LiveRun(p.run.ID)
	if err != nil {
		return nil, err
	}
	result := &PeekReport{
		Report: &Report{Summary: &pipeline.Summary{}},
		Run:    PeekedRun{Key: p.run.ID, Command: p.run.Command, State: p.state(), Started: p.run.Started},
	}
	if end := p.run.End; end != nil {
		p.store.Hold(ctx, []*string{&end.Ref})
		result.Exit = &end.Exit
		result.Ref = end.Ref
		result.Text = p.heading(endedNote(end))
		return result, nil
	}
	p.cursor = p.store.Cursor(p.run.ID)
	p.dropBrokenLine()
	result.Run.NewBytes = int64(len(p.from(p.cursor.Seen)))
	result.Run.DroppedBytes = max(p.output.Start-p.cursor.Seen, 0)
	// Once pith is killed, a test that was running has failed to finish, and that is news.
	hasLostTest := !p.run.IsRunning && p.cursor.Resume < p.cursor.Seen
	if result.Run.NewBytes == 0 && !hasLostTest {
		result.Text = p.heading(p.nothingNewNote())
		return result, nil
	}
	result.Report, err = p.reportNews(ctx, result.Run)
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (p *peek) state() RunState {
	switch {
	case p.run.End != nil:
		return Ended
	case p.run.IsRunning:
		return Running
	}
	return Killed
}

// dropBrokenLine drops a line whose start is gone, since that may be what marks it as a secret.
func (p *peek) dropBrokenLine() {
	if p.output.Start == 0 {
		return
	}
	size := strings.IndexByte(p.output.Text, '\n') + 1
	p.output = store.LiveOutput{Text: p.output.Text[size:], Start: p.output.Start + int64(size)}
}

// from returns what is kept of the output from an offset on.
func (p *peek) from(offset int64) string {
	text := p.output.Text
	return text[min(max(offset-p.output.Start, 0), int64(len(text))):]
}

func (p *peek) end() int64 { return p.output.Start + int64(len(p.output.Text)) }

// reportNews reduces the new output, and moves the cursor past it.
func (p *peek) reportNews(ctx context.Context, run PeekedRun) (*Report, error) {
	p.options.masker = p.options.masker.ForPart(p.output.Text, p.run.Secrets)
	part, err := p.reducePart(ctx, p.cursor.Resume)
	if err == nil && p.cursor.Runner != "" && part.runner() == "" {
		// This runner is not recognised from the middle of its output.
		part, err = p.reducePart(ctx, p.cursor.RunnerStart)
	}
	if err != nil {
		return nil, err
	}
	text, err := p.newsText(part, run)
	if err != nil {
		return nil, err
	}
	report := part.report
	report.Text = text
	if err := p.store.SetCursor(p.run.ID, p.nextCursor(part)); err != nil {
		report.Notices = append(report.Notices, fmt.Sprintf("the next peek will show this again: %v", err))
	}
	return report, nil
}

func (p *peek) nextCursor(part *part) store.Cursor {
	next := store.Cursor{Seen: p.end(), Resume: p.end(), Failed: p.cursor.Failed || part.report.Counts.Failed > 0}
	if !p.run.IsRunning {
		return next
	}
	start := p.end() - int64(len(part.text))
	next.Resume = start + part.resumeOffset()
	if part.isCutOff {
		next.Runner = part.runner()
	}
	next.RunnerStart = start
	if next.Runner != "" && next.Runner == p.cursor.Runner {
		next.RunnerStart = p.cursor.RunnerStart
	}
	return next
}
