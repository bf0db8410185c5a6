package golang

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// fewMessages is how many of a test's messages may all be about its failure.
const fewMessages = 3

// A transcript weighs what a test or a package printed.
type transcript struct {
	folder trace.Folder
	// weight and indent are those of the message being read, whose further
	// lines are indented deeper.
	weight pipeline.Weight
	indent int
	// lastMessage is the input line at which the last message starts.
	lastMessage, messages int
	// spoke says that there is a message that could be a failure's.
	spoke   bool
	example bool
}

// add adds a line of output, which stands in the given line of the input.
func (t *transcript) add(detail *pipeline.Detail, text string, number int) {
	body := scan.Unindent(text)
	quote := pipeline.Quote{Text: text, Line: number, Weight: pipeline.Context}
	_, message, isMessage := scan.Place(body)
	switch {
	case t.indent > 0 && scan.Indent(text) > t.indent:
		quote = t.continuation(quote)
	case isMessage && strings.HasPrefix(message, ":") && body != text:
		t.weight = pipeline.Context
		t.indent = scan.Indent(text)
		t.lastMessage = number
		t.spoke = true
		t.messages++
		if scan.Alarm(message) > pipeline.Calm || strings.TrimSpace(message) == ":" {
			t.weight = pipeline.Cause
		} else if t.messages <= fewMessages {
			t.weight = pipeline.Clue
		}
		quote.Text = body
		quote.Weight = t.weight
	default:
		t.indent = 0
		t.example = t.example || text == "got:"
		quote.Weight = t.weighPrint(text)
	}
	t.folder.Add(detail, quote)
}

// continuation shortens a further line of a message. Testify pads its own
// with tabs, and repeats the place and the test's name.
func (t *transcript) continuation(quote pipeline.Quote) pipeline.Quote {
	const nesting = len("    ")
	quote.Text = quote.Text[min(t.indent+nesting, scan.Indent(quote.Text)):]
	quote.Weight = t.weight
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
func (t *transcript) weighPrint(text string) pipeline.Weight {
	switch {
	case t.example || isCrash(text) || text == raceTitle:
		t.spoke = true
		return pipeline.Cause
	case scan.IsRuler(text) || scan.HasPrefix(text, "[signal ", "fuzz: elapsed: ", "    --- FAIL: Fuzz", "    To re-run:"):
		return pipeline.Noise
	case scan.HasPrefix(text, "    Failing input written to ", "    go test -run="):
		return pipeline.Clue
	case strings.Contains(text, " by goroutine ") || strings.Contains(text, " by main goroutine"), scan.Alarm(text) > pipeline.Uneasy:
		return pipeline.Clue
	}
	return pipeline.Context
}

// stress raises the last message, or all if they are few. t.Log and t.Fatal
// look alike, and a test often ends on its failure.
func (t *transcript) stress(detail *pipeline.Detail) {
	inside := false
	for i := range detail.Quotes {
		quote := &detail.Quotes[i]
		_, _, isMessage := scan.Place(quote.Text)
		inside = quote.Line == t.lastMessage || isMessage && t.messages <= fewMessages || inside && scan.Indent(quote.Text) > 0
		if inside {
			quote.Weight = pipeline.Cause
		}
	}
}

const raceTitle, timeoutTitle = "WARNING: DATA RACE", "panic: test timed out after "

func isCrash(text string) bool {
	return scan.HasPrefix(text, "panic: ", "fatal error: ", "SIGSEGV: ", "SIGABRT: ", "SIGQUIT: ")
}
