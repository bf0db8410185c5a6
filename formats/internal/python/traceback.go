package python

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	// maxValues is how many arguments and locals of a frame are shown.
	maxValues = 8
	// maxStatement is how much of a statement of several lines is joined.
	maxStatement = 200
	// maxEarlier is how many exceptions behind the last one are shown.
	maxEarlier = 3
)

// A frame is a place in a trace, with the statement that stands there.
type frame struct {
	place, function, statement string
	line                       int
	library                    bool
}

// A traceback reads why a test failed, in Python's own style or in any of
// pytest's. It gives the user's frames from the deepest on, the message, the
// exceptions behind it and what the test printed, in that order.
type traceback struct {
	// frames are the user's, or else the innermost of a library.
	frames []frame
	// current is the frame whose lines are being read. The long style names its place last.
	current frame
	// values are the current frame's arguments and locals, and shown those of the last user frame.
	values, shown []string
	message       scan.Message
	// loose is text that is no part of a trace: a doctest's report, a bare reason.
	loose   scan.Message
	inLoose bool
	earlier []pipeline.Quote
	printed pipeline.Detail
	// native says that the trace is in Python's own style, and captured that it is over.
	native, captured bool
	// testFile is the first file in the trace that looks like a test's.
	testFile string
	// installed is the folder of a package whose tests run from among the libraries, as under tox.
	installed string
}

func (t *traceback) add(text string, number int) {
	body := scan.Unindent(text)
	switch {
	case body == "":
	case t.captured:
		t.printed.Add(pipeline.Quote{Text: text, Line: number, Weight: pipeline.Context})
	case trace.IsPythonChain(body):
		t.chain(body)
	case t.native:
		t.addNative(text, number)
	case trace.IsTraceback(text) && scan.HasPrefix(body, "Traceback", "+ ") && t.message.Empty():
		t.native = true
	case text == "E" || strings.HasPrefix(text, "E  "):
		if !isHint(scan.Unindent(text[1:])) {
			t.message.Add(text[1:], number)
		}
	default:
		t.addFramed(text, body, number)
	}
}

// isHint knows pytest's advice within a message.
func isHint(text string) bool {
	return scan.HasPrefix(text, "Use -v to get", "...Full output truncated", "Common items:") ||
		strings.HasPrefix(text, "Omitting ") && strings.HasSuffix(text, "to show")
}

func (t *traceback) addNative(text string, number int) {
	body := scan.Unindent(text)
	inGroup := scan.HasPrefix(body, "| ", "+-") || body == "|"
	if inGroup && scan.Indent(text) > 0 {
		text = body[min(len("| "), len(body)):]
		if body[0] == '+' || trace.IsTraceback(text) {
			return
		}
		body = scan.Unindent(text)
	}
	switch {
	case isHint(body):
	case !t.message.Empty() && !inGroup, scan.Indent(text) == 0 && !trace.IsTraceback(text):
		t.endFrame()
		t.message.Add(text, number)
	case strings.HasPrefix(body, `File "`):
		t.endFrame()
		file, _ := scan.Between(body, `"`, `"`)
		t.locate(body, file, number)
		if place, ok := trace.Place(body); ok {
			t.current.place = pipeline.Copy(place.String())
			_, function, _ := strings.Cut(body, ", in ")
			t.current.function = pipeline.Copy(function)
		}
	case t.current.place != "":
		t.extend(body)
	}
}

// addFramed reads a line of pytest's long or short style.
func (t *traceback) addFramed(text, body string, number int) {
	place, rest, isPlace := scan.Place(text)
	switch {
	case isPlace && strings.HasPrefix(rest, ": in "):
		t.endFrame()
		t.locate(text, place.File, number)
		t.current.place = pipeline.Copy(place.String())
		t.current.function = pipeline.Copy(rest[len(": in "):])
	case isPlace && !strings.Contains(strings.TrimSpace(strings.TrimPrefix(rest, ":")), " "):
		t.locate(text[:len(text)-len(rest)], place.File, number)
		t.endFrame()
	case strings.HasPrefix(text, "_ _ _ "), text[0] == '<' && strings.Contains(text, ": in "):
		t.endFrame()
	case strings.HasPrefix(text, ">   "):
		if t.message.Empty() {
			t.current.statement = pipeline.Copy(scan.Unindent(text[1:]))
			t.loose = scan.Message{}
			t.inLoose = false
		}
	case !t.inLoose && isNumberedSource(text):
		if _, example, ok := strings.Cut(text, ">>> "); ok {
			t.current.statement = pipeline.Copy(example)
		}
	case isValue(body) && (body == text || t.isLocal(body)):
		t.inLoose = false
		if len(t.values) < maxValues && !scan.HasPrefix(body, "self ", "cls ", "@py_") && !strings.Contains(body, " at 0x") {
			t.values = append(t.values, pipeline.Copy(body))
		}
	case body != text && !t.inLoose:
		if t.current.place != "" || t.current.statement != "" {
			t.extend(body)
		}
	case !isPreamble(text):
		t.inLoose = true
		t.loose.Add(text, number)
	}
}

// isNumberedSource knows a line of a doctest's source: "004 >>> f()".
func isNumberedSource(text string) bool {
	const lineNumber = "999"
	if !scan.Shaped(text, lineNumber) {
		return false
	}
	return len(text) == len(lineNumber) || scan.At(text, scan.Skip(text, 0, scan.IsDigit)) == ' '
}

// isLocal tells an indented variable from a further line of the frame's statement.
func (t *traceback) isLocal(body string) bool {
	return t.current.place != "" && (t.complete() || strings.Contains(body, "  = "))
}

// isPreamble knows the lines above a trace that say nothing of the failure.
func isPreamble(text string) bool {
	switch {
	case strings.HasPrefix(text, "file "):
		return strings.Contains(text, ", line ")
	case strings.HasPrefix(text, "[gw"):
		return strings.Contains(text, " -- Python ")
	}
	return scan.HasPrefix(text, "Hint: make sure", "Traceback:", "ImportError while importing")
}

// isValue reports whether text shows a variable: "name = 'tea'".
func isValue(text string) bool {
	end := scan.Skip(text, 0, func(c byte) bool { return scan.IsAlnum(c) || c == '_' || c == '@' })
	return end > 0 && scan.At(text, end) == ' ' && strings.HasPrefix(scan.Unindent(text[end:]), "= ")
}

// locate gives the current frame its place.
func (t *traceback) locate(place, file string, number int) {
	t.current.place = pipeline.Copy(place)
	t.current.line = number
	t.inLoose = false
	base := file[strings.LastIndexAny(file, `/\`)+1:]
	root, rest, isInstalled := strings.Cut(file, "-packages")
	isTest := strings.HasPrefix(base, "test_") || strings.Contains(place, " in test_")
	if isInstalled && isTest && t.installed == "" {
		inside := strings.TrimLeft(rest, `/\`)
		t.installed = pipeline.Copy(root + "-packages" + rest[:len(rest)-len(inside)+strings.IndexAny(inside, `/\`)+1])
	}
	t.current.library = isLibrary(file) && (t.installed == "" || !strings.HasPrefix(file, t.installed))
	if t.testFile == "" && !t.current.library && strings.Contains(base, "test") && base != "conftest.py" {
		t.testFile = pipeline.Copy(file)
	}
}

func isLibrary(file string) bool {
	return trace.IsLibraryPath(file) || scan.HasSuffix(file, "/bin/pytest", "/bin/py.test", "<string>")
}

// complete reports whether the current statement has closed its brackets.
func (t *traceback) complete() bool {
	depth := 0
	for _, c := range []byte(t.current.statement) {
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
	}
	return t.current.statement != "" && depth <= 0
}

func (t *traceback) extend(source string) {
	if !t.current.library && len(t.current.statement) < maxStatement && !t.complete() && !scan.IsRuler(source) {
		t.current.statement = pipeline.Copy(strings.TrimPrefix(t.current.statement+" "+source, " "))
	}
}

func (t *traceback) endFrame() {
	ended, values := t.current, t.values
	t.current = frame{}
	t.values = nil
	last := len(t.frames) - 1
	switch {
	case ended.place == "":
		return
	case last >= 0 && t.frames[last].library:
		t.frames[last] = ended
	case last >= 0 && (ended.library || t.frames[last].place == ended.place):
	case len(t.frames) == trace.MaxFrames:
		// The test's own frame stays, and the innermost.
		t.frames = append(append(t.frames[:1], t.frames[2:]...), ended)
	default:
		t.frames = append(t.frames, ended)
	}
	if !ended.library && values != nil {
		t.shown = values
	}
}

// chain puts the exception so far behind the next one.
func (t *traceback) chain(link string) {
	t.endFrame()
	label := "Caused by: "
	if strings.HasPrefix(link, "During") {
		label = "While handling: "
	}
	if quotes := t.message.Quotes(); len(quotes) > 0 && len(t.earlier) < 2*maxEarlier {
		told := []pipeline.Quote{{Text: label + scan.Unindent(quotes[0].Text), Line: quotes[0].Line, Weight: pipeline.Clue}}
		if t.earlier == nil {
			told[0].Weight = pipeline.Cause
		}
		if last := len(t.frames) - 1; last >= 0 && !t.frames[last].library {
			told = append(told, t.frames[last].quote("  ", pipeline.Context))
		}
		t.earlier = append(told, t.earlier...)
	}
	*t = traceback{earlier: t.earlier, testFile: t.testFile, installed: t.installed}
}

func (f frame) quote(indent string, weight pipeline.Weight) pipeline.Quote {
	text := indent + f.place
	if f.function != "" {
		text += " in " + f.function
	}
	if f.statement != "" && f.statement != "???" {
		text += ": " + f.statement
	}
	return pipeline.Quote{Text: text, Line: f.line, Weight: weight}
}

// addFrames adds the frames, the deepest first. That and the test's own are
// clues. An assertion's helper is not, since unrelated failures share it.
func (t *traceback) addFrames(detail *pipeline.Detail) {
	deepest := len(t.frames) - 1
	for deepest > 0 && scan.HasPrefix(t.frames[deepest].function, "assert", "_assert") {
		deepest--
	}
	for i, frame := range slices.Backward(t.frames) {
		weight := pipeline.Context
		if i == 0 || i == deepest {
			weight = pipeline.Clue
		}
		detail.Add(frame.quote("", weight))
	}
}

// liftSyntaxError makes a frame of the place and the code that pytest prints as the start of such an error's message.
func (t *traceback) liftSyntaxError() {
	quotes := t.message.Quotes()
	if len(quotes) == 0 || !strings.HasPrefix(scan.Unindent(quotes[0].Text), `File "`) {
		return
	}
	start := slices.IndexFunc(quotes, func(quote pipeline.Quote) bool { return scan.Indent(quote.Text) < scan.Indent(quotes[0].Text) })
	if start < 0 {
		return
	}
	t.endFrame()
	t.message = scan.Message{}
	for _, quote := range quotes[:start] {
		t.addNative(quote.Text, quote.Line)
	}
	t.endFrame()
	for _, quote := range quotes[start:] {
		t.message.Add(quote.Text, quote.Line)
	}
}

// moveTo adds what was read to detail.
func (t *traceback) moveTo(detail *pipeline.Detail) {
	t.endFrame()
	t.liftSyntaxError()
	t.addFrames(detail)
	if t.message.Empty() {
		t.message = t.loose
		t.loose = scan.Message{}
	}
	t.message.MoveTo(detail)
	for _, quote := range t.earlier {
		detail.Add(quote)
	}
	for _, value := range t.shown {
		detail.Add(pipeline.Quote{Text: value, Weight: pipeline.Context})
	}
	for _, quote := range slices.Concat(t.loose.Quotes(), t.printed.Quotes) {
		quote.Weight = pipeline.Context
		detail.Add(quote)
	}
	detail.Dropped += t.printed.Dropped
	testrun.Shorten(detail)
}
