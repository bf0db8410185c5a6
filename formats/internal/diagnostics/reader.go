package diagnostics

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// A Reader turns the lines of compilers, linkers and linters into records.
// The formats of tools that run a compiler use one too.
type Reader struct {
	out *formats.Output
	// message is the diagnostic being read, if its record is set.
	message
	buffer pipeline.Record
	// leadUp holds what a compiler says before a message, until that comes.
	leadUp leadUp
	// spoke says that there has been a message, and quoted that one had source above a caret.
	spoke, quoted bool
}

// A message is a diagnostic with its notes.
type message struct {
	record *pipeline.Record
	// head is the first line of the diagnostic, or of its last note.
	head head
	under
	// origin is the user's code that led to a diagnostic in a library.
	origin pipeline.Place
	// included is the user's #include of that library, to show if there is no origin.
	included pipeline.Quote
	// inLibrary says that the diagnostic's own place is in one.
	inLibrary bool
	notes     int
	// foreign says that the last note was about a library.
	foreign bool
}

// NewReader returns a reader that emits to out.
func NewReader(out *formats.Output) *Reader { return &Reader{out: out} }

// Read reports whether it took line, of which text is the compiler's part.
// Stated is the level of a line that starts with a place but names no severity,
// where the caller knows it, and otherwise Unrated.
func (r *Reader) Read(line *pipeline.Line, text string, stated pipeline.Level) bool {
	if r.leadUp.readFrame(line, text) || r.record != nil && r.readUnder(line, text) {
		return true
	}
	if strings.IndexByte(text, ':') > 0 {
		if step, ok := parseLeadUp(text); ok {
			r.release()
			r.leadUp.add(line, text, step)
			return true
		}
		if h, ok := parseAnyHead(text, stated); ok {
			r.begin(line, text, h)
			return true
		}
	}
	if r.readClosing(line, text) {
		return true
	}
	if r.record != nil && r.hold(line, text, stated) {
		return true
	}
	r.Flush()
	return false
}

func parseAnyHead(text string, stated pipeline.Level) (head, bool) {
	if strings.HasPrefix(text, "CMake ") {
		return parseCMake(text)
	}
	if h, ok := parseHead(text, stated); ok {
		return h, true
	}
	return parseLinker(text)
}

func (r *Reader) emitText(line *pipeline.Line, text string, role pipeline.Role, level pipeline.Level) {
	record := pipeline.Record{Text: text, Role: role, Level: level}
	record.Cover(line)
	r.out.Emit(&record)
}

func (r *Reader) begin(line *pipeline.Line, text string, h head) {
	if h.style == goTool && h.message == "too many errors" {
		h.level = pipeline.Info
	}
	if h.level == pipeline.Info && r.record != nil {
		r.release()
		r.addNote(line, text, h)
		return
	}
	r.emit()
	r.spoke = true
	r.message = message{head: h, under: under{weight: pipeline.Clue}, record: &r.buffer}
	// The record is emitted within a few lines, so it need not copy them.
	r.buffer = pipeline.Record{Role: pipeline.Diagnostic, Level: h.level, Text: h.message, Body: &pipeline.Body{
		Place: h.place, Heading: pipeline.Quote{Text: line.Text, Line: line.Number},
	}}
	if h.level == pipeline.Info {
		r.record.Role = pipeline.Entry
		r.record.Text = text
		r.record.Place = pipeline.Place{}
	}
	r.inLibrary = h.style != python && h.style != goTool && isLibrary(h.place.File)
	if r.inLibrary {
		r.weight = pipeline.Context
	}
	r.takeLeadUp()
	r.record.Cover(line)
}

// Flush emits what is pending: the next line is not a compiler's.
func (r *Reader) Flush() {
	r.emit()
	r.leadUp = leadUp{}
}

func (r *Reader) emit() {
	if r.record == nil {
		return
	}
	r.release()
	if record := r.record; r.inLibrary && r.origin.File != "" && record.Role == pipeline.Diagnostic {
		record.Text = record.Text + " (in " + record.Place.String() + ")"
		record.Place = r.origin
	} else {
		record.Detail.Add(r.included)
	}
	r.out.Emit(r.record)
	r.record = nil
}

// extend adds to the message what tells it from others that start alike.
func (r *Reader) extend(text string) {
	r.record.Text = pipeline.Clip(scan.Unindent(r.record.Text+text), pipeline.MaxText)
}
