package rust

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	// maxFrames is how many of the user's frames are shown, and clueFrames how many early.
	maxFrames  = 6
	clueFrames = 2
	maxDetail  = 40
)

// A transcript weighs what a test or a build script printed: a panic with its
// place, message and backtrace, and the output around it.
type transcript struct {
	detail  pipeline.Detail
	message scan.Message
	// inMessage and inBacktrace say what the next line goes on from.
	inMessage, inBacktrace bool
	// function is the first line of a frame, and panicked the place of the panic.
	function, panicked string
	frames             int
	// explained says that a panic or an error was seen.
	explained bool
}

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

func (t *transcript) add(text string, number int) {
	quote := pipeline.Quote{Text: text, Line: number, Weight: pipeline.Context}
	_, panicked, isPanic := cutPanic(text)
	switch {
	case isPanic:
		t.begin()
		if place, ok := strings.CutPrefix(panicked, "panicked at "); ok && strings.HasSuffix(place, ":") && place[0] != '\'' {
			t.panicked = pipeline.Copy(strings.TrimSuffix(place, ":"))
			quote.Text = "panicked at " + t.panicked
			quote.Weight = pipeline.Clue
			t.detail.Add(quote)
		} else if ok { // Before Rust 1.73, the message came first.
			t.message.Add(panicked, number)
		} else {
			t.message.Add(text, number)
		}
	case text == "stack backtrace:" || text == "Stack backtrace:" || isBacktraceHint(text):
		t.message.MoveTo(&t.detail)
		t.inMessage = false
		t.inBacktrace = !isBacktraceHint(text)
	case t.inBacktrace && scan.Indent(text) > 0:
		t.addFrame(quote)
	case scan.HasPrefix(text, "Test executable failed", "error: aborting due to", "Couldn't compile the test") || isAdvice(text) ||
		text == "stderr:" || text == "stdout:":
	case scan.HasPrefix(text, "Error: ", "error[", "note: test did not panic", "note: panic did not contain", "fatal runtime error: ", "(test ") && !t.inMessage:
		t.begin()
		fallthrough
	case t.inMessage:
		t.message.Add(text, number)
	default:
		t.inBacktrace = false
		if !t.explained && strings.HasPrefix(text, "error: ") {
			quote.Weight = pipeline.Clue
		}
		t.detail.Add(quote)
	}
}

func (t *transcript) begin() {
	t.message.MoveTo(&t.detail)
	t.inMessage = true
	t.inBacktrace = false
	t.explained = true
}

func (t *transcript) addFrame(quote pipeline.Quote) {
	text := scan.Unindent(quote.Text)
	file, isFile := strings.CutPrefix(text, "at ")
	if !isFile {
		_, function, _ := strings.Cut(text, ": ")
		if _, named, ok := strings.Cut(function, " - "); ok { // RUST_BACKTRACE=full adds an address and a hash.
			function, _, _ = scan.CutLast(named, "::h")
		}
		t.function = pipeline.Copy(function)
		return
	}
	isPanicked := t.panicked != "" && (strings.HasSuffix(t.panicked, strings.TrimPrefix(file, "./")) || strings.HasSuffix(file, t.panicked))
	if isPanicked || !strings.Contains(file, ".rs:") || t.frames == maxFrames || trace.IsLibraryPath(file) || scan.Contains(file, "/rustlib/", "/registry/src/") ||
		scan.HasPrefix(t.function, "std::", "core::") || strings.HasSuffix(t.function, "{{closure}}") && t.frames > 0 {
		return
	}
	t.frames++
	if t.frames <= clueFrames {
		quote.Weight = pipeline.Clue
	}
	quote.Text = "  at " + t.function + " (" + file + ")"
	t.detail.Add(quote)
}

// moveTo adds the transcript to detail, and empties it.
func (t *transcript) moveTo(detail *pipeline.Detail) {
	t.message.MoveTo(&t.detail)
	t.detail.Trim(maxDetail)
	for _, quote := range t.detail.Quotes {
		detail.Add(quote)
	}
	detail.Dropped += t.detail.Dropped
	*t = transcript{}
}
