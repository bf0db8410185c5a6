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

const (
	scanning = "Scanning for projects..."
	// maxGoalLine is the length past which a goal's reason gets a line of its own.
	maxGoalLine = 200
)

var maven = &formats.Format{
	Name:   "maven",
	Title:  "Maven output",
	Family: pipeline.Tests,
	Also:   pipeline.Build,
	About:  "Maven: compiler errors, Surefire's and Failsafe's tests by module, failed goals",
	Signs: append(formats.Prefixes("[INFO] Scanning for p", "[INFO] --- ", "[INFO] BUILD ", "T E S T S", "[ERROR] Fail", "[ERROR] Errors:",
		"[ERROR] COMPILATION E", "Error:  Failed to execute g", "[ERROR] The build could n"), formats.Sign{Contains: "Tests run: "}),
	Opens: opensMaven,
	Glue: formats.Glue{
		{Start: "[INFO] Tests run: ", AfterIndented: true},
		{Start: "[WARNING] Tests run: ", AfterIndented: true},
		{Start: "[ERROR] Tests run: ", AfterIndented: true},
		{Start: "[ERROR] Failed to execute goal ", AfterIndented: true},
	},
	New: func(out *formats.Output) formats.Parser {
		return &mavenParser{out: out, compiler: diagnostics.NewReader(out), tests: newSurefire(out)}
	},
}

func opensMaven(line *pipeline.Line, ahead iter.Seq[string]) bool {
	level, text := cutTag(line.Text)
	if _, ok := parseTally(text); ok {
		return true
	}
	text = strings.TrimSpace(text)
	if level == pipeline.Error && (text == "Failures:" || text == "Errors:") {
		return formats.Ahead(ahead).Any(startsTally)
	}
	if _, isGoal := parseGoal(text); isGoal || text == scanning || text == "T E S T S" {
		return true
	}
	reportsError := startsProblem(text) || strings.HasPrefix(text, "COMPILATION ERROR")
	if level == pipeline.Error && reportsError {
		return true
	}
	return level != pipeline.Unrated && isVerdict(text)
}

func startsTally(text string) bool {
	_, text = cutTag(text)
	return strings.HasPrefix(text, "Tests run: ")
}

func isVerdict(text string) bool { return text == "BUILD SUCCESS" || text == "BUILD FAILURE" }

func startsProblem(text string) bool {
	return scan.HasPrefix(text, "Failed to execute goal ", "The build could not read ")
}

// parseGoal reads "--- surefire:3.2.5:test (default-test) @ orders ---", and
// returns the scope that its tests would have. That is the module, with the
// execution unless it is the usual one.
func parseGoal(text string) (scope string, ok bool) {
	inner, ok := strings.CutPrefix(text, "--- ")
	if !ok {
		return "", false
	}
	goal, module, found := scan.CutLast(inner, " @ ")
	if module, closed := strings.CutSuffix(module, " ---"); found && closed {
		goal, execution, _ := strings.Cut(strings.TrimSuffix(goal, ")"), " (")
		switch execution {
		case "default-test", "default-cli":
			return module, true
		case "default", "":
			execution = goal[strings.LastIndexByte(goal, ':')+1:]
		}
		return module + ":" + execution, true
	}
	return "", false
}

type mavenParser struct {
	out      *formats.Output
	compiler *diagnostics.Reader
	tests    *surefire
	problem  problem
	// verdict is BUILD FAILURE, until a problem says more.
	verdict *pipeline.Record
	// started says that Maven is not quiet, and so will give a verdict.
	started bool
	// parallel says that modules' lines mix, so that no test's module is known.
	parallel bool
	// ended says that the build is over, and advising that Maven is saying how to learn more.
	ended, advising, tracing bool
	// incomplete says that something other than a test has stopped a module.
	incomplete bool
	// crashed says that a JVM that ran tests has died.
	crashed bool
}

// IsGlued refuses the lines of an inner build, which Maven relays behind a tag.
func (p *mavenParser) IsGlued(printed, _ string) bool {
	level, _ := cutTag(printed)
	return level == pipeline.Unrated && !p.ended && !strings.HasSuffix(printed, "] ")
}

func (p *mavenParser) Read(line *pipeline.Line) formats.Verdict {
	if strings.HasPrefix(line.Text, dumpTitle) {
		return formats.Pass
	}
	level, text := cutTag(line.Text)
	if level != pipeline.Unrated && p.readStructure(line, level, text) {
		return formats.Take
	}
	switch {
	case level == pipeline.Info && text == scanning && !p.tests.capturing():
		if p.started || p.ended || p.tests.spoke {
			return formats.Leave
		}
		p.started = true
	case p.ended:
		return p.readEnd(line, level, text)
	case p.tests.read(line, level, text):
		p.compiler.Flush()
	case p.readCompiler(line, level, text):
	case p.tests.capture(line):
	case level == pipeline.Unrated && !isTransfer(text), level != pipeline.Unrated && !isRoutine(text):
		return formats.Pass
	}
	return formats.Take
}

// readStructure reads the lines that start a goal and end the build.
func (p *mavenParser) readStructure(line *pipeline.Line, level pipeline.Level, text string) bool {
	scope, isGoal := parseGoal(text)
	switch {
	case level == pipeline.Error && startsProblem(text) && !p.tests.inMessage():
		p.startProblem(line, text)
	case level != pipeline.Info || p.ended:
		return false
	case isGoal:
		p.started = true
		if !p.parallel {
			p.tests.enter(scope)
		}
	case strings.HasPrefix(text, "Using the ") && strings.Contains(text, "Builder implementation"):
		p.parallel = !strings.HasSuffix(text, " thread count of 1")
	case isVerdict(text):
		p.end()
		if text == "BUILD FAILURE" {
			p.verdict = pipeline.NewRecord(pipeline.WrapUp, pipeline.Error, text)
			p.verdict.Cover(line)
		}
	case strings.HasPrefix(text, "Reactor Summary"):
		p.tests.rest()
	case strings.HasSuffix(text, ". SKIPPED"):
		p.incomplete = true
	default:
		return false
	}
	p.compiler.Flush()
	return true
}

func (p *mavenParser) end() {
	p.ended = true
	p.tests.rest()
}

// readCompiler offers a line to the reader of diagnostics, unless a test may have printed it.
func (p *mavenParser) readCompiler(line *pipeline.Line, level pipeline.Level, text string) bool {
	// In a parallel build, one module compiles while another tests.
	isUntagged := level == pipeline.Unrated && !strings.HasPrefix(text, "  ")
	isTestOutput := p.tests.capturing() && (!p.parallel || isUntagged)
	if level == pipeline.Info || isTestOutput {
		p.compiler.Flush()
		return false
	}
	return p.compiler.Read(line, text, level)
}

// isRoutine knows what Maven and its usual plugins say when all is well.
func isRoutine(text string) bool {
	text = strings.TrimSpace(text)
	if _, rest, ok := scan.Number(text); ok {
		return scan.HasPrefix(rest, " error", " warning")
	}
	return text == "" || isTransfer(text) || scan.HasSuffix(text, "[jar]", "[pom]", "[war]", " s]", " min]", "]---") ||
		scan.HasPrefix(text, "---", "Building ", "from ", "Compiling ", "Copying ", "skip non existing ", "Changes detected ", "Recompiling the module",
			"Nothing to compile", "No sources to compile", "No tests to run", "Using '", "Using auto detected ", "Using configured ", "Deleting ", "Installing ",
			"Surefire report directory", "Reactor Build Order", "Total time:", "Finished at:", "Final Memory:", "COMPILATION ", ">>> ", "<<< ",
			"This project has been banned")
}

func isTransfer(text string) bool {
	return scan.HasPrefix(text, "Downloading from ", "Downloaded from ", "Downloading: ", "Downloaded: ", "Progress (")
}

func (p *mavenParser) startProblem(line *pipeline.Line, text string) {
	p.compiler.Flush()
	p.problem.emit(p.out)
	p.end()
	text, _, _ = strings.Cut(text, " -> [Help ")
	title, reason := text, ""
	if at := strings.Index(text, " on project "); len(text) > maxGoalLine && at > 0 {
		if colon := strings.Index(text[at:], ": "); colon > 0 {
			title = text[:at+colon+1]
			reason = text[at+colon+len(": "):]
		}
	}
	p.problem.record = pipeline.NewRecord(pipeline.Entry, pipeline.Error, strings.TrimSpace(title))
	p.problem.weigh(text)
	p.problem.add(line, reason, pipeline.Cause)
	p.incomplete = p.incomplete || !strings.Contains(text, "test failures")
	p.verdict = nil
	p.advising = false
	p.crashed = p.crashed || isCrash(text)
}

func isCrash(text string) bool {
	return scan.Contains(text, "forked VM terminated", "error in the forked process", "There was a timeout")
}

// readEnd reads what follows the verdict: the problems, and advice.
func (p *mavenParser) readEnd(line *pipeline.Line, level pipeline.Level, text string) formats.Verdict {
	body := strings.TrimSpace(text)
	// With -e or -X the problem comes again, as an exception.
	inTrace := p.tracing || strings.HasPrefix(text, "org.apache.maven.")
	p.tracing = inTrace && level == pipeline.Unrated && p.problem.record != nil
	switch {
	case p.tracing:
		p.problem.record.Cover(line)
	case body == "" || level == pipeline.Info && isRoutine(body):
	case level == pipeline.Error && isAdvice(body):
		p.compiler.Flush()
		p.advising = true
	case level == pipeline.Error && p.problem.record == nil && p.verdict != nil:
		p.startProblem(line, text)
	case level == pipeline.Error && p.problem.record != nil && !p.advising:
		p.explain(line, text)
	case level == pipeline.Unrated && p.problem.record != nil && !p.advising && scan.Indent(text) > 0:
		p.explain(line, text)
	case p.problem.record == nil && p.verdict == nil, p.advising:
		return formats.Leave
	default:
		return formats.Pass
	}
	return formats.Take
}

func isAdvice(text string) bool {
	return scan.HasPrefix(text, "-> [Help ", "[Help ", "To see the full stack trace", "Re-run Maven using", "For more information about the errors",
		"After correcting the problems", "mvn <")
}

func (p *mavenParser) explain(line *pipeline.Line, text string) {
	if p.compiler.Read(line, text, pipeline.Error) {
		p.problem.refers = true
		return
	}
	text, _, _ = strings.Cut(text, " -> [Help ")
	weight := pipeline.Clue
	switch {
	case isCrash(text):
		p.crashed = true
	case trace.IsFrame(text) || scan.HasPrefix(text, "Please refer to ", "See dump files", "See /", "Command was ", "Error occurred in starting fork"):
		weight = pipeline.Noise
	}
	p.problem.add(line, text, weight)
}

func (p *mavenParser) Close() {
	p.compiler.Flush()
	cutOff := !p.ended && (p.started || p.tests.capturing())
	p.tests.close(cutOff || p.incomplete, cutOff || p.crashed)
	p.problem.emit(p.out)
	p.out.Emit(p.verdict)
	if cutOff {
		p.out.CutOff()
	}
}
