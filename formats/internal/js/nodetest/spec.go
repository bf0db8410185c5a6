package nodetest

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	recapTitle    = "✖ failing tests:"
	dotRecapTitle = "Failed tests:"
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
		return &specParser{out: out, byLine: map[string][]*specFailure{}}
	},
}

func opensSpec(line *pipeline.Line, ahead iter.Seq[string]) bool {
	text := line.Text
	if text == recapTitle || isTimed(text) {
		return true
	}
	isCount := strings.HasPrefix(text, "ℹ tests ")
	if !isCount && text != dotRecapTitle && !strings.HasPrefix(text, "▶ ") {
		return false
	}
	seen := 0
	for next := range ahead {
		if isCount || isTimed(next) {
			return !isCount || scan.HasPrefix(next, "ℹ suites ", "ℹ pass ")
		}
		seen++
		if seen > maxOpeningSuites || next != "" && !scan.HasPrefix(scan.Unindent(next), "▶ ", "✖ ") && scan.Indent(next) == 0 {
			break
		}
	}
	return false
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
	if before, _, directed := strings.Cut(text, "ms) # "); directed {
		text = text[:len(before)+len("ms)")]
		r.level = pipeline.Skip
	}
	r.title, _ = runner.CutDuration(text)
	r.time = text[len(r.title):]
	return r, true
}

// A specFailure waits for the end, where newer versions explain it.
type specFailure struct {
	*runner.Failure
	// parent says that it has subtests, and is listed only with an error of its own.
	parent bool
}

type specParser struct {
	out  *formats.Output
	path runner.Path
	// titles are those of the path, by which their closing lines are known.
	titles []string
	names  runner.Names
	totals totals

	failures []*specFailure
	// byLine finds the failure that the recap repeats.
	byLine     map[string][]*specFailure
	overflowed bool

	// current takes the lines indented beyond depth. If they only repeat
	// something or explain an unfinished test's failure, it is nil.
	current     *runner.Failure
	depth       int
	inError     bool
	inRecap     bool
	recapPlace  string
	recapTarget *runner.Failure
	recapped    int

	// blanks counts the blank lines just read, and untimed says that the last
	// line was a result without a time. lastDepth is that of the last result.
	blanks, lastDepth int
	untimed           bool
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
	text, blanks, untimed := line.Text[indent:], p.blanks, p.untimed
	result, isResult := parseSpecResult(text)
	p.blanks = 0
	p.untimed = isResult && result.time == ""
	switch {
	case text == "":
		p.blanks = blanks + 1
		return formats.Take
	case untimed && !isResult && indent == 0 && strings.HasSuffix(text, "ms)"):
		return formats.Take // The rest of a title with a line end in it.
	case blanks > 1 && p.inRecap && p.totals.complete && p.recapped >= p.totals.Failed && !isResult && !strings.HasPrefix(text, "test at "):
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
	case p.inRecap && isResult && indent == 0 && result.mark != "✔" && result.mark != "▶":
		p.recap(line, result)
	case p.inRecap || p.totals.complete && (isResult || p.totals.Failed+len(p.failures) == 0 || runner.Interrupts(text)):
		return formats.Leave
	case isResult && indent%2 == 0 && (result.time != "" || result.mark == "▶" || indent > 0):
		p.result(line, result, indent/2)
	case strings.HasPrefix(line.Text, "ℹ ") && p.totals.read(text[len("ℹ "):]):
	case strings.HasPrefix(text, "ℹ ") && strings.Contains(text, "generated asynchronous activity"):
		p.out.EmitLine(line, pipeline.Entry, pipeline.Error)
	default:
		return formats.Pass
	}
	return formats.Take
}

func (p *specParser) result(line *pipeline.Line, result specResult, depth int) {
	// A suite's opening line may have been lost, but not that it had results below.
	parent := (depth < len(p.titles) && p.titles[depth] == result.title || depth < p.lastDepth) && result.time != ""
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
		p.out.EmitTest(line, result.level, "", p.names.Of(&p.path, result.title))
		return
	}
	p.current = p.hold(result, &specFailure{runner.NewFailure(line, "", p.path.Name(result.title)), parent})
}

// hold keeps a failure for the end, or emits it if too many wait already.
func (p *specParser) hold(result specResult, failure *specFailure) *runner.Failure {
	if len(p.failures) >= runner.MaxHeld {
		p.overflowed = true
		p.flush()
	}
	p.failures = append(p.failures, failure)
	if key := pipeline.Copy(result.title + result.time); !p.inRecap {
		p.byLine[key] = append(p.byLine[key], failure)
	}
	return failure.Failure
}

// recap reads a failure as it is repeated at the end.
func (p *specParser) recap(line *pipeline.Line, result specResult) {
	p.depth = 0
	p.inError = true
	p.recapped++
	key := pipeline.Clip(result.title+result.time, pipeline.MaxText)
	switch waiting := p.byLine[key]; {
	case result.level != pipeline.Fail:
	case len(waiting) > 0:
		p.recapTarget = waiting[0].Failure
		p.byLine[key] = waiting[1:]
		if len(p.recapTarget.Detail.Quotes) == 0 {
			p.current = p.recapTarget
			p.current.Cover(line)
		}
	case !p.overflowed || !p.totals.complete:
		p.current = p.hold(result, &specFailure{Failure: runner.NewFailure(line, "", result.title)})
		p.recapTarget = p.current
	}
}

func (p *specParser) endError() {
	if p.recapTarget != nil {
		locate(p.recapTarget, p.recapPlace)
		p.recapPlace = ""
	}
	p.current = nil
	p.recapTarget = nil
	p.inError = false
}

// flush emits the failures. Node counts a test with subtests but not a suite,
// and prints both alike, so a parent is a test only if the counts leave room.
func (p *specParser) flush() {
	room := p.totals.Failed
	for _, failure := range p.failures {
		if !failure.parent {
			room--
		}
	}
	for _, failure := range p.failures {
		inSuite := slices.ContainsFunc(failure.Detail.Quotes, func(q pipeline.Quote) bool { return strings.Contains(q.Text, "at SuiteContext.") })
		switch {
		case isThroughSubtests(failure.Failure):
		case !failure.parent:
			if isFileFailure(failure.Failure) {
				failure.Scope = fileScope
			}
			p.out.Emit(failure.Record)
		case len(failure.Detail.Quotes) == 0:
		case room > 0 && !inSuite:
			room--
			p.out.Emit(failure.Record)
		default:
			p.out.Emit(failure.AsError(""))
		}
	}
	p.failures = nil
	clear(p.byLine)
}

// isThroughSubtests knows the parents that the dot reporter lists among the failures.
func isThroughSubtests(failure *runner.Failure) bool {
	quotes := failure.Detail.Quotes
	return len(quotes) > 0 && scan.HasSuffix(quotes[0].Text, " subtest failed'", " subtests failed'")
}

func (p *specParser) Close() {
	p.endError()
	p.flush()
	if p.totals.complete {
		p.totals.end(p.out, false)
	} else if !p.inRecap {
		p.out.CutOff()
	}
}
