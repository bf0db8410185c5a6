package golang

import (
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
	_, message, hasPlace := scan.Place(text[indent:])
	switch {
	case w.indent > 0 && indent > w.indent:
		quote = w.continuation(quote)
	case indent > 0 && hasPlace && strings.HasPrefix(message, ":"):
		w.messages++
		w.lastMessage = number
		w.indent = indent
		w.weight = w.weighMessage(message)
		w.test.OwnMessage = true
		quote.Text = text[indent:]
		quote.Weight = w.weight
	default:
		w.indent = 0
		w.inExample = w.inExample || text == "got:"
		quote.Weight = w.weighPrint(text)
		w.test.OwnMessage = w.test.OwnMessage || quote.Weight == pipeline.Cause
	}
	w.test.Folder().Add(&w.test.Detail, quote)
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
			if label == "Error Trace:" || label == "Test:" {
				quote.Weight = pipeline.Noise
			}
		}
	}
	quote.Text = "  " + quote.Text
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
	isCause := false
	for i := range w.test.Detail.Quotes {
		quote := &w.test.Detail.Quotes[i]
		_, _, isMessage := scan.Place(quote.Text)
		isAmongFew := isMessage && w.messages <= fewMessages
		continuesCause := isCause && scan.Indent(quote.Text) > 0
		isCause = quote.Line == w.lastMessage || isAmongFew || continuesCause
		if isCause {
			quote.Weight = pipeline.Cause
		}
	}
}
