package php

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

const noTests = "No tests executed!"

var phpunit = &formats.Format{
	Name:   "phpunit",
	Title:  "PHPUnit output",
	Family: pipeline.Tests,
	About:  "PHPUnit, plain, --testdox and --compact: errors, failures, data sets, risky tests, deprecations, fatal errors",
	Signs:  formats.Prefixes("PHPUnit ", "There w", "Tests: "),
	Opens:  opens,
	New: func(out *formats.Output) formats.Parser {
		return &parser{out: out, run: testrun.New(out, testrun.Options{})}
	},
}

func opens(line *pipeline.Line, lines iter.Seq[string]) bool {
	ahead := formats.Ahead(lines)
	if _, ok := listLevel(line.Text); ok {
		// JUnit's console runner has the same heading, but no "::".
		next := ahead.NonBlank().Next()
		return strings.HasPrefix(next, "1) ") && strings.Contains(next, "::")
	}
	if !isBanner(line.Text) {
		return isTotals(line.Text)
	}
	// The banner is also the answer to --version, and stands above a complaint
	// about the options. If the tests' output fills the view, it may still be a run.
	lineCount, size := 0, 0
	return ahead.Until(isBanner).Any(func(next string) bool {
		lineCount++
		size += len(next)
		return showsRun(next) || lineCount >= formats.LookaheadLines/2 || size >= formats.LookaheadBytes/2
	})
}

// showsRun reports whether a line below the banner proves that tests are being run.
func showsRun(text string) bool {
	afterMarks := text[scan.Skip(text, 0, isMark):]
	switch {
	case text == "":
		return false
	case afterMarks == "", strings.HasSuffix(text, "%)") && strings.Contains(text, " / "):
		return true
	case text[0] == '.': // A test's output may follow the marks, but "./run" is a path.
		return !scan.HasPrefix(afterMarks, "/", `\`)
	case strings.HasPrefix(text, "Runtime: "):
		return strings.Contains(text, "PHP")
	case text == noTests, isTotals(text), isShortTotals(text), strings.Contains(text, "Fatal error: "):
		return true
	}
	_, isList := listLevel(text)
	_, isClass := doxClass(text)
	mark, _, _ := strings.Cut(text[1:], " ")
	isResult := text[0] == ' ' && doxLevel(mark) != pipeline.Unrated
	_, isCompact := cutCompactHeading(text)
	return isList || isClass || isResult || isCompact
}

// isShortTotals knows "OK (2 tests, 2 assertions)", and the same for a failed run under --compact.
func isShortTotals(text string) bool {
	tally, ok := scan.CutPrefix(text, "OK (", "FAILURES (", "ERRORS (")
	return ok && scan.IsDigit(scan.At(tally, 0)) && strings.Contains(tally, " assertion")
}

func shortTotals(text string, repeats int) (totals pipeline.TestCounts) {
	tests := 0
	for word, count := range scan.Tally(text) {
		switch word {
		case "test", "tests":
			tests = count
		case "failure", "failures", "error", "errors":
			totals.Failed += count
		case "skipped", "incomplete":
			totals.Skipped += count
		}
	}
	totals.Failed = max(totals.Failed-repeats, 0)
	totals.Passed = max(tests-totals.Failed-totals.Skipped, 0)
	return totals
}

// cutCompactHeading returns the test's name from the heading of a failure under --compact.
func cutCompactHeading(text string) (name string, ok bool) {
	return scan.CutPrefix(text, "--- FAILURE: ", "--- ERROR: ")
}

func isBanner(text string) bool {
	return scan.Shaped(text, "PHPUnit 9") && scan.Contains(text, " by Sebastian Bergmann", " #StandWithUkraine")
}

func isTotals(text string) bool {
	return scan.Shaped(text, "Tests: 9") && strings.Contains(text, ", Assertions: ")
}

// listLevel reads the heading of a list, such as "There were 2 failures:" or
// "1 test triggered 1 PHP deprecation:". What is not worth showing has the level Info.
func listLevel(text string) (pipeline.Level, bool) {
	rest, _ := scan.CutPrefix(text, "There was ", "There were ")
	_, kind, counted := scan.Number(rest)
	switch {
	case !counted || !strings.HasSuffix(kind, ":"):
		return pipeline.Unrated, false
	case rest == text:
		return pipeline.Warn, scan.HasPrefix(kind, " test triggered ", " tests triggered ")
	case scan.HasPrefix(kind, " error", " failure", " PHPUnit error"):
		return pipeline.Fail, true
	case scan.HasPrefix(kind, " skipped", " incomplete"):
		return pipeline.Info, true
	}
	return pipeline.Warn, scan.HasPrefix(kind, " risky", " warning", " PHPUnit ")
}

// A parser reads one run of PHPUnit.
type parser struct {
	run *testrun.Run
	out *formats.Output
	// list is the level of the list being read, and number that of its last item.
	list   pipeline.Level
	number int
	// listLine is where that list starts. Repeats counts the tests that an earlier list has too.
	listLine, repeats int
	block             *block
	dox               testdox
	// marks counts the progress characters, in case the totals never come.
	marks pipeline.TestCounts
	// started says that a line was read, and begun that one showed tests being run.
	started, begun bool
	// complete says that the progress reached 100%.
	complete, ended bool
}

func (r *parser) Read(line *pipeline.Line) formats.Verdict {
	verdict := r.read(line)
	r.started = true
	r.begun = r.begun || showsRun(line.Text)
	r.dox.spaced = line.Blank()
	return verdict
}

func (r *parser) read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	if scan.Indent(text) > 0 && r.block == nil && r.dox.read(r.run, line) {
		return formats.Take
	}
	if r.readEnd(line) {
		return formats.TakeLast
	}
	number, title, _ := scan.Number(text)
	name, isCompact := cutCompactHeading(text)
	switch level, isList := listLevel(text); {
	case isBanner(text) && !r.started:
	case isBanner(text) && r.block == nil:
		return formats.Leave
	case isCompact:
		r.endBlock()
		r.beginFailure(name, line)
	case isList:
		r.endBlock()
		if level == pipeline.Fail {
			r.dropTestdoxFailures()
		}
		r.list = level
		r.listLine = line.Number
		r.number = 0
	case r.list != pipeline.Unrated && number == r.number+1 && strings.HasPrefix(title, ") "):
		r.endBlock()
		r.number = number
		r.beginItem(title[len(") "):], line)
	case text == "--" || scan.HasPrefix(text, "FAILURES!", "ERRORS!", "WARNINGS!", "OK, but "):
		r.endBlock()
	case r.block != nil:
		r.block.add(line, text)
	case line.Blank(), r.dox.readHeading(line), r.readProgress(line):
	case scan.HasPrefix(text, "Runtime: ", "Configuration: ", "Time: ", "Test '", "Testing "):
	default:
		return formats.Pass
	}
	return formats.Take
}

func isMark(c byte) bool { return strings.IndexByte(".FEWRSIDN", c) >= 0 }

// readProgress reads a row such as ".FE..FS   7 / 7 (100%)", or one that a fatal error has ended.
func (r *parser) readProgress(line *pipeline.Line) bool {
	text := line.Text
	end := scan.Skip(text, 0, isMark)
	fatal := strings.Index(text, "PHP Fatal error: ")
	if fatal < 0 {
		fatal = strings.Index(text, "Fatal error: ")
	}
	switch rest := scan.Unindent(text[end:]); {
	case fatal >= 0:
		// PHP may both log and display it, so it is a diagnostic, whose repeat counts once.
		end = min(end, fatal)
		r.out.Emit(newFatal(strings.TrimPrefix(text[fatal:], "PHP "), line))
	case strings.HasSuffix(rest, "%)") && strings.Contains(rest, " / "):
		r.complete = strings.HasSuffix(rest, "(100%)")
		if !scan.IsDigit(rest[0]) {
			return false
		}
	case rest != "" || end == 0:
		return false
	}
	marks := text[:end]
	failed, skipped := strings.Count(marks, "F")+strings.Count(marks, "E"), strings.Count(marks, "S")+strings.Count(marks, "I")
	r.marks.Add(pipeline.TestCounts{Passed: len(marks) - failed - skipped, Failed: failed, Skipped: skipped})
	return true
}

// newFatal reads "Fatal error:  message in /a.php on line 5".
func newFatal(text string, line *pipeline.Line) *pipeline.Record {
	record := pipeline.NewRecord(pipeline.Diagnostic, pipeline.Error, strings.Replace(text, ":  ", ": ", 1))
	if rest, number, ok := scan.CutLast(text, " on line "); ok {
		_, record.Place.File, _ = scan.CutLast(rest, " in ")
		record.Place.Line, _, _ = scan.Number(number)
	}
	record.Cover(line)
	return record
}

func (r *parser) readEnd(line *pipeline.Line) bool {
	var totals pipeline.TestCounts
	switch text := line.Text; {
	case isShortTotals(text):
		totals = shortTotals(text, r.repeats)
	case isTotals(text):
		totals.Failed = max(scan.Labelled(text, ", Errors: ")+scan.Labelled(text, ", Failures: ")-r.repeats, 0)
		totals.Skipped = scan.Labelled(text, ", Skipped: ") + scan.Labelled(text, ", Incomplete: ")
		totals.Passed = max(scan.Labelled(text, "Tests: ")-totals.Failed-totals.Skipped, 0)
	case text == noTests:
		r.out.EmitLine(line, pipeline.Entry, pipeline.Warn)
	default:
		return false
	}
	r.endBlock()
	stoppedEarly := r.marks != pipeline.TestCounts{} && !r.complete && totals.Failed > 0
	r.run.End(pipeline.Ending{Totals: &totals, Partial: stoppedEarly || totals == pipeline.TestCounts{}})
	r.ended = true
	return true
}

// dropTestdoxFailures makes way for a list, which says the same under the real names.
func (r *parser) dropTestdoxFailures() {
	if !r.dox.failed {
		return
	}
	r.dox.failed = false
	for _, failed := range r.run.Failures() {
		if !failed.Explained() {
			r.run.Drop(failed)
		}
	}
}

func (r *parser) endBlock() {
	r.dox.endBlock()
	if r.block == nil {
		return
	}
	r.block.finish()
	if r.block.record.Level == pipeline.Warn {
		r.out.Emit(r.block.record)
	}
	r.block = nil
}

func (r *parser) Close() {
	if r.ended || !r.begun {
		return
	}
	r.endBlock()
	// Testdox names the tests that the marks stand for.
	if !r.dox.used {
		r.run.Count(r.marks)
	}
	r.run.CutOff(pipeline.Ending{})
}
