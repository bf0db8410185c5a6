package ctest

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	// keptRows is how many of a test's first lines are kept, and how many of its last.
	keptRows = 300
	// causeLines is how much of one assertion's message is its cause.
	causeLines = 10
	// clueFrames is how many of a sanitizer's frames are shown.
	clueFrames = 3
)

// A transcript holds what a test printed until it is known to have failed.
// Most tests pass, so nothing is weighed before.
type transcript struct {
	lines pipeline.Record
	text  []byte
	rows  []row
	// section is the first row of the GoogleTest case that is running.
	section int
	dropped int
}

// A row is a line, which ends at end in the text.
type row struct{ end, number int }

func (t *transcript) add(line *pipeline.Line, text string) {
	t.lines.Cover(line)
	switch mark, _ := cutRelayedMark(text); mark {
	case markRun:
		t.section = len(t.rows)
	case markOK, markSkipped:
		t.truncate(t.section)
		return
	}
	if len(t.rows) == 3*keptRows {
		t.dropMiddle()
	}
	t.text = append(t.text, pipeline.Clip(text, pipeline.MaxText)...)
	t.rows = append(t.rows, row{len(t.text), line.Number})
	if strings.HasPrefix(text, markFailed) {
		t.section = len(t.rows)
	}
}

// cutRelayedMark is cutMark for the lines that CTest relays, which the router leaves whole.
func cutRelayedMark(text string) (mark, rest string) {
	if strings.HasSuffix(text, " ms)") {
		text = text[gtestGlue.Find(text, isTimedResult):]
	}
	return cutMark(text)
}

func (t *transcript) start(i int) int {
	if i == 0 {
		return 0
	}
	return t.rows[i-1].end
}

func (t *transcript) truncate(rows int) {
	t.text = t.text[:t.start(rows)]
	t.rows = t.rows[:rows]
}

func (t *transcript) dropMiddle() {
	from, to := t.start(keptRows), t.start(2*keptRows)
	t.text = slices.Delete(t.text, from, to)
	t.rows = slices.Delete(t.rows, keptRows, 2*keptRows)
	for i := keptRows; i < len(t.rows); i++ {
		t.rows[i].end -= to - from
	}
	t.section = max(t.section-keptRows, min(t.section, keptRows))
	t.dropped += keptRows
}

func (t *transcript) reset() { *t = transcript{text: t.text[:0], rows: t.rows[:0]} }

// give moves the lines to record, weighed.
func (t *transcript) give(record *pipeline.Record) {
	text := string(t.text)
	w := weigher{name: record.Text, asserts: scan.Contains(text, ": Failure", ": FAILED:")}
	for i, row := range t.rows {
		quote := pipeline.Quote{Text: text[t.start(i):row.end], Line: row.number}
		quote.Weight = w.weigh(quote.Text)
		w.folder.Add(&record.Detail, quote)
	}
	record.Detail.Dropped += t.dropped
	record.Absorb(&t.lines)
	t.reset()
}

// A weigher knows the output of GoogleTest, Catch2 and the sanitizers.
type weigher struct {
	folder trace.Folder
	// name is the test's, which its output need not repeat.
	name string
	// asserts says that a framework's assertion has failed, so that other lines matter less.
	asserts bool
	// several says that the program runs more than one GoogleTest case.
	several bool
	// message counts the lines of an assertion's message, from 1.
	message int
	// titling says that Catch2 is naming a case and its sections, and titled that it has just done so.
	titling, titled bool
	alarms, frames  int
}

func (w *weigher) weigh(text string) pipeline.Weight {
	if mark, rest := cutRelayedMark(text); mark != "" {
		w.message = 0
		if mark == markAll {
			w.several = !strings.HasPrefix(rest, "Running 1 test ")
		}
		if mark == markRun && w.several {
			return pipeline.Cause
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
	case w.message > 0:
		w.message++
		if w.message <= causeLines {
			return pipeline.Cause
		}
	case scan.HasPrefix(body, "Running main() from ", "Note: Google Test filter", "YOU HAVE ", "Note: Randomizing") || scan.HasSuffix(body, " FAILED TEST", " FAILED TESTS"):
		return pipeline.Noise
	case scan.At(body, 0) == '#' && scan.IsDigit(scan.At(body, 1)) && strings.Contains(body, " 0x"):
		return w.weighFrame(body)
	case strings.HasPrefix(body, "Shadow byte") || w.frames > 0 && scan.HasPrefix(body, "0x", "=>0x"):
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
	if w.frames >= clueFrames || !strings.Contains(frame, ":") || scan.Contains(frame, "/usr/", "libsanitizer", "compiler-rt", " in testing::", " in Catch::", "__libc_") {
		return pipeline.Noise
	}
	w.frames++
	return pipeline.Clue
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
	case w.titling && text != w.name:
		return pipeline.Cause, true
	case w.titling, titled:
	case scan.HasPrefix(text, "Randomness seeded to: ", "Run with -? for options", "Filters: ", "test cases: ", "assertions: ") || strings.HasSuffix(text, " host application."):
	default:
		return 0, false
	}
	return pipeline.Noise, true
}
