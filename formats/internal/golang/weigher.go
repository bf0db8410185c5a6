package golang

import (
	"path"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

const (
	// fewMessages is how many of a test's messages may all be about its failure.
	fewMessages = 3
	// nesting is the indentation of each level of subtests and messages.
	nesting = len("    ")

	// continuationIndent is what a report puts before the further lines of a
	// message, and quicktestIndent what quicktest puts before those under a label.
	continuationIndent = "  "
	quicktestIndent    = "  "

	raceTitle = "WARNING: DATA RACE"
)

// A weigher weighs what a test or a package printed.
type weigher struct {
	test *testrun.Test
	// weight and indent are those of the message being read, whose further
	// lines are indented deeper.
	weight pipeline.Weight
	indent int
	// lastMessage is the input line at which the last message starts.
	lastMessage, messages int
	// inExample says that an example's actual output has begun.
	inExample bool
	// diff holds the rest of the message once a diff has begun in it, and
	// diffEnd is the last input line that it took.
	diff    scan.Message
	inDiff  bool
	diffEnd int
	// restated says that quicktest has gone on to what its diff or the message's place says.
	restated bool
	// inErrorTrace says that testify is listing the callers of its assertion.
	inErrorTrace bool
	// file is that of the last message. If a helper in it failed, caller is the test's own line.
	file   string
	caller pipeline.Quote
}

func newWeigher(test *testrun.Test) testrun.Weigher { return &weigher{test: test} }

// Add adds a line of output, which stands in the given line of the input.
func (w *weigher) Add(text string, number int) {
	printed, message := cutMessage(text)
	w.add(printed, number)
	if message != "" {
		w.add(message, number)
	}
}

func (w *weigher) add(text string, number int) {
	indent := scan.Indent(text)
	quote := pipeline.Quote{Text: text, Line: number}
	place, message, hasPlace := scan.Place(text[indent:])
	if w.indent > 0 && (indent > w.indent || indent == len(text)) {
		w.addContinuation(w.continuation(quote))
		return
	}
	w.endMessage()
	switch {
	case indent > 0 && hasPlace && strings.HasPrefix(message, ":"):
		w.messages++
		w.lastMessage = number
		w.file = path.Base(place.File)
		w.indent = indent
		w.weight = w.weighMessage(message)
		w.test.OwnMessage = true
		quote.Text = text[indent:]
		quote.Weight = w.weight
		w.inDiff = announcesDiff(message)
	default:
		w.indent = 0
		w.inExample = w.inExample || text == "got:"
		quote.Weight = w.weighPrint(text)
		w.test.OwnMessage = w.test.OwnMessage || quote.Weight == pipeline.Cause
	}
	w.test.Folder().Add(&w.test.Detail, quote)
}

// announcesDiff knows the legend that is usual above go-cmp's output.
func announcesDiff(text string) bool {
	return strings.Contains(text, "(-") && strings.Contains(text, " +") || scan.Contains(text, "-want", "-got")
}

// addContinuation adds a further line of a message. Of a diff, it keeps the changes.
func (w *weigher) addContinuation(quote pipeline.Quote) {
	// go-cmp pads with no-break spaces at random.
	quote.Text = strings.ReplaceAll(quote.Text, "\u00a0", " ")
	body := scan.Unindent(quote.Text)
	if w.restated || w.inErrorTrace {
		w.noteCaller(strings.TrimPrefix(body, "Error Trace: "), quote.Line)
	}
	switch {
	case body == "":
	case w.restated, body == "stack:", w.inDiff && body == "got:":
		w.restated = true
		w.test.Detail.Dropped++
	case body == "Diff:":
		w.inDiff = true
		w.diff.BeginDiff(scan.Indent(quote.Text))
	case strings.HasPrefix(body, "diff (-"):
		w.test.Detail.Add(quote)
		w.inDiff = true
		w.diff.BeginDiff(scan.Indent(quote.Text) + len(quicktestIndent))
	case quote.Weight != pipeline.Noise && (w.inDiff || body == "--- ←"):
		w.addToDiff(quote)
	default:
		w.test.Folder().Add(&w.test.Detail, quote)
	}
}

// noteCaller reads a line of an assertion's stack, which ends in the test.
func (w *weigher) noteCaller(frame string, number int) {
	place, _, ok := scan.Place(scan.Unindent(frame))
	if !ok || !strings.HasSuffix(place.File, "_test.go") || w.messages > 1 {
		return
	}
	place.File = path.Base(place.File)
	w.caller = pipeline.Quote{}
	if place.File != w.file {
		w.caller = pipeline.Quote{Text: "at " + place.String(), Line: number, Weight: pipeline.Clue}
	}
}

// placeAtCaller makes the test's own line the place, unless a crash has a better one.
func (w *weigher) placeAtCaller() {
	hasCrashed := slices.ContainsFunc(w.test.Detail.Quotes, func(quote pipeline.Quote) bool { return isCrash(quote.Text) })
	if w.caller.Text == "" || hasCrashed {
		return
	}
	w.test.Detail.Add(w.caller)
	w.test.Place, _, _ = scan.Place(strings.TrimPrefix(w.caller.Text, "at "))
}

func (w *weigher) addToDiff(quote pipeline.Quote) {
	if !w.diff.InDiff() && w.diff.Empty() {
		w.diff.BeginDiff(len(continuationIndent))
	}
	w.inDiff = true
	w.diffEnd = quote.Line
	w.diff.Add(quote.Text, quote.Line)
}

// endMessage adds the message's diff, which shows that the message is a failure.
func (w *weigher) endMessage() {
	if !w.diff.Empty() {
		for i, quote := range slices.Backward(w.test.Detail.Quotes) {
			if quote.Line < w.lastMessage {
				break
			}
			w.test.Detail.Quotes[i].Weight = pipeline.Cause
		}
	}
	w.diff.MoveTo(&w.test.Detail)
	w.inDiff = false
	w.restated = false
	w.inErrorTrace = false
}

// weighMessage weighs what follows the place in a line of the testing package's log.
func (w *weigher) weighMessage(message string) pipeline.Weight {
	switch {
	case scan.Alarm(message) > pipeline.Calm || strings.TrimSpace(message) == ":":
		return pipeline.Cause
	case w.messages <= fewMessages:
		return pipeline.Clue
	}
	return pipeline.Context
}

// continuation shortens a further line of a message. Testify pads its own
// with tabs, and repeats the place and the test's name.
func (w *weigher) continuation(quote pipeline.Quote) pipeline.Quote {
	quote.Text = quote.Text[min(w.indent+nesting, scan.Indent(quote.Text)):]
	quote.Weight = w.weight
	if padded, ok := strings.CutPrefix(quote.Text, "\t"); ok {
		if label, value, ok := strings.Cut(padded, "\t"); ok {
			label = strings.TrimSpace(label)
			quote.Text = label + " " + value
			if label != "" {
				w.inErrorTrace = label == "Error Trace:"
			}
			if w.inErrorTrace || label == "Test:" {
				quote.Weight = pipeline.Noise
			}
		}
	}
	quote.Text = continuationIndent + quote.Text
	return quote
}

// weighPrint weighs a line that did not go through the testing package's log.
func (w *weigher) weighPrint(text string) pipeline.Weight {
	switch {
	case w.inExample || isCrash(text) || text == raceTitle:
		return pipeline.Cause
	case scan.IsRuler(text) || scan.HasPrefix(text, "[signal ", "fuzz: elapsed: ", "    --- FAIL: Fuzz", "    To re-run:"):
		return pipeline.Noise
	case scan.HasPrefix(text, "    Failing input written to ", "    go test -run="):
		return pipeline.Clue
	case scan.Contains(text, " by goroutine ", " by main goroutine"), scan.Alarm(text) > pipeline.Uneasy:
		return pipeline.Clue
	}
	return pipeline.Context
}

// Finish makes a cause of the last message, or of all if they are few. t.Log
// and t.Fatal look alike, and a test often ends on its failure.
func (w *weigher) Finish() {
	w.endMessage()
	isCause := false
	for i := range w.test.Detail.Quotes {
		quote := &w.test.Detail.Quotes[i]
		_, _, isMessage := scan.Place(quote.Text)
		isAmongFew := isMessage && w.messages <= fewMessages
		continuesCause := isCause && scan.Indent(quote.Text) > 0
		isCause = quote.Line == w.lastMessage || isAmongFew || continuesCause
		if isCause && quote.Line > w.diffEnd {
			quote.Weight = pipeline.Cause
		}
	}
	w.placeAtCaller()
}
