package sinks

import (
	"strings"

	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/pipeline"
)

// String prints the nodes that are shown.
func (p *Page) String() string { return p.finish(p.tagged()) }

// finish numbers the marks of secrets, and says what they are.
func (p *Page) finish(text string) string {
	if p.notesMasking && secrets.HasMark(text) {
		text = strings.TrimSuffix(text, "\n") + maskingNote
	}
	return secrets.Number(text)
}

// tagged is the page's text before the marks of secrets get their numbers.
func (p *Page) tagged() string {
	body := p.body()
	return body + p.footer(len(body))
}

func (p *Page) body() string {
	lines := shownLines(p.Root, p.referrer())
	return strings.Join(append(lines, p.Verbatim), "\n")
}

func (p *Page) footer(size int) string {
	if p.Footer == nil {
		return ""
	}
	return p.Footer(size)
}

func (p *Page) referrer() pipeline.Referrer { return referrerOf(p.Summary) }

func referrerOf(summary *pipeline.Summary) pipeline.Referrer {
	return func(selector string) string {
		switch {
		case summary == nil || summary.Ref == "":
			return ""
		case selector == "":
			return "ref " + summary.Ref
		}
		return "ref " + summary.Ref + ":" + selector
	}
}

func shownLines(node *pipeline.Node, ref pipeline.Referrer) []string {
	plain := func(line string, _ origin) string { return line }
	return printer{ref: ref, paint: plain}.appendLines(nil, node)
}

// A printer turns the nodes that are shown into lines.
type printer struct {
	ref pipeline.Referrer
	// paint is called for each line, in their order.
	paint func(line string, from origin) string
}

// An origin is what the nodes say of a line.
type origin struct {
	style pipeline.Style
	// leftOut is what [pipeline.Node.GapSelector] says of a gap.
	leftOut string
}

func (p printer) appendLines(lines []string, node *pipeline.Node) []string {
	if !node.Shown {
		return lines
	}
	lines = p.appendLine(lines, lineOf(node, p.ref), origin{style: node.PrintedStyle()})
	first := len(lines)
	// item adds a child or a gap, and the separator to the one before it.
	item := func(add func()) {
		before := len(lines)
		add()
		if before > first && len(lines) > before {
			lines[before-1] += node.Separator
		}
	}
	gap := func(from, to, count int) {
		item(func() { lines = p.appendGap(lines, node, pipeline.Gap{From: from, To: to, Count: count, Ref: p.ref}) })
	}
	items := itemCount(node)
	next, hidden := 0, items
	for i, child := range node.Children {
		if !child.Shown {
			continue
		}
		from, to := itemsOf(node, i)
		if !node.OneGap {
			gap(next, from, from-next)
		}
		item(func() { lines = p.appendLines(lines, child) })
		next = to
		hidden -= to - from
	}
	if node.OneGap {
		gap(0, items, hidden)
	} else {
		gap(next, items, items-next)
	}
	return p.appendLine(lines, node.Close, origin{})
}

func (p printer) appendGap(lines []string, node *pipeline.Node, gap pipeline.Gap) []string {
	from := origin{style: pipeline.Style{Tone: pipeline.Faint, Change: node.PrintedStyle().Change}}
	if node.GapSelector != nil {
		from.leftOut = node.GapSelector(gap)
	}
	return p.appendLine(lines, gapOf(node, gap), from)
}

func (p printer) appendLine(lines []string, line string, from origin) []string {
	if line == "" {
		return lines
	}
	return append(lines, p.paint(line, from))
}

func lineOf(node *pipeline.Node, ref pipeline.Referrer) string {
	switch {
	case node.Refer != nil:
		return node.Refer(node.Text, ref)
	case node.Selector != "":
		return node.Text + ref.Bracketed(node.Selector)
	}
	return node.Text
}

func gapOf(node *pipeline.Node, gap pipeline.Gap) string {
	if node.Gap == nil || gap.Count <= 0 {
		return ""
	}
	return node.Gap(gap)
}

func itemCount(node *pipeline.Node) int {
	if node.Items == 0 {
		return len(node.Children)
	}
	return node.Items
}

// itemsOf returns the items that a node's child stands for.
func itemsOf(node *pipeline.Node, child int) (from, to int) {
	if node.Items == 0 {
		return child, child + 1
	}
	return node.Children[child].From, node.Children[child].To
}
