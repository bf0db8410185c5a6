package jvm

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	// causeLines is how many lines of an exception's message come before its frames in importance.
	causeLines = 6
	// repeatLines is how many are kept when the same test fails again.
	repeatLines = 3
	causedBy    = "Caused by: "
)

// A failure is a failed test, while its exception is being read.
type failure struct {
	record *pipeline.Record
	folder trace.Folder
	// class is the test's class without its package, until a frame in it has come.
	class string
	// root starts the project's packages, if the test's is known. Thrown says
	// that the exception's top frame has come.
	root   string
	thrown bool
	// message counts the lines of the message being read. It is 0 among frames.
	message int
	// framed says that frames have come, and caused that "Caused by:" stood alone.
	framed, caused bool
	// repeats says that the record has an exception already, of a run or a parameter before.
	repeats bool
}

func newFailure(line *pipeline.Line, name, class string) *failure {
	record := pipeline.NewRecord(pipeline.Test, pipeline.Fail, name)
	record.Cover(line)
	return &failure{record: record, class: outerClass(class), root: rootOf(class)}
}

// outerClass returns "Cart" for "shop.Cart$Line".
func outerClass(class string) string {
	class, _, _ = strings.Cut(class[strings.LastIndexByte(class, '.')+1:], "$")
	return class
}

// rootOf returns "com.example." for "com.example.shop.Cart", and "shop." for "shop.cart.Cart".
func rootOf(class string) string {
	end := strings.IndexByte(class, '.') + 1
	if end <= len("com.") && scan.IsLower(scan.At(class, end)) {
		end += strings.IndexByte(class[end:], '.') + 1
	}
	return class[:end]
}

// goesOn reports whether text can be the next line of the exception.
func (f *failure) goesOn(text string) bool {
	return !f.framed || f.message > 0 || scan.Indent(text) > 0 || strings.HasPrefix(text, causedBy)
}

func (f *failure) add(line *pipeline.Line, text string) {
	f.record.Cover(line)
	body := scan.Unindent(text)
	quote := pipeline.Quote{Text: text, Line: line.Number, Weight: pipeline.Cause}
	switch {
	case body == "":
	case strings.HasPrefix(body, "at ") && trace.IsFrame(text), trace.IsElision(body):
		f.framed = true
		f.message = 0
		f.addFrame(quote, body)
	case f.repeats:
		f.addRepeat(quote)
	case strings.TrimSpace(body) == "Caused by:":
		f.caused = true
	case f.caused || strings.HasPrefix(body, causedBy):
		quote.Text = text[:scan.Indent(text)] + causedBy + strings.TrimPrefix(body, causedBy)
		f.addCause(quote)
	default:
		// The class of an assertion says nothing if the message is on the next lines.
		f.message++
		if f.message > causeLines || f.message == 1 && isBareAssertion(body) {
			quote.Weight = pipeline.Context
		}
		f.folder.Add(&f.record.Detail, quote)
	}
}

// addRepeat keeps the start of a further exception, if that is new.
func (f *failure) addRepeat(quote pipeline.Quote) {
	isKnown := func(known pipeline.Quote) bool { return known.Text == strings.TrimRight(quote.Text, " ") }
	f.message++
	if !f.framed && f.message <= repeatLines && !slices.ContainsFunc(f.record.Detail.Quotes, isKnown) {
		quote.Weight = pipeline.Context
		f.record.Detail.Add(quote)
	}
}

func isBareAssertion(text string) bool {
	return scan.HasSuffix(strings.TrimSpace(text), "AssertionError:", "AssertionFailedError:", "ComparisonFailure:")
}

// addFrame always keeps the line of the test, however deep the failure was, and
// of other projects' frames only the one that threw.
func (f *failure) addFrame(quote pipeline.Quote, body string) {
	method, _, _ := strings.Cut(strings.TrimPrefix(body, "at "), "(")
	class, _, _ := scan.CutLast(method[strings.LastIndexByte(method, '/')+1:], ".")
	isForeign := !strings.HasPrefix(class, f.root)
	switch {
	case f.repeats || isForeign && f.thrown:
		f.record.Detail.Dropped++
	case f.class != "" && outerClass(class) == f.class:
		f.class = ""
		quote.Weight = pipeline.Clue
		f.record.Detail.Add(quote)
	default:
		f.folder.Add(&f.record.Detail, quote)
	}
	f.thrown = true
}

// addCause lets the root cause take the place of those above it.
func (f *failure) addCause(quote pipeline.Quote) {
	inCause := false
	for i := range f.record.Detail.Quotes {
		earlier := &f.record.Detail.Quotes[i]
		if earlier.Weight != pipeline.Cause {
			continue
		}
		inCause = inCause || strings.HasPrefix(scan.Unindent(earlier.Text), causedBy)
		if inCause {
			earlier.Weight = pipeline.Context
		}
	}
	f.caused = false
	f.thrown = false
	f.message = 1
	f.folder.Add(&f.record.Detail, quote)
}
