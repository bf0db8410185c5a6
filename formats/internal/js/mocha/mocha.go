// Package mocha reads the output of Mocha's spec reporter, and the closing
// counts and failures that its other reporters share.
package mocha

import (
	"strconv"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// hookScope sets failed hooks apart. One that passes is never named, so
// history must go by the counts for them.
const hookScope = "hook"

// titleIndent is the column at which a failure's title and message start.
const titleIndent = len("  1) ")

// Format reads Mocha.
var Format = &formats.Format{
	Name:   "mocha",
	Title:  "Mocha output",
	Family: pipeline.Tests,
	About:  "Mocha's spec, dot, list, min and progress reporters: failed tests and hooks with their diffs",
	Signs:  append(formats.Prefixes("✔ ", "✓ ", "√ ", "> ", "$ "), formats.Sign{Suffix: "s)"}, formats.Sign{Suffix: "m)"}, formats.Sign{Leading: true}),
	Opens:  opens,
	New: func(out *formats.Output) formats.Parser {
		return newRound(out)
	},
}

// newRound returns a parser, and withdraws what the one before it has found.
// Nothing tells a watch mode from a single run until its first round is over.
func newRound(out *formats.Output) *parser {
	out.StartOver()
	return &parser{out: out, run: testrun.New(out, testrun.Options{ExplainsAll: true})}
}

// parseCount reads "  12 passing (67ms)", "  1 pending" and "  4 failing".
func parseCount(text string) (word string, count int, ok bool) {
	rest, indented := strings.CutPrefix(text, "  ")
	count, rest, ok = scan.Number(rest)
	if !indented || !ok {
		return "", 0, false
	}
	if time, timed := strings.CutPrefix(rest, " passing ("); timed {
		return "passing", count, scan.IsDigit(scan.At(time, 0))
	}
	return strings.TrimPrefix(rest, " "), count, rest == " pending" || rest == " failing"
}

// parseNumbered reads "3) title".
func parseNumbered(text string) (number int, title string, ok bool) {
	number, rest, isNumber := scan.Number(text)
	title, ok = strings.CutPrefix(rest, ") ")
	return number, title, ok && isNumber
}

// failureID matches a failure in the tree with its explanation by the number that they share.
func failureID(number int, name string) testrun.ID {
	return testrun.ID{Name: name, Key: strconv.Itoa(number)}
}

// scopeOf returns the scope of a failure with that name.
func scopeOf(name string) string {
	if scan.Contains(name, `"before all" hook`, `"before each" hook`, `"after all" hook`, `"after each" hook`) {
		return hookScope
	}
	return ""
}

type parser struct {
	out  *formats.Output
	run  *testrun.Run
	tree tree
	// totals are set once the counts have begun.
	totals *pipeline.TestCounts
	// cleanUps counts the failed hooks that kept no test from running.
	cleanUps int

	// explained is the number of the failure being read.
	explained int
	failure   *runner.Failure
	// titleLines counts the lines of its title so far, and is 0 after the title.
	titleLines int
	blanks     int

	// watching says that Mocha is in watch mode, and waiting that it has said so since this round.
	watching, waiting bool
}

func (p *parser) Read(line *pipeline.Line) formats.Verdict {
	word, count, isCount := parseCount(line.Text)
	if p.startsRound(line, isCount && word == "passing") {
		p.run.Flush()
		*p = *newRound(p.out)
		p.watching = true
	}
	switch {
	case strings.HasSuffix(line.Text, "[mocha] waiting for changes..."):
		p.watching = true
		p.waiting = true
	case p.waiting && runner.Interrupts(line.Text):
		return formats.Leave
	case p.waiting && !line.Blank():
		return formats.Pass
	case p.totals == nil && isCount && word == "passing":
		p.totals = &pipeline.TestCounts{Passed: count}
	case p.totals == nil:
		return p.tree.read(p.run, line)
	case p.explained == 0 && isCount && word == "pending":
		p.totals.Skipped = count
	case p.explained == 0 && isCount && word == "failing":
		p.totals.Failed = count
	default:
		return p.readFailures(line)
	}
	return formats.Take
}

// startsRound reports whether line is from the next round of watch mode. Mocha
// does not wait after a round that a further change has cut short.
func (p *parser) startsRound(line *pipeline.Line, isFirstCount bool) bool {
	isInTree := scan.Indent(line.Text) == len("  ") && !line.Blank()
	if !p.watching || !isInTree {
		return false
	}
	if p.totals == nil || p.waiting {
		return p.waiting
	}
	_, _, isCount := parseCount(line.Text)
	return isFirstCount || !isCount && p.totals.Failed == 0
}

func (p *parser) readFailures(line *pipeline.Line) formats.Verdict {
	indent := scan.Indent(line.Text)
	text := line.Text[indent:]
	if text == "" {
		p.blanks++
		if p.failure != nil {
			p.failure.Cover(line)
		}
		return formats.Take
	}
	blanks := p.blanks
	p.blanks = 0
	number, title, isNumbered := parseNumbered(text)
	isDue := number == p.explained+1 && number <= p.totals.Failed
	if isNumbered && indent == 2 && isDue {
		p.endFailure()
		p.explained = number
		p.failure = runner.Describe(p.run.Explain(line, failureID(number, title)))
		p.titleLines = 1
		return formats.Take
	}
	switch {
	case p.titleLines > 0 && indent == titleIndent+2*p.titleLines:
		p.failure.Cover(line)
		p.failure.Text = pipeline.Clip(p.failure.Text+" "+text, pipeline.MaxText)
		p.titleLines++
	case p.failure != nil && p.continuesFailure(line.Text, blanks):
		p.titleLines = 0
		p.failure.Read(line)
	case p.explained >= p.totals.Failed || runner.Interrupts(line.Text):
		return formats.Leave
	default:
		return formats.Pass
	}
	return formats.Take
}

// continuesFailure reports whether text, after that many blank lines, is part
// of the failure being read. Of a message, only the first line is indented.
func (p *parser) continuesFailure(text string, blanks int) bool {
	if scan.Indent(text) >= titleIndent {
		return true
	}
	return !p.failure.Traced() && blanks < 2 && !runner.Interrupts(text)
}

func (p *parser) endFailure() {
	if p.failure == nil {
		return
	}
	p.failure.Text = strings.TrimSuffix(p.failure.Text, ":")
	p.failure.Scope = scopeOf(p.failure.Text)
	if strings.Contains(p.failure.Text, `"after all" hook`) {
		p.cleanUps++
	}
}

func (p *parser) Close() {
	p.endFailure()
	seen := &p.tree.seen
	switch {
	case p.totals != nil:
		namesPasses := p.tree.whole && seen.Passed+seen.Failed > 0
		p.run.End(pipeline.Ending{Totals: p.totals, Extra: p.cleanUps, NamesPasses: namesPasses})
		p.run.End(pipeline.Ending{Scope: hookScope})
	case p.tree.foreign:
		p.run.End(pipeline.Ending{Totals: seen, Partial: true})
	default:
		p.run.CutOff(pipeline.Ending{Totals: seen})
	}
}
