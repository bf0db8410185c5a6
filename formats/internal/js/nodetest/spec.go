package nodetest

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

const (
	recapTitle    = "✖ failing tests:"
	dotRecapTitle = "Failed tests:"
	restartLabel  = "Restarted at "
	// maxOpeningSuites is how far a first suite's title may stand from its first result.
	maxOpeningSuites = 20
)

// Spec reads Node's spec reporter, and the failures of its dot reporter.
var Spec = &formats.Format{
	Name:   name,
	Title:  "node --test output",
	Family: pipeline.Tests,
	About:  "node --test with the spec, dot or TAP reporter, and TAP from tape, Mocha, Vitest, Bats or Perl",
	Signs:  append(formats.Prefixes("▶ ", "✔ ", "✖ ", "﹣ ", "ℹ tests ", dotRecapTitle), formats.Sign{Suffix: "ms)"}),
	Opens:  opensSpec,
	Glue:   formats.Glue{{Start: "▶ ", Indent: 2}, {Start: "✔ ", Indent: 2}, {Start: "✖ ", Indent: 2}},
	New: func(out *formats.Output) formats.Parser {
		return newSpecRound(out)
	},
}

// newSpecRound returns a parser, and withdraws what the one before it has found.
func newSpecRound(out *formats.Output) *specParser {
	out.StartOver()
	return &specParser{out: out, run: testrun.New(out, testrun.Options{})}
}

func opensSpec(line *pipeline.Line, ahead iter.Seq[string]) bool {
	text := line.Text
	if text == recapTitle || isTimed(text) {
		return true
	}
	if strings.HasPrefix(text, "ℹ tests ") {
		return scan.HasPrefix(formats.Ahead(ahead).Next(), "ℹ suites ", "ℹ pass ")
	}
	if text != dotRecapTitle && !strings.HasPrefix(text, "▶ ") {
		return false
	}
	return formats.Ahead(ahead).Limit(maxOpeningSuites + 1).Until(isOutsideTree).Any(isTimed)
}

func isOutsideTree(text string) bool {
	atMargin := text != "" && scan.Indent(text) == 0
	return atMargin && !scan.HasPrefix(text, "▶ ", "✖ ") && !isTimed(text)
}

// isTimed knows Node's results from others' by the fraction of a millisecond.
func isTimed(text string) bool {
	result, ok := parseSpecResult(scan.Unindent(text))
	_, fraction, _ := strings.Cut(result.time, ".")
	return ok && len(fraction) > len("99ms)")
}

// A specResult is a line such as "✖ title (0.25ms) # TODO".
type specResult struct {
	mark, title, time string
	level             pipeline.Level
}

func parseSpecResult(text string) (r specResult, ok bool) {
	r.mark, text, _ = strings.Cut(text, " ")
	switch r.mark {
	case "✔", "▶":
		r.level = pipeline.Pass
	case "✖":
		r.level = pipeline.Fail
	case "﹣", "⚠":
		r.level = pipeline.Skip
	default:
		return r, false
	}
	if before, directive, directed := strings.Cut(text, "ms) # "); directed {
		text = text[:len(before)+len("ms)")]
		if !strings.HasPrefix(directive, expectedFailure) {
			r.level = pipeline.Skip
		}
	}
	r.title, _ = runner.CutDuration(text)
	r.time = text[len(r.title):]
	return r, true
}

// id matches a result with its repeat at the end, which lacks the suites but has the same time.
func (r specResult) id(name string) testrun.ID {
	return testrun.ID{Name: name, Key: r.title + r.time}
}

// isNotPassed reports whether the mark is one that the closing list has.
func (r specResult) isNotPassed() bool { return r.mark != "✔" && r.mark != "▶" }

// fitsTree tells a result from what a test printed behind the same mark.
func (r specResult) fitsTree(indent int) bool {
	if indent > 0 {
		return indent%2 == 0
	}
	return r.time != "" || r.mark == "▶"
}

type specParser struct {
	out  *formats.Output
	run  *testrun.Run
	path runner.Path
	// titles are those of the path, by which their closing lines are known.
	titles []string
	names  runner.Names
	totals totals

	// sawFailure says that a test has failed, whatever the totals say.
	sawFailure bool

	// failed is the test of the last result, if that was a failure, and failedID its ID.
	failed   *testrun.Test
	failedID testrun.ID
	// current takes the lines indented beyond depth. If they only repeat
	// something or explain an unfinished test's failure, it is nil.
	current    *runner.Failure
	depth      int
	inError    bool
	inRecap    bool
	recapPlace string
	recapped   int

	// blanks counts the blank lines just read, and untimed says that the last
	// line was a result without a time. lastDepth is that of the last result.
	blanks, lastDepth int
	untimed           bool

	// watching says that Node is in watch mode, and restarted that it has announced another round.
	watching, restarted bool
	// followsTotals says that the last line was one of the counts.
	followsTotals bool
	// idleLines counts the lines since a green round that were not Node's.
	idleLines int
	undecided *undecidedRound
}

// IsGlued accepts a timed result or a suite's title, unless the line starts with a symbol, as Node's own do.
func (p *specParser) IsGlued(printed, own string) bool {
	if printed[0] >= utf8.RuneSelf {
		return false
	}
	return isTimed(own) || strings.HasPrefix(own, "▶ ") && !strings.HasSuffix(printed, " ")
}

func (p *specParser) Read(line *pipeline.Line) formats.Verdict {
	indent := scan.Indent(line.Text)
	text := line.Text[indent:]
	result, isResult := parseSpecResult(text)
	if isResult && indent == 0 && text != recapTitle {
		p.startRoundIfDue(result, text)
	}
	if p.hasOnlyTitles() {
		p.undecided.hasResult = isTimed(text)
	}
	blanks := p.blanks
	followsUntimed := p.untimed
	p.blanks = 0
	p.followsTotals = false
	p.untimed = isResult && result.time == ""
	switch {
	case (p.totals.complete || p.watching) && strings.HasPrefix(line.Text, restartLabel):
		p.restarted = true
		p.idleLines = 0
		return formats.Take
	case p.idleLines > 0:
		return p.idle(text, isResult)
	case text == "":
		p.blanks = blanks + 1
		return formats.Take
	case p.hasOnlyTitles() && isOutsideTree(line.Text):
		return formats.Leave
	case p.restarted && strings.HasPrefix(line.Text, "ℹ "):
		return formats.Take // A round with no tests withdraws nothing.
	case p.restarted && !runner.Interrupts(text):
		return formats.Pass
	case followsUntimed && !isResult && indent == 0 && strings.HasSuffix(text, "ms)"):
		return formats.Take // The rest of a title with a line end in it.
	case blanks > 1 && p.isRecapComplete() && !isResult && !strings.HasPrefix(text, "test at "):
		return formats.Leave // The next tool's output may be indented too.
	case p.inError && indent > 2*p.depth:
		if p.current != nil {
			p.current.Read(line)
		}
		return formats.Take
	}
	p.endError()
	switch {
	case line.Text == recapTitle || line.Text == dotRecapTitle:
		p.inRecap = true
	case p.inRecap && strings.HasPrefix(line.Text, "test at "):
		p.recapPlace = pipeline.Copy(line.Text[len("test at "):])
	case p.inRecap && isResult && indent == 0 && result.isNotPassed():
		p.recap(line, result)
	case p.inRecap, p.restarted:
		return formats.Leave
	case p.totals.complete && (isResult || !p.awaitsRecap(text)):
		return p.idle(text, isResult)
	case isResult && result.fitsTree(indent):
		p.result(line, result, indent/2)
	case strings.HasPrefix(line.Text, "ℹ ") && p.totals.read(text[len("ℹ "):]):
		p.followsTotals = true
		if p.totals.complete {
			p.decideRound()
		}
	case strings.HasPrefix(text, "ℹ ") && strings.Contains(text, "generated asynchronous activity"):
		p.out.EmitLine(line, pipeline.Entry, pipeline.Error)
	default:
		return formats.Pass
	}
	return formats.Take
}

func (p *specParser) isRecapComplete() bool {
	return p.inRecap && p.totals.complete && p.recapped >= p.totals.Failed
}

// awaitsRecap reports whether the closing list may still come after text, which follows the totals.
func (p *specParser) awaitsRecap(text string) bool {
	return (p.sawFailure || p.totals.Failed > 0) && !runner.Interrupts(text)
}

func (p *specParser) result(line *pipeline.Line, result specResult, depth int) {
	// A suite's opening line may have been lost, but not that it had results below.
	wasOpened := depth < len(p.titles) && p.titles[depth] == result.title
	parent := (wasOpened || depth < p.lastDepth) && result.time != ""
	p.lastDepth = depth
	p.titles = p.titles[:min(depth, len(p.titles))]
	if result.mark == "▶" && !parent {
		p.path.Enter(depth, result.title, separator)
		if len(p.titles) < p.path.Depth() {
			p.titles = append(p.titles, pipeline.Copy(result.title))
		}
		return
	}
	p.path.Leave(depth)
	p.depth = depth
	p.inError = result.mark != "✔" && result.mark != "﹣"
	// Old versions close a suite with "▶", whatever became of it.
	if result.level != pipeline.Fail && result.mark != "▶" {
		// The run would look for each pass among the parents that wait, and none is there.
		p.out.EmitTest(line, result.level, "", p.names.Of(&p.path, result.title))
		return
	}
	p.sawFailure = true
	p.failedID = result.id(p.path.Name(result.title))
	if parent {
		// It is a failure only if an error of its own follows, here or in the closing list.
		p.failed = p.run.Start(line, p.failedID)
		p.failed.Role = pipeline.Parent
	} else {
		p.failed = p.run.Result(line, p.failedID, pipeline.Fail)
	}
	p.current = runner.Describe(p.failed)
}

// recap reads a failure as it is repeated at the end.
func (p *specParser) recap(line *pipeline.Line, result specResult) {
	p.depth = 0
	p.inError = true
	p.recapped++
	if result.level != pipeline.Fail {
		return
	}
	p.failed = p.run.Recap(line, result.id(""))
	if p.failed.Text == "" {
		p.failed.Text = pipeline.Copy(result.title)
	}
	if len(p.failed.Detail.Quotes) == 0 {
		p.current = runner.Describe(p.failed)
	}
}

func (p *specParser) endError() {
	if p.failed != nil {
		p.endFailure(p.failed)
	}
	p.failed = nil
	p.current = nil
	p.inError = false
}

func (p *specParser) endFailure(test *testrun.Test) {
	failure := runner.Describe(test)
	if test.Recapped() {
		locate(failure, p.recapPlace)
		p.recapPlace = ""
	}
	switch {
	case isThroughSubtests(failure):
		p.run.Drop(test)
	case test.Role == pipeline.Parent:
		if len(test.Detail.Quotes) > 0 && !test.Recapped() {
			p.run.Result(nil, p.failedID, pipeline.Fail)
		}
	case isFileFailure(failure):
		test.Scope = fileScope
	}
}

// tellSuitesFromTests decides what the parents with errors of their own are.
// Node counts a test with subtests but not a suite, and prints both alike, so a
// parent is a test only if the counts leave room.
func (p *specParser) tellSuitesFromTests() {
	failures := p.run.Failures()
	parents := slices.DeleteFunc(slices.Clone(failures), func(test *testrun.Test) bool { return test.Role != pipeline.Parent })
	room := p.totals.Failed - (len(failures) - len(parents))
	for _, parent := range parents {
		switch {
		case len(parent.Detail.Quotes) == 0:
			p.run.Drop(parent)
		case room > 0 && !slices.ContainsFunc(parent.Detail.Quotes, isSuiteFrame):
			room--
			parent.Role = pipeline.Test
		default:
			runner.Describe(parent).AsError("")
		}
	}
}

func isSuiteFrame(quote pipeline.Quote) bool { return strings.Contains(quote.Text, "at SuiteContext.") }

// isThroughSubtests knows the parents that the dot reporter lists among the failures.
func isThroughSubtests(failure *runner.Failure) bool {
	quotes := failure.Detail.Quotes
	return len(quotes) > 0 && scan.HasSuffix(quotes[0].Text, " subtest failed'", " subtests failed'")
}

func (p *specParser) endRound() {
	p.decideRound()
	p.endError()
	p.tellSuitesFromTests()
	p.run.Flush()
	if p.totals.complete {
		p.totals.end(p.run, false)
	}
}

func (p *specParser) Close() {
	owesTotals := !p.totals.complete && !p.inRecap && !p.hasOnlyTitles()
	p.endRound()
	if owesTotals {
		p.out.CutOff()
	}
}
