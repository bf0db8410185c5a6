package listing

import (
	"strings"

	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// Close lays out the results. All files are named first, each above its matches
// if there is room, and otherwise by directory.
func (p *searchParser) Close() {
	p.finishFile()
	headline := words.Count(p.matches, "match")
	if len(p.files) != 1 || p.files[0].path != "" {
		headline += " in " + words.Count(p.fileCount, "file")
	}
	var names, quotes outline.Queue
	files := outline.Sample(p.fileCount, "", "file")
	for _, file := range p.files {
		names.Add(outline.Append(files, file.node(&quotes), 1), 0, 0)
	}
	budget, matches := p.out.Budget, outline.Title("MATCHES", p.lines, files)
	if len(p.files) == p.fileCount && outline.NamesFit(&names, budget) {
		names.Rank(budget, 1, 10)
		quotes.Rank(budget, 10, 600)
		outline.Emit(p.out, headline, matches)
		return
	}
	for i, node := range files.Children {
		node.WithChildren = len(node.Children) > 0
		if !node.WithChildren {
			quotes.Add(node, p.files[i].firstScore(), 0)
		}
	}
	var overview outline.Queue
	p.tree.Sum = func(sums outline.Sums) string { return words.Count(int(sums[0]), "match") }
	byDirectory := outline.Title("FILES", p.lines, p.tree.Node(&overview))
	overview.Rank(budget, 1, 600)
	quotes.Rank(budget, 1, 600)
	outline.Emit(p.out, headline, byDirectory, matches)
}

func (f *searchedFile) firstScore() float64 {
	if f.isEcho {
		return repeatDelay
	}
	return 0
}

// node returns the file's line, and adds the quotes below it to the queue.
func (f *searchedFile) node(quotes *outline.Queue) *pipeline.Node {
	path := pipeline.Clip(f.path, 2*outline.Width)
	switch {
	case f.matches == 0:
		return &pipeline.Node{Text: path + " (binary file matches)"}
	case f.lines.First == f.lines.Last && len(f.Quotes) == 1:
		return outline.Line(words.Join(":", path, strings.TrimPrefix(f.Quotes[0].Text, ":")))
	}
	node := outline.Sample(f.matches, "  ", "match")
	node.WithChildren = false
	if path != "" {
		node.Text = path + " (" + words.Count(f.matches, "match") + ")"
		node.Selector = f.lines.Selector()
		node.Gap = nil
	}
	for _, quote := range f.Quotes {
		row := outline.Append(node, outline.Line("  "+strings.TrimPrefix(quote.Text, ": ")), min(quote.Index, 1))
		if quote.Index == 1 {
			quotes.Add(row, f.firstScore(), len(node.Text)+outline.RefSize)
		} else {
			quotes.Add(row, f.firstScore()+float64(quote.Depth), 0)
		}
	}
	return node
}
