// Package pith reduces what a command prints to a short report under a hard
// byte budget: every failure with its cause, repeats folded, what changed since
// the last run first, and all that is left out behind references.
//
// [Reduce] reads a stream, [Run] runs a command, [Expand] returns what a
// reference stands for, and [History] lists a command's runs.
package pith

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/reugn/go-streams"
	"golang.org/x/text/encoding"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/process"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/sinks"
	"github.com/pith/pith/stages"
)

// A Report is the text within the budget, and the summary that it was made from.
type Report = sinks.Report

// ErrBinary is returned by [Reduce] for input that is plainly not text.
var ErrBinary = input.ErrBinary

// Reduce reads r to its end, and returns the report. It unpacks gzip and zip.
// Trouble with the store does not fail it, nor does an archive that is cut off:
// that is in the report's Notices.
func Reduce(ctx context.Context, r io.Reader, options Options) (*Report, error) {
	job, err := options.plan()
	if err != nil {
		return nil, err
	}
	job.baseline, err = job.readBaseline(ctx)
	if err != nil {
		return nil, err
	}
	if options.Exit != nil {
		job.exit = func() *pipeline.Exit { return process.ExitOf(*options.Exit) }
	}
	return job.reduce(ctx, r)
}

// A job is one reduction, with its options checked.
type job struct {
	Options
	registry formats.Registry
	encoding encoding.Encoding
	keep     []stages.Matcher
	view     sinks.View
	exit     func() *pipeline.Exit
	// ownsCommand says that a command is running, and must get its report
	// whatever is wrong with its output or with the options.
	ownsCommand bool

	// store and storeErr are the result of openStore.
	store    *store.Store
	storeErr error

	// baseline holds the kinds of line of a run that passed, and isBaseline says that this job reads that run.
	baseline   pipeline.HashSet
	isBaseline bool

	// history is the one that the run has been added to.
	history *RunHistory

	mutex   sync.Mutex
	notices []string
}

// reduce runs the standard graph:
//
//	read ─┬─ strip ─ detect ─ tokenize ─ classify ─ fingerprint ─ group ─ judge ─ diff ─ rank ─ allocate ─ render
//	      └─ hash, compress ─ store
func (j *job) reduce(ctx context.Context, source io.Reader) (*Report, error) {
	g := pipeline.NewGraph(ctx)
	storage := j.openStorage(ctx, source)
	defer storage.close(ctx)

	var preparing sync.WaitGroup
	defer preparing.Wait()
	if j.Key != "" {
		preparing.Go(store.PrepareHistories)
	}

	var report *Report
	commit := func(summary *pipeline.Summary) (*pipeline.Summary, error) { return j.commit(ctx, summary, storage) }
	reference := func(summary *pipeline.Summary) (*pipeline.Summary, error) {
		storage.awaitCommit(summary)
		return summary, nil
	}
	deliver := func(finished *Report) error {
		report = finished
		report.History = j.history
		return nil
	}
	flow := pipeline.Read(g, storage, pipeline.ReadOptions{Limit: true, Recycle: len(j.Stages) == 0, Underlying: source, IsHeading: storage.unpacker.IsHeading}).
		Via(stages.Strip(g)).
		Via(stages.Detect(g, j.registry, j.keep...)).
		Via(stages.Tokenize(g, j.registry, j.tokenizeOptions())).
		Via(stages.Classify(g))
	j.withCustomStages(g, flow).
		Via(stages.Fingerprint(g)).
		Via(stages.Group(g, j.groupOptions(storage))).
		Via(stages.Judge(g)).
		Via(pipeline.Map(g, "commit", commit)).
		Via(stages.Diff(g, storage.recorder())).
		Via(stages.Rank(g)).
		Via(pipeline.Map(g, "reference", reference)).
		Via(sinks.Allocate(g, j.view, j.Budget)).
		Via(j.render(ctx, g)).
		To(pipeline.Each(g, "report", deliver))
	if err := g.Wait(); err != nil {
		return nil, err
	}
	return report, nil
}

func (j *job) withCustomStages(g *pipeline.Graph, flow streams.Flow) streams.Flow {
	if len(j.Stages) > 0 {
		flow = flow.Via(pipeline.Retire(g))
	}
	for _, custom := range j.Stages {
		flow = flow.Via(custom(g))
	}
	return flow
}

func (j *job) tokenizeOptions() stages.TokenizeOptions {
	return stages.TokenizeOptions{Budget: j.Budget, NoRedact: j.NoRedact, Warn: j.notice, Tolerant: j.ownsCommand}
}

func (j *job) groupOptions(storage *storage) stages.GroupOptions {
	return stages.GroupOptions{
		Budget: j.Budget, EndLines: max(j.Excerpt.Head, j.Excerpt.Tail), Stamps: j.View == ViewExcerpt,
		NoRedact: j.NoRedact, Masker: j.masker, Rewrite: j.Rewrite,
		History: j.Key != "" || j.isBaseline, Baseline: j.baseline, Exit: j.exit, CutOff: storage.unpacker.Damaged, Index: storage.index(), Progress: j.Progress,
	}
}

// commit is where the two branches meet: the store learns the groups, and can
// then give the original the ID that references need.
func (j *job) commit(ctx context.Context, summary *pipeline.Summary, storage *storage) (*pipeline.Summary, error) {
	if storage.binary {
		summary = &pipeline.Summary{Binary: true, Exit: summary.Exit}
	}
	if err := j.checkFormat(summary); err != nil {
		if !j.ownsCommand {
			return nil, err
		}
		j.notice(err.Error())
	}
	if j.View == ViewExcerpt && sinks.IsOverBroad(summary, j.Excerpt.Threshold) {
		j.notice(sinks.OverBroad)
	}
	summary.Bytes = storage.size
	storage.startCommit(ctx, summary)
	return summary, nil
}

// ErrWrongFormat is wrapped by the error for a forced format that reads none of the input.
var ErrWrongFormat = errors.New("the input does not look like")

func (j *job) checkFormat(summary *pipeline.Summary) error {
	isForced := j.Format != formats.Auto && j.Format != string(pipeline.Logs)
	isWanted := func(tool *pipeline.Tool) bool { return tool.Family != pipeline.Logs || tool.Name == j.Format }
	if !isForced || len(summary.Tools) == 0 || slices.ContainsFunc(summary.Tools, isWanted) {
		return nil
	}
	return fmt.Errorf("%w %s; leave -format out to have it detected", ErrWrongFormat, j.Format)
}

// notice records trouble that does not stop the report. Any goroutine may call it.
func (j *job) notice(text string) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if !slices.Contains(j.notices, text) {
		j.notices = append(j.notices, text)
	}
}

// takeNotices returns the notices since its last call.
func (j *job) takeNotices() []string {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	notices := j.notices
	j.notices = nil
	return notices
}
