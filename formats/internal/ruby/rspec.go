package ruby

import (
	"iter"
	"strconv"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	failuresTitle = "Failures:"
	pendingTitle  = "Pending: (Failures listed here"
	shuttingDown  = "RSpec is shutting down"
	firstFailure  = " (FAILED - 1)"
	// headingLines is how far below a heading RSpec's own words for a failure come.
	headingLines = 4
)

var rspec = &formats.Format{
	Name:   "rspec",
	Title:  "RSpec output",
	Family: pipeline.Tests,
	About:  "RSpec's progress and documentation formats: aggregated failures, causes, errors outside of examples",
	Signs: append(formats.Prefixes(".", "F.", "FF", "*.", failuresTitle, pendingTitle, shuttingDown, "Finished in ", "An error occurred ", "While loading "),
		formats.Sign{Suffix: firstFailure}, formats.Sign{Leading: true}),
	Opens: opens,
	New: func(out *formats.Output) formats.Parser {
		return &parser{out: out, run: testrun.New(out, testrun.Options{ExplainsAll: true})}
	},
}

// opens finds a run by any of its parts, since RSpec prints no header.
func opens(line *pipeline.Line, lines iter.Seq[string]) bool {
	ahead := formats.Ahead(lines).NonBlank()
	switch text := line.Text; {
	case followsExamples(text) || strings.HasPrefix(text, shuttingDown):
		return true
	case strings.HasSuffix(text, firstFailure):
		return scan.Indent(text) > 0
	case text == failuresTitle:
		return ahead.Limit(headingLines).Any(startsAccount)
	case isOutsideError(text):
		return ahead.Limit(headingLines).Any(func(next string) bool { return startsAccount(next) || strings.HasSuffix(next, "Error:") })
	case scan.All(text, isMark):
		next := ahead.Next()
		return followsExamples(next) || next == failuresTitle && ahead.Any(isFinished)
	}
	// The top of the documentation format is a group's name above its examples.
	mayBeGroup := scan.Indent(line.Text) == 0 && !scan.HasSuffix(line.Text, ":", "{", "[", ">")
	return line.Number <= formats.LeadingLines && mayBeGroup && scan.Indent(ahead.Next()) == 2 && isTree(ahead)
}

func followsExamples(text string) bool {
	return isFinished(text) || strings.HasPrefix(text, pendingTitle)
}

func startsAccount(text string) bool {
	return scan.HasPrefix(scan.Unindent(text), "Failure/Error:", "# ./", "Expected pending '", "Got ")
}

// isTree reports whether groups and examples lead up to one of RSpec's own lines.
func isTree(ahead formats.Ahead) bool {
	// Examples may print a few lines, but more of them in a row are no tree.
	const maxUnindented = 3
	unindented := 0
	last, found := ahead.Find(func(next string) bool {
		if followsExamples(next) || strings.HasSuffix(next, firstFailure) {
			return true
		}
		unindented++
		if scan.Indent(next) > 0 {
			unindented = 0
		}
		return unindented > maxUnindented
	})
	return found && (unindented == 0 || scan.Indent(last) > 0)
}

func isMark(c byte) bool { return c == '.' || c == 'F' || c == '*' }

func isFinished(text string) bool {
	return strings.HasPrefix(text, "Finished in ") && strings.Contains(text, "(files took ")
}

func isOutsideError(text string) bool {
	return scan.HasPrefix(text, "An error occurred while loading ", "An error occurred in a") ||
		strings.HasPrefix(text, "While loading ") && strings.Contains(text, "RSpec will now quit")
}

// parseTotals reads "11 examples, 2 failures, 1 pending".
func parseTotals(text string) (totals pipeline.TestCounts, ok bool) {
	if _, rest, _ := scan.Number(text); !scan.HasPrefix(rest, " example, ", " examples, ") {
		return totals, false
	}
	for word, count := range scan.Tally(text) {
		switch word {
		case "example", "examples":
			totals.Passed += count
		case "failure", "failures":
			totals.Failed = count
		case "pending":
			totals.Skipped = count
		}
	}
	totals.Passed -= totals.Failed + totals.Skipped
	return totals, true
}

type section uint8

const (
	progress section = iota
	failures
	// harmless is the pending examples and the profile.
	harmless
)

// A parser reads one run of RSpec.
type parser struct {
	run     *testrun.Run
	out     *formats.Output
	section section
	started bool
	// inTree says that the format is documentation, whose indented lines are examples.
	inTree bool
	// named, told and placed are the numbers of the last failure in the tree, in
	// the list of failures and in the closing list.
	named, told, placed int
	block               *block
	totals              *pipeline.TestCounts
	partial, stopped    bool
}

func (r *parser) Read(line *pipeline.Line) formats.Verdict {
	text, first := line.Text, !r.started
	r.started = true
	if r.block != nil && r.block.take(line) {
		return formats.Take
	}
	r.endBlock()
	switch totals, isTotals := parseTotals(text); {
	case line.Blank():
	case r.totals != nil:
		return r.readRerun(line)
	case isTotals:
		r.totals = &totals
		r.partial = r.partial || totals == pipeline.TestCounts{}
		if totals.Failed == 0 {
			return formats.TakeLast
		}
	case text == failuresTitle:
		r.section = failures
	case scan.HasPrefix(text, "Pending:", "Top "):
		r.section = harmless
	case isFinished(text):
		r.section = progress
	case isOutsideError(text):
		r.partial = true
		r.block = newBlock(pipeline.NewRecord(pipeline.Entry, pipeline.Error, text), line)
	case strings.HasPrefix(text, shuttingDown):
		r.partial = true
		r.stopped = true
		r.out.EmitLine(line, pipeline.WrapUp, pipeline.Error)
	case r.section == failures && r.beginFailure(line), r.section == harmless && scan.Indent(text) > 0, r.readProgress(line):
	case first:
		r.inTree = true
	default:
		return formats.Pass
	}
	return formats.Take
}

func (r *parser) readProgress(line *pipeline.Line) bool {
	text := line.Text
	if scan.Indent(text) == 0 {
		// After a word of trouble, the run may be dead and the indented lines another tool's.
		if line.Mark != pipeline.NoMark || logs.IsWrapUp(text) || scan.Alarm(text) == pipeline.Fatal {
			r.inTree = false
			return false
		}
		return scan.All(text, isMark) || r.inTree && isConstant(text)
	}
	if strings.HasSuffix(text, ")") {
		if name, number, ok := scan.CutLast(text, " (FAILED - "); ok {
			r.inTree = true
			if number == strconv.Itoa(r.named+1)+")" {
				r.named++
				r.run.Result(line, failureID(r.named, scan.Unindent(name)), pipeline.Fail)
			}
			return true
		}
	}
	isExample := r.inTree && r.section == progress && !trace.IsFrame(text)
	return isExample || strings.Contains(text, " (PENDING: ")
}

// isConstant reports whether text names a class, as the top of a group often does.
func isConstant(text string) bool {
	inName := func(c byte) bool { return scan.IsAlnum(c) || c == ':' }
	return scan.IsUpper(text[0]) && scan.All(text, inName) && !strings.HasSuffix(text, ":")
}

// failureID goes by RSpec's number, since the tree gives only the end of a name.
func failureID(number int, name string) testrun.ID {
	return testrun.ID{Name: name, Key: strconv.Itoa(number)}
}

// beginFailure reads "  1) Loan charges a late fine".
func (r *parser) beginFailure(line *pipeline.Line) bool {
	number, name, _ := scan.Number(scan.Unindent(line.Text))
	name, ok := strings.CutPrefix(name, ") ")
	if !ok || number != r.told+1 {
		return false
	}
	r.told = number
	name = strings.TrimSuffix(strings.TrimRight(name, " "), " FIXED")
	failed := r.run.Explain(line, failureID(number, name))
	r.block = newBlock(&failed.Record, line)
	return true
}

func (r *parser) endBlock() {
	if r.block == nil {
		return
	}
	r.block.finish()
	if r.block.record.Role != pipeline.Test {
		r.out.Emit(r.block.record)
	}
	r.block = nil
}

// readRerun reads the last list: "rspec ./spec/loan_spec.rb:4 # Loan charges a late fine".
func (r *parser) readRerun(line *pipeline.Line) formats.Verdict {
	if line.Text == "Failed examples:" {
		return formats.Take
	}
	command, name, ok := strings.Cut(line.Text, " # ")
	program, place, _ := strings.Cut(command, " ")
	if !ok || !strings.HasSuffix(program, "rspec") {
		return formats.Leave
	}
	r.placed++
	failed := r.run.Recap(line, failureID(r.placed, name))
	failed.Definition = pipeline.Copy(strings.Trim(place, "'"))
	failed.Note = failed.Definition
	if r.placed >= r.totals.Failed {
		return formats.TakeLast
	}
	return formats.Take
}

func (r *parser) Close() {
	r.endBlock()
	ending := pipeline.Ending{Totals: r.totals, Partial: r.partial}
	if r.stopped || r.totals == nil {
		r.run.CutOff(ending)
	} else {
		r.run.End(ending)
	}
}
