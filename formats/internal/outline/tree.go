package outline

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

const (
	// Past maxDepth or maxPath, the rest of a path counts as one name.
	maxDepth = 64
	maxPath  = 1000
	// maxKinds is how many extensions one directory tells apart, and
	// maxExtensions how many the tree does.
	maxKinds      = 8
	maxExtensions = 2000
	// A directory with one in heavyShare of its parent's entries is named wherever it stands.
	heavyShare = 16
	// A directory whose allowance is below minAllowance keeps no names.
	minAllowance = 64
	// itemOverhead is what a name takes beyond its text.
	itemOverhead = len(", ")
)

// A Tree groups paths by directory. It counts them all, and keeps the names that
// a report is likely to show: each directory has an allowance of bytes, which
// its subdirectories share.
type Tree struct {
	// Noun is what an entry is called.
	Noun string
	// Sum, if set, words the sums of a directory.
	Sum func(Sums) string
	// Flat is the size up to which all paths are spelled out in full.
	Flat int
	// Unit follows a note that is a plain number.
	Unit string
	// Totals says that a directory's own entry holds its sums, as in du.
	Totals bool

	budget int
	// open are the directories of the last path, from the root down.
	open []*directory
	// pending waits for the next entry, which tells whether it is a directory.
	pending Entry
	// paths are all entries so far, while they are few.
	paths      pathList
	extensions map[string]*kind
	// recent saves looking up the same few extensions.
	recent [16]*kind
	// unused are directories that were given up, for their memory.
	unused []*directory
	// held is the size of the names kept. Allowances apply once it has passed limit.
	held, limit int
	tight       bool
	// scattered says that a directory came up again, so one that was given up may have too.
	scattered bool
	// ascents and descents compare each name with the one before it.
	ascents, descents int
}

type directory struct {
	path string
	// note is that of the directory's own entry, and listed says that it has one.
	note   string
	listed bool
	// size is the first sum of its own entry.
	size int64
	// load is of the entries at any depth below, and passed the part of it that the parent has.
	load
	passed load
	lines  pipeline.LineRange

	files []file
	kinds []kind
	// dirs are the subdirectories that are kept, of width in all.
	dirs   []*directory
	byPath map[string]*directory
	width  int
	// depth is the size of the names of the directories before this one, and dirBytes that of its own.
	depth, dirBytes, allowance int
	isOpen, isKept             bool
	// lossy says that a subdirectory was given up, and partial that this might be one, come back.
	lossy, partial bool
}

type load struct {
	count int
	sums  Sums
}

func (l *load) add(count int, sums Sums) {
	l.count += count
	l.sums = Sums{l.sums[0] + sums[0], l.sums[1] + sums[1]}
}

type file struct {
	name, note, date string
	isDir            bool
	// depth is the size of the names that deserve showing before it.
	depth, line int
}

// A kind is the files of a directory that have one extension.
type kind struct {
	extension    string
	count, bytes int
}

// NewTree returns a tree for a report of budget bytes.
func NewTree(budget int, noun string) *Tree {
	detail := DetailBudget(budget)
	root := &directory{allowance: spare(detail), isOpen: true}
	return &Tree{Noun: noun, Flat: budget / 4, budget: detail, limit: spare(detail), open: []*directory{root}, extensions: map[string]*kind{}}
}

// Add adds an entry. It copies what it keeps for long.
func (t *Tree) Add(entry *Entry) {
	if last := &t.pending; last.Lines.First != 0 {
		end := len(last.Dir) + len(last.Name)
		if isSeparator(scan.At(entry.Dir, end)) && entry.Dir[len(last.Dir):end] == last.Name && entry.Dir[:len(last.Dir)] == last.Dir {
			t.addOwn(t.enter(entry.Dir[:end+1]), last)
		} else {
			t.add(last)
			t.compare(last, entry)
		}
	}
	t.pending = *entry
	if t.isFew() && entry.Lines.First != 0 {
		path := entry.Dir + entry.Name
		if entry.IsDir {
			path += "/"
		}
		t.paths.add(pipeline.Copy(words.Join(" ", path, entry.Note)))
		if !t.isFew() {
			t.paths = pathList{size: t.paths.size}
		}
	}
}

// isFew reports whether the paths are so few that they read best in full.
func (t *Tree) isFew() bool { return t.paths.size <= t.Flat }

func (t *Tree) compare(a, b *Entry) {
	switch first, second := scan.At(a.Name, 0)|0x20, scan.At(b.Name, 0)|0x20; {
	case a.Date == "" || a.Dir != b.Dir:
	case first > second || first == second && a.Name > b.Name:
		t.descents++
	default:
		t.ascents++
	}
}

// isEntryOf reports whether entry names the directory at path, which ends in a slash.
func isEntryOf(path string, entry *Entry) bool {
	if len(path) != len(entry.Dir)+len(entry.Name)+len("/") {
		return path == "/" && entry.Dir == "/" && entry.Name == ""
	}
	return path[len(entry.Dir):len(path)-1] == entry.Name && strings.HasPrefix(path, entry.Dir)
}

func (t *Tree) add(entry *Entry) {
	// du and find -depth name a directory after its contents.
	if top := t.top(); isEntryOf(top.path, entry) {
		t.addOwn(top, entry)
		return
	}
	dir := t.enter(entry.Dir)
	dir.add(1, entry.Sums)
	Extend(&dir.lines, entry.Lines)
	extension := ""
	if !entry.IsDir {
		extension = t.tally(Extension(entry.Name))
	}
	if !t.allows(dir, minAllowance) {
		return
	}
	kind := dir.kindOf(extension)
	depth := kind.bytes
	size := Size(entry.Name) + len(entry.Note) + itemOverhead
	kind.count++
	kind.bytes += size
	if t.allows(dir, depth+size) {
		name := pipeline.Copy(entry.Dir[len(dir.path):] + entry.Name)
		dir.files = append(dir.files, file{name, pipeline.Copy(entry.Note), pipeline.Copy(entry.Date), entry.IsDir, depth, entry.Lines.First})
		t.hold(size)
	}
}

// addOwn adds the entry that names dir, the last open directory.
func (t *Tree) addOwn(dir *directory, entry *Entry) {
	t.open[len(t.open)-2].add(1, entry.Sums)
	Extend(&dir.lines, entry.Lines)
	dir.listed = true
	if t.Totals {
		dir.note = entry.Note
		dir.size = entry.Sums[0]
	}
}

// tally counts an extension, and returns a copy of it that may be kept.
func (t *Tree) tally(extension string) string {
	if extension == "" {
		return ""
	}
	slot := &t.recent[(int(extension[1])+3*int(extension[len(extension)-1]))%len(t.recent)]
	if *slot == nil || (*slot).extension != extension {
		*slot = t.extensions[extension]
		if *slot == nil {
			if len(t.extensions) == maxExtensions {
				return ""
			}
			*slot = &kind{extension: strings.Clone(extension)}
			t.extensions[(*slot).extension] = *slot
		}
	}
	(*slot).count++
	return (*slot).extension
}

// kindOf puts extensions past maxKinds with the names that have none.
func (d *directory) kindOf(extension string) *kind {
	for i := range d.kinds {
		if d.kinds[i].extension == extension {
			return &d.kinds[i]
		}
	}
	if len(d.kinds) >= maxKinds && extension != "" {
		return d.kindOf("")
	}
	d.kinds = append(d.kinds, kind{extension: extension})
	return &d.kinds[len(d.kinds)-1]
}

func (t *Tree) top() *directory { return t.open[len(t.open)-1] }

// enter opens the directories of path, and returns the last.
func (t *Tree) enter(path string) *directory {
	for !strings.HasPrefix(path, t.top().path) {
		t.leave()
	}
	for parent := t.top(); len(parent.path) < len(path) && len(t.open) < maxDepth; parent = t.top() {
		end := scan.Skip(path, len(parent.path), func(c byte) bool { return !isSeparator(c) }) + 1
		if end > min(len(path), maxPath) {
			break
		}
		dir := parent.byPath[path[:end]]
		t.scattered = t.scattered || dir != nil
		if dir == nil {
			dir = t.newDirectory()
			dir.path = path[:end]
			dir.depth = parent.dirBytes
			dir.partial = parent.lossy || parent.partial
			parent.width++
			parent.dirBytes += end - len(parent.path) + len(" (12), ")
		}
		dir.allowance = t.allowance(parent, dir)
		dir.isOpen = true
		t.open = append(t.open, dir)
	}
	return t.top()
}

func (t *Tree) newDirectory() *directory {
	last := len(t.unused) - 1
	if last < 0 {
		return new(directory)
	}
	dir := t.unused[last]
	t.unused = t.unused[:last]
	clear(dir.files)
	*dir = directory{files: dir.files[:0], kinds: dir.kinds[:0]}
	return dir
}

// leave closes the last open directory, which is kept only now that its size is known.
func (t *Tree) leave() {
	dir := t.top()
	t.open = t.open[:len(t.open)-1]
	dir.isOpen = false
	parent := t.top()
	parent.add(dir.count-dir.passed.count, Sums{dir.sums[0] - dir.passed.sums[0], dir.sums[1] - dir.passed.sums[1]})
	dir.passed = dir.load
	if dir.lines.First != 0 {
		Extend(&parent.lines, dir.lines)
	}
	switch {
	case dir.isKept:
		dir.note = strings.Clone(dir.note)
	case t.wants(parent, dir):
		dir.path = strings.Clone(dir.path)
		dir.note = strings.Clone(dir.note)
		if parent.byPath == nil {
			parent.byPath = map[string]*directory{}
		}
		parent.dirs = append(parent.dirs, dir)
		parent.byPath[dir.path] = dir
		dir.isKept = true
		t.hold(len(dir.path))
	default:
		parent.lossy = true
		t.unused = append(t.unused, dir)
	}
}

// finish closes the tree, and returns its root.
func (t *Tree) finish() *directory {
	t.Add(&Entry{})
	for len(t.open) > 1 {
		t.leave()
	}
	return t.open[0]
}
