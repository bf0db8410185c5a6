package ruby

import (
	"iter"
	"strconv"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

const (
	failuresTitle = "Failures:"
	pendingTitle  = "Pending: (Failures listed here"
	shuttingDown  = "RSpec is shutting down"
	firstFailure  = " (FAILED - 1)"
	// maxHeld is how many failures wait for the list that gives their places.
	maxHeld = 20_000
)

var rspec = &formats.Format{
	Name:   "rspec",
	Title:  "RSpec output",
	Family: pipeline.Tests,
	About:  "RSpec's progress and documentation formats: aggregated failures, causes, errors outside of examples",
	Signs: append(formats.Prefixes(".", "F.", "FF", "*.", failuresTitle, pendingTitle, shuttingDown, "Finished in ", "An error occurred ", "While loading "),
		formats.Sign{Suffix: firstFailure}, formats.Sign{Leading: true}),
	Opens: opens,
	New:   func(out *formats.Output) formats.Parser { return &run{out: out} },
}

// opens finds a run by any of its parts, since RSpec prints no header.
func opens(line *pipeline.Line, ahead iter.Seq[string]) bool {
	switch text := line.Text; {
	case isFinished(text) || scan.HasPrefix(text, pendingTitle, shuttingDown):
		return true
	case strings.HasSuffix(text, firstFailure):
		return scan.Indent(text) > 0
	case text == failuresTitle || isOutsideError(text):
		return within(ahead, 4, func(next string) bool {
			return scan.HasPrefix(scan.Unindent(next), "Failure/Error:", "# ./", "Expected pending '", "Got ") || strings.HasSuffix(next, "Error:") && text != failuresTitle
		})
	case scan.All(text, isMark):
		return within(ahead, 1, func(next string) bool { return isFinished(next) || strings.HasPrefix(next, pendingTitle) }) ||
			within(ahead, 1, func(next string) bool { return next == failuresTitle }) && within(ahead, formats.LookaheadLines, isFinished)
	}
	// The top of the documentation format is a group's name above its examples.
	return line.Number <= formats.LeadingLines && scan.Indent(line.Text) == 0 && !scan.HasSuffix(line.Text, ":", "{", "[", ">") &&
		within(ahead, 1, func(next string) bool { return scan.Indent(next) == 2 }) && isTree(ahead)
}

// isTree reports whether groups and examples lead up to one of RSpec's own lines.
func isTree(ahead iter.Seq[string]) bool {
	const maxUnindented = 3
	unindented := 0
	for next := range ahead {
		if isFinished(next) || strings.HasPrefix(next, pendingTitle) || strings.HasSuffix(next, firstFailure) {
			return unindented == 0 || scan.Indent(next) > 0
		}
		if scan.Indent(next) > 0 {
			unindented = 0
		} else if next != "" {
			unindented++
			if unindented > maxUnindented {
				break
			}
		}
	}
	return false
}

// within reports whether one of the next lines that are not blank passes test.
func within(ahead iter.Seq[string], lines int, test func(string) bool) bool {
	for next := range ahead {
		if next == "" {
			continue
		}
		if test(next) {
			return true
		}
		lines--
		if lines == 0 {
			break
		}
	}
	return false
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

// A run is one run of RSpec.
type run struct {
	out     *formats.Output
	section section
	started bool
	// inTree says that the format is documentation, whose indented lines are examples.
	inTree bool
	// failed are the failures by their number. The documentation format names them early.
	failed []*pipeline.Record
	// told and placed count those whose block, and whose line in the last list, was read.
	told, placed     int
	block            *block
	totals           *pipeline.TestCounts
	partial, stopped bool
}

func (r *run) Read(line *pipeline.Line) formats.Verdict {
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

func (r *run) readProgress(line *pipeline.Line) bool {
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
			if number == strconv.Itoa(len(r.failed)+1)+")" {
				r.failure(len(r.failed), scan.Unindent(name)).Cover(line)
			}
			return true
		}
	}
	return r.inTree && r.section == progress && !trace.IsFrame(text) || strings.Contains(text, " (PENDING: ")
}

// isConstant reports whether text names a class, as the top of a group often does.
func isConstant(text string) bool {
	return scan.IsUpper(text[0]) && scan.All(text, func(c byte) bool { return scan.IsAlnum(c) || c == ':' }) && !strings.HasSuffix(text, ":")
}

// failure returns the nth failure, under the given name.
func (r *run) failure(nth int, name string) *pipeline.Record {
	if nth < len(r.failed) {
		r.failed[nth].Text = pipeline.Copy(name)
		return r.failed[nth]
	}
	record := pipeline.NewRecord(pipeline.Test, pipeline.Fail, name)
	if nth < maxHeld {
		r.failed = append(r.failed, record)
	}
	return record
}

// beginFailure reads "  1) Loan charges a late fine".
func (r *run) beginFailure(line *pipeline.Line) bool {
	number, name, _ := scan.Number(scan.Unindent(line.Text))
	name, ok := strings.CutPrefix(name, ") ")
	if !ok || number != r.told+1 {
		return false
	}
	record := r.failure(r.told, strings.TrimSuffix(strings.TrimRight(name, " "), " FIXED"))
	r.told = number
	r.block = newBlock(record, line)
	return true
}

func (r *run) endBlock() {
	if r.block == nil {
		return
	}
	if record := r.block.finish(); record.Role != pipeline.Test || r.told > maxHeld {
		r.out.Emit(record)
	}
	r.block = nil
}

// readRerun reads the last list: "rspec ./spec/loan_spec.rb:4 # Loan charges a late fine".
func (r *run) readRerun(line *pipeline.Line) formats.Verdict {
	if line.Text == "Failed examples:" {
		return formats.Take
	}
	command, name, ok := strings.Cut(line.Text, " # ")
	program, place, _ := strings.Cut(command, " ")
	if !ok || !strings.HasSuffix(program, "rspec") {
		return formats.Leave
	}
	if r.placed < maxHeld {
		record := r.failure(r.placed, name)
		record.Note = pipeline.Copy(strings.Trim(place, "'"))
		record.Cover(line)
	}
	r.placed++
	if r.placed >= r.totals.Failed {
		return formats.TakeLast
	}
	return formats.Take
}

func (r *run) Close() {
	r.endBlock()
	if r.totals != nil {
		r.failed = r.failed[:min(len(r.failed), max(r.totals.Failed, r.told))]
	}
	// Examples may share a description, and their line numbers move with every edit.
	seen := map[string]int{}
	for _, record := range r.failed {
		seen[record.Text]++
		if seen[record.Text] > 1 {
			record.Text += " #" + strconv.Itoa(seen[record.Text])
		}
		r.out.Emit(record)
	}
	r.out.End(pipeline.Ending{Totals: r.totals, Partial: r.partial || r.totals == nil})
	if r.stopped || r.totals == nil {
		r.out.CutOff()
	}
}
