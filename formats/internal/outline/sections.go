package outline

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	// rowWidth is where a row of names is wrapped.
	rowWidth = 110
	// levelShare is how much of a directory's share of the budget its subdirectories get together.
	levelShare = 0.7
	// bulkShare is the weight of a directory that tools fill, against one that people do.
	bulkShare = 0.03
	// manyFiles make a directory's heading count them by extension.
	manyFiles = 20
	// longRoot is the length past which the path that all share is not repeated.
	longRoot = 24
)

// An Item is a name in a row, which stands for Count things.
type Item struct {
	Text         string
	Count        int
	depth, first int
	// precedence is 2 for a heavy directory, 1 for another, and 0 for a file.
	precedence int
}

// Rows packs items into lines, and adds those to parent and to the queue. The
// smaller share is, the later they are shown.
func Rows(parent *pipeline.Node, items []Item, queue *Queue, share float64) {
	heading, spent := len(parent.Text)+RefSize, 0
	for len(items) > 0 {
		row, taken := items[0], 1
		for ; taken < len(items) && len(row.Text)+len(items[taken].Text) < rowWidth; taken++ {
			next := items[taken]
			row.Text = row.Text + ", " + next.Text
			row.Count += next.Count
			row.depth = min(row.depth, next.depth)
		}
		// A row with a rare kind of name goes before its turn, but not before all others.
		depth := max(row.depth, spent/8)
		node := Append(parent, Line("  "+row.Text), row.Count)
		queue.Add(node, float64(depth+rowWidth)/share, heading)
		items = items[taken:]
		heading = 0
		spent += len(row.Text)
	}
}

// Count returns the number of entries and their sums. No more may be added.
func (t *Tree) Count() (int, Sums) {
	root := t.finish()
	return root.count, root.sums
}

// Extensions words the most common extensions: "120 .go, 14 .md".
func (t *Tree) Extensions() string {
	t.finish()
	var kinds []kind
	for _, extension := range slices.Sorted(maps.Keys(t.extensions)) {
		kinds = append(kinds, *t.extensions[extension])
	}
	return commonest(kinds, maxKinds)
}

func commonest(kinds []kind, limit int) string {
	kinds = slices.DeleteFunc(slices.Clone(kinds), func(k kind) bool { return k.extension == "" })
	slices.SortStableFunc(kinds, func(a, b kind) int { return cmp.Compare(b.count, a.count) })
	var parts []string
	for _, kind := range kinds[:min(len(kinds), limit)] {
		parts = append(parts, words.Number(kind.count)+" "+kind.extension)
	}
	if len(kinds) > limit {
		parts = append(parts, pipeline.Ellipsis)
	}
	return strings.Join(parts, ", ")
}

// Node lays the tree out as ls -R does, a section for each directory, and adds
// the rows of names to the queue. The first section has no heading unless all
// paths start alike, so the line above must give the count and the reference.
func (t *Tree) Node(queue *Queue) *pipeline.Node {
	root := t.finish()
	if t.isFew() {
		node := Sample(root.count, "  ", t.Noun)
		t.paths.addRows(node, queue)
		return node
	}
	l := layout{Tree: t, queue: queue, node: &pipeline.Node{WithChildren: true}}
	top, _ := root.descend()
	l.section(top, top.path, 1)
	return l.node
}

type layout struct {
	*Tree
	queue *Queue
	node  *pipeline.Node
	// base is left out of the headings after the first.
	base string
}

// descend passes over directories that hold nothing but one other. It also
// returns how many entries d and all below it make.
func (d *directory) descend() (end *directory, entries int) {
	entries = d.entries()
	for len(d.dirs) == 1 && d.count == d.dirs[0].entries() {
		d = d.dirs[0]
	}
	return d, entries
}

func (d *directory) entries() int {
	if d.listed {
		return d.count + 1
	}
	return d.count
}

func (l *layout) section(dir *directory, path string, share float64) {
	node := Sample(dir.count, "  ", l.Noun)
	items, below := l.items(dir)
	if path != "" {
		node.Text = pipeline.Clip(path, 2*Width) + " " + l.describe(dir)
		node.Selector = dir.lines.Selector()
	}
	if len(l.node.Children) == 0 && len(path) > longRoot {
		l.base = path
	}
	l.node.Children = append(l.node.Children, node)
	Rows(node, items, l.queue, share)
	isOneRow := len(node.Children) == 1 && node.Children[0].To == dir.count && len(below) == 0
	if isOneRow && path != "" && !l.isInexact(dir) {
		// All of it is in one row, which needs neither a count nor a reference.
		row := node.Children[0]
		node.Text = ""
		node.Selector = ""
		if row.Longer == "" {
			row.Text = pipeline.Clip(path, 2*Width) + ":" + row.Text[1:]
		} else {
			node.Text = pipeline.Clip(path, 2*Width)
			node.Selector = dir.lines.Selector()
		}
	}
	total := 0.0
	for _, sub := range below {
		total += l.weight(dir, sub)
	}
	for _, sub := range below {
		l.section(sub, strings.TrimPrefix(sub.path, l.base), share*levelShare*l.weight(dir, sub)/max(total, 1))
	}
}

// items returns the names in a directory in their order, and the subdirectories
// that are worth a section.
func (l *layout) items(dir *directory) (items []Item, below []*directory) {
	// ls -R and sorted listings name a directory far from its contents.
	named := map[*directory]*file{}
	for i, file := range dir.files {
		if sub := dir.byPath[dir.path+file.name+"/"]; sub != nil && named[sub] == nil {
			named[sub] = &dir.files[i]
		} else {
			// Past two rows, more names of one kind tell less than another directory would.
			items = append(items, Item{Text: l.spell(file), Count: 1, depth: file.depth + 2*max(file.depth-2*rowWidth, 0), first: file.line})
		}
	}
	for _, sub := range dir.dirs {
		end, entries := sub.descend()
		item := Item{Text: end.path[len(dir.path):], Count: entries, depth: sub.depth, first: sub.lines.First, precedence: 1}
		if own := named[sub]; own != nil {
			item.Count++
			item.first = own.line
			if l.Totals && end == sub {
				end.note = own.note
			}
		}
		if l.isHeavy(dir, sub) {
			item.depth = 0
			item.precedence = 2
		}
		if end.count == 1 && len(end.files) == 1 && !l.isInexact(end) {
			item.Text += l.spell(end.files[0])
		} else {
			item.Text += " (" + words.Join(", ", l.number(end), l.sum(end)) + ")"
			below = append(below, end)
		}
		items = append(items, item)
	}
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(a.first, b.first) })
	// Among very many names the directories go first, unless the order may be one of size or date.
	if len(items) > 2*manyFiles && !l.Totals && !l.isByDate() {
		slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(b.precedence, a.precedence) })
	}
	return items, below
}

func (l *layout) spell(file file) string {
	if file.isDir {
		file.name += "/"
	}
	if !l.isByDate() {
		file.date = ""
	}
	return words.Join(" ", file.name, l.WithUnit(file.note), file.date)
}

// isByDate reports whether dated names are out of order, as after ls -t.
func (t *Tree) isByDate() bool { return 8*t.descents > t.ascents }

// WithUnit returns a note as the tree shows it.
func (t *Tree) WithUnit(note string) string {
	if scan.All(note, scan.IsDigit) {
		return note + t.Unit
	}
	return note
}

func (l *layout) isInexact(dir *directory) bool { return l.scattered && dir.partial }

func (l *layout) number(dir *directory) string {
	if l.isInexact(dir) {
		return words.Number(dir.count) + "+"
	}
	return words.Number(dir.count)
}

func (l *layout) sum(dir *directory) string {
	if l.Totals || l.Sum == nil {
		return dir.note
	}
	return l.Sum(dir.sums)
}

func (l *layout) describe(dir *directory) string {
	_, noun, _ := strings.Cut(words.Count(dir.count, l.Noun), " ")
	text := words.Join(", ", l.number(dir)+" "+noun, l.sum(dir))
	files := 0
	for _, kind := range dir.kinds {
		files += kind.count
	}
	if files < manyFiles || 2*files < dir.count {
		return text
	}
	return text + pipeline.Parenthesize(commonest(dir.kinds, 3))
}

// weight is a subdirectory's claim on the share of its parent.
func (l *layout) weight(parent, dir *directory) float64 {
	if l.Totals {
		return 1 + math.Sqrt(float64(cmp.Or(dir.size, dir.sums[0])))
	}
	weight := math.Log2(float64(2 + dir.count))
	name, _, _ := strings.Cut(dir.path[len(parent.path):], "/")
	switch name {
	case ".git", ".hg", ".svn", "node_modules", "vendor", "__pycache__", ".venv", "venv", ".tox", ".cache", ".gradle", ".next", "target", "dist":
		return weight * bulkShare
	}
	return weight
}
