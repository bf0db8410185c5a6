package terraform

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// With colour on, a diagnostic stands in a box that is open to the right.
const (
	boxTop    = "╷"
	boxSide   = "│"
	boxBottom = "╵"
)

// minSentence is the least length of a line that is taken for prose without a closing mark.
const minSentence = 35

var diagnostics = &formats.Format{
	Name:   "terraform",
	Title:  "Terraform diagnostics",
	Family: pipeline.Build,
	About:  "Errors and warnings of Terraform and OpenTofu, boxed or with -no-color",
	Signs:  formats.Prefixes(boxTop, "Error: ", "Warning: "),
	Opens:  opensDiagnostic,
	New:    func(out *formats.Output) formats.Parser { return &diagnosticParser{out: out} },
}

// opensDiagnostic wants a box, a place or the tool's name, since any program may print "Error:".
func opensDiagnostic(line *pipeline.Line, lines iter.Seq[string]) bool {
	ahead := formats.Ahead(lines)
	if line.Text == boxTop {
		text, isBoxed := unbox(ahead.Next())
		return isBoxed && levelOf(text) != pipeline.Unrated
	}
	if levelOf(line.Text) == pipeline.Unrated {
		return false
	}
	// A provider's summary may take a few lines, and "with" comes before "on".
	const reach = 6
	near := ahead.Limit(reach).Until(isSummary)
	if near.Any(isPlace) {
		return true
	}
	isExplained := ahead.Next() == "" && isProse(ahead.Skip(1).Next())
	return isExplained && near.Any(namesTool)
}

func isPlace(text string) bool {
	_, ok := parsePlace(text)
	return ok
}

func namesTool(text string) bool {
	return scan.Contains(text, "Terraform ", "OpenTofu ", `"terraform `, `"tofu `, ".tfvars", "root module")
}

func unbox(text string) (inner string, isBoxed bool) {
	inner, isBoxed = strings.CutPrefix(text, boxSide)
	return strings.TrimPrefix(inner, " "), isBoxed
}

func levelOf(text string) pipeline.Level {
	switch {
	case strings.HasPrefix(text, "Error: "):
		return pipeline.Error
	case strings.HasPrefix(text, "Warning: "):
		return pipeline.Warn
	}
	return pipeline.Unrated
}

func isSummary(text string) bool { return levelOf(text) != pipeline.Unrated }

// parsePlace reads `  on main.tf line 4, in resource "a" "b":`.
func parsePlace(text string) (pipeline.Place, bool) {
	rest, ok := strings.CutPrefix(text, "  on ")
	if !ok {
		return pipeline.Place{}, false
	}
	file, rest, _ := strings.Cut(rest, " line ")
	number, rest, hasNumber := scan.Number(rest)
	return pipeline.Place{File: pipeline.Copy(file), Line: number}, hasNumber && strings.HasSuffix(rest, ":")
}

// A part is one of the sections of a diagnostic, which come in this order.
type part uint8

const (
	summary part = iota
	source
	explanation
	// remarks are the paragraphs after the first of the explanation.
	remarks
)

// A diagnosticParser reads one diagnostic.
type diagnosticParser struct {
	out     *formats.Output
	record  *pipeline.Record
	isBoxed bool
	part    part
	// previous is the last line, without its box.
	previous string
}

func (p *diagnosticParser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	if p.isBoxed {
		inner, isInside := unbox(text)
		if text == boxBottom && p.record != nil {
			p.record.Cover(line)
			return formats.TakeLast
		}
		if !isInside {
			return formats.Leave
		}
		text = inner
	}
	switch {
	case p.record == nil && text == boxTop:
		p.isBoxed = true
	case p.record == nil:
		p.begin(line, text)
	case !p.isBoxed && p.endsPlain(text):
		return formats.Leave
	default:
		p.add(line, text)
	}
	p.previous = text
	return formats.Take
}

func (p *diagnosticParser) begin(line *pipeline.Line, text string) {
	p.record = pipeline.NewRecord(pipeline.Diagnostic, max(levelOf(text), pipeline.Info), text)
	p.record.Cover(line)
}

// endsPlain reports whether text is past a diagnostic that has no box to end it.
func (p *diagnosticParser) endsPlain(text string) bool {
	switch {
	case text == "":
		return p.previous == ""
	case isSummary(text), text == boxTop:
		return true
	case p.part == summary, scan.Indent(text) > 0:
		return false
	case p.previous != "":
		return p.part == source || !continuesParagraph(p.previous, text)
	}
	if p.part == source {
		return isStatus(text)
	}
	return isStatus(text) || !isProse(text)
}

// continuesParagraph reports whether text goes on from previous. The last
// diagnostic has no empty line after it, so another program may print next.
func continuesParagraph(previous, text string) bool {
	if isStatus(text) || logs.IsWrapUp(text) || scan.HasPrefix(text, "$ ", "+ ", "##[") {
		return false
	}
	return isProse(text) || !scan.HasSuffix(previous, ".", "?", ")")
}

// isProse reports whether text starts like a sentence, and not like a command or a log line.
func isProse(text string) bool {
	word, _, _ := strings.Cut(strings.TrimPrefix(text, "("), " ")
	isWord := word != "" && scan.IsLetter(word[0]) && scan.All(strings.TrimRight(word[1:], ",."), scan.IsLower)
	return isWord && (len(text) >= minSentence || scan.HasSuffix(text, ".", "?", ":", ")"))
}

// isStatus knows the tool's own lines that may follow a diagnostic.
func isStatus(text string) bool {
	return isPlanOpening(text) || scan.HasPrefix(text, "Success! ", "Apply complete! ", "Destroy complete! ", "Releasing state lock", "Do you want to ",
		"Note: You didn't use", "Saved the plan to", "Terraform has been ", "OpenTofu has been ", "Outputs:", "───")
}

func (p *diagnosticParser) add(line *pipeline.Line, text string) {
	p.record.Cover(line)
	place, hasPlace := parsePlace(text)
	switch {
	case text == "":
	case hasPlace && p.record.Place.File == "":
		p.part = source
		p.record.Place = place
	case p.part <= source && scan.Indent(text) > 0, p.part == source && p.previous != "":
		p.quote(line, text, sourceWeight(text))
	case p.part == summary && p.previous != "":
		p.extend(" " + text)
	case p.part <= source:
		p.part = explanation
		p.extend(": " + text)
	case p.part == explanation && p.previous != "":
		p.extend(" " + scan.Unindent(text))
	default:
		p.part = remarks
		p.quote(line, text, p.remarkWeight())
	}
}

// extend adds to the message, because a summary alone is the same for many causes.
func (p *diagnosticParser) extend(text string) {
	p.record.Text = pipeline.Clip(p.record.Text+text, pipeline.MaxText)
}

func (p *diagnosticParser) quote(line *pipeline.Line, text string, weight pipeline.Weight) {
	p.record.Detail.Add(pipeline.Quote{Text: text, Line: line.Number, Weight: weight})
}

// remarkWeight tells the rest of an error from the advice below a warning.
func (p *diagnosticParser) remarkWeight() pipeline.Weight {
	if p.record.Level == pipeline.Error {
		return pipeline.Clue
	}
	return pipeline.Context
}

// sourceWeight weighs the address, the code and the values that come with a place.
func sourceWeight(text string) pipeline.Weight {
	if strings.HasPrefix(scan.Unindent(text), "├─") {
		return pipeline.Noise
	}
	return pipeline.Clue
}

func (p *diagnosticParser) Close() { p.out.Emit(p.record) }
