package jsondoc

import (
	"errors"
	"strconv"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/pipeline"
)

const (
	// detachEvery is after how many bytes the sample lets go of the input's batches.
	detachEvery = 1 << 20
	// maxExcerpt is shown of the text at which a document breaks.
	maxExcerpt = 160
)

// A Reader outlines a document, or several in a row, and emits their error
// fields. Other formats use it for a document within their stretch.
type Reader struct {
	out     *formats.Output
	scanner jsonscan.Scanner
	sample  sample
	faults  faults
	// open starts with an array of the documents.
	open []frame
	// key and topic are those of the value that comes next in an object.
	key   string
	topic topic

	// line is being read, and origin is the scanner's offset of its Text.
	line             *pipeline.Line
	origin, detached int64
	// document is read so far. It starts in line firstLine, at firstSpan.
	document  pipeline.Document
	firstLine int
	firstSpan pipeline.Span
	headline  string
}

// NewReader returns a reader that emits error fields to out.
func NewReader(out *formats.Output) *Reader {
	r := &Reader{out: out, sample: newSample(out.Budget)}
	r.sample.values = append(r.sample.values, value{kind: jsonscan.Array, open: true})
	r.open = append(r.open, frame{field: newSchema()})
	return r
}

// Reset makes the reader ready for an unrelated document, more cheaply than a
// new one. It gives up the outline.
func (r *Reader) Reset() {
	r.sample.drop(1)
	*r = Reader{out: r.out, sample: r.sample, open: append(r.open[:0], frame{field: r.open[0].field})}
}

// Done reports whether a document has ended. A further Read starts another.
func (r *Reader) Done() bool { return r.scanner.Done() }

// Broken reports whether the text has turned out not to be JSON.
func (r *Reader) Broken() bool { return r.scanner.Err != nil }

// Read reads line.Text[from:to], and returns where it stopped: at to, at the
// end of the document, or where that breaks. If to is not the end of the line,
// the line goes on at the next call.
func (r *Reader) Read(line *pipeline.Line, from, to int) (stop int) {
	scanner := &r.scanner
	if scanner.Done() {
		scanner.Again()
	}
	if r.firstLine == 0 {
		r.firstLine = line.Number
		r.firstSpan = line.Span
		r.document.Span = line.Locate(from, from)
	}
	r.line = line
	r.origin = scanner.Fed() - int64(from)
	scanner.Feed(line.Text[from:to], !line.Ended || to < len(line.Text))
	r.readTokens()
	if scanner.Fed()-r.detached > detachEvery {
		r.detached = scanner.Fed()
		r.sample.detach()
	}
	stop = max(to-len(scanner.Rest()), from)
	r.document.Span.End = line.Locate(stop, stop).End
	if line.Altered || line.Envelope() != "" || to < len(line.Text) {
		r.document.Wrapped = true
		r.document.Span.Start = r.firstSpan.Start
	}
	if errors.Is(scanner.Err, jsonscan.ErrTooDeep) {
		r.out.Refuse(scanner.Err.Error())
	}
	if r.Broken() {
		r.headline = "the JSON breaks off in line " + strconv.Itoa(line.Number) + ", at: " + pipeline.Clip(strings.TrimSpace(line.Text[stop:]), maxExcerpt)
	}
	return stop
}

// Close returns the outline of what was read. A document that has neither ended
// nor broken is cut off.
func (r *Reader) Close() pipeline.Outline {
	if !r.Done() && !r.Broken() {
		r.out.CutOff()
	}
	r.settle()
	root := newLayout(r.out.Budget, r.faults.count).root(r.sample.values, r.firstLine)
	return pipeline.Outline{Headline: r.headline, Root: root, Document: &r.document}
}
