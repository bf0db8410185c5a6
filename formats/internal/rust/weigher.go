package rust

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// A weigher weighs what a test or a build script printed: a panic with its
// place, message and backtrace, and the output around it.
type weigher struct {
	detail  *pipeline.Detail
	folder  trace.Folder
	message scan.Message
	// inMessage and inBacktrace say what the next line goes on from.
	inMessage, inBacktrace bool
	// function is the first line of a frame, and panicPlace the place of the panic.
	function, panicPlace string
	hasUserFrame         bool
	// explained says that a panic or an error was seen.
	explained bool
}

func newWeigher(test *testrun.Test) testrun.Weigher { return &weigher{detail: &test.Detail} }

func weigherOf(test *testrun.Test) *weigher { return test.Weigher().(*weigher) }

// cutPanic reads "thread 'name' (7) panicked at src/a.rs:1:2:", which may follow
// output that lacked its line end. Rest starts at "panicked" or "has overflowed".
func cutPanic(text string) (thread, rest string, ok bool) {
	_, text, ok = strings.Cut(text, "thread '")
	if !ok {
		return "", "", false
	}
	thread, rest, _ = strings.Cut(text, "' ")
	if strings.HasPrefix(rest, "(") {
		_, rest, _ = strings.Cut(rest, ") ")
	}
	return thread, rest, scan.HasPrefix(rest, "panicked at ", "has overflowed its stack")
}

func isBacktraceHint(text string) bool {
	return strings.HasPrefix(text, "note: ") && strings.Contains(text, "RUST_BACKTRACE")
}

// isBoilerplate knows what rustdoc and rustc print around a doctest's error.
func isBoilerplate(text string) bool {
	return scan.HasPrefix(text, "Test executable failed", "error: aborting due to", "Couldn't compile the test") ||
		isAdvice(text) || text == "stderr:" || text == "stdout:"
}

// startsMessage knows the failures that are not a panic.
func startsMessage(text string) bool {
	return scan.HasPrefix(text, "Error: ", "error[", "note: test did not panic", "note: panic did not contain", "fatal runtime error: ", "(test ")
}

// Add adds a line of output, which stands in the given line of the input.
func (w *weigher) Add(text string, number int) {
	quote := pipeline.Quote{Text: text, Line: number, Weight: pipeline.Context}
	thread, rest, isPanic := cutPanic(text)
	switch {
	case isPanic:
		w.addPanic(thread, rest, number)
	case text == "stack backtrace:" || text == "Stack backtrace:" || isBacktraceHint(text):
		w.Finish()
		w.inBacktrace = !isBacktraceHint(text)
	case w.inBacktrace && scan.Indent(text) > 0:
		w.addFrame(quote)
	case isBoilerplate(text):
	case w.inMessage:
		w.message.Add(text, number)
	case startsMessage(text):
		w.beginMessage()
		w.message.Add(text, number)
	default:
		w.inBacktrace = false
		if !w.explained && strings.HasPrefix(text, "error: ") {
			quote.Weight = pipeline.Clue
		}
		w.detail.Add(quote)
	}
}

// Finish ends the message that is being read. Other output may follow.
func (w *weigher) Finish() {
	w.message.MoveTo(w.detail)
	w.inMessage = false
}

func (w *weigher) beginMessage() {
	w.Finish()
	w.inMessage = true
	w.inBacktrace = false
	w.explained = true
}

// addPanic adds a panic's first line, of which rest follows the thread's name.
// It leaves out the thread's number, which differs between attempts.
func (w *weigher) addPanic(thread, rest string, number int) {
	if !w.explained {
		w.demotePrintedErrors()
	}
	w.beginMessage()
	place, hasPlace := strings.CutPrefix(rest, "panicked at ")
	switch {
	case !hasPlace:
		w.message.Add("thread '"+thread+"' "+rest, number)
	case strings.HasSuffix(place, ":") && place[0] != '\'':
		w.panicPlace = pipeline.Copy(strings.TrimSuffix(place, ":"))
		w.detail.Add(pipeline.Quote{Text: "panicked at " + w.panicPlace, Line: number, Weight: pipeline.Clue})
	default: // Before Rust 1.73, the message came first.
		w.message.Add(rest, number)
	}
}

// demotePrintedErrors makes context of the "error: " lines before a panic,
// which would otherwise be shown in preference to its place.
func (w *weigher) demotePrintedErrors() {
	for i, quote := range w.detail.Quotes {
		if quote.Weight == pipeline.Clue && strings.HasPrefix(quote.Text, "error: ") {
			w.detail.Quotes[i].Weight = pipeline.Context
		}
	}
}

// addFrame turns a function's line and its file's line into one.
func (w *weigher) addFrame(quote pipeline.Quote) {
	text := scan.Unindent(quote.Text)
	file, isFile := strings.CutPrefix(text, "at ")
	if !isFile {
		_, function, _ := strings.Cut(text, ": ")
		if _, named, ok := strings.Cut(function, " - "); ok { // RUST_BACKTRACE=full adds an address and a hash.
			function, _, _ = scan.CutLast(named, "::h")
		}
		w.function = pipeline.Copy(function)
		return
	}
	// The harness calls each test through a closure.
	isWrapper := w.hasUserFrame && strings.HasSuffix(w.function, "{{closure}}")
	if isWrapper || w.isPanicPlace(file) || isLibraryFrame(w.function, file) {
		return
	}
	w.hasUserFrame = true
	quote.Text = "  at " + w.function + " (" + file + ")"
	quote.Weight = w.folder.WeighFrame(quote.Text, false)
	w.detail.Add(quote)
}

func (w *weigher) isPanicPlace(file string) bool {
	if w.panicPlace == "" {
		return false
	}
	return strings.HasSuffix(w.panicPlace, strings.TrimPrefix(file, "./")) || strings.HasSuffix(file, w.panicPlace)
}

func isLibraryFrame(function, file string) bool {
	isInstalled := trace.IsLibraryPath(file) || scan.Contains(file, "/rustlib/", "/registry/src/")
	return isInstalled || !strings.Contains(file, ".rs:") || scan.HasPrefix(function, "std::", "core::")
}
