package sinks

import (
	"slices"
	"strings"

	"github.com/pith/pith/pipeline"
)

// Bullet starts the first line of each entry of a list.
const Bullet = "- "

// Parts are the lines of an allocated page, apart, for a medium that has
// headings and can fold. Their marks of secrets have no numbers yet.
type Parts struct {
	// Verdict is as the Markdown view's heading has it, without the symbol.
	Verdict string
	// Lead is the lines before the first section: the header, the changes and the counts.
	Lead     []Line
	Sections []Section
	// Whole is the input, if it is shown as it came.
	Whole string
	// Footer counts what the budget had no room for.
	Footer []Line
}

// A Section is a title with either a list of entries or plain lines.
type Section struct {
	Title Line
	Lines []Line
	// Entries are those that fit the budget, and More the others, each as its lines.
	Entries, More [][]Line
}

// Parts returns what [Page.String] prints, and the entries that it leaves out.
func (p *Page) Parts() Parts {
	parts := Parts{Verdict: strings.TrimLeft(verdict(p.Summary), "❌✅ "), Whole: p.Verbatim}
	for _, node := range p.Root.Children {
		lines := p.linesBelow(node)
		switch {
		case isList(node):
			parts.Sections = append(parts.Sections, p.listSection(node))
		case len(lines) == 0:
		case node.Text != "" && len(node.Children) > 0:
			parts.Sections = append(parts.Sections, Section{Title: lines[0], Lines: lines[1:]})
		case len(parts.Sections) > 0:
			parts.Sections = append(parts.Sections, Section{Lines: lines})
		default:
			for _, line := range lines {
				line.Pieces[0].Text = strings.TrimPrefix(line.Pieces[0].Text, tag)
				parts.Lead = append(parts.Lead, line)
			}
		}
	}
	for text := range strings.Lines(p.footer(-1)) {
		parts.Footer = append(parts.Footer, p.line(strings.TrimSuffix(text, "\n"), origin{}))
	}
	return parts
}

func isList(node *pipeline.Node) bool {
	return isSection(node) && node.Gap == nil && len(node.Children) > 0 && strings.HasPrefix(node.Children[0].Text, Bullet)
}

func (p *Page) listSection(node *pipeline.Node) Section {
	section := Section{Title: p.line(lineOf(node, p.referrer()), origin{style: node.PrintedStyle()})}
	for _, child := range node.Children {
		if child.Shown {
			section.Entries = append(section.Entries, p.linesBelow(child))
		} else {
			section.More = append(section.More, p.linesBelow(shownInBrief(child)))
		}
	}
	return section
}

// shownInBrief returns a copy of an entry in which its first round of detail is shown.
func shownInBrief(node *pipeline.Node) *pipeline.Node {
	brief := *node
	brief.Shown = true
	brief.Children = slices.Clone(node.Children)
	best := make([]int, len(brief.Children))
	for i := range best {
		best[i] = i
	}
	slices.SortStableFunc(best, func(a, b int) int { return node.Children[a].Rank - node.Children[b].Rank })
	for _, i := range best[:min(len(best), rounds[0].lines)] {
		brief.Children[i] = shownInBrief(node.Children[i])
	}
	return &brief
}
