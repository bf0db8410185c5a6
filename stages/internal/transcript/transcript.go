// Package transcript keeps the lines that a report may show as they stood: the
// whole of a small input, its two ends, the kept lines, and the end of each step
// that failed.
package transcript

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/edits"
	"github.com/pith/pith/stages/internal/signals"
	"github.com/pith/pith/stages/internal/steps"
)

const (
	// minEndLines is how many first and last lines are kept at least.
	minEndLines = 60
	// ShortLine is the length of line at which the kept lines fill any budget.
	ShortLine = 40
	// maxEndBytes is the most of a budget that either end of the input is kept for.
	// The lines of the last end pin their batches, which take many times their size.
	maxEndBytes = 1 << 20
	// maxMarker is more than an excerpt's marker for a gap takes.
	maxMarker = 80
)

// Options tune a [Recorder]. They are those of the group stage.
type Options struct {
	Budget, EndLines int
	Stamps           bool
	Rewrite          func(string) string
}

// A Recorder reads the lines of each batch.
type Recorder struct {
	// Job is finished by Finish.
	Job *steps.Job
	// Bytes and Lines count what has been read.
	Bytes int64
	Lines int

	options  Options
	endLines int
	window   window
	// early holds the records that came ahead of their lines.
	early      []pipeline.Record
	earlyEdits []edits.Edit

	// whole is nil once the input no longer fits the budget. It has wholeBytes.
	whole      *wholeInput
	wholeBytes int
	// head is the first endLines.
	head      []copiedLine
	kept      []copiedLine
	keptBytes int
	// short is the lines after kept ones, and shortRoom how many more bytes of them are wanted.
	short     []copiedLine
	shortRoom int
	// margins is nil unless the view is an excerpt.
	margins *margins
}

// New returns a recorder before the first batch.
func New(options Options) *Recorder {
	r := &Recorder{options: options, whole: &wholeInput{}}
	askedLines := min(options.EndLines, options.Budget)
	endBytes := min(options.Budget, max(maxEndBytes, askedLines*pipeline.MaxText))
	r.endLines = max(minEndLines, min(endBytes, maxEndBytes)/ShortLine, askedLines)
	r.window = window{maxLines: max(windowLines, r.endLines), maxBytes: int64(max(windowBytes, 4*endBytes))}
	r.Job = steps.NewJob(r.window.hold)
	if options.Stamps {
		r.margins = newMargins()
	}
	return r
}

// Add reads a batch with the edits that custom stages made to it, and takes over
// the duty to release it.
func (r *Recorder) Add(batch *pipeline.Batch, edits []edits.Edit) {
	if r.margins != nil {
		r.margins.add(batch)
	}
	if len(batch.Lines) == 0 {
		r.postpone(batch.Records, edits)
		batch.Release()
		return
	}
	r.window.add(batch)
	for i := range batch.Lines {
		if line := &batch.Lines[i]; line.Kept || r.shortRoom > 0 || r.whole != nil || len(r.head) < r.endLines {
			r.copyIfNeeded(line)
		}
	}
	r.catchUp()
	r.rate(batch.Records, batch.Lines)
	r.markResults(batch.Records)
	r.edit(edits)
	batch.ReleaseRecords()
	for i := range batch.Lines {
		if line := &batch.Lines[i]; line.Mark != pipeline.NoMark {
			r.Job.Read(line)
		}
	}
	last := &batch.Lines[len(batch.Lines)-1]
	r.Bytes = last.Span.End
	r.Lines = last.Number
	r.window.trim(r.Job)
	if r.whole != nil {
		r.whole.packIfFull()
	}
}

func (r *Recorder) copyIfNeeded(line *pipeline.Line) {
	if r.wholeBytes+len(line.Whole) > r.options.Budget {
		r.whole = nil
	}
	r.wholeBytes += len(line.Whole) + len("\n")
	isEarly := len(r.head) < r.endLines && !line.Continued
	switch {
	case r.whole != nil:
		copied := copyLine(line, len(line.Whole))
		r.whole.add(copied)
		if isEarly && r.wholeBytes <= maxEndBytes {
			r.head = append(r.head, copied)
		} else if isEarly {
			r.head = append(r.head, copyLine(line, maxCopied))
		}
	case isEarly:
		r.head = append(r.head, copyLine(line, maxCopied))
	}
	if line.Kept && !line.Continued && r.hasRoomToKeep(line.Text) {
		r.kept = append(r.kept, copyLine(line, maxCopied))
		r.keptBytes += min(len(line.Text)+1, ShortLine)
		r.shortRoom = maxMarker
	} else if r.shortRoom > 0 {
		r.short = append(r.short, copyLine(line, maxCopied))
		r.shortRoom -= len(line.Text) + len("\n")
	}
}

// hasRoomToKeep reserves some room for lines that speak of failure, which a broad pattern would crowd out.
func (r *Recorder) hasRoomToKeep(text string) bool {
	room := 2 * r.options.Budget
	return r.keptBytes < room || r.keptBytes < room+r.options.Budget && scan.Alarm(text) >= pipeline.Alarming
}

// Finish ends the job and returns the transcript. Explains reports whether the
// byte at an offset is part of a failure or an error. What formats have read
// before the line restart is out of date, since a watch mode started over there.
func (r *Recorder) Finish(explains func(offset int64) bool, restart int) pipeline.Transcript {
	r.catchUp()
	job := r.Job
	job.Finish(r.Lines)
	transcript := pipeline.Transcript{
		Tail: r.tail(), Kept: r.quotes(r.kept, len(r.kept)),
		IsJob: job.IsJob, JobPassed: job.Passed, Job: r.options.Rewrite(job.Name), StepsKnown: job.Known,
		Short: r.shortLines(), Candidates: r.candidates(explains, restart),
	}
	// A job starts with its runner's lines, which only an excerpt shows.
	if !job.IsJob || r.options.Stamps {
		transcript.Head = r.quotes(r.head, r.endLines)
	}
	if r.margins != nil {
		transcript.Indented = r.margins.restored(r.options.Rewrite)
	}
	if r.whole != nil {
		transcript.Whole = r.wholeText()
		transcript.Unread = r.linesWhere(func(line *copiedLine) bool { return !line.claimed })
		transcript.UnreadOrPassing = r.linesWhere(func(line *copiedLine) bool {
			return !line.claimed || !line.isResult && !explains(line.span.Start)
		})
		transcript.Fits = len(transcript.Whole) <= r.options.Budget
	}
	for _, step := range job.Failed {
		transcript.FailedSteps = append(transcript.FailedSteps, pipeline.Step{Name: r.options.Rewrite(step.Name), Lines: step.LineRange, OnlyMarked: step.OnlyMarked})
	}
	for _, step := range job.Focus() {
		transcript.Focus = append(transcript.Focus, step.LineRange)
	}
	r.window.release()
	return transcript
}

func (r *Recorder) wholeText() string {
	var whole strings.Builder
	whole.Grow(r.wholeBytes)
	for line := range r.whole.lines() {
		whole.WriteString(r.options.Rewrite(line.whole))
		if line.ended {
			whole.WriteByte('\n')
		}
	}
	return whole.String()
}

// linesWhere returns some lines of the whole input, without their envelopes.
func (r *Recorder) linesWhere(isWanted func(*copiedLine) bool) iter.Seq[pipeline.Quote] {
	lines, rewrite := r.whole.lines(), r.options.Rewrite // The transcript outlives the recorder.
	return func(yield func(pipeline.Quote) bool) {
		for line := range lines {
			if !isWanted(line) {
				continue
			}
			if !yield(pipeline.Quote{Text: rewrite(pipeline.Unpad(line.whole[line.envelopeWidth:])), Line: line.number}) {
				return
			}
		}
	}
}

func (r *Recorder) shortLines() []pipeline.Quote {
	if !r.options.Stamps {
		return nil // Only an excerpt has markers.
	}
	lines := r.short
	for _, line := range r.window.hold(pipeline.LineRange{First: r.Lines - windowLines + 1, Last: r.Lines}) {
		if len(line.Text) <= maxMarker {
			lines = append(lines, copyLine(line, maxCopied))
		}
	}
	return r.quotes(lines, len(lines))
}

func (r *Recorder) tail() []pipeline.Quote {
	held := r.window.hold(pipeline.LineRange{First: r.Lines - r.endLines + 1, Last: r.Lines})
	lines := make([]copiedLine, len(held))
	for i, line := range held {
		lines[i] = copyLine(line, maxCopied)
	}
	return r.quotes(lines, len(lines))
}

func (r *Recorder) quotes(lines []copiedLine, limit int) []pipeline.Quote {
	quotes := make([]pipeline.Quote, 0, min(len(lines), limit))
	for _, line := range lines {
		if len(quotes) == limit {
			break
		}
		if line.continued {
			continue
		}
		text := line.whole
		if !r.options.Stamps {
			text = pipeline.Unpad(text[line.stampWidth:])
		}
		quotes = append(quotes, pipeline.Quote{Text: r.options.Rewrite(pipeline.Clip(text, pipeline.MaxText)), Line: line.number})
	}
	return quotes
}

func (r *Recorder) candidates(explains func(offset int64) bool, restart int) []pipeline.Candidate {
	job, size := r.Job, 0
	for _, step := range job.Focus() {
		size += len(step.Ending)
	}
	candidates := make([]pipeline.Candidate, 0, size)
	last := 0
	for _, step := range job.Focus() {
		for _, line := range step.Ending {
			if line.Number <= last {
				continue // Travis's steps can overlap.
			}
			last = line.Number
			text, rating := line.Unlaned().Text, signals.RatingOf(line)
			isAside := job.Known && job.IsAside(pipeline.LineRange{First: last, Last: last}, rating.WrapUp)
			isOutdated := line.Claimed && line.Number < restart
			candidates = append(candidates, pipeline.Candidate{
				Text: pipeline.Clip(text, pipeline.MaxText), LaneWidth: len(text) - len(line.Text),
				Number: line.Number, Mark: line.Mark, Rating: rating,
				IsContent: line.IsContent, Claimed: line.Claimed, Explains: line.Claimed && explains(line.Span.Start),
				Excluded: isAside || isOutdated || job.IsScript(line.Number),
			})
		}
	}
	return candidates
}

// maxCopied leaves room for an envelope beside what a report shows of a line.
const maxCopied = 2 * pipeline.MaxText

// A copiedLine no longer depends on its batch.
type copiedLine struct {
	// isResult says that the line is all there is of a test that did not fail, or a file's heading.
	isResult bool
	whole    string
	span     pipeline.Span
	number   int
	// stampWidth is the length of the timestamp, and envelopeWidth that with the lane prefix.
	stampWidth, envelopeWidth uint16
	ended, continued, claimed bool
}

func copyLine(line *pipeline.Line, limit int) copiedLine {
	envelope := len(line.Envelope())
	lane := len(line.Unlaned().Text) - len(line.Text)
	return copiedLine{
		whole: strings.Clone(line.Whole[:min(len(line.Whole), envelope+limit)]), span: line.Span, number: line.Number,
		stampWidth: uint16(envelope - lane), envelopeWidth: uint16(envelope),
		ended: line.Ended, continued: line.Continued, claimed: line.Claimed, isResult: line.Mark == pipeline.FileStart,
	}
}
