package php

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

var phpunit = &formats.Format{
	Name:   "phpunit",
	Title:  "PHPUnit output",
	Family: pipeline.Tests,
	About:  "PHPUnit, plain and --testdox: errors, failures, data sets, risky tests, deprecations, fatal errors",
	Signs:  formats.Prefixes("PHPUnit ", "There w", "Tests: "),
	Opens: func(line *pipeline.Line, ahead iter.Seq[string]) bool {
		if _, ok := listLevel(line.Text); ok {
			// JUnit's console runner has the same heading, but no "::".
			for next := range ahead {
				if next != "" {
					return strings.HasPrefix(next, "1) ") && strings.Contains(next, "::")
				}
			}
		}
		return isBanner(line.Text) || isTotals(line.Text)
	},
	New: func(out *formats.Output) formats.Parser { return &run{out: out} },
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

// A run is one run of PHPUnit.
type run struct {
	out *formats.Output
	// list is the level of the list being read, and number that of its last item.
	list   pipeline.Level
	number int
	block  *block
	dox    testdox
	// marks counts the progress characters, in case the totals never come.
	marks pipeline.TestCounts
	// started says that a line was read, and begun that it was more than the banner.
	started, begun bool
	// complete says that the progress reached 100%.
	complete, ended bool
}

func (r *run) Read(line *pipeline.Line) formats.Verdict {
	verdict := r.read(line)
	r.started = true
	r.dox.spaced = line.Blank()
	return verdict
}

func (r *run) read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	if scan.Indent(text) > 0 && r.block == nil && r.dox.read(r.out, line) {
		return formats.Take
	}
	if r.readEnd(line) {
		return formats.TakeLast
	}
	number, title, _ := scan.Number(text)
	switch level, isList := listLevel(text); {
	case isBanner(text) && !r.started:
	case isBanner(text) && r.block == nil:
		return formats.Leave
	case isList:
		r.endBlock()
		if level == pipeline.Fail {
			r.dox.failed = nil // The list says the same under the real names.
		}
		r.list = level
		r.number = 0
		r.begun = true
	case r.list != pipeline.Unrated && number == r.number+1 && strings.HasPrefix(title, ") "):
		r.endBlock()
		r.number = number
		r.block = newItem(r.list, title[len(") "):], line)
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
func (r *run) readProgress(line *pipeline.Line) bool {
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
	r.begun = true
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

func (r *run) readEnd(line *pipeline.Line) bool {
	var totals pipeline.TestCounts
	switch text := line.Text; {
	case scan.Shaped(text, "OK (9") && strings.Contains(text, " assertion"):
		totals.Passed = scan.Labelled(text, "OK (")
	case isTotals(text):
		totals.Failed = scan.Labelled(text, ", Errors: ") + scan.Labelled(text, ", Failures: ")
		totals.Skipped = scan.Labelled(text, ", Skipped: ") + scan.Labelled(text, ", Incomplete: ")
		totals.Passed = max(scan.Labelled(text, "Tests: ")-totals.Failed-totals.Skipped, 0)
	case text == "No tests executed!":
		r.out.EmitLine(line, pipeline.Entry, pipeline.Warn)
	default:
		return false
	}
	r.endBlock()
	r.dox.release(r.out)
	stoppedEarly := r.marks != pipeline.TestCounts{} && !r.complete && totals.Failed > 0
	r.out.End(pipeline.Ending{Totals: &totals, Partial: stoppedEarly || totals == pipeline.TestCounts{}})
	r.ended = true
	return true
}

func (r *run) endBlock() {
	if r.block != nil {
		r.out.Emit(r.block.finish())
		r.block = nil
	}
}

func (r *run) Close() {
	// A banner alone is the answer to --version, or stands above a complaint about the options.
	if r.ended || !r.begun && !r.dox.used {
		return
	}
	r.endBlock()
	r.dox.release(r.out)
	ending := pipeline.Ending{Partial: true}
	if !r.dox.used {
		ending.Totals = &r.marks
	}
	r.out.End(ending)
	r.out.CutOff()
}
