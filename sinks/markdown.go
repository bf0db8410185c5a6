package sinks

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	openFence  = "```text"
	closeFence = "```"
	// codeIndent is the indentation from which a fence is only text.
	codeIndent = "    "
)

// MarkdownView returns a view that lays out what another does as Markdown,
// under the verdict and, if it is set, the command. All that comes from the
// input stands in code blocks, which it cannot close: escaping would not keep
// GitHub from making links and mentions of it.
func MarkdownView(view View, command string) View {
	return func(summary *pipeline.Summary, budget int) *Page {
		heading := "### " + verdict(summary)
		page := view(summary, budget-len(heading+"\n"+fenced("\n")))
		return asMarkdown(page, heading, pipeline.Clip(command, min(usualWidth, budget/4)))
	}
}

// asMarkdown changes a page, and the fallbacks that it may build.
func asMarkdown(page *Page, heading, command string) *Page {
	nodes := []*pipeline.Node{page.Root}
	if page.Root.Text == "" && page.Root.Gap == nil {
		nodes = page.Root.Children
	}
	if command != "" {
		nodes = append([]*pipeline.Node{line("$ "+command, rankNews)}, nodes...)
	}
	page.Root = &pipeline.Node{Children: append([]*pipeline.Node{line(heading, rankRequired)}, blocks(nodes)...)}
	page.Verbatim = fenced(page.Verbatim)
	if footer := page.Footer; footer != nil {
		page.Footer = func(size int) string { return fenced(footer(size)) }
	}
	if fallback := page.Fallback; fallback != nil {
		page.Fallback = func() *Page { return asMarkdown(fallback(), heading, command) }
	}
	return page
}

// verdict holds nothing of the input but counts.
func verdict(summary *pipeline.Summary) string {
	counts := summary.Counts
	var word, tally, news string
	switch {
	case summary.Failed():
		word = "❌ Failed"
	case summary.Passed:
		word = "✅ Passed"
	default:
		word = "Output"
	}
	switch {
	case counts.Failed > 0:
		tally = words.Number(counts.Failed) + " of " + words.Count(counts.Failed+counts.Passed+counts.Skipped, "test")
	case counts.Passed > 0 && summary.Passed:
		tally = words.Count(counts.Passed, "test")
	case counts.Errors > 0 && !summary.ErrorsUncounted:
		tally = words.Count(counts.Errors, "error")
	}
	if changes := summary.Changes; changes != nil && changes.Base > 0 {
		news = pipeline.Parenthesize(words.IfAny(len(changes.New), "new"), words.IfAny(len(changes.Fixed), "fixed"))
	}
	return words.Join(": ", word, tally) + news
}

// blocks gives each section a heading and a code block, and each run of other
// nodes one code block.
func blocks(nodes []*pipeline.Node) (all []*pipeline.Node) {
	var open *pipeline.Node
	for _, node := range nodes {
		switch {
		case node.Text == "" && len(node.Children) == 0 && node.Gap == nil:
		case isSection(node):
			heading := &pipeline.Node{Text: node.Text, WithChildren: true}
			title := *node
			heading.Refer = func(_ string, ref pipeline.Referrer) string {
				return "#### " + strings.TrimSuffix(lineOf(&title, ref), ":")
			}
			node.Text = ""
			node.Selector = ""
			node.Refer = nil
			heading.Children = []*pipeline.Node{codeBlock(defuseTree(node))}
			all = append(all, heading)
			open = nil
		case open == nil:
			open = codeBlock(defuseTree(node))
			all = append(all, open)
		default:
			open.Children = append(open.Children, defuseTree(node))
		}
	}
	return all
}

// isSection knows a title such as "FAILED (7):" by its capitals, and by its
// holding nothing that Markdown could make something of.
func isSection(node *pipeline.Node) bool {
	word, _, _ := strings.Cut(node.Text, " ")
	isHarmless := func(c byte) bool { return scan.IsAlnum(c) || strings.IndexByte(" ,()-", c) >= 0 }
	return node.WithChildren && scan.All(word, scan.IsUpper) && scan.All(strings.TrimSuffix(node.Text, ":"), isHarmless)
}

func codeBlock(first *pipeline.Node) *pipeline.Node {
	return &pipeline.Node{Text: openFence, Close: closeFence, WithChildren: true, Children: []*pipeline.Node{first}}
}

func fenced(text string) string {
	if text == "" {
		return ""
	}
	return openFence + "\n" + defuse(strings.TrimSuffix(text, "\n")) + "\n" + closeFence + "\n"
}

// defuseTree changes the nodes in place, since a footer may count which are shown.
func defuseTree(node *pipeline.Node) *pipeline.Node {
	node.Text = defuse(node.Text)
	node.Longer = defuse(node.Longer)
	node.Close = defuse(node.Close)
	if refer := node.Refer; refer != nil {
		node.Refer = func(text string, ref pipeline.Referrer) string { return defuse(refer(text, ref)) }
	}
	if gap := node.Gap; gap != nil {
		node.Gap = func(g pipeline.Gap) string { return defuse(gap(g)) }
	}
	for _, child := range node.Children {
		defuseTree(child)
	}
	return node
}

// defuse indents the lines that could end a code block. A longer fence would
// not do: GitHub takes any of 255 backticks or more for the same length.
func defuse(text string) string {
	if !strings.Contains(text, closeFence) {
		return text
	}
	// To Markdown, a lone carriage return ends a line too.
	lines := strings.Split(strings.ReplaceAll(text, "\r", " "), "\n")
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), closeFence) && !strings.HasPrefix(line, codeIndent) {
			lines[i] = codeIndent + line
		}
	}
	return strings.Join(lines, "\n")
}
