package reports

import (
	"html"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	// maxMessage is how many lines of a message attribute are read.
	maxMessage = 200
	// maxOutput is how many last lines are kept of what a test printed, and
	// fewOutput how many are used if its failure has a message.
	maxOutput, fewOutput = 200, 16
	// maxRow is kept of a line, before its entities are decoded.
	maxRow = 4 * pipeline.MaxText
)

// A part is an element of a test case whose text matters.
type part uint8

const (
	noPart part = iota
	inFailure
	// inTrace is a stack trace that stands apart from its message.
	inTrace
	inOutput
)

// An explanation gathers why a test failed, from whatever runner wrote the report.
type explanation struct {
	part part
	// row is the line so far, and encoded says that it still has its entities.
	row     string
	encoded bool
	// output is what the test printed. Most tests pass, so it keeps its entities.
	output testrun.Capture

	name   string
	detail pipeline.Detail
	folder trace.Folder
	// place is where the test failed, if its frames have a shape of their own.
	place pipeline.Place
	// message is the lines of the attribute, which the text often repeats.
	message []string
	// said is the message so far, from either.
	said scan.Message
	// traced says that the text has come to its frames, or quotes source.
	traced bool
}

func (e *explanation) reset() {
	e.output.Reset()
	*e = explanation{output: e.output}
}

func (e *explanation) begin(part part) {
	e.part = part
	e.traced = part == inTrace
}

// take reads the whole of a part, which has no entities.
func (e *explanation) take(part part, text string) {
	e.begin(part)
	for row := range strings.Lines(text) {
		e.write(strings.TrimSuffix(row, "\n"), false)
		e.endLine()
	}
	e.endPart()
}

func (e *explanation) beginFailure(name, kind, message string) {
	e.name = name
	e.begin(inFailure)
	e.folder = trace.Folder{}
	e.message = nil
	if slices.Contains([]string{"failed", "failure", "error", "test failure", "test failed"}, strings.ToLower(message)) {
		return
	}
	// The class of an exception says something; that of an assertion does not.
	if trace.IsException(kind) && !scan.Contains(kind, "Assert", "Comparison") && !strings.Contains(message, kind) && message != "" {
		message = kind + ": " + message
	}
	for row := range strings.Lines(message) {
		row = printable(strings.TrimRight(row, " \r\n"))
		if row != "" && len(e.message) < maxMessage {
			e.add(row, e.weigh(row))
			e.message = append(e.message, strings.TrimSpace(row))
		}
	}
	e.traced = false
}

// write takes text up to the next tag or line end.
func (e *explanation) write(text string, encoded bool) {
	switch {
	case e.part == noPart || len(e.row) > maxRow:
	case e.row == "":
		e.row = text
		e.encoded = encoded
	case encoded == e.encoded:
		e.row += text
	default:
		e.row = decode(e.row, e.encoded) + decode(text, encoded)
		e.encoded = false
	}
}

func decode(text string, encoded bool) string {
	if encoded {
		return html.UnescapeString(text)
	}
	return text
}

func (e *explanation) endLine() {
	row := e.row
	e.row = ""
	switch {
	case strings.TrimSpace(row) == "":
	case e.part != inOutput:
		eachLine(decode(row, e.encoded), e.explain)
	case len(row) > pipeline.MaxText:
		// It would be cut, though it may be many lines.
		eachLine(decode(row, e.encoded), e.keepDecoded)
	case e.encoded:
		e.output.Keep(row, 0)
	default:
		e.keepDecoded(row)
	}
}

func (e *explanation) keepDecoded(row string) {
	e.output.Keep(strings.ReplaceAll(row, "&", "&amp;"), 0)
}

// eachLine visits the lines of a decoded row: some runners write line ends as entities.
func eachLine(text string, visit func(row string)) {
	for row := range strings.Lines(text) {
		visit(printable(pipeline.Clip(strings.TrimRight(row, " \r\n"), maxRow)))
	}
}

func (e *explanation) endPart() {
	e.endLine()
	if e.part == inFailure || e.part == inTrace {
		e.said.MoveTo(&e.detail)
	}
	e.part = noPart
}

func (e *explanation) explain(row string) {
	if e.part == inTrace && isDotNetRuntimeFrame(scan.Unindent(row)) {
		return
	}
	if e.part == inTrace && scan.Indent(row) == 0 {
		row = "   " + row // A frame is known by its indentation, which NUnit trims.
	}
	bare := strings.TrimSpace(strings.TrimPrefix(row, "E "))
	repeats := func(said string) bool {
		return bare == said || strings.HasSuffix(bare, ": "+said) || strings.HasSuffix(said, ": "+bare) || strings.HasSuffix(said, `"`+bare+`"`)
	}
	// PHPUnit starts with the test's name.
	isName := e.said.Empty() && strings.HasSuffix(bare, "::"+e.name)
	if bare == "" || row == "E" || isName {
		return
	}
	if trace.IsCause(bare) || !slices.ContainsFunc(e.message, repeats) {
		e.add(row, e.weigh(row))
	}
}

func (e *explanation) add(row string, weight pipeline.Weight) {
	if weight == pipeline.Cause && !e.traced {
		e.said.Add(row, 0)
		return
	}
	if weight != pipeline.Noise {
		e.said.MoveTo(&e.detail)
	}
	e.folder.Add(&e.detail, pipeline.Quote{Text: row, Weight: weight})
}

// weigh takes what comes before a trace for the message. The folder weighs the
// frames that it knows; the others are pytest's, Vitest's and PHPUnit's.
func (e *explanation) weigh(row string) pipeline.Weight {
	text := scan.Unindent(row)
	switch {
	case isDecoration(text) || e.traced && text == "}":
		return pipeline.Noise
	case strings.HasPrefix(row, "E  "):
		return pipeline.Cause
	case strings.HasPrefix(text, "❯ ") || isPlaceFrame(text):
		e.traced = true
		if trace.IsLibraryPath(text) {
			return pipeline.Noise
		}
		return pipeline.Clue
	case strings.HasPrefix(row, ">  "):
		return pipeline.Clue
	case trace.IsFrame(row) || trace.IsGoroutine(text) || trace.IsTraceback(text):
		e.traced = true
	case scan.HasPrefix(text, "def ", "async def ", "@pytest.", "self = <"):
		e.traced = true // pytest starts with the arguments and the source.
		return pipeline.Noise
	case len(e.message) > 0 && len(text) == len(row) && strings.Contains(text, " = "):
		e.traced = true
	}
	if e.traced {
		return pipeline.Context
	}
	return pipeline.Cause
}

// isPlaceFrame reports whether text is a place with at most a function's name after it.
func isPlaceFrame(text string) bool {
	_, rest, isPlace := scan.Place(strings.TrimPrefix(text, "# "))
	isOneWord := !strings.Contains(strings.TrimPrefix(rest, ": "), " ")
	return isPlace && (isOneWord || scan.HasPrefix(rest, ":in ", ": in "))
}

// isDotNetRuntimeFrame knows those that the folder does not: Mono's wrappers,
// and the frames of a .NET that has another word for "at".
func isDotNetRuntimeFrame(text string) bool {
	word, call, _ := strings.Cut(text, " ")
	if word == "at" {
		return strings.HasPrefix(call, "(wrapper ")
	}
	return trace.IsLibraryFrame("  at " + call)
}

func isDecoration(text string) bool {
	isLegend := text == "- Expected" || text == "+ Received" || text == "Traceback:"
	isCaptureTitle := strings.HasPrefix(text, "-----") && strings.Contains(text, "- Captured ")
	return scan.IsRuler(text) || isLegend || isCaptureTitle ||
		scan.HasPrefix(text, "=== RUN ", "=== PAUSE ", "=== CONT ", "--- FAIL: ", "- Expected  - ", "+ Received  + ",
			"[ RUN  ", "[       OK ]", "[------", "[======", "[  PASSED  ]", "[  SKIPPED ]", "Use -v ", "Omitting ", "Hint: make sure ",
			"[Error [ERR_TEST_FAILURE]", "Error [ERR_TEST_FAILURE]", "code: 'ERR_", "failureType: ", "generatedMessage: ")
}

// finish returns the detail of a failure. If the failure says nothing, as
// CTest's, then the output does.
func (e *explanation) finish() pipeline.Detail {
	e.endPart()
	silent := len(e.detail.Quotes) == 0
	e.folder = trace.Folder{}
	used := fewOutput
	if silent {
		used = maxOutput
	}
	for _, output := range e.output.Last(used) {
		eachLine(html.UnescapeString(output.Text), func(row string) {
			weight := pipeline.Context
			if isDecoration(row) {
				weight = pipeline.Noise
			} else if silent && scan.Alarm(row) >= pipeline.Alarming {
				weight = pipeline.Clue
			}
			e.add(row, weight)
		})
	}
	return e.detail
}

// firstLine returns the start of what has been explained so far.
func (e *explanation) firstLine() string {
	if len(e.detail.Quotes) == 0 {
		return ""
	}
	return strings.TrimSpace(e.detail.Quotes[0].Text)
}
