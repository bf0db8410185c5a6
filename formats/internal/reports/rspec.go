package reports

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/pipeline"
)

var rspec = &formats.Format{
	Name:   "rspec-json",
	Title:  "RSpec report",
	Family: pipeline.Tests,
	About:  "RSpec's json format: every example, and errors outside of examples",
	Signs:  append(formats.Prefixes(`{"version"`, `{"examples"`, `{"messages"`), formats.Sign{Suffix: "{"}),
	Opens:  opensRSpec,
	New: func(out *formats.Output) formats.Parser {
		return &jsonParser{out: out, report: &rspecReport{tally: newTally(out)}}
	},
	Pieces: true,
	Data:   true,
}

// opensRSpec wants RSpec's own keys, up to an example's description or the count.
func opensRSpec(line *pipeline.Line, ahead iter.Seq[string]) bool {
	if !strings.HasPrefix(line.Text, "{") {
		return false
	}
	return peek(line, ahead, func(w *walker) (opens, known bool) {
		switch string(w.path) {
		case "", ".version", ".messages", ".seed", ".examples", ".examples.id", ".examples.description", ".summary", ".summary.duration":
			return false, false
		case ".examples.full_description", ".summary.example_count":
			return true, true
		}
		return false, true
	})
}

type rspecReport struct {
	tally
	test testCase
	// class is that of the example's exception, and definition is where the example is written.
	class      string
	definition pipeline.Place
}

func (r *rspecReport) read(at *cursor) {
	switch string(at.path) {
	case "":
		if at.endsObject() {
			r.end(at.extent(), at.line, at.position())
		}
	case ".messages":
		r.readMessage(at)
	case ".examples":
		r.readExample(at)
	case ".examples.full_description":
		r.test.name = strings.TrimSpace(at.text())
	case ".examples.status":
		r.test.level = rspecLevel(at.text())
	case ".examples.file_path":
		r.definition.File = at.text()
	case ".examples.line_number":
		r.definition.Line = at.number()
	case ".examples.exception.class":
		r.class = at.text()
	case ".examples.exception.message":
		message := at.lines()
		// The class of an exception says something; that of an expectation does not.
		if r.class != "" && !strings.HasPrefix(r.class, "RSpec::") {
			message = r.class + ": " + strings.TrimSpace(message)
		}
		r.test.failure.take(inFailure, message)
	case ".examples.exception.backtrace":
		r.readFrame(at.lines())
	case ".summary.failure_count", ".summary.errors_outside_of_examples_count":
		r.declared += at.number()
	}
}

func rspecLevel(status string) pipeline.Level {
	switch status {
	case "passed":
		return pipeline.Pass
	case "failed":
		return pipeline.Fail
	}
	return pipeline.Skip
}

func (r *rspecReport) readExample(at *cursor) {
	switch {
	case at.Kind == jsonscan.Object:
		r.test.begin(at.extent())
		r.class = ""
		r.definition = pipeline.Place{}
	case at.endsObject():
		r.test.failure.place = r.definition
		r.emit(&r.test, at.line, at.position())
	}
}

// readFrame keeps the user's frames of a backtrace, which RSpec does not filter here.
func (r *rspecReport) readFrame(frame string) {
	isLauncher := strings.HasPrefix(frame, "-e:") || scan.Contains(frame, "bin/rspec:", "bin/bundle:", "exe/rspec:")
	if frame == "" || isLauncher || trace.IsLibraryPath(frame) {
		return
	}
	r.definition = pipeline.Place{} // The frame is the better place.
	r.test.failure.take(inTrace, "# "+frame)
}

// readMessage reads an error outside of examples. Other messages tell of filters and seeds.
func (r *rspecReport) readMessage(at *cursor) {
	heading, rest, _ := strings.Cut(strings.TrimSpace(at.lines()), "\n")
	heading = printable(heading)
	if !scan.HasPrefix(heading, "An error occurred ", "While loading ") {
		return
	}
	r.test.beginError(at.extent(), heading)
	r.test.failure.take(inFailure, rest)
	r.emit(&r.test, at.line, at.position())
}

func (*rspecReport) flush() {}
