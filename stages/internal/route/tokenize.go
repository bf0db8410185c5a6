package route

import (
	"fmt"
	"slices"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
)

// maxBatchRecords splits the records of a format that emits very many at once.
const maxBatchRecords = 8192

// Options tune the tokenizer.
type Options struct {
	// Budget is passed on to formats that build an outline.
	Budget int
	// NoRedact leaves private keys and declared secrets as they are.
	NoRedact bool
	// Warn, if set, is told when a format's parser panics.
	Warn func(notice string)
	// Tolerant makes input past a format's limit a warning too, not an error.
	Tolerant bool
}

// New returns the machine of the tokenize stage.
func New(registry formats.Registry, options Options) pipeline.Machine[*pipeline.Batch, *pipeline.Batch] {
	t := &tokenizer{options: options, batch: &pipeline.Batch{}}
	t.router = newRouter(registry, options, t.send)
	t.matches = formats.NewOutput(logs.Format.Tool(), "", t.send)
	return t
}

type tokenizer struct {
	options  Options
	router   *router
	key      secrets.Key
	declared secrets.Declared
	refusal  error

	// batch takes the records, and emit passes it on.
	batch *pipeline.Batch
	emit  func(*pipeline.Batch)
	// waiting are lines of earlier batches, held up because a format wants to
	// see further ahead than has been read.
	waiting []pipeline.Line

	matches *formats.Output
	// matched is the line being tried against the keep patterns, piece by piece.
	matched pipeline.Line
}

func (t *tokenizer) Step(batch *pipeline.Batch, emit func(*pipeline.Batch)) error {
	if !t.options.NoRedact {
		t.mask(batch.Lines)
	}
	t.read(batch, emit, false)
	emit(batch)
	return t.refusal
}

func (t *tokenizer) Flush(emit func(*pipeline.Batch)) error {
	batch := &pipeline.Batch{}
	t.read(batch, emit, true)
	t.router.closeAll()
	emit(batch)
	return t.refusal
}

// read routes the lines that can be decided, and leaves just those in batch.
func (t *tokenizer) read(batch *pipeline.Batch, emit func(*pipeline.Batch), last bool) {
	t.batch = batch
	t.emit = emit
	if len(t.waiting) > 0 {
		batch.Lines = slices.Insert(batch.Lines, 0, t.waiting...)
		t.waiting = t.waiting[:0]
	}
	if cap(batch.Records) < len(batch.Lines) {
		batch.Records = slices.Grow(batch.Records, cap(batch.Lines))
	}
	t.router.begin(batch, last)
	for i := range batch.Lines {
		if !t.router.route(i) {
			batch.Pin()
			batch.Lines, t.waiting = batch.Lines[:i], append(t.waiting, batch.Lines[i:]...)
			break
		}
		if line := &batch.Lines[i]; line.Kept || line.Continued || line.Unfinished {
			t.match(line)
		}
	}
	t.router.end()
}

func (t *tokenizer) send(record *pipeline.Record) {
	if record.Body != nil {
		t.notice(record)
	}
	if len(t.batch.Records) >= maxBatchRecords {
		overflow := t.batch.Sibling()
		overflow.Records, t.batch.Records = t.batch.Records, overflow.Records
		t.emit(overflow)
	}
	t.batch.Records = append(t.batch.Records, *record)
}

// notice acts on what a record says about its stretch.
func (t *tokenizer) notice(record *pipeline.Record) {
	if record.Ending != nil {
		record.Ending.Line = t.router.line
	}
	if record.Event != pipeline.Refused {
		return
	}
	if err := fmt.Errorf("%w: %s", formats.ErrLimit, record.Note); !t.options.Tolerant {
		t.refusal = err
	} else if t.options.Warn != nil {
		t.options.Warn(err.Error())
	}
}

// match emits a kept line as a record of its own, beside its format's.
func (t *tokenizer) match(piece *pipeline.Line) {
	line := piece
	if piece.Continued || piece.Unfinished {
		line = joinPiece(&t.matched, piece)
	}
	if line != nil && line.Kept {
		record := pipeline.Record{Role: pipeline.Match, Level: pipeline.Keep, Text: line.Unlaned().Text}
		record.CoverSpan(line.Span, line.Number, 1)
		t.matches.Emit(&record)
	}
}

// joinPiece adds a piece to held, which has the first piece's text and the span
// of all. It returns held once the line is complete, and nil until then.
func joinPiece(held, piece *pipeline.Line) *pipeline.Line {
	if !held.Unfinished {
		*held = *piece
		held.Detach()
	}
	held.Span.End = piece.Span.End
	held.Kept = held.Kept || piece.Kept
	held.Unfinished = piece.Unfinished
	if held.Unfinished {
		return nil
	}
	return held
}

// mask hides the secrets that only earlier lines give away.
func (t *tokenizer) mask(lines []pipeline.Line) {
	for i := range lines {
		line := &lines[i]
		if !line.Declares && !line.OpensKey && !t.declared.Any() && !t.key.Inside() {
			continue
		}
		isHeadless := line.OpensKey && secrets.IsHeadlessKey(line.Text)
		if isHeadless {
			t.key.Open()
		}
		masked := t.declared.Mask(line.Text)
		if t.key.Inside() {
			masked = t.key.Mask(masked)
		}
		if masked != line.Text {
			line.Whole = line.Envelope() + masked
			line.Text = masked
			line.Padding = 0
			line.Altered = true
		}
		if line.OpensKey && !isHeadless {
			t.key.Open()
		}
	}
}
