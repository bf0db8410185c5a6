// Package jest reads the output of Jest's default, verbose and summary reporters.
package jest

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

const (
	separator    = " › "
	bullet       = "  ● "
	suiteFailed  = "Test suite failed to run"
	recapTitle   = "Summary of all failing tests"
	retryTitle   = " LOGGING RETRY ERRORS "
	suitesLabel  = "Test Suites: "
	nothingFound = "No tests found, exiting with code 1"
)

// Format reads Jest.
var Format = &formats.Format{
	Name:   "jest",
	Title:  "Jest output",
	Family: pipeline.Tests,
	About:  "Jest, verbose or not: failures with their diffs, suites that fail to run, console output",
	Signs: append(formats.Prefixes("PASS ", "FAIL ", "RUNS ", "console.", "● ", "✓ ", "√ ", recapTitle, retryTitle, suitesLabel, nothingFound),
		formats.Sign{Suffix: ".js"}, formats.Sign{Suffix: ".ts"}, formats.Sign{Suffix: "sx"}),
	Opens: opens,
	Lex:   lex,
	Glue:  formats.Glue{{Start: "PASS "}, {Start: "FAIL "}},
	New: func(out *formats.Output) formats.Parser {
		out.StartOver() // Nothing tells a watch mode from a single run until its first round is over.
		return newParser(out)
	},
}

func newParser(out *formats.Output) *parser {
	return &parser{out: out, run: testrun.New(out, testrun.Options{ExplainsAll: true}), files: runner.Files{Out: out}}
}

func opens(line *pipeline.Line, ahead iter.Seq[string]) bool {
	text := line.Text
	if _, _, ok := parseHeader(text); ok {
		return true
	}
	if _, ok := consoleLabel(text); ok && scan.Indent(text) == len("  ") {
		return formats.Ahead(ahead).Limit(1).Any(isMessageLine)
	}
	if strings.HasPrefix(text, bullet) {
		return scan.Contains(text, separator, suiteFailed, "process.exit called with")
	}
	if strings.HasPrefix(text, suitesLabel) {
		return strings.HasSuffix(text, " total")
	}
	return text == recapTitle || text == nothingFound || isConfigError(text) || strings.HasPrefix(text, retryTitle)
}

// isMessageLine reports whether text can stand under a console message's label.
func isMessageLine(text string) bool { return text == "" || scan.Indent(text) >= len("    ") }

func isConfigError(text string) bool {
	return scan.HasPrefix(text, "● Validation Error", "● Multiple configs found", "● Unrecognized CLI Parameter")
}

// parseHeader reads "FAIL project src/a.test.js (5.1 s)". Colour pads the first two words.
func parseHeader(text string) (status, file string, ok bool) {
	text = strings.TrimPrefix(text, " ")
	if !scan.HasPrefix(text, "PASS ", "FAIL ", "RUNS  ") {
		return "", "", false
	}
	status = text[:len("PASS")]
	file = strings.TrimSpace(text[len("PASS"):])
	if before, cost, found := scan.CutLast(file, " ("); found && scan.IsDigit(scan.At(cost, 0)) && strings.HasSuffix(cost, ")") {
		file = before
	}
	if !runner.IsScript(file) || strings.Contains(file, " > ") {
		return "", "", false
	}
	return status, strings.Replace(file, "  ", " ", 1), true
}

// A section says what the indented lines that come next are.
type section uint8

const (
	outside section = iota
	inListing
	inConsole
	inFailure
	// inRepeat is a failure that was read before, or an attempt that was retried.
	inRepeat
)

type parser struct {
	out     *formats.Output
	run     *testrun.Run
	files   runner.Files
	section section

	// file is the test file being reported, if any.
	file                    string
	failed, broken, verbose bool
	path                    runner.Path
	names                   runner.Names

	block   block
	printed output
	// inMessage says that a console message is being read, and not yet its trace.
	inMessage bool
	// early says that the output is not the open file's: unless Jest buffers
	// it, it comes before its file's header.
	early bool

	// reported holds the failed files by base name, since a recap spells paths differently.
	reported map[string]bool
	inRecap  bool
	summary  summary
	watch    watch
}

// IsGlued accepts the header of a file that is named as a test.
func (p *parser) IsGlued(printed, own string) bool {
	_, _, isHeader := parseHeader(own)
	return isHeader && formats.IsClearCut(printed, own) && scan.Contains(own, ".test.", ".spec.")
}

func (p *parser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	indent := scan.Indent(text)
	if p.summary.closed && p.readBetweenRounds(line) {
		return formats.Take
	}
	switch {
	case indent == len(text):
		if p.section == inFailure {
			p.block.Cover(line)
		}
		return formats.Take
	case p.continues(line, indent):
		return formats.Take
	}
	p.endBlock()
	if verdict, ok := p.readSummary(line); ok {
		return verdict
	}
	if status, file, ok := parseHeader(text); ok {
		p.startFile(status, file)
		return formats.Take
	}
	if p.startSection(line) {
		return formats.Take
	}
	p.summary.followed = true
	return formats.Pass
}

// continues takes a line that belongs to the current section.
func (p *parser) continues(line *pipeline.Line, indent int) bool {
	deep := indent >= len("    ")
	switch p.section {
	case inListing:
		return p.listed(line, indent)
	case inConsole:
		if deep {
			p.console(line, indent)
		}
		return deep
	case inFailure:
		return p.block.take(line, indent)
	case inRepeat:
		return deep
	}
	return false
}

func (p *parser) startSection(line *pipeline.Line) bool {
	text := line.Text
	if label, ok := consoleLabel(text); ok && scan.Indent(text) == len("  ") {
		p.settleOutput()
		if !p.early {
			p.printed.reset()
		}
		p.printed.begin(label)
		p.section = inConsole
		p.inMessage = true
		p.early = true
		return true
	}
	if file, ok := scan.CutPrefix(text, "::group::Errors thrown in ", "##[group]Errors thrown in "); ok {
		p.inRecap = true
		p.startFile("FAIL", file)
		return true
	}
	title, isBullet := strings.CutPrefix(text, bullet)
	switch {
	case isBullet && p.inRecap && p.file == "", scan.HasPrefix(text, retryTitle, " RETRY "):
		p.section = inRepeat
	case isBullet && title == "Console":
		p.section = inConsole
		p.inMessage = false
	case isBullet:
		p.startBlock(line, title, len("    "))
	case isConfigError(text):
		p.summary.needless = true
		p.startBlock(line, strings.TrimPrefix(text, "● "), len("  "))
	case text == recapTitle:
		p.endFile(false)
		p.inRecap = true
	case text == nothingFound, strings.HasPrefix(text, "Jest: ") && strings.Contains(text, "threshold"):
		p.summary.needless = text == nothingFound
		p.out.EmitLine(line, pipeline.Entry, pipeline.Error)
	default:
		endsRecapGroup := p.inRecap && text == "::endgroup::"
		return runner.IsAnnotation(text) || endsRecapGroup ||
			scan.HasPrefix(text, "Snapshot Summary", " › ", "   • ", "   ↳ ", "       • ", " RUNS  ", "Determining test suites")
	}
	return true
}

func (p *parser) startFile(status, file string) {
	p.summary.due = true
	if status == "RUNS" {
		p.summary.live = true
		return
	}
	p.endFile(false)
	if status == "FAIL" && p.isRepeat(file[strings.LastIndexAny(file, ` /\`)+1:]) {
		return
	}
	p.file = pipeline.Copy(file)
	p.watch.noteFile(p.file)
	p.failed = status == "FAIL"
	p.section = inListing
	p.early = false
	p.path.Leave(0)
}

func (p *parser) isRepeat(base string) bool {
	switch {
	case p.inRecap:
		return p.reported[base] || len(p.reported) >= testrun.MaxHeld
	case p.reported == nil:
		p.reported = map[string]bool{}
	}
	if len(p.reported) < testrun.MaxHeld {
		p.reported[pipeline.Copy(base)] = true
	}
	return false
}

func (p *parser) endFile(cutOff bool) {
	if !cutOff {
		p.run.DropUnexplained()
	}
	p.settleOutput()
	p.run.Flush()
	switch {
	case p.file == "":
		return
	case p.broken || cutOff && p.failed:
		p.files.Broken(p.file)
	default:
		p.files.Done(p.file, p.failed, p.verbose)
	}
	p.file = ""
	p.broken = false
	p.verbose = false
	if !p.early {
		p.printed.reset()
	}
}

func (p *parser) Yield() { p.summary.followed = true }

func (p *parser) Close() {
	p.endBlock()
	p.finish()
}
