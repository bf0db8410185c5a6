package ctest

import (
	"cmp"
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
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
	New: func(out *formats.Output) formats.Parser {
		return &gtestParser{out: out, run: testrun.New(out, testrun.Options{NewWeigher: newWeigher})}
	},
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
	_, _, hasPlace := scan.Place(line.Text)
	if !hasPlace && line.Text != "unknown file: Failure" {
		return false
	}
	return formats.Ahead(ahead).Any(func(next string) bool { return strings.HasPrefix(next, markFailed) })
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
	run *testrun.Run
	// running names the case that has started.
	running string
	output  output
	// capturing says that lines of unknown shape belong to the next result.
	capturing bool
	// totals is set once the program has run all its cases.
	totals *pipeline.TestCounts
	// firstRound has the totals of the first round, once --gtest_repeat begins another.
	firstRound *pipeline.TestCounts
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
	id := testrun.ID{Name: caseName(rest)}
	switch mark {
	case markOK:
		p.countOnce(line, id, pipeline.Pass)
	case markSkipped:
		p.countOnce(line, id, pipeline.Skip)
	case markFailed:
		p.fail(line, id)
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
		p.running = id.Name
		p.verbose = true
		p.output.Cover(line)
	case mark == markAll && strings.Contains(ran, " ran."):
		p.totals = &pipeline.TestCounts{Passed: total}
	}
}

// countOnce leaves out the passes and skips of further rounds.
func (p *gtestParser) countOnce(line *pipeline.Line, id testrun.ID, level pipeline.Level) {
	if p.firstRound == nil {
		p.run.Result(line, id, level)
	}
}

// fail makes one failure of a case, however many rounds it fails in.
func (p *gtestParser) fail(line *pipeline.Line, id testrun.ID) {
	earlier := p.run.Find(id)
	if earlier == nil || p.firstRound == nil {
		p.output.giveTo(p.run.Start(nil, id))
		p.run.Result(line, id, pipeline.Fail)
		return
	}
	again := p.run.Unowned()
	p.output.giveTo(again)
	again.Cover(line)
	earlier.AbsorbAttempt(again)
}

// abandon reports the case that never ended, or an assertion outside any.
func (p *gtestParser) abandon() {
	switch {
	case p.running != "":
		p.output.giveTo(p.run.Start(nil, testrun.ID{Name: p.running}))
		p.run.FailUnfinished()
	case p.output.Len() > 0:
		outside := p.run.Unowned()
		outside.Role = pipeline.Entry
		outside.Level = pipeline.Error
		outside.Text = "failure outside any test"
		p.output.giveTo(outside)
		p.out.Emit(&outside.Record)
	}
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
	case mark == markFailed && !strings.Contains(rest, "SetUpTestSuite or"):
		p.recap(line, testrun.ID{Name: caseName(rest)})
	case strings.HasPrefix(body, "Repeating all tests (iteration "):
		p.firstRound = cmp.Or(p.firstRound, p.totals)
		p.totals = nil
		p.verbose = false
	case mark == markFailed, mark == markSkipped, body == "", strings.Contains(body, " FAILED TEST"), strings.HasPrefix(body, "YOU HAVE "):
	default:
		return formats.Leave
	}
	return formats.Take
}

func (p *gtestParser) recap(line *pipeline.Line, id testrun.ID) {
	if failed := p.run.Find(id); failed != nil && p.firstRound != nil {
		failed.Cover(line)
		return
	}
	p.run.Recap(line, id)
}

// allRounds counts each case once, and as failed if it failed in any round.
func (p *gtestParser) allRounds() *pipeline.TestCounts {
	if p.firstRound == nil {
		return p.totals
	}
	totals := *p.firstRound
	failedLater := max(len(p.run.Failures())-totals.Failed, 0)
	totals.Failed += failedLater
	totals.Passed = max(totals.Passed-failedLater, 0)
	return &totals
}

func (p *gtestParser) Close() {
	p.abandon()
	p.run.End(pipeline.Ending{Totals: p.allRounds(), Partial: p.totals == nil, NamesPasses: p.verbose})
	if p.totals == nil && p.running == "" {
		p.out.CutOff()
	}
}
