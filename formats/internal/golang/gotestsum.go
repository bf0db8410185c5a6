package golang

import (
	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

var gotestsum = &formats.Format{
	Name:   "gotestsum",
	Title:  "gotestsum output",
	Family: pipeline.Tests,
	About:  "gotestsum: pkgname, testname, dots, testdox and the standard formats, with reruns",
	Signs:  gotestsumSigns,
	Opens:  opensGotestsum,
	New: func(out *formats.Output) formats.Parser {
		return &gotestsumParser{out: out, run: newSuite(out, "").run, build: build{out: out}, lastFailedRun: map[*testrun.Test]int{}}
	},
}

// A gotestsumParser takes the failures from the summary, which every --format
// prints alike. The progress above stands in for a summary that never comes.
type gotestsumParser struct {
	out   *formats.Output
	run   *testrun.Run
	build build
	// heading is that of the summary's current part, and empty before the summary.
	heading string
	// printer takes the lines that follow, if anything does.
	printer *testrun.Test
	// brokenPackage is the summary's current entry if that names no test.
	brokenPackage *pipeline.Record
	// brokenPackages counts those entries, which gotestsum counts as failures.
	brokenPackages int
	// lastFailedRun says in which rerun a test failed last, if it failed in any.
	lastFailedRun map[*testrun.Test]int
	// rerunCrashed says that gotestsum gave up before it had tried every failure again.
	rerunCrashed bool
	// first counts the first run alone, and last all of them.
	first, last *tally
}

func (p *gotestsumParser) Read(line *pipeline.Line) formats.Verdict {
	if done, ok := parseDone(line.Text); ok {
		return p.readDone(line, done)
	}
	switch {
	case isSummaryHeading(line.Text):
		p.endEntry()
		p.heading = line.Text
	case p.heading == "":
		return p.readProgress(line)
	case p.heading == errorsHeading && !line.Blank():
		p.build.add(line, line.Text)
	default:
		p.readSummary(line)
	}
	return formats.Take
}

func (p *gotestsumParser) readProgress(line *pipeline.Line) formats.Verdict {
	text := line.Text
	if progress, ok := parseProgress(text); ok {
		p.readResult(line, progress)
		return formats.Take
	}
	switch {
	case isMarked(text) || isPackageResult(text):
		p.printer = nil
	case p.printer != nil:
		p.print(line)
	case isPackageLine(text) || isCrash(text) || scan.HasPrefix(text, "=== RUN ", "--- ", "# ", "FAIL", raceRuler):
		p.printer = p.run.Unowned()
		p.print(line)
	case !line.Blank() && !isPackageHeading(text):
		return formats.Pass
	}
	return formats.Take
}

func (p *gotestsumParser) readResult(line *pipeline.Line, result attempt) {
	printed := p.printer
	p.printer = nil
	if result.rerun > 0 {
		p.noteRerun(result)
		return
	}
	failed := p.run.Result(line, result.id, result.level)
	if failed != nil && printed != nil {
		failed.Absorb(printed)
	}
}

// noteRerun returns the failure that a rerun repeats, or nil.
func (p *gotestsumParser) noteRerun(rerun attempt) *testrun.Test {
	failed := p.run.Find(rerun.id)
	if failed != nil && rerun.level == pipeline.Fail {
		p.lastFailedRun[failed] = max(p.lastFailedRun[failed], rerun.rerun)
	}
	return failed
}

func (p *gotestsumParser) readSummary(line *pipeline.Line) {
	entry, isEntry := parseSummaryEntry(line.Text)
	if !isEntry {
		p.print(line)
		return
	}
	p.endEntry()
	switch {
	case entry.level != pipeline.Fail:
	case entry.id.Name == "":
		p.brokenPackages++
		p.brokenPackage = pipeline.NewRecord(pipeline.Entry, pipeline.Error, binaryFailedTitle)
		p.brokenPackage.Scope = pipeline.Copy(entry.id.Scope)
		p.brokenPackage.Cover(line)
		p.printer = p.run.Unowned()
	default:
		p.explain(line, entry)
	}
}

// explain keeps the account of a test's last attempt, in place of what was printed before.
func (p *gotestsumParser) explain(line *pipeline.Line, entry attempt) {
	if entry.rerun > 0 {
		p.printer = p.noteRerun(entry)
	}
	if p.printer == nil {
		p.printer = p.run.Explain(line, entry.id)
		p.noteRerun(entry)
	}
	p.printer.Forget()
	p.printer.Cover(line)
	p.printer.Note = pipeline.Copy(entry.elapsed)
}

// print gives a line to the printer, unless it only frames a test's output.
func (p *gotestsumParser) print(line *pipeline.Line) {
	text := line.Text
	if p.printer == nil {
		return
	}
	_, _, isMarker := parseMarker(text)
	name, how, isPackage := parsePackage(text)
	switch {
	case isPackage && how == unbuilt && p.brokenPackage != nil:
		p.brokenPackage.Role = pipeline.WrapUp
		p.brokenPackage.Scope = ""
		p.brokenPackage.Text = pipeline.Copy(unbuiltTitle(name))
		p.printer.Cover(line)
	case isMarker || isPackage || isResult(text):
		p.printer.Cover(line)
	default:
		p.rerunCrashed = p.rerunCrashed || isCrash(text) && p.lastFailedRun[p.printer] > 0
		p.printer.Print(line, text)
	}
}

func (p *gotestsumParser) endEntry() {
	if broken := p.brokenPackage; broken != nil {
		p.printer.Weigher().Finish()
		if !p.printer.HasCause() {
			stressLastWords(p.printer.Detail.Quotes)
		}
		broken.Absorb(&p.printer.Record)
		p.out.Emit(broken)
	}
	p.brokenPackage = nil
	p.printer = nil
}

// readDone ends the stretch, unless failures without a summary show that a rerun may follow.
func (p *gotestsumParser) readDone(line *pipeline.Line, done tally) formats.Verdict {
	p.endEntry()
	p.last = &done
	if p.first == nil {
		p.first = &done
	}
	if p.heading == "" && done.failures > 0 {
		return formats.Take
	}
	if done.runs == 0 {
		p.out.EmitLine(line, pipeline.Entry, pipeline.Info)
	}
	return formats.TakeLast
}

func (p *gotestsumParser) Close() {
	p.endEntry()
	p.build.flush()
	if p.last == nil {
		p.run.Close()
		return
	}
	failed := max(p.first.failures-p.brokenPackages-p.markFlaky(), 0)
	passed := max(p.first.tests-p.first.skipped-failed, 0)
	p.run.Totals(pipeline.TestCounts{Passed: passed, Failed: failed, Skipped: p.first.skipped})
	p.run.End(pipeline.Ending{Partial: p.brokenPackages > 0})
}

// markFlaky finds the failures that the last run did not repeat, and returns their number.
func (p *gotestsumParser) markFlaky() (flaky int) {
	if p.rerunCrashed || p.heading == "" {
		return 0
	}
	for _, test := range p.run.Failures() {
		if p.lastFailedRun[test] >= p.last.runs-1 {
			continue
		}
		flaky++
		if test.OwnMessage {
			p.run.Flaky(testrun.ID{Scope: test.Scope, Name: test.Text})
		} else {
			p.run.Drop(test)
		}
	}
	return flaky
}
