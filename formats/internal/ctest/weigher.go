package ctest

import (
	"strconv"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// causeLines is how much of one assertion's message is its cause.
const causeLines = 10

// A weigher knows the output of GoogleTest, Catch2 and the sanitizers.
type weigher struct {
	test *testrun.Test
	// asserts says that a framework's assertion has failed, so that other lines matter less.
	asserts bool
	// several says that the program runs more than one GoogleTest case.
	several bool
	// message counts the lines of an assertion's message, from 1.
	message int
	// titling says that Catch2 is naming a case and its sections, and titled that it has just done so.
	titling, titled bool
	alarms          int
	// traced says that a sanitizer has printed a frame.
	traced bool
	// repeats counts the later cases that failed as the named one did.
	repeats map[string]int
	// running names the case, until the first line of its message has come.
	running string
}

func newWeigher(test *testrun.Test) testrun.Weigher { return &weigher{test: test} }

// Add adds a line of output, which stands in the given line of the input.
func (w *weigher) Add(text string, number int) {
	quote := pipeline.Quote{Text: text, Line: number, Weight: w.weigh(text)}
	if w.running != "" && quote.Weight == pipeline.Cause && !startsAssertion(text) {
		quote.Text = w.running + ": " + scan.Unindent(text)
		w.running = ""
	}
	w.test.Folder().Add(&w.test.Detail, quote)
}

// Finish names the case that stopped without a message, as in a crash.
func (w *weigher) Finish() {
	if w.running != "" {
		w.test.Say(markRun+w.running, pipeline.Cause)
		w.running = ""
	}
}

// nameCase returns a case's name, with the count of those that it stands for.
func (w *weigher) nameCase(name string) string {
	if more := w.repeats[name]; more > 0 {
		return name + " and " + strconv.Itoa(more) + " more"
	}
	return name
}

func (w *weigher) weigh(text string) pipeline.Weight {
	if mark, rest := cutRelayedMark(text); mark != "" {
		w.message = 0
		if mark == markAll {
			w.several = !strings.HasPrefix(rest, "Running 1 test ")
		}
		if mark == markRun && w.several {
			w.Finish()
			w.running = w.nameCase(rest)
		}
		return pipeline.Noise
	}
	if weight, ok := w.weighCatch(text); ok {
		return weight
	}
	switch body := scan.Unindent(text); {
	case startsAssertion(text):
		w.message = 1
		return pipeline.Cause
	case w.message == 1 && text == "Failed":
		return pipeline.Clue // FAIL() and ADD_FAILURE() print this above the user's message.
	case w.message > 0:
		w.message++
		if w.message <= causeLines {
			return pipeline.Cause
		}
	case scan.HasPrefix(body, "Running main() from ", "Note: Google Test filter", "YOU HAVE ", "Note: Randomizing") || scan.HasSuffix(body, " FAILED TEST", " FAILED TESTS"):
		return pipeline.Noise
	case scan.At(body, 0) == '#' && scan.IsDigit(scan.At(body, 1)) && strings.Contains(body, " 0x"):
		return w.weighFrame(body)
	case strings.HasPrefix(body, "Shadow byte") || w.traced && scan.HasPrefix(body, "0x", "=>0x"):
		return pipeline.Noise
	case !w.asserts && w.alarms < causeLines && scan.Alarm(text) >= pipeline.Alarming:
		w.alarms++
		return pipeline.Cause
	}
	return pipeline.Context
}

func startsAssertion(text string) bool {
	return scan.HasSuffix(text, ": Failure", ": FAILED:") || strings.Contains(text, "): error: ")
}

func (w *weigher) weighFrame(frame string) pipeline.Weight {
	w.traced = true
	hasPlace := strings.Contains(frame, ":")
	isLibrary := scan.Contains(frame, "/usr/", "libsanitizer", "compiler-rt", " in testing::", " in Catch::", "__libc_")
	return w.test.Folder().WeighFrame(frame, isLibrary || !hasPlace)
}

// weighCatch reads Catch2's banner and the ruled heading of a failed case.
func (w *weigher) weighCatch(text string) (pipeline.Weight, bool) {
	const rulerWidth = 60
	titled := w.titled
	w.titled = false
	switch {
	case len(text) > rulerWidth && strings.Trim(text, "-=~.") == "":
		w.message = 0
		w.titled = w.titling
		w.titling = text[0] == '-' && !w.titling && w.asserts
	case w.titling && text != w.test.Text:
		return pipeline.Cause, true
	case w.titling, titled:
	case scan.HasPrefix(text, "Randomness seeded to: ", "Run with -? for options", "Filters: ", "test cases: ", "assertions: ") || strings.HasSuffix(text, " host application."):
	default:
		return 0, false
	}
	return pipeline.Noise, true
}
