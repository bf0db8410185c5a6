// Package runner holds what JavaScript's test runners have in common: how they
// print a failure, and when a test file counts as done.
package runner

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	// openingLines is how many lines of a message are its cause, whatever they say.
	openingLines = 3
	// maxCauses keeps a long diff from crowding out the place.
	maxCauses = 10
	// maxProse is how many further plain lines are kept, of a dumped page say.
	maxProse = 12
	// maxAlarmingProse is how far down a plain line is still kept if it sounds like trouble.
	maxAlarmingProse = 20 * maxProse

	causeTitle = "Cause:"
)

// A Failure weighs the lines that explain a failed test: a message, a diff, a
// code frame and a trace, and the same again for each cause.
type Failure struct {
	*pipeline.Record

	// margin is the indentation of the message's first line.
	margin        int
	started       bool
	causes, prose int
	// told counts the plain lines of the current message.
	told int
	// valueDue says that the line before was a label such as "Received:".
	valueDue bool
	// hint is the position in the detail, plus 1, of Jest's "expect(a).toBe(b)".
	hint     int
	diff     diff
	contrast scan.Contrast
	// code is the last unmarked line of a code frame, which a caret may follow.
	code   pipeline.Quote
	folder trace.Folder
	traced bool
	// caused says that the message is that of an error behind the first.
	caused bool
}

// NewFailure starts the failed test that line announces.
func NewFailure(line *pipeline.Line, scope, name string) *Failure {
	record := pipeline.NewRecord(pipeline.Test, pipeline.Fail, name)
	record.Scope = scope
	record.Cover(line)
	return &Failure{Record: record}
}

// Describe returns the failure that adds to a test which the run already holds.
func Describe(test *testrun.Test) *Failure { return &Failure{Record: &test.Record} }

// Traced reports whether the trace has begun, so that the message is over.
func (f *Failure) Traced() bool { return f.traced }

// Read covers line and weighs it.
func (f *Failure) Read(line *pipeline.Line) {
	f.Cover(line)
	f.Weigh(line.Text, line.Number)
}

// Weigh adds text, which comes from the given line of the input, to the detail.
func (f *Failure) Weigh(text string, number int) {
	indent := scan.Indent(text)
	body := text[indent:]
	if body == "" {
		return
	}
	if !f.started {
		f.started = true
		f.margin = indent
	}
	quote := pipeline.Quote{Text: body, Line: number}
	frame, isMarked := scan.CutPrefix(body, "at ", "❯ ")
	if isMarked && f.Frame(frame, number) {
		return
	}
	if f.codeFrame(quote) {
		return
	}
	if f.diffLine(text, number) {
		return
	}
	if body == causeTitle {
		f.started = false
		f.traced = false
		f.caused = true
		f.told = 0
		f.causes = 0
		return
	}
	quote.Weight = f.weighProse(body)
	switch {
	case f.caused && f.holds(body):
		quote.Weight = pipeline.Noise // Jest wraps what is thrown in an error with the same message.
	case f.caused && f.told == 1 && !f.traced:
		quote.Text = causeTitle + " " + body
	case indent < f.margin:
		quote.Text = text
	case !f.traced && f.told > 1:
		quote.Text = text[f.margin:]
	}
	f.add(quote)
}

func (f *Failure) holds(text string) bool {
	return slices.ContainsFunc(f.Detail.Quotes, func(quote pipeline.Quote) bool { return quote.Text == text })
}

func (f *Failure) add(quote pipeline.Quote) {
	if quote.Weight == pipeline.Cause {
		f.causes++
		if f.causes > maxCauses {
			quote.Weight = pipeline.Context
		}
	}
	f.contrast.Add(&f.Detail, quote)
}

func (f *Failure) weighProse(text string) pipeline.Weight {
	switch {
	case trace.IsCause(text):
		f.causes = 0
		return pipeline.Cause
	case scan.IsRuler(text) || f.traced && isBoilerplate(text):
		return pipeline.Noise
	case f.traced:
		return f.weighExtra(text)
	}
	f.told++
	if f.told == 1 && strings.HasPrefix(text, "expect(") {
		f.hint = len(f.Detail.Quotes) + 1
	}
	isValue := f.valueDue
	f.valueDue = strings.HasSuffix(text, ":") && scan.HasPrefix(text, "Expected", "Received")
	switch {
	case strings.HasPrefix(text, "Expected"):
		f.demoteHint()
		return pipeline.Cause
	case scan.HasPrefix(text, "Snapshot name: ", "Add a timeout value", "If this is a long-running", "Ignored nodes: "):
		return pipeline.Context
	case f.told <= openingLines || isValue || scan.HasPrefix(text, "Received", "- ", "+ ") || trace.IsException(text):
		return pipeline.Cause
	}
	return f.weighExtra(text)
}

func (f *Failure) weighExtra(text string) pipeline.Weight {
	f.prose++
	if f.prose <= maxProse || f.prose < maxAlarmingProse && scan.Alarm(text) > pipeline.Uneasy {
		return pipeline.Context
	}
	return pipeline.Noise
}

// demoteHint lets the compared values come before the name of the matcher.
func (f *Failure) demoteHint() {
	if f.hint > 0 && f.hint <= len(f.Detail.Quotes) {
		f.Detail.Quotes[f.hint-1].Weight = pipeline.Context
	}
	f.hint = 0
}

// isBoilerplate knows what Node prints of every assertion error, after its trace.
func isBoilerplate(text string) bool {
	return text == "}" || trace.IsElision(text) ||
		scan.HasPrefix(text, "generatedMessage: ", "code: 'ERR_ASSERTION'", "operator: ", "diff: '")
}

// Frame adds "f (a.js:1:2)" or Vitest's "f a.js:1:2" to the trace. It reports
// false if text is no frame.
func (f *Failure) Frame(text string, number int) bool {
	rest := strings.TrimSuffix(text, " {")
	place, placed := framePlace(rest)
	if !placed && !scan.HasSuffix(rest, "<anonymous>)", "<anonymous>", "(native)") && !strings.Contains(rest, " (index ") {
		return false
	}
	f.traced = true
	f.diff.open = false
	if !placed || strings.HasPrefix(place.File, "internal/") || trace.IsLibraryPath(place.File) {
		f.Detail.Dropped++
		return true
	}
	if f.Place.File == "" {
		f.Place = place
		f.Place.File = pipeline.Copy(place.File)
	}
	frame := "at " + rest
	f.Detail.Add(pipeline.Quote{Text: frame, Line: number, Weight: f.folder.WeighFrame(frame, false)})
	return true
}

// framePlace reads the file:line:column that a frame ends in.
func framePlace(frame string) (place pipeline.Place, ok bool) {
	file, enclosed := strings.CutSuffix(frame, ")")
	for range 2 {
		start := scan.SkipBack(file, len(file), scan.IsDigit)
		number, _, isNumber := scan.Number(file[start:])
		if !isNumber || scan.At(file, start-1) != ':' {
			break
		}
		file = file[:start-1]
		place.Column = place.Line
		place.Line = number
	}
	if _, inner, found := strings.Cut(file, " ("); enclosed && found {
		file = inner
	} else {
		file = file[strings.LastIndexByte(file, ' ')+1:]
	}
	place.File = strings.TrimPrefix(file, "file://")
	return place, place.Line > 0 && strings.ContainsAny(file, `./\:<`)
}

// codeFrame keeps only the line at fault, which has a mark or a caret under it.
func (f *Failure) codeFrame(quote pipeline.Quote) bool {
	isFrame, marked := scan.CodeFrame(quote.Text)
	if !isFrame {
		return false
	}
	gutter, code, _ := strings.Cut(quote.Text, "|")
	gutter = strings.Trim(gutter, "> ")
	code = scan.Unindent(code)
	above := f.code
	f.code = pipeline.Quote{}
	switch {
	case gutter == "" && !strings.HasPrefix(code, "^"):
		return false
	case gutter == "":
		f.Detail.Add(above)
		return true
	}
	f.diff.open = false
	quote.Text = "> " + gutter + " | " + code
	quote.Weight = pipeline.Clue
	if f.Place.File != "" && f.holds(quote.Text) {
		return true
	}
	if marked {
		f.Detail.Add(quote)
	} else {
		f.code = quote
	}
	return true
}

// AsError turns the failure into an error that no test owns, named by its
// message. With a file, one message in many files is one error with many places.
func (f *Failure) AsError(file string) *pipeline.Record {
	quotes, title := f.Detail.Quotes, f.Text
	f.Role = pipeline.Entry
	f.Level = pipeline.Error
	f.Scope = ""
	f.Place = pipeline.Place{File: file}
	if file != "" {
		f.Role = pipeline.Diagnostic
	}
	at := slices.IndexFunc(quotes, func(q pipeline.Quote) bool { return trace.IsException(q.Text) })
	if at < 0 {
		at = slices.IndexFunc(quotes, func(q pipeline.Quote) bool { return q.Weight == pipeline.Cause })
	}
	if at >= 0 {
		f.Text = scan.Unindent(quotes[at].Text)
		f.Note = title
		f.Detail.Quotes = slices.Delete(quotes, at, at+1)
	}
	if strings.HasPrefix(f.Text, file+":") {
		f.Place.File = "" // A compiler's message names the place itself.
	}
	return f.Record
}
