package sinks

import (
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/pith/pith/internal/failure"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
)

const (
	schemaVersion = 1
	// maxListed is where the lists of the JSON view stop. Counts stay exact.
	maxListed = 1000
)

// Tokens estimates how many tokens a language model makes of so many bytes of
// a tool's output: one for each 3.5.
func Tokens(bytes int64) int { return int((2*bytes + 6) / 7) }

// A Document is the JSON view of a report. docs/reference.md describes it.
type Document struct {
	SchemaVersion int      `json:"schema_version"`
	Ref           string   `json:"ref"`
	Formats       []string `json:"formats"`
	FormatFiles   []string `json:"format_files,omitempty"`
	ExitCode      *int     `json:"exit_code,omitempty"`
	Input         struct {
		Bytes int64 `json:"bytes"`
		Lines int   `json:"lines"`
	} `json:"input"`
	Tokens struct {
		Input  int `json:"input"`
		Report int `json:"report"`
	} `json:"tokens"`
	Counts  pipeline.Counts   `json:"counts"`
	Failed  []pipeline.Change `json:"failed"`
	Causes  []DocumentCause   `json:"causes"`
	History *DocumentHistory  `json:"history,omitempty"`
	Warning string            `json:"warning,omitempty"`
	Text    string            `json:"text"`
}

// A DocumentCause is the failed tests of a [Document] that fail for one reason.
type DocumentCause struct {
	Message string `json:"message"`
	Place   string `json:"place,omitempty"`
	Count   int    `json:"count"`
	// Example is the name of the test that Message and Place are from.
	Example string `json:"example"`
	Ref     string `json:"ref"`
}

// DocumentHistory is what a [Document] says of the changes since the last run.
type DocumentHistory struct {
	Run          int               `json:"run"`
	Unchanged    bool              `json:"unchanged"`
	Still        int               `json:"still"`
	New          []pipeline.Change `json:"new"`
	Fixed        []pipeline.Change `json:"fixed"`
	NotRun       []pipeline.Change `json:"not_run"`
	Changed      []pipeline.Change `json:"changed"`
	Flaky        []pipeline.Change `json:"flaky"`
	NewWarnings  []pipeline.Change `json:"new_warnings"`
	GoneWarnings []pipeline.Change `json:"gone_warnings"`
}

// Document returns the report's JSON view.
func (r *Report) Document() *Document {
	d := &Document{
		SchemaVersion: schemaVersion, Ref: r.Ref, Formats: []string{}, FormatFiles: r.FormatFiles(), Counts: r.Counts,
		Failed: []pipeline.Change{}, Causes: []DocumentCause{},
		Warning: strings.Join(r.Notices, "; "), Text: r.Text,
	}
	d.Input.Bytes = r.Bytes
	d.Input.Lines = r.Lines
	d.Tokens.Input = Tokens(r.Bytes)
	d.Tokens.Report = Tokens(int64(len(r.Text)))
	for _, tool := range r.Tools {
		if !slices.Contains(d.Formats, tool.Name) {
			d.Formats = append(d.Formats, tool.Name)
		}
	}
	if r.Exit != nil {
		d.ExitCode = &r.Exit.Code
	}
	failed := slices.DeleteFunc(slices.Clone(r.Groups), func(g *pipeline.Group) bool { return g.Level != pipeline.Fail || !isListable(g) })
	for _, test := range listed(failed) {
		d.Failed = append(d.Failed, pipeline.Change{Name: secrets.Untag(test.Name()), Ref: r.referenceTo(test)})
	}
	for _, cause := range listed(causesOf(failed)) {
		reading := failure.Read(cause.Example)
		d.Causes = append(d.Causes, DocumentCause{
			Message: secrets.Number(messageOf(reading, reading.Gist, usualWidth)), Place: reading.Place.String(),
			Count: len(cause.Tests), Example: secrets.Untag(cause.Example.Name()), Ref: r.referenceTo(cause.Tests...),
		})
	}
	if c := r.Changes; c != nil {
		d.History = &DocumentHistory{
			Run: c.Run, Unchanged: c.Unchanged, Still: c.Still,
			New: listed(c.New), Fixed: listed(c.Fixed), NotRun: listed(c.NotRun), Changed: listed(c.Changed), Flaky: listed(c.Flaky),
			NewWarnings: listed(c.NewWarnings), GoneWarnings: listed(c.GoneWarnings),
		}
	}
	return d
}

func (r *Report) referenceTo(tests ...*pipeline.Group) string {
	selector := selectorOf(tests)
	if r.Ref == "" || selector == "" {
		return ""
	}
	return r.Ref + ":" + selector
}

// listed bounds a list, and makes an empty one [] and not null.
func listed[T any](list []T) []T {
	return append([]T{}, list[:min(len(list), maxListed)]...)
}

// WriteJSON writes value on one line, with <, > and & as they are.
func WriteJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// A Failure is what JSON mode prints in the place of a report.
type Failure struct {
	Error struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
}

// NewFailure returns the failure for an error, with an exit or HTTP status.
func NewFailure(code int, err error) Failure {
	var failure Failure
	failure.Error.Code = code
	failure.Error.Message = err.Error()
	return failure
}
