package rust

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const causedBy = "Caused by:"

// A heading is a diagnostic's first line.
type heading struct {
	level pipeline.Level
	// text is the message with its level and code.
	text, message string
	// place is set only in the short format.
	place pipeline.Place
}

func parseHeading(text string) (head heading, ok bool) {
	if !scan.HasPrefix(text, "error: ", "warning: ", "error[", "warning[") {
		place, rest, isPlace := scan.Place(text)
		if !isPlace || place.Column == 0 || !isRustFile(place.File) {
			return head, false
		}
		head.place = place
		text = strings.TrimPrefix(rest, ": ")
	}
	label, message, ok := strings.Cut(text, ": ")
	label, _, _ = strings.Cut(label, "[")
	switch label {
	case "error":
		head.level = pipeline.Error
	case "warning":
		head.level = pipeline.Warn
	default:
		return head, false
	}
	head.text = text
	head.message = message
	return head, ok
}

// parseArrow reads " --> src/main.rs:5:9".
func parseArrow(text string) (pipeline.Place, bool) {
	rest, ok := strings.CutPrefix(scan.Unindent(text), "--> ")
	if !ok {
		return pipeline.Place{}, false
	}
	place, _, ok := scan.Place(rest)
	return place, ok
}

// A diagnostic is an error or a warning of rustc or cargo.
type diagnostic struct {
	*pipeline.Record
	// aside says that the snippet is a note's or a suggestion's, and hidden that it is not shown.
	aside, hidden bool
	labelled      bool
	// source is a line of the snippet, which is shown if it is marked.
	source pipeline.Quote
	// closed says that a blank line has ended the snippet, and caused that cargo's reasons follow.
	closed, caused bool
	// output is what a build script or a linker printed.
	output weigher
}

func newDiagnostic(head heading) *diagnostic {
	d := &diagnostic{Record: pipeline.NewRecord(pipeline.Diagnostic, head.level, head.text)}
	d.output.detail = &d.Detail
	d.Place = head.place
	d.closed = head.place.File != ""
	return d
}

// add reads the next line, and reports whether it belongs to the diagnostic.
func (d *diagnostic) add(text string, number int) bool {
	body := scan.Unindent(text)
	quote := pipeline.Quote{Text: text, Line: number, Weight: pipeline.Clue}
	switch {
	case body == "":
		d.closed = d.closed || text == "" && !d.caused
	case text == causedBy:
		d.caused = true
		d.closed = false
	case d.Place.File == "" && isResolution(text):
		d.closed = false
		d.Detail.Add(quote)
	case d.closed:
		return false
	case d.caused && body != text:
		d.addCause(quote)
	case d.addSnippet(quote, body):
	case scan.HasPrefix(body, "= ", "note: ", "help: "):
		d.addNote(quote, body)
	case body != text:
		if d.Place.File != "" || strings.HasPrefix(body, ">>>  ") {
			quote.Weight = pipeline.Context
		}
		d.Detail.Add(quote)
	default:
		return false
	}
	return true
}

// isResolution knows how cargo explains that no version of a dependency fits.
func isResolution(text string) bool {
	return scan.HasPrefix(text, "location searched: ", "required by package ", "versions that meet ", "all possible versions ",
		"candidate versions ", "the package `", "failed to select a version", "perhaps ")
}

// addCause reads the chain under "Caused by:", which may end with a program's output.
func (d *diagnostic) addCause(quote pipeline.Quote) {
	switch body := scan.Unindent(quote.Text); {
	case body == "--- stdout" || body == "--- stderr":
		d.aside = true
	case d.aside && scan.HasPrefix(body, "cargo:") && !strings.Contains(body, ":warning=") && !strings.Contains(body, ":error="):
	case d.aside:
		d.output.Add(strings.TrimPrefix(quote.Text, "  "), quote.Line)
	case strings.HasPrefix(body, "process didn't exit successfully: "):
		// The command line of rustc is long, and says nothing.
		_, status, _ := scan.CutLast(body, "` ")
		quote.Text = "process didn't exit successfully " + status
		quote.Weight = pipeline.Context
		if strings.HasPrefix(status, "(signal") {
			quote.Weight = pipeline.Cause
		}
		d.Detail.Add(quote)
	default:
		quote.Text = body
		quote.Weight = pipeline.Cause
		d.Detail.Add(quote)
	}
}

func (d *diagnostic) addNote(quote pipeline.Quote, body string) {
	quote.Text = strings.TrimPrefix(body, "= ")
	_, note, _ := strings.Cut(quote.Text, ": ")
	d.aside = true
	d.hidden = false
	switch _, lint, isLink := strings.Cut(note, "index.html#"); {
	case isLink && strings.Contains(note, "rust-clippy"):
		d.Note = "clippy::" + pipeline.Copy(lint)
		return
	case scan.HasPrefix(note, "`#[warn(", "`#[deny(", "`-D ", "`-W ", "to override `-", "the lint level is defined here"):
		if lint, ok := scan.Between(note, "(", ")]"); ok && d.Note == "" {
			d.Note = pipeline.Copy(lint)
		}
		d.hidden = true
		return
	case scan.HasPrefix(note, "this error originates in", "this warning originates in", "some arguments are omitted", "for more information"),
		strings.Contains(note, `" "-`): // The linker's command line.
		return
	case d.Place.File == "":
		quote.Weight = pipeline.Cause
	case d.Level == pipeline.Warn || !strings.HasPrefix(body, "= "):
		quote.Weight = pipeline.Context
	}
	if strings.HasPrefix(note, "expected ") || body[0] == 'h' && d.Level == pipeline.Error {
		quote.Weight = pipeline.Clue
	}
	d.Detail.Add(quote)
}

// addSnippet reads the lines that quote source: "--> file", "5 | code", "  | ^^^ label", "5 + code".
func (d *diagnostic) addSnippet(quote pipeline.Quote, body string) bool {
	if strings.HasPrefix(body, "--> ") || strings.HasPrefix(body, "::: ") {
		if place, ok := parseArrow(body); ok && d.Place.File == "" && !d.aside {
			d.Place = place
			return true
		}
		d.hidden = d.hidden || d.aside && trace.IsLibraryPath(body)
		quote.Weight = pipeline.Context
		d.show(quote)
		return true
	}
	number, rest, numbered := scan.Number(body)
	rest = strings.TrimPrefix(rest, " ")
	switch {
	case strings.HasPrefix(body, "..."):
	case numbered && rest != "" && strings.IndexByte("+-~", rest[0]) >= 0:
		quote.Weight = pipeline.Context
		d.show(quote)
	case !strings.HasPrefix(rest, "|"):
		return false
	case numbered && number == d.Place.Line && !d.aside:
		quote.Weight = pipeline.Cause
		d.source = pipeline.Quote{}
		d.show(quote)
	case numbered:
		d.source = quote
	default:
		d.addMarks(quote, rest[1:])
	}
	return true
}

// addMarks reads the line under quoted source. The label of the carets joins the
// message, as in the short format: "mismatched types" alone would fold unlike errors.
func (d *diagnostic) addMarks(quote pipeline.Quote, marks string) {
	end := len(marks) - len(strings.TrimLeft(marks, " ^-|_+~/"))
	label := marks[end:]
	if label == "" && strings.Trim(marks, " |") == "" {
		return
	}
	if d.aside {
		quote.Weight = pipeline.Context
	}
	d.source.Weight = quote.Weight
	d.show(d.source)
	d.source = pipeline.Quote{}
	if !d.aside && !d.labelled && label != "" && strings.HasSuffix(marks[:end], "^ ") {
		quote.Weight = pipeline.Cause
		if !strings.HasPrefix(label, "help: ") {
			d.Text = pipeline.Copy(d.Text + ": " + label)
			d.labelled = true
			quote.Text = strings.TrimSuffix(quote.Text, label)
			label = ""
		}
	}
	if label == "" {
		quote.Weight = pipeline.Context
	}
	d.show(quote)
}

func (d *diagnostic) show(quote pipeline.Quote) {
	if !d.hidden {
		d.Detail.Add(quote)
	}
}

func (d *diagnostic) finish() *pipeline.Record {
	d.output.Finish()
	return d.Record
}
