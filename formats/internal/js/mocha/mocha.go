// Package mocha reads the output of Mocha's spec reporter, and the closing
// counts and failures that its other reporters share.
package mocha

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// hookScope sets failed hooks apart. One that passes is never named, so
// history must go by the counts for them.
const hookScope = "hook"

// Format reads Mocha.
var Format = &formats.Format{
	Name:   "mocha",
	Title:  "Mocha output",
	Family: pipeline.Tests,
	About:  "Mocha's spec, dot, list, min and progress reporters: failed tests and hooks with their diffs",
	Signs:  append(formats.Prefixes("✔ ", "✓ ", "√ ", "> ", "$ "), formats.Sign{Suffix: "s)"}, formats.Sign{Suffix: "m)"}, formats.Sign{Leading: true}),
	Opens:  opens,
	New:    func(out *formats.Output) formats.Parser { return &parser{out: out} },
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

type parser struct {
	out  *formats.Output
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
}

func (p *parser) Read(line *pipeline.Line) formats.Verdict {
	word, count, isCount := parseCount(line.Text)
	switch {
	case p.totals == nil && isCount && word == "passing":
		p.totals = &pipeline.TestCounts{Passed: count}
	case p.totals == nil:
		return p.tree.read(p.out, line)
	case p.explained == 0 && isCount && word == "pending":
		p.totals.Skipped = count
	case p.explained == 0 && isCount && word == "failing":
		p.totals.Failed = count
	default:
		return p.readFailures(line)
	}
	return formats.Take
}

func (p *parser) readFailures(line *pipeline.Line) formats.Verdict {
	const titleIndent = len("  1) ")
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
	if number, title, ok := parseNumbered(text); ok && indent == 2 && number == p.explained+1 && number <= p.totals.Failed {
		p.endFailure()
		p.explained = number
		p.failure = runner.NewFailure(line, "", title)
		p.titleLines = 1
		return formats.Take
	}
	switch {
	case p.titleLines > 0 && indent == titleIndent+2*p.titleLines:
		p.failure.Cover(line)
		p.failure.Text = pipeline.Clip(p.failure.Text+" "+text, pipeline.MaxText)
		p.titleLines++
	case p.failure != nil && (indent >= titleIndent || !p.failure.Traced() && blanks < 2 && !runner.Interrupts(line.Text)):
		// Only the first line of a message is indented.
		p.titleLines = 0
		p.failure.Read(line)
	case p.explained >= p.totals.Failed || runner.Interrupts(line.Text):
		return formats.Leave
	default:
		return formats.Pass
	}
	return formats.Take
}

func (p *parser) endFailure() {
	if p.failure != nil {
		p.failure.Text = strings.TrimSuffix(p.failure.Text, ":")
		p.emit(p.failure.Record)
	}
}

func (p *parser) emit(failure *pipeline.Record) {
	if scan.Contains(failure.Text, `"before all" hook`, `"before each" hook`, `"after all" hook`, `"after each" hook`) {
		failure.Scope = hookScope
	}
	if strings.Contains(failure.Text, `"after all" hook`) {
		p.cleanUps++
	}
	p.out.Emit(failure)
}

func (p *parser) Close() {
	p.endFailure()
	for _, marked := range p.tree.failed[min(p.explained, len(p.tree.failed)):] {
		p.emit(marked)
	}
	if p.totals != nil {
		p.out.End(pipeline.Ending{Totals: p.totals, Extra: p.cleanUps, NamesPasses: p.tree.whole && p.tree.seen.Passed+len(p.tree.failed) > 0})
		p.out.End(pipeline.Ending{Scope: hookScope})
		return
	}
	p.out.End(pipeline.Ending{Totals: &p.tree.seen, Partial: true})
	if !p.tree.foreign {
		p.out.CutOff()
	}
}
