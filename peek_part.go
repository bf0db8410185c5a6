package pith

import (
	"context"
	"slices"
	"strings"

	"github.com/reugn/go-streams"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
)

// A part is the reduction of an output that has not reached its end.
type part struct {
	text      string
	isRunning bool
	job       *job
	report    *Report

	// isCutOff says that a format was left in the middle of its tool's output.
	isCutOff bool
	// runningTests have started and have no result yet.
	runningTests []string
	// openOffset is where the first test or error starts that may have more to come.
	openOffset int64
	// lastByte is the offset of the last byte of the whole lines that is no white space.
	lastByte int64
}

func (p *peek) reducePart(ctx context.Context, offset int64) (*part, error) {
	text := p.from(offset)
	wholeLines := text[:lastLineStart(text)]
	part := &part{
		text: text, isRunning: p.run.IsRunning,
		openOffset: int64(len(wholeLines)), lastByte: int64(len(strings.TrimRight(wholeLines, " \t\r\n"))) - 1,
	}
	options := p.options
	options.Stages = append(slices.Clone(options.Stages), func(g *pipeline.Graph) streams.Flow { return pipeline.Map(g, "peek", part.adjust) })
	var err error
	part.job, err = options.plan()
	if err != nil {
		return nil, err
	}
	part.job.ownsCommand = true
	part.job.store = p.store
	part.report, err = part.job.reduce(ctx, strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	part.report.Passed = false
	part.report.Running = part.isRunning
	return part, nil
}

// adjust corrects what the formats conclude from the end of their input. A
// running command has not stopped there, and a killed one has, however whole its output looks.
func (p *part) adjust(batch *pipeline.Batch) (*pipeline.Batch, error) {
	confirmRounds(batch.Records)
	if !p.isRunning {
		batch.Records = append(batch.Records, pipeline.Record{Level: pipeline.Info, Body: &pipeline.Body{Event: pipeline.CutOff}})
		return batch, nil
	}
	kept := batch.Records[:0]
	for _, record := range batch.Records {
		switch {
		case record.Body != nil && record.Event == pipeline.CutOff:
			p.isCutOff = true
			continue
		case record.IsStatement():
		case record.Role == pipeline.WrapUp && record.Lines == 0:
			continue // The format's own remark on where the output stops.
		case record.Body != nil && record.Note == formats.DidNotFinish:
			p.runningTests = append(p.runningTests, strings.Clone(record.Text))
			p.holdOpen(&record)
			continue
		case p.mayGoOn(&record):
			p.holdOpen(&record)
		}
		kept = append(kept, record)
	}
	batch.Records = kept
	return batch, nil
}

// confirmRounds takes a command that has not ended by itself for a watch mode, where it looks like one.
func confirmRounds(records []pipeline.Record) {
	for _, record := range records {
		if record.Body != nil && record.Event == pipeline.MaybeSuperseded {
			record.Event = pipeline.Superseded
		}
	}
}

// mayGoOn reports whether a record is a failure or a trace that reaches the end of the text.
func (p *part) mayGoOn(record *pipeline.Record) bool {
	hasDetail := record.Level == pipeline.Fail || record.Level == pipeline.Error && record.Lines > 1
	return hasDetail && record.Span.End > p.lastByte
}

func (p *part) holdOpen(record *pipeline.Record) {
	if record.Lines > 0 {
		p.openOffset = min(p.openOffset, record.Span.Start)
	}
}

// resumeOffset returns where the next peek starts, so that it gets whole what is unfinished here.
func (p *part) resumeOffset() int64 {
	offset := lastLineStart(p.text[:p.openOffset])
	if keyStart, isInKey := secrets.OpenKeyStart(p.text[:offset]); isInKey {
		offset = keyStart
	}
	return int64(offset)
}

// runner returns the format of the last test runner in the part, or "".
func (p *part) runner() string {
	for _, tool := range slices.Backward(p.report.Tools) {
		if tool.Family == pipeline.Tests {
			return tool.Name
		}
	}
	return ""
}
