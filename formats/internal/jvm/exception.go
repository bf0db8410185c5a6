package jvm

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	// causeLines is how many lines of an exception's message come before its frames in importance.
	causeLines = 6
	causedBy   = "Caused by: "
)

// An exception weighs the lines that explain a failed test.
type exception struct {
	test *testrun.Test
	// class is the test's class without its package, until a frame in it has come.
	class string
	// root starts the project's packages, if the test's is known. HasTopFrame says
	// that the exception's top frame has come.
	root        string
	hasTopFrame bool
	// messageLines counts the lines of the message being read. It is 0 among frames.
	messageLines int
	// hasFrames says that frames have come, and causeFollows that "Caused by:" stood alone.
	hasFrames, causeFollows bool
}

func newException(test *testrun.Test, class string) *exception {
	return &exception{test: test, class: outerClass(class), root: rootOf(class)}
}

// continuesWith reports whether text can be the next line of the exception.
func (e *exception) continuesWith(text string) bool {
	return !e.hasFrames || e.messageLines > 0 || scan.Indent(text) > 0 || strings.HasPrefix(text, causedBy)
}

func (e *exception) add(line *pipeline.Line, text string) {
	e.test.Cover(line)
	body := scan.Unindent(text)
	quote := pipeline.Quote{Text: text, Line: line.Number, Weight: pipeline.Cause}
	switch {
	case body == "":
	case strings.HasPrefix(body, "at ") && trace.IsFrame(text), trace.IsElision(body):
		e.hasFrames = true
		e.messageLines = 0
		e.addFrame(quote, body)
	case strings.TrimSpace(body) == "Caused by:":
		e.causeFollows = true
	case e.causeFollows || strings.HasPrefix(body, causedBy):
		quote.Text = text[:scan.Indent(text)] + causedBy + strings.TrimPrefix(body, causedBy)
		e.addCause(quote)
	default:
		// The class of an assertion says nothing if the message is on the next lines.
		e.messageLines++
		if e.messageLines > causeLines || e.messageLines == 1 && isBareAssertion(body) {
			quote.Weight = pipeline.Context
		}
		e.test.Folder().Add(&e.test.Detail, quote)
	}
}

func isBareAssertion(text string) bool {
	return scan.HasSuffix(strings.TrimSpace(text), "AssertionError:", "AssertionFailedError:", "ComparisonFailure:")
}

// addFrame always keeps the line of the test, however deep the failure was, and
// of other projects' frames only the one that threw.
func (e *exception) addFrame(quote pipeline.Quote, body string) {
	class, _, _ := scan.CutLast(methodOf(body), ".")
	isForeign := !strings.HasPrefix(class, e.root)
	switch {
	case isForeign && e.hasTopFrame:
		e.test.Detail.Dropped++
	case e.class != "" && outerClass(class) == e.class:
		e.class = ""
		quote.Weight = pipeline.Clue
		e.test.Detail.Add(quote)
	default:
		e.test.Folder().Add(&e.test.Detail, quote)
	}
	e.hasTopFrame = true
}

// addCause lets the root cause take the place of those above it.
func (e *exception) addCause(quote pipeline.Quote) {
	inCause := false
	for i := range e.test.Detail.Quotes {
		earlier := &e.test.Detail.Quotes[i]
		if earlier.Weight != pipeline.Cause {
			continue
		}
		inCause = inCause || strings.HasPrefix(scan.Unindent(earlier.Text), causedBy)
		if inCause {
			earlier.Weight = pipeline.Context
		}
	}
	e.causeFollows = false
	e.hasTopFrame = false
	e.messageLines = 1
	e.test.Folder().Add(&e.test.Detail, quote)
}
