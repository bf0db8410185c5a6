package jvm

import (
	"iter"
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const dumpTitle = "Full thread dump "

var threadDump = &formats.Format{
	Name:   "jvm-threads",
	Title:  "JVM thread dump",
	Family: pipeline.Build, // It is no runner: it has no passes and no totals.
	About:  "The thread dump of a JVM that runs tests: the tests that hung, and where",
	Signs:  formats.Prefixes(dumpTitle),
	Opens:  func(_ *pipeline.Line, ahead iter.Seq[string]) bool { return formats.Ahead(ahead).Any(isTestFrame) },
	New:    func(out *formats.Output) formats.Parser { return &dumpParser{out: out} },
}

// methodOf returns the class and method of a frame, without its loader and module.
func methodOf(frame string) string {
	method, _, _ := strings.Cut(strings.TrimPrefix(scan.Unindent(frame), "at "), "(")
	return method[strings.LastIndexByte(method, '/')+1:]
}

// testOf names a frame's method, or the method that holds it if it is a lambda.
func testOf(frame string) string {
	class, lambda, isLambda := strings.Cut(methodOf(frame), ".lambda$")
	if !isLambda {
		return methodOf(frame)
	}
	method, _, _ := strings.Cut(lambda, "$")
	return class + "." + method
}

func isRunnerFrame(text string) bool {
	return trace.IsFrame(text) && scan.HasPrefix(methodOf(text), "org.junit.", "junit.", "org.testng.", "org.spockframework.", "org.scalatest.")
}

// isTestClassFrame goes by the names under which build tools look for tests.
func isTestClassFrame(text string) bool {
	if !trace.IsFrame(text) || trace.IsLibraryFrame(text) {
		return false
	}
	class, _, _ := scan.CutLast(methodOf(text), ".")
	class = outerClass(class)
	return strings.HasPrefix(class, "Test") || scan.HasSuffix(class, "Test", "Tests", "TestCase", "IT")
}

func isTestFrame(text string) bool { return isRunnerFrame(text) || isTestClassFrame(text) }

// A dumpParser finds the threads that are in a test.
type dumpParser struct {
	out    *formats.Output
	thread *thread
	hung   []*thread
	// ended says that the dump is over, and wentOn that the run was not stopped after it.
	ended, wentOn bool
}

type thread struct {
	record *pipeline.Record
	folder trace.Folder
	// outermost is the last frame so far of the project's own, and test the one that is the test.
	outermost, test pipeline.Quote
	// reflected says that the last frame was reflection, by which a runner calls a
	// test, and inRunner that the runner's frames have begun.
	reflected, inRunner bool
}

func (p *dumpParser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	switch {
	case p.ended && scan.Contains(text, "Tests run: ", "BUILD SUCCESS", "OK (", "Test run finished", " PASSED"):
		p.wentOn = true
		return formats.Leave
	case p.ended:
		return formats.Pass
	case strings.HasPrefix(text, `"`):
		p.endThread()
		p.thread = &thread{record: pipeline.NewRecord(pipeline.Test, pipeline.Fail, "")}
		p.thread.record.Cover(line)
	case scan.Indent(text) > 0 && p.thread != nil:
		p.thread.add(line)
	case line.Blank() || scan.HasPrefix(text, dumpTitle, "Threads class SMR", "_java_thread_list", "_to_delete_list", "0x", "}"):
	case strings.HasPrefix(text, "JNI global ref"):
		p.ended = true
	default:
		return formats.Pass
	}
	return formats.Take
}

func (t *thread) add(line *pipeline.Line) {
	t.record.Cover(line)
	text := line.Text
	quote := pipeline.Quote{Text: pipeline.Copy(text), Line: line.Number, Weight: pipeline.Context}
	switch {
	case !trace.IsFrame(text) || t.inRunner:
		return
	case isRunnerFrame(text) && t.reflected && t.outermost.Text != "":
		t.inRunner = true
		t.test = t.outermost
	case isTestClassFrame(text):
		t.test = quote
		t.outermost = quote
	case !trace.IsLibraryFrame(text):
		t.outermost = quote
	}
	t.reflected = strings.Contains(methodOf(text), "reflect.")
	t.folder.Add(&t.record.Detail, quote)
}

func (p *dumpParser) endThread() {
	t := p.thread
	p.thread = nil
	if t == nil || t.test.Text == "" || len(p.hung) == testrun.MaxHeld {
		return
	}
	t.record.Text = testOf(t.test.Text)
	t.record.Note = formats.DidNotFinish
	t.showTestFrame()
	p.hung = append(p.hung, t)
}

// showTestFrame keeps the line of the test, however deep the thread was.
func (t *thread) showTestFrame() {
	for i, quote := range t.record.Detail.Quotes {
		if quote.Line == t.test.Line {
			t.record.Detail.Quotes[i].Weight = pipeline.Clue
			return
		}
	}
	t.test.Weight = pipeline.Clue
	t.record.Detail.Add(t.test)
}

func (p *dumpParser) Close() {
	p.endThread()
	if p.wentOn || len(p.hung) == 0 {
		return
	}
	// Beside a runner, a thread without its frames is only a test's helper.
	hasRunner := slices.ContainsFunc(p.hung, func(t *thread) bool { return t.inRunner })
	for _, t := range p.hung {
		if t.inRunner || !hasRunner {
			p.out.Emit(t.record)
		}
	}
	p.out.CutOff()
}
