package terraform

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	outputsHeading = "Changes to Outputs:"
	// maxPreamble is how many lines of prose in a row a plan may have.
	maxPreamble = 8
)

var (
	planOpenings = []string{
		"Terraform used the selected providers", "OpenTofu used the selected providers", "An execution plan has been generated",
		"Terraform will perform the following", "OpenTofu will perform the following",
		"Terraform planned the following", "OpenTofu planned the following",
		"Note: Objects have changed outside of ", outputsHeading,
	}
	refreshMarks = []string{": Refreshing state...", ": Reading...", ": Still reading...", ": Read complete after ", ": Preparing import..."}
)

var plans = &formats.Format{
	Name:   "terraform-plan",
	Title:  "Terraform plan",
	Family: pipeline.Content,
	About:  "Plans of Terraform and OpenTofu: what is destroyed or replaced first, and like changes counted",
	Signs:  append(formats.Prefixes(planOpenings...), formats.Sign{Contains: refreshMarks[0]}, formats.Sign{Contains: refreshMarks[1]}),
	Opens:  opensPlan,
	New: func(out *formats.Output) formats.Parser {
		return &planParser{out: out, summary: newPlanSummary(out.Budget)}
	},
}

func isPlanOpening(text string) bool { return scan.HasPrefix(text, planOpenings...) }

// isRefresh knows the progress that comes before a plan, which starts with an address.
func isRefresh(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	return strings.Contains(word, ".") && scan.IsLetter(word[0]) && scan.Contains(text, refreshMarks...)
}

func opensPlan(line *pipeline.Line, _ iter.Seq[string]) bool {
	return isPlanOpening(line.Text) || isRefresh(line.Text)
}

// A section is the part of a plan that is being read.
type section uint8

const (
	refreshing section = iota
	resources
	afterTotals
	outputs
)

type planParser struct {
	out     *formats.Output
	summary *planSummary
	section section
	current *change
	// inProse says that the last line was of a paragraph that the tool always prints.
	inProse bool
	// foreignLines counts the lines since the last that was a plan's.
	foreignLines int
}

func (p *planParser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	switch {
	case line.Blank():
		p.inProse = false
		return formats.Take
	case isSummary(text), text == boxTop:
		return formats.Leave
	case text == outputsHeading && p.section != outputs:
		p.finishChange()
		p.section = outputs
	case p.section == outputs && scan.Indent(text) > 0:
		p.summary.addOutput(line)
	case p.section >= afterTotals && (p.inProse || isClosingProse(text)):
		p.inProse = scan.IsLetter(text[0]) && !strings.HasSuffix(text, ".")
	case p.section >= afterTotals:
		return formats.Leave
	case strings.HasPrefix(text, "Plan: "), strings.HasPrefix(text, "No changes. "):
		p.finishChange()
		p.summary.totals = pipeline.Copy(text)
		p.section = afterTotals
	case isPlanOpening(text), isPlanProse(text):
		p.finishChange()
		p.section = resources
		p.inProse = true
	case isRefresh(text):
	case p.section == refreshing:
		return formats.Leave
	case p.readChange(line), p.inProse:
	case p.foreignLines < maxPreamble:
		p.foreignLines++
		return formats.Pass
	default:
		return formats.Leave
	}
	p.foreignLines = 0
	return formats.Take
}

// isPlanProse knows the starts of the paragraphs between a plan's changes.
func isPlanProse(text string) bool {
	return scan.HasPrefix(text, "Terraform detected the following", "OpenTofu detected the following", "Unless you have made equivalent", "───")
}

// isClosingProse knows the starts of the paragraphs after a plan's totals.
func isClosingProse(text string) bool {
	return scan.HasPrefix(text, "───", "Note: You didn't use the -out", "Terraform has compared your real", "OpenTofu has compared your real", "You can apply this plan to save")
}

// readChange reports whether line is part of a resource's change.
func (p *planParser) readChange(line *pipeline.Line) bool {
	next, isHeading := parseHeading(line.Text)
	switch {
	case isHeading:
		p.finishChange()
		p.current = next
		p.inProse = false
	case p.current != nil && scan.HasPrefix(line.Text, " ", "-/+ ", "+/- ", "./+ ", "+/. "):
		p.current.add(line.Text)
	default:
		return false
	}
	outline.Extend(&p.current.lines, outline.At(line.Number))
	return true
}

func (p *planParser) finishChange() {
	if p.current != nil {
		p.summary.add(p.current)
		p.current = nil
	}
}

func (p *planParser) Close() {
	p.finishChange()
	p.summary.emit(p.out)
}
