package jvm

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/diagnostics"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const wentWrong = "* What went wrong:"

var gradle = &formats.Format{
	Name:   "gradle",
	Title:  "Gradle output",
	Family: pipeline.Tests,
	Also:   pipeline.Build,
	About:  "Gradle: javac's and kotlinc's errors, tests by task, what went wrong",
	Signs: append(formats.Prefixes("> Task :", "> Configure project :", ":", "FAILURE: Build ", wentWrong, "BUILD SUCCESSFUL in ", "BUILD FAILED in ",
		"Welcome to Gradle ", "Starting a Gradle Daemon"),
		formats.Sign{Suffix: " FAILED"}, formats.Sign{Suffix: " failed"}, formats.Sign{Suffix: " skipped"}),
	Opens: opensGradle,
	New: func(out *formats.Output) formats.Parser {
		out.StartOver()
		return newGradleParser(out)
	},
}

func opensGradle(line *pipeline.Line, ahead iter.Seq[string]) bool {
	text := line.Text
	if name, outcome, ok := parseTask(text); ok {
		// Before version 4.8 a task's line was its bare path.
		return text[0] == '>' || outcome != "" || scan.HasSuffix(name, ":compileJava", ":compileKotlin", ":preBuild")
	}
	if name, event := parseEvent(text); event == "FAILED" && strings.Contains(name, " > ") {
		next, isIndented := strings.CutPrefix(formats.Ahead(ahead).Next(), "    ")
		class, _, _ := strings.Cut(next, " ")
		return isIndented && strings.Contains(class, ".")
	}
	_, isTotals := parseTotals(text)
	return isTotals || text == wentWrong || startsFailure(text) || scan.HasPrefix(text, "> Configure project :", "BUILD SUCCESSFUL in ", "BUILD FAILED in ",
		"Welcome to Gradle ", "Starting a Gradle Daemon")
}

func startsFailure(text string) bool {
	return scan.HasPrefix(text, "FAILURE: Build failed with an exception", "FAILURE: Build completed with ")
}

var taskBytes = scan.Set(":-_.")

// parseTask reads "> Task :app:test FAILED" and ":app:test FAILED".
func parseTask(text string) (name, outcome string, ok bool) {
	text, grouped := strings.CutPrefix(text, "> Task ")
	if scan.At(text, 0) != ':' || !scan.IsAlnum(scan.At(text, 1)) {
		return "", "", false
	}
	name, outcome, _ = strings.Cut(text, " ")
	switch outcome {
	case "", "FAILED", "UP-TO-DATE", "NO-SOURCE", "SKIPPED", "FROM-CACHE":
		return name, outcome, grouped || scan.All(name, func(c byte) bool { return taskBytes[c] })
	}
	return "", "", false
}

// A section is a part of Gradle's account of a failure.
type section uint8

const (
	noSection section = iota
	inWhere
	inWentWrong
	inTry
	inException
)

type gradleParser struct {
	out      *formats.Output
	compiler *diagnostics.Reader
	tasks    *tasks
	section  section
	// where is the line of the script that the next problem is in.
	where   pipeline.Quote
	problem problem
	// verdict is a line that says that the build failed, until a problem says more.
	verdict *pipeline.Record
	// started says that Gradle is not quiet, and so will give a verdict.
	started, ended, succeeded, explained bool
	// watching says that a continuous build waits for a change.
	watching bool
	// welcoming says that a new version is listing its highlights.
	welcoming bool
}

func newGradleParser(out *formats.Output) *gradleParser {
	return &gradleParser{out: out, compiler: diagnostics.NewReader(out), tasks: newTasks(out)}
}

func (p *gradleParser) Read(line *pipeline.Line) formats.Verdict {
	if strings.HasPrefix(line.Text, dumpTitle) {
		return formats.Pass
	}
	text := line.Text
	if p.tasks.readIndented(line) {
		return formats.Take
	}
	name, outcome, isTask := parseTask(text)
	switch {
	case isTask && p.ended:
		return formats.Leave
	case p.welcoming && scan.HasPrefix(text, " - ", "Here are the highlights", "For more details see "):
	case strings.HasPrefix(text, "Welcome to Gradle "):
		p.welcoming = true
	case isTask:
		p.welcoming = false
		p.started = true
		p.tasks.enter(name, outcome)
	case p.readEnd(line), isGradleRoutine(text):
	case p.section != noSection && p.readSection(line):
		return formats.Take
	case line.Blank():
	case p.tasks.read(line):
	case p.readCompiler(line):
		return formats.Take
	case p.isOver():
		return formats.Leave
	default:
		p.tasks.ignored = p.tasks.ignored || strings.HasPrefix(text, "There were failing tests")
		return formats.Pass
	}
	p.compiler.Flush()
	return formats.Take
}

// isOver reports whether the build has said all that it will.
func (p *gradleParser) isOver() bool {
	return p.ended && !p.watching && (p.succeeded || p.explained)
}

// readCompiler also reads Checkstyle, which Gradle runs through Ant.
func (p *gradleParser) readCompiler(line *pipeline.Line) bool {
	if rest, ok := strings.CutPrefix(line.Text, "[ant:checkstyle] "); ok {
		level, text := cutTag(rest)
		return p.compiler.Read(line, text, level)
	}
	return !p.ended && p.compiler.Read(line, line.Text, pipeline.Unrated)
}

func isGradleRoutine(text string) bool {
	if _, rest, ok := scan.Number(text); ok {
		return scan.HasPrefix(rest, " actionable task", ": Task failed with an exception")
	}
	if strings.HasPrefix(text, "Gradle Test Executor ") {
		return strings.HasSuffix(text, " executing tests.")
	}
	return text == "-----------" || scan.HasPrefix(text, "> Configure project :", "Starting a Gradle Daemon", "[Incubating] Problems report", "You can use '--warning-mode all'",
		"For more on this, please refer to ", "See https://docs.gradle.org/", "Consider enabling configuration cache", "Configuration cache entry ",
		"Reusing configuration cache", "Daemon will be stopped at the end", "To honour the JVM settings")
}

// readEnd reads the verdict, and the headings of a failure's account. They go
// to two streams, so they come in any order.
func (p *gradleParser) readEnd(line *pipeline.Line) bool {
	switch text := line.Text; {
	case text == "* Where:":
		p.enter(inWhere)
	case text == wentWrong:
		p.enter(inWentWrong)
		p.explained = true
		p.welcoming = false
	case text == "* Try:":
		p.section = inTry
	case text == "* Exception is:":
		p.section = inException
	case strings.HasPrefix(text, "* Get more help at "), p.section != noSection && strings.HasPrefix(text, "=========="):
		p.enter(noSection)
	case startsFailure(text), isGradleVerdict(text, "FAILED"):
		if p.verdict == nil {
			p.verdict = pipeline.NewRecord(pipeline.WrapUp, pipeline.Error, text)
			p.verdict.Cover(line)
		}
		if text[0] == 'B' {
			p.ended = true
			p.endAdvice()
		}
	case isGradleVerdict(text, "SUCCESSFUL"):
		p.ended = true
		p.succeeded = true
	case p.ended && strings.HasPrefix(text, "Waiting for changes to input files"):
		p.watching = true
	case p.watching && strings.HasPrefix(text, "Change detected, executing build"):
		p.Close()
		p.out.StartOver()
		*p = *newGradleParser(p.out)
	default:
		return false
	}
	return true
}

func isGradleVerdict(text, word string) bool {
	rest, ok := strings.CutPrefix(text, "BUILD ")
	rest, named := strings.CutPrefix(rest, word)
	endsThere := rest == "" || strings.HasPrefix(rest, " in ")
	return ok && named && endsThere
}

func (p *gradleParser) endAdvice() {
	if p.section >= inTry {
		p.enter(noSection)
	}
}

func (p *gradleParser) enter(next section) {
	p.problem.emit(p.out)
	p.section = next
}

func (p *gradleParser) readSection(line *pipeline.Line) bool {
	text := line.Text
	switch {
	case line.Blank():
		p.compiler.Flush()
	case p.section == inWhere:
		p.where = pipeline.Quote{Text: text, Line: line.Number, Weight: pipeline.Clue}
	case p.section == inWentWrong:
		p.explain(line)
	case p.section == inTry && scan.HasPrefix(text, "> ", "Run ", "  "):
	case p.section == inException && isGradleTrace(text):
		if p.problem.record != nil {
			p.problem.record.Cover(line)
		}
	default:
		return false
	}
	return true
}

func isGradleTrace(text string) bool {
	return scan.Indent(text) > 0 || trace.IsCause(text) || strings.HasPrefix(text, "org.gradle.")
}

// explain reads what went wrong. The compiler's messages in it are repeats.
func (p *gradleParser) explain(line *pipeline.Line) {
	text := line.Text
	switch {
	case p.problem.record == nil:
		p.problem.record = pipeline.NewRecord(pipeline.Entry, pipeline.Error, text)
		p.problem.record.Cover(line)
		p.problem.record.Detail.Add(p.where)
		p.problem.weigh(text)
		p.where = pipeline.Quote{}
	case p.compiler.Read(line, text, pipeline.Unrated):
	case scan.HasPrefix(scan.Unindent(text), "This problem might be caused by incorrect test process", "For more on test execution", "Please refer to the test execution"):
		p.problem.add(line, text, pipeline.Noise)
	default:
		if task, ok := scan.Between(p.problem.record.Text, "task '", "'"); ok {
			p.tasks.blame(task, !strings.Contains(text, "failing tests"))
		}
		p.problem.add(line, text, pipeline.Clue)
	}
}

func (p *gradleParser) Close() {
	p.compiler.Flush()
	cutOff := p.started && !p.ended && !p.explained
	p.tasks.joinRetries(p.succeeded, p.ended && p.explained)
	p.tasks.end(cutOff)
	p.problem.emit(p.out)
	if !p.explained {
		p.out.Emit(p.verdict)
	}
	if cutOff {
		p.out.CutOff()
	}
}
