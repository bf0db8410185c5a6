package git

import (
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/formats/internal/outline"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// chunkLines is how many lines of one sign are shown together. The first
	// chunk of each sign is a block's head.
	chunkLines = 4
	// minRepeat is the least text of a change that is worth calling the same as another.
	minRepeat = 8
	// blockOverhead is about the size of a block's heading.
	blockOverhead = 20
)

// A hunkLine is a line of a hunk, with and without its marks.
type hunkLine struct {
	text, content string
	sign          byte
}

// A block is changed lines with no unchanged one between them.
type block struct {
	outline.Excerpt
	file *file
	// line is where it starts in the new file, and before the unchanged line above it.
	line            int
	section, before string
	// count is the number of its lines, of which the first removedFirst are
	// removed ones. That is -1 if removed and added lines alternate.
	count, removedFirst int
	// depth is the size of the heads of the file's blocks, up to and including its own.
	depth int
	// places counts the blocks with the same lines.
	places int
	// isSpacing says that only indentation, trailing space or line ends changed.
	isSpacing bool
}

// A draft is the block being read. Its strings are not yet copied.
type draft struct {
	block
	quotes     []outline.Quote
	sides      [2]side
	headBytes  int
	startsHunk bool
}

// A side is the removed or the added lines of a draft.
type side struct {
	lines, size int
	// hash is of their text without the white space around it.
	hash uint64
	// bytes is what they take to show, and chunkStart what they did before the last chunk.
	bytes, chunkStart int
}

// change takes a line of a hunk, which has just counted it.
func (c *changes) change(line *pipeline.Line, changed hunkLine, h *hunk) {
	file, number := c.file, h.line
	switch changed.sign {
	case added:
		file.added++
		number--
	case removed:
		file.removed++
	}
	if h.line <= generatedReach && changed.sign != removed && saysGenerated(changed.content) {
		file.aside = generated
	}
	mayBeConflict := c.conflict != nil || changed.sign == added && isMarker(changed.content)
	if mayBeConflict && c.readConflict(line, changed, number) {
		return
	}
	if changed.sign == unchanged {
		c.endBlock()
		if scan.Indent(changed.content) < len(changed.content) {
			c.draft.before = changed.text
		} else {
			c.draft.before = ""
		}
		return
	}
	if file.aside != "" {
		return
	}
	last := scan.At(changed.content, len(changed.content)-1)
	addsTrailingSpace := changed.sign == added && (last == ' ' || last == '\t')
	// In a merge, a line that one parent has already is not new.
	if addsTrailingSpace && (h.isPlain || !strings.Contains(changed.text[:h.parents], " ")) {
		file.trailingSpace++
		record := pipeline.Record{Role: pipeline.Item, Level: pipeline.Warn, Text: "trailing whitespace"}
		record.Cover(line)
		c.out.Emit(&record)
	}
	if d := &c.draft; d.count == 0 {
		d.line = number
		if d.startsHunk {
			d.section = h.section
		}
	}
	c.draft.add(changed, file.isKept, c.shelf, file.depth)
}

func (d *draft) add(changed hunkLine, isKept bool, shelf *outline.Shelf, depth int) {
	side := &d.sides[0]
	if changed.sign == added {
		side = &d.sides[1]
	} else if d.sides[1].lines > 0 {
		d.removedFirst = -1
	}
	trimmed := strings.TrimSpace(changed.content)
	side.hash = xxh3.HashString(trimmed) + side.hash*31 + 1
	side.size += len(trimmed)
	if side.lines%chunkLines == 0 {
		side.chunkStart = side.bytes
	}
	if side.lines < chunkLines {
		d.headBytes += outline.Size(changed.text)
	}
	depth += side.chunkStart
	if isKept && shelf.Wants(depth) {
		d.quotes = append(d.quotes, outline.Quote{Text: changed.text, Index: d.count, Depth: depth})
	}
	side.lines++
	side.bytes += outline.Size(changed.text)
	d.count++
}

// remark takes a line such as "\ No newline at end of file", which may be all that changed.
func (c *changes) remark(text string) {
	d := &c.draft
	if d.count == 0 {
		return
	}
	if last := len(d.quotes) - 1; last >= 0 && d.quotes[last].Index == d.count-1 && d.quotes[last].Text[0] != '\\' {
		d.quotes = append(d.quotes, outline.Quote{Text: text, Index: d.count - 1, Depth: d.quotes[last].Depth})
	}
}

func (c *changes) endBlock() {
	d := &c.draft
	if d.count == 0 {
		return
	}
	old, now := d.sides[0], d.sides[1]
	hash := old.hash*0x9e3779b97f4a7c15 + now.hash
	if origin := c.origins[hash]; origin != nil {
		origin.places++
		if c.file.repeats == 0 {
			c.file.like = origin.file
		} else if c.file.like != origin.file {
			c.file.like = nil
		}
		c.file.repeats++
	} else {
		c.file.distinct++
		if len(d.quotes) > 0 {
			kept := c.keep(d)
			kept.isSpacing = old.hash == now.hash
			if old.size+now.size >= minRepeat {
				c.origins[hash] = kept
			}
		}
	}
	clear(d.quotes)
	*d = draft{quotes: d.quotes[:0]}
}

func (c *changes) keep(d *draft) *block {
	kept, file := new(d.block), c.file
	file.depth += d.headBytes + blockOverhead
	kept.file = file
	kept.depth = file.depth
	kept.places = 1
	kept.section = strings.Clone(pipeline.Clip(d.section, outline.Width/3))
	kept.before = strings.Clone(pipeline.Clip(d.before, outline.Width))
	if kept.removedFirst == 0 {
		kept.removedFirst = d.sides[0].lines
	}
	for _, quote := range d.quotes {
		c.shelf.Add(&kept.Excerpt, quote)
	}
	file.blocks = append(file.blocks, kept)
	return kept
}
