package ctest

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// GoogleTest's marks, which are all of one width.
const (
	markAll      = "[==========] "
	markSuite    = "[----------] "
	markRun      = "[ RUN      ] "
	markOK       = "[       OK ] "
	markFailed   = "[  FAILED  ] "
	markSkipped  = "[  SKIPPED ] "
	markPassed   = "[  PASSED  ] "
	markDisabled = "[ DISABLED ] "
)

var gtest = &formats.Format{
	Name:   "gtest",
	Title:  "GoogleTest output",
	Family: pipeline.Tests,
	About:  "A GoogleTest program: assertions, crashes, --gtest_brief",
	Signs:  append(formats.Prefixes(markAll, markRun, markFailed), formats.Sign{Suffix: ": Failure"}),
	Opens:  opensGtest,
	Glue:   gtestGlue,
	New:    func(out *formats.Output) formats.Parser { return &gtestParser{out: out, failed: map[string]bool{}} },
}

var gtestGlue = formats.Glue{
	{Start: markOK, AfterIndented: true},
	{Start: markFailed, AfterIndented: true},
	{Start: markSkipped, AfterIndented: true},
}

func opensGtest(line *pipeline.Line, ahead iter.Seq[string]) bool {
	if mark, _ := cutMark(line.Text); mark != "" {
		return true
	}
	if _, _, ok := scan.Place(line.Text); ok || line.Text == "unknown file: Failure" {
		for next := range ahead {
			if strings.HasPrefix(next, markFailed) {
				return true
			}
		}
	}
	return false
}

func cutMark(text string) (mark, rest string) {
	if len(text) < len(markAll) || text[0] != '[' {
		return "", text
	}
	mark = text[:len(markAll)]
	switch mark {
	case markAll, markSuite, markRun, markOK, markFailed, markSkipped, markPassed, markDisabled:
		return mark, text[len(mark):]
	}
	return "", text
}

// caseName takes the parameter and the time off a case's line.
func caseName(text string) string {
	if strings.HasSuffix(text, " ms)") {
		text, _, _ = scan.CutLast(text, " (")
	}
	text, _, _ = strings.Cut(text, ", where ")
	return text
}

type gtestParser struct {
	out *formats.Output
	// running names the case that has started.
	running string
	output  transcript
	// capturing says that lines of unknown shape belong to the next result.
	capturing bool
	// failed holds the names that the closing list will repeat.
	failed map[string]bool
	// totals is set once the program has run all its cases.
	totals *pipeline.TestCounts
	// earlier sums the rounds of --gtest_repeat before this one.
	earlier pipeline.TestCounts
	// verbose says that cases are named as they start.
	verbose bool
}

// IsGlued knows a result by its time, or else by the name of the running case.
func (p *gtestParser) IsGlued(printed, own string) bool {
	return isTimedResult(printed, own) || p.running != "" && own[len(markOK):] == p.running
}

func isTimedResult(_, own string) bool { return strings.HasSuffix(own, " ms)") }

func (p *gtestParser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	mark, rest := cutMark(text)
	switch {
	case p.totals != nil:
		return p.readSummary(line, mark, rest)
	case mark == markAll && strings.HasPrefix(rest, "Running ") && p.verbose:
		return formats.Leave // The program before has died.
	case mark != "":
		p.readMark(line, mark, rest)
	case p.capturing && logs.IsWrapUp(text), !p.capturing && !strings.HasSuffix(text, ": Failure"):
		p.capturing = false
		return formats.Pass
	default:
		p.capturing = !scan.IsDeath(text)
		p.output.add(line, text)
	}
	return formats.Take
}

func (p *gtestParser) readMark(line *pipeline.Line, mark, rest string) {
	name := caseName(rest)
	switch mark {
	case markOK:
		p.out.EmitTest(line, pipeline.Pass, "", name)
	case markSkipped:
		p.out.EmitTest(line, pipeline.Skip, "", name)
	case markFailed:
		p.fail(line, name)
	default:
		if p.running != "" && mark != markRun && mark != markAll {
			return
		}
		p.abandon()
	}
	p.output.reset()
	p.running = ""
	p.capturing = mark == markRun
	switch total, ran, _ := scan.Number(rest); {
	case mark == markRun:
		p.running = name
		p.verbose = true
		p.output.lines.Cover(line)
	case mark == markAll && strings.Contains(ran, " ran."):
		p.totals = &pipeline.TestCounts{Passed: total}
	}
}

func (p *gtestParser) fail(line *pipeline.Line, name string) {
	record := pipeline.NewRecord(pipeline.Test, pipeline.Fail, name)
	record.Announce(line)
	p.output.give(record)
	record.Cover(line)
	if len(p.failed) < maxHeld {
		p.failed[record.Text] = true
	}
	p.out.Emit(record)
}

// abandon reports the case that never ended, or an assertion outside any.
func (p *gtestParser) abandon() {
	record := pipeline.NewRecord(pipeline.Test, pipeline.Fail, p.running)
	switch {
	case p.running != "":
		record.Note = formats.DidNotFinish
	case len(p.output.rows) > 0:
		record.Role = pipeline.Entry
		record.Level = pipeline.Error
		record.Text = "failure outside any test"
	default:
		return
	}
	p.output.give(record)
	p.out.Emit(record)
}

// readSummary reads the counts and lists after the last case.
func (p *gtestParser) readSummary(line *pipeline.Line, mark, rest string) formats.Verdict {
	count, after, isCount := scan.Number(rest)
	isCount = isCount && strings.HasPrefix(after, " test")
	switch body := strings.TrimSpace(line.Text); {
	case mark == markPassed && isCount:
		p.totals.Passed = count
	case mark == markSkipped && isCount:
		p.totals.Skipped = count
	case mark == markFailed && isCount:
		p.totals.Failed = count
	case mark == markFailed && !p.failed[caseName(rest)] && len(p.failed) < maxHeld && !strings.Contains(rest, "SetUpTestSuite or"):
		p.fail(line, caseName(rest))
	case strings.HasPrefix(body, "Repeating all tests (iteration "):
		p.earlier.Add(*p.totals)
		p.totals = nil
		p.verbose = false
	case mark == markFailed, mark == markSkipped, body == "", strings.Contains(body, " FAILED TEST"), strings.HasPrefix(body, "YOU HAVE "):
	default:
		return formats.Leave
	}
	return formats.Take
}

func (p *gtestParser) Close() {
	p.abandon()
	if p.totals != nil {
		p.totals.Add(p.earlier)
	}
	p.out.End(pipeline.Ending{Totals: p.totals, Partial: p.totals == nil, NamesPasses: p.verbose})
	if p.totals == nil && p.running == "" {
		p.out.CutOff()
	}
}
