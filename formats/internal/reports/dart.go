package reports

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

var dart = &formats.Format{
	Name:   "dart-json",
	Title:  "Dart test events",
	Family: pipeline.Tests,
	About:  "The json reporter of dart test and flutter test: every test, with its errors and output",
	Signs:  formats.Prefixes(`{"protocolVersion":`),
	Opens: func(line *pipeline.Line, ahead iter.Seq[string]) bool {
		return isDartStart(line.Text) && !scan.IsExample(line, ahead)
	},
	New: func(out *formats.Output) formats.Parser {
		return &dartParser{tally: newTally(out), suites: map[int]string{}, tests: map[int]*dartTest{}}
	},
	Pieces: true,
	Data:   true,
}

const (
	// maxDartSuites is how many files keep their paths.
	maxDartSuites = 50_000
	// maxDartTests is how many tests are followed at once, and maxDartDone how
	// many of them have finished. Those wait because an error can still fail them.
	maxDartTests, maxDartDone = 1024, 256
)

func isDartStart(text string) bool {
	return strings.HasPrefix(text, `{"protocolVersion":`) && strings.Contains(text, `"runnerVersion":`)
}

// A dartEvent is one line of the stream. Its type comes after its other fields.
type dartEvent struct {
	// The event runs from extent to line.Text[end].
	extent formats.Extent
	line   *pipeline.Line
	end    int

	kind, result, success   string
	testID, suiteID         int
	name, path, text, stack string
	hidden, skipped         bool
}

func (e *dartEvent) read(at *cursor) {
	switch string(at.path) {
	case ".type":
		e.kind = at.text()
	case ".testID", ".test.id":
		e.testID = at.number()
	case ".suite.id", ".test.suiteID":
		e.suiteID = at.number()
	case ".suite.path":
		e.path = printable(at.lines())
	case ".test.name":
		e.name = at.text()
	case ".message", ".error":
		e.text = at.lines()
	case ".stackTrace":
		e.stack = at.lines()
	case ".result":
		e.result = at.text()
	case ".success":
		e.success = at.Text
	case ".hidden":
		e.hidden = at.Text == "true"
	case ".skipped":
		e.skipped = at.Text == "true"
	}
}

// readUsual reads the start or the pass of a test, if it is spelt as Dart does.
// They are nearly all of a stream, and this is several times faster than the scanner.
func (e *dartEvent) readUsual(text string) bool {
	text, isWhole := strings.CutSuffix(text, "}")
	if !isWhole {
		return false
	}
	text = text[:scan.SkipBack(text, len(text), scan.IsDigit)]
	if id, rest, ok := numberAfter(text, `{"testID":`); ok {
		if rest != `,"result":"success","skipped":false,"hidden":false,"type":"testDone","time":` {
			return false
		}
		e.kind = "testDone"
		e.testID = id
		e.result = "success"
		return true
	}
	id, rest, isTest := numberAfter(text, `{"test":{"id":`)
	rest, isNamed := strings.CutPrefix(rest, `,"name":"`)
	name, rest, _ := strings.Cut(rest, `"`)
	suite, rest, hasSuite := numberAfter(rest, `,"suiteID":`)
	isStart := isTest && isNamed && hasSuite && strings.HasSuffix(rest, `},"type":"testStart","time":`)
	if !isStart || strings.Contains(name, `\`) {
		return false
	}
	e.kind = "testStart"
	e.testID = id
	e.suiteID = suite
	e.name = printable(name)
	return true
}

func numberAfter(text, prefix string) (number int, rest string, ok bool) {
	rest, found := strings.CutPrefix(text, prefix)
	if !found {
		return 0, "", false
	}
	return scan.Number(rest)
}

type dartTest struct {
	testCase
	id           testrun.ID
	hidden, done bool
}

type dartParser struct {
	tally
	at    cursor
	event dartEvent
	// inEvent says that the line being read is one of the stream's.
	inEvent, begun, ended bool

	suites map[int]string
	tests  map[int]*dartTest
	// done has the IDs of the finished tests that wait, the oldest first.
	done []int
	// spare is a test that was released, whose memory the next one uses.
	spare *dartTest
}

func (p *dartParser) Read(line *pipeline.Line) formats.Verdict {
	if !line.Continued {
		if p.begun && isDartStart(line.Text) {
			return formats.Leave // The run stopped short, and another begins.
		}
		p.begun = true
		p.inEvent = strings.HasPrefix(line.Text, `{"`)
		p.at.restart()
		p.event = dartEvent{extent: formats.ExtentAt(line, 0), line: line, end: len(line.Text)}
		if !line.Unfinished && p.event.readUsual(line.Text) {
			p.apply()
			return formats.Take
		}
	}
	if !p.inEvent {
		return formats.Pass
	}
	p.at.read(line, p.event.read)
	p.event.line = line
	p.event.end = p.at.position()
	p.inEvent = p.at.Err == nil && !p.at.Done()
	switch {
	case p.inEvent && line.Unfinished:
		return formats.Take
	case !p.at.Done() || !p.apply():
		return formats.Pass
	case p.ended:
		return formats.TakeLast
	}
	return formats.Take
}

// apply acts on the event, and reports whether it is one of Dart's.
func (p *dartParser) apply() bool {
	event := &p.event
	switch event.kind {
	case "start", "allSuites", "group", "debug":
	case "suite":
		if len(p.suites) < maxDartSuites {
			p.suites[event.suiteID] = pipeline.Copy(event.path)
		}
	case "testStart":
		if len(p.tests) < maxDartTests {
			p.find()
		}
	case "print":
		if p.tests[event.testID] != nil {
			explainDartPrint(&p.find().failure, event.text)
		}
	case "error":
		p.readError()
	case "testDone":
		p.readResult()
	case "done":
		p.readEnd()
	default:
		return false
	}
	return true
}

// find returns the event's test, which it starts if need be, and gives it the line.
func (p *dartParser) find() *dartTest {
	event := &p.event
	test := p.tests[event.testID]
	if test == nil {
		key := strconv.Itoa(event.testID)
		test = p.blankTest()
		if event.kind == "testStart" {
			test.id = testrun.ID{Scope: p.suites[event.suiteID], Name: pipeline.Copy(cmp.Or(event.name, unnamed)), Key: key}
		} else {
			test.id = testrun.ID{Name: "test " + key, Key: key}
		}
		p.tests[event.testID] = test
	}
	event.extent.Cover(&p.run.Start(nil, test.id).Record, event.line, event.end)
	return test
}

func (p *dartParser) blankTest() *dartTest {
	test := p.spare
	p.spare = nil
	if test == nil {
		return &dartTest{}
	}
	*test = dartTest{}
	return test
}

func (p *dartParser) readError() {
	isFollowed := p.tests[p.event.testID] != nil
	test := p.find()
	test.level = pipeline.Fail
	explainDartError(&test.failure, p.event.text, p.event.stack)
	if !isFollowed {
		// Its test is counted elsewhere.
		test.ofSuite = true
		p.release(p.event.testID)
	}
}

func (p *dartParser) readResult() {
	event := &p.event
	test := p.find()
	test.hidden = event.hidden
	switch {
	case event.result != "success":
		test.level = pipeline.Fail
	case event.skipped:
		test.level = pipeline.Skip
	default:
		test.level = pipeline.Pass
		test.failure = explanation{} // Any error was that of an earlier attempt.
	}
	test.done = true
	p.done = append(p.done, event.testID)
	if len(p.done) > maxDartDone {
		p.release(p.done[0])
		p.done = p.done[1:]
	}
}

// release emits a test and forgets it. One that has neither a result nor an
// error is left running, for the ending to deal with.
func (p *dartParser) release(number int) {
	test := p.tests[number]
	delete(p.tests, number)
	p.spare = test
	switch {
	case test == nil:
	case test.level == pipeline.Fail || test.done && !test.hidden:
		p.settle(test.id, &test.testCase)
	case test.hidden || test.id.Name == "loading "+test.id.Scope:
		p.run.Drop(p.run.Start(nil, test.id))
	}
}

func (p *dartParser) releaseAll() {
	for _, number := range slices.Sorted(maps.Keys(p.tests)) {
		p.release(number)
	}
}

func (p *dartParser) readEnd() {
	p.ended = true
	p.releaseAll()
	switch p.event.success {
	case "true":
	case "false":
		p.declared = 1
	default: // The runner was stopped.
		p.run.CutOff(pipeline.Ending{NamesPasses: true})
		return
	}
	p.end(p.event.extent, p.event.line, p.event.end)
}

func (p *dartParser) Close() {
	if !p.ended {
		p.releaseAll()
		p.run.CutOff(pipeline.Ending{NamesPasses: true})
	}
}
