package git

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	// unnamed stands for the file of a plain diff, which does not say.
	unnamed = "(file)"
	// minRun is the least files that share a line.
	minRun = 3
)

// A delay is by how many bytes of a file's changes something comes later.
const (
	// commitDelay is for each commit above.
	commitDelay  = 80
	spacingDelay = 200
	// newFileDelay is for a long new file, which starts with boilerplate.
	newFileDelay = 200
	contextDelay = 500
	deletedDelay = 2000
)

// A layout turns changes into an outline. Each queue has a share of the budget.
type layout struct {
	*changes
	subjects, bodies, names, edits outline.Queue
	// fileNodes are the lines that name files.
	fileNodes []*pipeline.Node
}

func (c *changes) emit() {
	if c.commit == nil {
		return
	}
	l := &layout{changes: c}
	list := &pipeline.Node{WithChildren: true, Items: c.commitCount, Gap: l.commitGap}
	for i, commit := range c.commits {
		outline.Append(list, l.commitNode(commit, i), 1)
	}
	budget := c.out.Budget
	l.bodies.Rank(budget, 10, 660)
	switch {
	case c.commitCount > 1:
		l.rankLog(budget)
	case c.shelf.HasRoom(c.keptFiles) && outline.NamesFit(&l.names, budget):
		l.subjects.Rank(budget, 1, 1)
		l.names.Rank(budget, 1, 10)
		l.edits.Rank(budget, 10, 400)
	default:
		l.subjects.Rank(budget, 1, 1)
		l.addOverview(list.Children[0], budget)
	}
	outline.Emit(c.out, l.headline(), list)
}

// rankLog favours the subjects, and the files and changes of the first commits.
func (l *layout) rankLog(budget int) {
	if l.subjects.Size()+l.names.Size() <= budget*2/3 {
		l.subjects.Rank(budget, 1, 5)
		l.names.Rank(budget, 5, 10)
		l.edits.Rank(budget, 10, 400)
		return
	}
	l.subjects.Rank(budget, 1, 300)
	l.names.Rank(budget, 1, 400)
	l.edits.Rank(budget, 1, 400)
	l.bodies.Rank(budget, 100, 700)
}

// addOverview names the files by directory, and then only those whose changes are shown.
func (l *layout) addOverview(commit *pipeline.Node, budget int) {
	for _, node := range l.fileNodes {
		node.WithChildren = true
	}
	var names outline.Queue
	l.tree.Sum = func(sums outline.Sums) string { return tally{int(sums[0]), int(sums[1])}.signed() }
	last := len(commit.Children) - 1
	commit.Children = append(commit.Children[:last],
		outline.Title("FILES", l.lines, l.tree.Node(&names)), outline.Title("CHANGES", l.lines, commit.Children[last]))
	names.Rank(budget, 1, 400)
	l.edits.Rank(budget, 1, 400)
}

func (l *layout) headline() string {
	var commits, files string
	if l.commit.hash != "" {
		commits = words.Count(l.commitCount, "commit")
	}
	if l.commitCount > 1 && l.totals.files > 0 {
		files = words.Count(l.totals.files, "file change")
	} else if l.totals.files > 0 {
		files = words.Count(l.totals.files, "file")
	}
	return words.Join(", ", commits, files, l.totals.signed())
}

// signed writes "+3 -1".
func (t tally) signed() string {
	if t == (tally{}) {
		return ""
	}
	return "+" + strconv.Itoa(t.added) + " -" + strconv.Itoa(t.removed)
}

func (l *layout) commitGap(gap pipeline.Gap) string {
	lines := l.lines
	if gap.From > 0 {
		lines.First = l.commits[gap.From-1].lines.Last + 1
	}
	if gap.To < len(l.commits) {
		lines.Last = l.commits[gap.To].lines.First - 1
	}
	return outline.More("", gap.Count, "commit") + gap.Ref.Bracketed(lines.Selector())
}

func (l *layout) commitNode(c *commit, nth int) *pipeline.Node {
	node := &pipeline.Node{WithChildren: true}
	if c.hash != "" {
		var files string
		if l.commitCount > 1 && c.files > 0 {
			files = words.Join(" ", words.Count(c.files, "file"), c.signed())
		}
		subject := pipeline.Clip(words.Join(" ", c.refs, decodeWords(c.subject)), outline.Width)
		node = &pipeline.Node{Text: words.Join(" ", "commit", c.hash, subject) + pipeline.Parenthesize(c.author, c.date, files)}
		if c.files+c.messageLines > 0 {
			node.Selector = c.lines.Selector()
		}
		l.subjects.Add(node, float64(nth), 0)
	}
	message := outline.Sample(c.messageLines, messageIndent, "line")
	for _, quote := range c.message.Quotes {
		l.bodies.Add(outline.Append(message, outline.Line(quote.Text), 1), float64(quote.Depth+nth*commitDelay), 0)
	}
	files := outline.Sample(c.files, "", "file")
	if c.hash == "" {
		files.Gap = func(gap pipeline.Gap) string {
			return outline.More("", gap.Count, "file") + gap.Ref.Bracketed(c.lines.Selector())
		}
	}
	for _, file := range c.entries {
		l.addEntry(files, file, c, nth)
	}
	node.Children = []*pipeline.Node{message, files}
	return node
}

func (l *layout) addEntry(files *pipeline.Node, entry *file, c *commit, nth int) {
	members := []*file{entry}
	if run := entry.run; run != nil && (run.files >= minRun || len(run.members) < run.files) {
		l.names.Add(outline.Append(files, l.runNode(run, nth), run.files), float64(nth), 0)
		return
	} else if run != nil {
		members = run.members
	}
	for _, file := range members {
		node := outline.Append(files, l.fileNode(file, nth), 1)
		if c.form == noSummary && file.tally != (tally{}) {
			node.Selector = file.lines.Selector()
		}
		l.names.Add(node, float64(nth), 0)
		l.fileNodes = append(l.fileNodes, node)
	}
}

func (l *layout) runNode(r *run, nth int) *pipeline.Node {
	node := outline.Sample(r.files, "  ", "file")
	node.Text = words.Count(r.files, "file") + " " + r.signed() + " (" + sameAs(r.like) + ")"
	node.WithChildren = false
	node.Selector = r.lines.Selector()
	items := make([]outline.Item, len(r.members))
	for i, file := range r.members {
		items[i] = (outline.Item{Text: file.path, Count: 1})
		if r.like == nil {
			items[i].Text += " " + file.signed()
		}
	}
	outline.Rows(node, items, &l.edits, 1/float64(1+nth))
	return node
}

func sameAs(like *file) string {
	if like == nil {
		return "only repeats of earlier changes"
	}
	return "same change as in " + pipeline.Clip(like.path, outline.Width)
}

// briefly is what follows the file's name in a row of names.
func (f *file) briefly() string {
	f.settle()
	if f.action+f.note+f.aside == "" {
		return f.signed()
	}
	return words.Join(" ", f.signed(), strings.TrimPrefix(pipeline.Parenthesize(f.action, f.note, f.aside), " "))
}

func (l *layout) fileNode(f *file, nth int) *pipeline.Node {
	notes := []string{f.action, f.note, f.aside}
	if f.onlyRepeats() {
		notes = append(notes, sameAs(f.like))
	} else if f.repeats > 0 && f.like != f {
		notes = append(notes, words.Count(f.repeats, "repeated change"))
	}
	if f.conflicts > 0 {
		notes = append(notes, words.Count(f.conflicts, "conflict"))
	}
	if f.trailingSpace > 0 {
		notes = append(notes, "trailing whitespace in "+words.Count(f.trailingSpace, "line"))
	}
	if f.isCutShort {
		notes = append(notes, "cut off")
	}
	node := outline.Sample(f.distinct, "", "change")
	name := pipeline.Clip(words.Join(" -> ", f.oldPath, cmp.Or(f.path, unnamed)), 2*outline.Width)
	node.Text = words.Join(" ", name, f.signed()) + pipeline.Parenthesize(notes...)
	node.WithChildren = false
	if f.aside != "" {
		return node
	}
	delay := nth * commitDelay
	if f.action == "deleted" {
		delay += deletedDelay
	} else if f.action == "new" && f.added > 2*chunkLines {
		delay += newFileDelay
	}
	for _, block := range f.blocks {
		outline.Append(node, l.blockNode(block, delay), 1)
	}
	return node
}

func (l *layout) blockNode(b *block, delay int) *pipeline.Node {
	var spacing, places string
	score := b.depth + delay
	if b.places > 1 {
		places = "same change in " + words.Count(b.places, "place")
		score = b.depth/b.places + delay
	}
	if b.isSpacing {
		spacing = "white space only"
		score += spacingDelay
	}
	heading := words.Join(" ", "@@ line "+strconv.Itoa(max(b.line, 1)), b.section) + pipeline.Parenthesize(spacing, places)
	node := &pipeline.Node{Text: heading, WithChildren: true, Items: b.count, Gap: b.gap}
	if len(b.Quotes) == 0 {
		return node
	}
	if b.before != "" {
		l.edits.Add(outline.Append(node, &pipeline.Node{Text: b.before}, 0), float64(score+contextDelay), 0)
	}
	// Each line of a chunk is the child of the one before, so all are shown or none.
	var first, last *pipeline.Node
	// above ends the chunk before, without which a deeper one would start in the middle of the change.
	var above *pipeline.Node
	size, top := len(heading), b.Quotes[0].Depth
	for i, quote := range b.Quotes {
		line := outline.Line(quote.Text)
		if first == nil {
			first = line
			line.From = quote.Index
			node.Children = append(node.Children, line)
		} else {
			last.Children = []*pipeline.Node{line}
			last.WithChildren = true
			size = size + len(last.Text) + 1
		}
		first.To = quote.Index + 1
		last = line
		if i+1 == len(b.Quotes) || b.Quotes[i+1].Index > quote.Index+1 || b.Quotes[i+1].Depth != quote.Depth {
			l.edits.Add(last, float64(score+2*(quote.Depth-top)), size)
			last.Needs = above
			above = nil
			if i+1 < len(b.Quotes) && b.Quotes[i+1].Depth > quote.Depth {
				above = last
			}
			first = nil
			size = 0
		}
	}
	return node
}

func (b *block) gap(gap pipeline.Gap) string {
	switch {
	case gap.To <= b.removedFirst:
		return outline.More("", gap.Count, "removed line")
	case b.removedFirst >= 0 && gap.From >= b.removedFirst:
		return outline.More("", gap.Count, "added line")
	}
	return outline.More("", gap.Count, "changed line")
}
