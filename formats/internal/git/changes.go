package git

import (
	"cmp"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/pipeline"
)

// Changes gather a diff: they count all of it, and keep its start.
type changes struct {
	out *formats.Output
	// shelf holds changed lines, and messages those of commits' messages.
	shelf, messages *outline.Shelf
	// tree has the files of the first commit, by directory.
	tree  *outline.Tree
	lines pipeline.LineRange

	// commits are the first of commitCount, and keptFiles counts their entries.
	commits                []*commit
	commitCount, keptFiles int
	totals                 totals
	// origins are the blocks that are kept, by the hash of their lines.
	origins map[uint64]*block

	// These are being read, or are nil.
	commit   *commit
	file     *file
	conflict *conflict
	draft    draft
}

// A file is one file's changes.
type file struct {
	summary
	lines pipeline.LineRange
	// aside says why its changes are not spelled out.
	aside        string
	isSubversion bool
	// isCutShort says that a hunk lacks lines, and wasCutShort that one before the last does.
	isCutShort, wasCutShort  bool
	isKept, isSettled        bool
	conflicts, trailingSpace int
	// blocks are the first of its distinct ones, whose first lines make depth bytes.
	blocks          []*block
	distinct, depth int
	// repeats counts the blocks that were seen before, and like is where, if in one file.
	repeats int
	like    *file
	// run is set if the entry stands for a row of files that only repeat changes.
	run *run
}

// A run is files in a row that only repeat earlier changes.
type run struct {
	totals
	lines pipeline.LineRange
	like  *file
	// members are the first files, whose names make size bytes.
	members []*file
	size    int
}

func newChanges(out *formats.Output) *changes {
	return &changes{
		out: out, shelf: outline.NewShelf(out.Budget), messages: outline.NewShelf(out.Budget),
		tree: newFileTree(out.Budget), origins: map[uint64]*block{},
	}
}

func newFileTree(budget int) *outline.Tree {
	tree := outline.NewTree(budget, "file")
	tree.Flat = budget / 2
	return tree
}

// isNew reports whether nothing has been read yet.
func (c *changes) isNew() bool { return c.commit == nil }

// cover adds a line to all that is being read.
func (c *changes) cover(number int) {
	c.lines.Last = number
	if c.commit != nil {
		c.commit.lines.Last = number
	}
	if c.file != nil {
		c.file.lines.Last = number
	}
}

func (c *changes) openCommit(hash string, number int) {
	c.endCommit()
	c.commit = &commit{hash: hash, lines: outline.At(number), isKept: c.messages.HasRoom(len(c.commits))}
	c.commitCount++
	if c.commit.isKept {
		c.commit.hash = strings.Clone(hash[:min(len(hash), shortHash)])
		c.commits = append(c.commits, c.commit)
	}
}

func (c *changes) endCommit() {
	c.endFile()
	if c.commit != nil {
		c.totals.files += c.commit.files
		c.totals.add(c.commit.tally)
	}
}

// forgetFiles makes way for a fuller list of the same files.
func (c *changes) forgetFiles() {
	c.keptFiles -= len(c.commit.entries)
	c.commit.totals = totals{}
	c.commit.entries = nil
	c.commit.form = noSummary
	if c.commitCount == 1 {
		c.tree = newFileTree(c.out.Budget)
	}
}

func (c *changes) startFile(h header, number int) {
	c.endFile()
	if c.commit == nil {
		c.openCommit("", number)
	}
	c.file = &file{summary: summary{header: h}, lines: outline.At(number), isKept: c.commit.isKept && c.shelf.HasRoom(c.keptFiles)}
}

func (c *changes) addSummary(listed summary, form summaryForm, number int) {
	c.startFile(listed.header, number)
	c.file.tally = listed.tally
	c.commit.form = form
	c.endFile()
}

func (c *changes) startHunk() {
	c.endBlock()
	c.draft.before = ""
	c.draft.startsHunk = true
	c.file.wasCutShort = c.file.isCutShort
	c.file.settle()
}

// settle judges the file by its name, once that is known.
func (f *file) settle() {
	if !f.isSettled {
		f.aside = machineMade(f.path)
		f.isSettled = true
	}
}

func (c *changes) cutShort() { c.file.isCutShort = true }

func (c *changes) endFile() {
	file := c.file
	if file == nil {
		return
	}
	c.endBlock()
	c.endConflict()
	c.file = nil
	c.commit.files++
	c.commit.add(file.tally)
	if c.commitCount == 1 {
		entry := outline.EntryAt(cmp.Or(file.path, unnamed), file.lines)
		entry.Note = file.briefly()
		entry.Sums = outline.Sums{int64(file.added), int64(file.removed)}
		c.tree.Add(&entry)
	}
	if !file.isKept {
		return
	}
	file.settle()
	file.path = pipeline.Copy(file.path)
	file.oldPath = pipeline.Copy(file.oldPath)
	file.note = pipeline.Copy(file.note)
	entries := c.commit.entries
	if file.onlyRepeats() {
		if len(entries) > 0 && entries[len(entries)-1].run != nil {
			entries[len(entries)-1].run.join(file, c.out.Budget)
			return
		}
		file.run = &run{like: file.like}
		file.run.join(file, c.out.Budget)
	}
	c.commit.entries = append(c.commit.entries, file)
	c.keptFiles++
}

func (f *file) onlyRepeats() bool {
	return f.repeats > 0 && f.distinct+f.conflicts+f.trailingSpace == 0 && f.action+f.note+f.aside == "" && !f.isCutShort
}

func (r *run) join(file *file, budget int) {
	r.files++
	r.add(file.tally)
	outline.Extend(&r.lines, file.lines)
	if r.like != file.like {
		r.like = nil
	}
	if r.size <= outline.DetailBudget(budget) {
		r.members = append(r.members, file)
		r.size = r.size + len(file.path) + len(" +1 -1, ")
	}
}
