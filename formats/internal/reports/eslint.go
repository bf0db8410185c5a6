package reports

import (
	"bytes"
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/pipeline"
)

var eslint = &formats.Format{
	Name:   "eslint",
	Title:  "ESLint output",
	Family: pipeline.Build,
	Signs:  append(formats.Prefixes(`[{"filePath":`, `{"results":[{"filePath":`), formats.Sign{Leading: true}),
	Opens:  opensESLint,
	New: func(out *formats.Output) formats.Parser {
		return &jsonParser{out: out, report: &eslintReport{out: out}}
	},
	Pieces: true,
	Data:   true,
}

// eslintPath is the path without the wrapper of the json-with-metadata formatter.
func eslintPath(w *walker) []byte { return bytes.TrimPrefix(w.path, []byte(".results")) }

// opensESLint wants a file's path and messages first, and then one of the keys
// that only a linter would add.
func opensESLint(line *pipeline.Line, ahead iter.Seq[string]) bool {
	named := false
	return peek(line, ahead, func(w *walker) (opens, known bool) {
		switch string(eslintPath(w)) {
		case "":
			return false, named
		case ".filePath":
			named = true
			return false, false
		case ".messages":
			return false, !named
		case ".messages.ruleId", ".messages.fatal", ".messages.severity", ".suppressedMessages", ".errorCount":
			return named, true
		}
		return false, true
	})
}

type eslintReport struct {
	out  *formats.Output
	file string
	finding
}

func (r *eslintReport) read(at *cursor) {
	const errorSeverity = 2
	switch string(eslintPath(&at.walker)) {
	case ".filePath":
		r.file = strings.Clone(at.text())
	case ".messages":
		if at.Kind == jsonscan.Object {
			r.finding = finding{extent: at.extent(), level: pipeline.Warn, place: pipeline.Place{File: r.file}}
		} else if at.endsObject() {
			record := r.end(at)
			describe(record, r.message, r.rule)
			r.out.Emit(record)
		}
	case ".messages.ruleId":
		if at.Kind == jsonscan.String {
			r.rule = at.text()
		}
	case ".messages.severity":
		if at.number() == errorSeverity {
			r.level = pipeline.Error
		}
	case ".messages.message":
		r.message = jsonscan.Unquote(at.Text)
	case ".messages.line":
		r.place.Line = at.number()
	case ".messages.column":
		r.place.Column = at.number()
	}
}

func (*eslintReport) flush() {}
