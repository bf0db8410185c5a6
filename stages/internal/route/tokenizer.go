package route

import (
	"fmt"
	"slices"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/internal/ci"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/internal/words"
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
	t.scripts.registry = registry
	t.router = newRouter(registry, options, t.send)
	t.kept = formats.NewOutput(logs.Format.Tool(), "", t.send)
	return t
}

// A tokenizer feeds the router, and puts the records into batches.
type tokenizer struct {
	options  Options
	router   *router
	scripts  scriptSplitter
	redactor redactor
	// refusal is the error of a format whose limit the input has passed.
	refusal error
	// file is the name of the one that is being read, if there are several.
	file string
	// afterHeading says that the batch before was a file's heading.
	afterHeading bool

	// batch takes the records, and emit passes it on.
	batch *pipeline.Batch
	emit  func(*pipeline.Batch)
	// waiting are lines of earlier batches, held up because a format wants to
	// see further ahead than has been read.
	waiting []pipeline.Line

	// kept takes the lines that a keep pattern matched. In a long line, any piece may match.
	kept       *formats.Output
	keptPieces pieceJoiner
}

func (t *tokenizer) Step(batch *pipeline.Batch, emit func(*pipeline.Batch)) error {
	if t.afterHeading && len(batch.Lines) > 0 {
		batch.Lines[0].FollowsHeading = true
	}
	t.afterHeading = batch.StartsFile
	if batch.StartsFile {
		t.scripts.scripts = ci.Scripts{}
		t.redactor.key = secrets.Key{}
	}
	t.scripts.split(batch)
	if !t.options.NoRedact {
		t.redactor.redactAll(batch.Lines)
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
func (t *tokenizer) read(batch *pipeline.Batch, emit func(*pipeline.Batch), isLast bool) {
	batch.Done |= pipeline.Tokenized
	t.batch = batch
	t.emit = emit
	if len(t.waiting) > 0 {
		batch.Lines = slices.Insert(batch.Lines, 0, t.waiting...)
		t.waiting = t.waiting[:0]
	}
	batch.ReserveRecords()
	t.router.beginBatch(batch, isLast)
	for i := 0; i < len(batch.Lines); i++ {
		if batch.Lines[i].Token != pipeline.NoToken {
			i += t.router.takeTokens(i)
		}
		if i == len(batch.Lines) {
			break
		}
		decided := t.router.route(i)
		if !decided {
			batch.Pin()
			t.waiting = append(t.waiting, batch.Lines[i:]...)
			batch.Lines = batch.Lines[:i]
			break
		}
		if line := &batch.Lines[i]; line.Kept || isPiece(line) {
			t.emitKept(line)
		}
	}
	t.router.endBatch()
}

func (t *tokenizer) send(record *pipeline.Record) {
	if record.Body != nil {
		t.handleEvent(record)
	}
	if len(t.batch.Records) >= maxBatchRecords {
		overflow := t.batch.Sibling()
		overflow.Records, t.batch.Records = t.batch.Records, overflow.Records
		t.emit(overflow)
	}
	// With append, the record would be copied twice.
	count := len(t.batch.Records)
	t.batch.Records = slices.Grow(t.batch.Records, 1)[:count+1]
	t.batch.Records[count] = *record
	// Tests of one name in two files are two tests, as they are in two lanes.
	if t.file != "" && (record.IsTest() || record.Body != nil && record.Ending != nil) {
		t.batch.Records[count].Lane = words.Join(", ", t.file, record.Lane)
	}
}

// handleEvent acts on what a record says about its stretch.
func (t *tokenizer) handleEvent(record *pipeline.Record) {
	if record.Ending != nil {
		record.Ending.Line = t.router.parserLine
	}
	if record.Outline != nil {
		record.Outline.Line = t.router.parserLine
	}
	if record.Event == pipeline.Superseded || record.Event == pipeline.MaybeSuperseded {
		record.Stretch.Next = t.router.parserLine
	}
	if record.Event == pipeline.FileStarted {
		t.file = record.Note
	}
	if record.Event != pipeline.Refused {
		return
	}
	err := fmt.Errorf("%w: %s", formats.ErrLimit, record.Note)
	if !t.options.Tolerant {
		t.refusal = err
	} else if t.options.Warn != nil {
		t.options.Warn(err.Error())
	}
}

// emitKept emits a kept line as a record of its own, beside its format's.
func (t *tokenizer) emitKept(line *pipeline.Line) {
	if isPiece(line) {
		line = t.keptPieces.add(line)
	}
	if line != nil && line.Kept {
		record := pipeline.Record{Role: pipeline.Match, Level: pipeline.Keep, Text: line.Unlaned().Text}
		record.CoverSpan(line.Span, line.Number, 1)
		t.kept.Emit(&record)
	}
}
