package reports

import (
	"errors"
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/pipeline"
)

// maxPath is longer than any path that a report's reader asks for.
const maxPath = 200

// A walker gives each token of a JSON document its path: the keys that lead to
// it, as ".runs.results". An array and its elements have the same path.
type walker struct {
	jsonscan.Scanner
	path []byte
	open []level
	// closed is what an End token ends.
	closed jsonscan.Kind
}

type level struct {
	kind     jsonscan.Kind
	pathSize int
}

// next finds the next value or end.
func (w *walker) next() bool {
	for w.Next() {
		switch w.Kind {
		case jsonscan.Key:
			w.path = w.path[:w.open[len(w.open)-1].pathSize]
			if len(w.path) < maxPath {
				w.path = append(append(w.path, '.'), w.Text[1:len(w.Text)-1]...)
			}
			continue
		case jsonscan.End:
			last := w.open[len(w.open)-1]
			w.closed = last.kind
			w.path = w.path[:last.pathSize]
			w.open = w.open[:len(w.open)-1]
		case jsonscan.Object, jsonscan.Array:
			w.open = append(w.open, level{w.Kind, len(w.path)})
		}
		return true
	}
	return false
}

// text returns what a scalar says, on one line.
func (w *walker) text() string { return printable(jsonscan.Unquote(w.Text)) }

// lines returns what a string says, with its line ends. Other values say nothing.
func (w *walker) lines() string {
	if w.Kind != jsonscan.String {
		return ""
	}
	return jsonscan.Unquote(w.Text)
}

func (w *walker) number() int {
	n, _, _ := scan.Number(w.Text)
	return n
}

// endsObject reports whether the token ends an object.
func (w *walker) endsObject() bool { return w.Kind == jsonscan.End && w.closed == jsonscan.Object }

// peek shows judge the tokens at the start of a document until it knows.
func peek(line *pipeline.Line, ahead iter.Seq[string], judge func(*walker) (opens, known bool)) (opens bool) {
	var w walker
	known := false
	read := func(text string) bool {
		for w.Feed(text, false); !known && w.next(); {
			opens, known = judge(&w)
		}
		return !known && w.Err == nil && !w.Done()
	}
	if read(line.Text) {
		ahead(read)
	}
	return opens && known && !scan.IsExample(line, ahead)
}

// A jsonReport reads the tokens of one kind of report.
type jsonReport interface {
	read(at *cursor)
	// flush emits what is held back.
	flush()
}

// A cursor is a token in its line.
type cursor struct {
	walker
	line *pipeline.Line
	// origin is the scanner's offset of the line's Text.
	origin int64
}

// restart prepares for another document, in the same memory if the last one was whole.
func (c *cursor) restart() {
	if c.Done() && c.Err == nil {
		c.Again()
		return
	}
	*c = cursor{}
}

// read gives visit each token of a line.
func (c *cursor) read(line *pipeline.Line, visit func(*cursor)) {
	c.line = line
	c.origin = c.Fed()
	c.Feed(line.Text, !line.Ended)
	for c.next() {
		visit(c)
	}
}

// extent starts a part of the input at the token.
func (c *cursor) extent() formats.Extent { return formats.ExtentAt(c.line, int(c.Start-c.origin)) }

// position is where in the line the token ends.
func (c *cursor) position() int { return int(c.Stop - c.origin) }

// cover gives a record the part of the input that the token ends.
func (c *cursor) cover(record *pipeline.Record, extent formats.Extent) {
	extent.Cover(record, c.line, c.position())
}

// A jsonParser is the parser of a report in JSON.
type jsonParser struct {
	out    *formats.Output
	report jsonReport
	at     cursor
}

func (p *jsonParser) Read(line *pipeline.Line) formats.Verdict {
	at := &p.at
	if at.Done() {
		p.out.EmitPart(line, 0, len(line.Text))
	} else {
		at.read(line, p.report.read)
		if at.Done() {
			p.out.EmitPart(line, len(line.Text)-len(at.Rest()), len(line.Text))
		}
	}
	switch {
	case errors.Is(at.Err, jsonscan.ErrTooDeep):
		p.out.Refuse(at.Err.Error())
		return formats.Leave
	case at.Err != nil:
		return formats.Leave
	case at.Done() && !line.Unfinished:
		return formats.TakeLast
	}
	return formats.Take
}

func (p *jsonParser) Close() {
	p.report.flush()
	if !p.at.Done() {
		p.out.CutOff()
	}
}

// A finding is a linter's message while its fields come, in any order.
type finding struct {
	extent formats.Extent
	// message may have several lines.
	message, rule string
	level         pipeline.Level
	place         pipeline.Place
}

// end returns the record of the finding, which ends at the token, without its text.
func (f *finding) end(at *cursor) *pipeline.Record {
	record := &pipeline.Record{Role: pipeline.Diagnostic, Level: f.level, Body: &pipeline.Body{Place: f.place}}
	at.cover(record, f.extent)
	return record
}

// describe makes a message's first line the record's text, with the rule, and the rest its detail.
func describe(record *pipeline.Record, message, rule string) {
	first, rest, _ := strings.Cut(strings.TrimSpace(message), "\n")
	record.Text = pipeline.Clip(printable(first), pipeline.MaxText/2)
	if rule != "" && !strings.Contains(first, "["+rule+"]") {
		record.Text += " (" + rule + ")"
	}
	for row := range strings.Lines(rest) {
		record.Say(printable(row), pipeline.Context)
	}
}
