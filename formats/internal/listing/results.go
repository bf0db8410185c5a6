package listing

import (
	"strings"

	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// Close lays the lines out twice, because only the exit status tells a search from a checker.
func (p *searchParser) Close() {
	p.finishFile()
	results := p.layOut("match", "MATCHES")
	if p.hasPaths() && p.reader.layout != unnumbered {
		results.Findings = &pipeline.Findings{Count: p.matches, Outline: p.layOut("finding", "FINDINGS")}
	}
	p.out.Outline(results)
}

func (p *searchParser) hasPaths() bool { return len(p.files) != 1 || p.files[0].path != "" }

// layOut names all files first, each above its matches if there is room, and otherwise by directory.
func (p *searchParser) layOut(noun, heading string) pipeline.Outline {
	headline := words.Count(p.matches, noun)
	if p.hasPaths() {
		headline += " in " + words.Count(p.fileCount, "file")
	}
	var names, quotes outline.Queue
	files := outline.Sample(p.fileCount, "", "file")
	for _, file := range p.files {
		names.Add(outline.Append(files, file.node(&quotes, noun), 1), 0, 0)
	}
	budget, matches := p.out.Budget, outline.Title(heading, p.lines, files)
	if len(p.files) == p.fileCount && outline.NamesFit(&names, budget) {
		names.Rank(budget, 1, 10)
		quotes.Rank(budget, 10, 600)
		return outline.New(headline, matches)
	}
	for i, node := range files.Children {
		node.WithChildren = len(node.Children) > 0
		if !node.WithChildren {
			quotes.Add(node, p.files[i].firstScore(), 0)
		}
	}
	var overview outline.Queue
	p.tree.Sum = func(sums outline.Sums) string { return words.Count(int(sums[0]), noun) }
	byDirectory := outline.Title("FILES", p.lines, p.tree.Node(&overview))
	overview.Rank(budget, 1, 600)
	quotes.Rank(budget, 1, 600)
	return outline.New(headline, byDirectory, matches)
}

func (f *searchedFile) firstScore() float64 {
	if f.isEcho {
		return repeatDelay
	}
	return 0
}

// node returns the file's line, and adds the quotes below it to the queue.
func (f *searchedFile) node(quotes *outline.Queue, noun string) *pipeline.Node {
	path := pipeline.Clip(f.path, 2*outline.Width)
	switch {
	case f.matches == 0:
		return &pipeline.Node{Text: path + " (binary file matches)"}
	case f.lines.First == f.lines.Last && len(f.Quotes) == 1:
		return outline.Line(words.Join(":", path, strings.TrimPrefix(f.Quotes[0].Text, ":")))
	}
	node := outline.Sample(f.matches, "  ", noun)
	node.WithChildren = false
	if path != "" {
		node.Text = path + " (" + words.Count(f.matches, noun) + ")"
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
