package stages

import (
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/internal/terminal"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/edits"
	"github.com/pith/pith/stages/internal/figures"
	"github.com/pith/pith/stages/internal/group"
	"github.com/pith/pith/stages/internal/printed"
	"github.com/pith/pith/stages/internal/tables"
	"github.com/pith/pith/stages/internal/transcript"
)

// MaxKinds is how many groups one level can have. Further kinds share one.
const MaxKinds = group.MaxKinds

// A Masker masks the secrets of one report, and gives equal secrets equal marks.
type Masker = secrets.Masker

// NewMasker returns a Masker that also masks the values of the variables with
// secret names in an environment of NAME=VALUE pairs, which may be nil.
func NewMasker(environment []string) *Masker { return secrets.NewMasker(environment) }

// maxTableRows is how many rows of one sort are kept of a table, however large the budget.
const maxTableRows = 25_000

// GroupOptions tune [Group].
type GroupOptions struct {
	// Budget is the size of the report, which bounds the lines kept for it.
	Budget int
	// EndLines is the least number of first and last lines to keep.
	EndLines int
	// Stamps keeps the timestamps of the first, last and kept lines.
	Stamps bool
	// NoRedact leaves secrets as they are.
	NoRedact bool
	// Masker, if set, tells secrets apart and knows those of the environment.
	Masker *Masker
	// Rewrite, if set, is applied to all text of the input that a report or a
	// history may show, after redaction.
	Rewrite func(text string) string
	// History keeps what the diff stage needs.
	History bool
	// Baseline becomes that of the summary.
	Baseline pipeline.HashSet
	// Exit, if set, is asked how the command ended once its output has.
	Exit func() *pipeline.Exit
	// CutOff, if set, is asked at the end whether a part of the input could not be read.
	CutOff func() bool
	// Index, if set, is told which bytes belong to which slot of Summary.Slots.
	Index func(slot int, span pipeline.Span)
	// Progress, if set, is called after each batch.
	Progress func(Progress)
}

// Shown returns text redacted and rewritten. It is the one way by which the
// input's text gets into a summary.
func (o GroupOptions) Shown(text string) string {
	// A format may have decoded the text from JSON or XML, escapes and all.
	text = terminal.Plain(text)
	if !o.NoRedact {
		text = o.Masker.Mask(text)
	}
	if o.Rewrite != nil && text != "" {
		text = terminal.Plain(o.Rewrite(text))
	}
	return labelLookalike(text)
}

// ShownName is like Shown, for text that must be the same in every run: all its marks are alike.
func (o GroupOptions) ShownName(text string) string { return secrets.Untag(o.Shown(text)) }

// Group returns the stage that folds all batches into one summary: records with
// one fingerprint become one group, and the lines that a report may show become
// the transcript. It releases each batch.
func Group(g *pipeline.Graph, options GroupOptions) *pipeline.Stage[*pipeline.Batch, *pipeline.Summary] {
	summary := &pipeline.Summary{Budget: options.Budget, Rewrite: options.Shown, Baseline: options.Baseline}
	return pipeline.Sequence(g, "group", &groupStage{
		options: options,
		summary: summary,
		grouper: group.New(summary, group.Options{
			ShownKinds: max(group.MaxTemplated, options.Budget/transcript.ShortLine),
			Identify:   options.History, Index: options.Index, Rewrite: options.Shown,
		}),
		figures: figures.New(options.ShownName),
		tables:  tables.New(min(options.Budget/transcript.ShortLine, maxTableRows), options.Shown),
		recorder: transcript.New(transcript.Options{
			Budget: options.Budget, EndLines: options.EndLines, Stamps: options.Stamps, Rewrite: options.Shown,
		}),
	})
}

type groupStage struct {
	options  GroupOptions
	summary  *pipeline.Summary
	grouper  *group.Grouper
	recorder *transcript.Recorder
	figures  *figures.Reader
	tables   *tables.Reader
	printed  printed.Collector
	// edited says that the lines may hold text that a custom stage has taken out of the records.
	edited bool
}

func (s *groupStage) Step(batch *pipeline.Batch, _ func(*pipeline.Summary)) error {
	if err := requireFingerprints(batch); err != nil {
		return err
	}
	changes := edits.Find(batch)
	s.grouper.Add(batch.Records, changes)
	s.edited = s.edited || len(changes) > 0
	s.figures.Add(batch.Lines)
	s.tables.Add(batch.Lines)
	if s.options.History {
		s.printed.Add(batch.Lines)
	}
	s.recorder.Add(batch, changes)
	if s.options.Progress != nil {
		s.options.Progress(Progress{Bytes: s.recorder.Bytes, Lines: s.recorder.Lines, Failed: s.grouper.Failed, Errors: s.grouper.Errors})
	}
	return nil
}

func (s *groupStage) Flush(emit func(*pipeline.Summary)) error {
	summary := s.summary
	summary.Bytes = s.recorder.Bytes
	summary.Lines = s.recorder.Lines
	if s.options.Exit != nil {
		summary.Exit = s.options.Exit()
	}
	s.grouper.DecideRounds()
	summary.Transcript = s.recorder.Finish(s.grouper.Explains(), s.grouper.Restart)
	s.grouper.Finish(s.recorder.Job)
	if !s.edited {
		summary.Figures = s.figures.Finish()
		summary.Tables = s.tables.Finish()
	}
	if s.options.History {
		summary.Printed = s.printed.Finish(summary.Groups)
	}
	if s.edited {
		for i := range summary.Printed.Lines {
			summary.Printed.Lines[i].Text = ""
		}
	}
	if s.options.CutOff != nil && s.options.CutOff() {
		summary.CutOff = true
	}
	emit(summary)
	return nil
}

// requireFingerprints goes by the records, since a stage of the program's own
// may stand in for classify or fingerprint.
func requireFingerprints(batch *pipeline.Batch) error {
	const both = pipeline.Classified | pipeline.Fingerprinted
	if err := batch.Require(pipeline.Stripped|pipeline.Detected|pipeline.Tokenized, "group"); err != nil {
		return err
	}
	if batch.Done&both == both {
		return nil
	}
	for i := range batch.Records {
		switch record := &batch.Records[i]; {
		case record.IsStatement():
		case record.Level == pipeline.Unrated:
			return &pipeline.MissingStageError{Missing: "stages.Classify", Before: "fingerprint"}
		case record.Fingerprint == 0:
			return &pipeline.MissingStageError{Missing: "stages.Fingerprint", Before: "group"}
		}
	}
	return nil
}
