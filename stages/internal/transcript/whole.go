package transcript

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/pith/pith/pipeline"
)

const (
	// blockSize is how much memory the newest lines take before they are packed.
	// Most inputs end before that.
	blockSize = 2 << 20
	// lineOverhead is about what a copiedLine takes beside its text.
	lineOverhead = 64
)

// A wholeInput holds every line of an input that may still fit the budget. Whether
// it does is known only at its end, so all but the newest lines are packed.
type wholeInput struct {
	blocks     []block
	newest     []copiedLine
	newestSize int
	packer     packer
}

// A block is a run of lines, compressed.
type block struct {
	span   pipeline.Span
	packed []byte
	// late are the changes that came after packing. Unpacking for each would take quadratic time.
	late []lateChange
}

type lateChange struct {
	span  pipeline.Span
	apply func(*copiedLine)
}

func (w *wholeInput) add(line copiedLine) {
	w.newest = append(w.newest, line)
	w.newestSize += len(line.whole) + lineOverhead
}

func (w *wholeInput) packIfFull() {
	if w.newestSize < blockSize {
		return
	}
	w.blocks = append(w.blocks, w.packer.pack(w.newest))
	clear(w.newest)
	w.newest = w.newest[:0]
	w.newestSize = 0
}

// change applies a change to the lines that overlap a span.
func (w *wholeInput) change(span pipeline.Span, apply func(*copiedLine)) {
	from, to := overlap(span, len(w.blocks), func(i int) pipeline.Span { return w.blocks[i].span })
	for i := from; i < to; i++ {
		w.blocks[i].late = append(w.blocks[i].late, lateChange{span, apply})
	}
	changeCopies(w.newest, span, apply)
}

func (w *wholeInput) lines() iter.Seq[*copiedLine] {
	return func(yield func(*copiedLine) bool) {
		yieldAll := func(lines []copiedLine) bool {
			for i := range lines {
				if !yield(&lines[i]) {
					return false
				}
			}
			return true
		}
		var reader unpacker
		for _, block := range w.blocks {
			if !yieldAll(reader.unpack(block)) {
				return
			}
		}
		yieldAll(w.newest)
	}
}

// flags lists a line's flags in the order of their bits in a block.
func (line *copiedLine) flags() [4]*bool {
	return [...]*bool{&line.isResult, &line.ended, &line.continued, &line.claimed}
}

// A packer keeps its buffers from one block to the next.
type packer struct{ data, packed []byte }

// pack writes each line's numbers and then its text. The numbers are relative to
// the line before, so that they repeat and compress well.
func (p *packer) pack(lines []copiedLine) block {
	data := p.data[:0]
	var last copiedLine
	for i := range lines {
		line, bits := &lines[i], int64(0)
		for bit, flag := range line.flags() {
			if *flag {
				bits |= 1 << bit
			}
		}
		size := int64(len(line.whole))
		for _, number := range [...]int64{
			size, bits, int64(line.number - last.number), line.span.Start - last.span.End, line.span.End - line.span.Start - size,
			int64(line.stampWidth), int64(line.envelopeWidth),
		} {
			data = binary.AppendVarint(data, number)
		}
		data = append(data, line.whole...)
		last = *line
	}
	p.data = data
	p.packed = s2.Encode(p.packed[:cap(p.packed)], data)
	return block{span: pipeline.Span{Start: lines[0].span.Start, End: last.span.End}, packed: slices.Clone(p.packed)}
}

// An unpacker keeps its buffers from one block to the next.
type unpacker struct {
	data  []byte
	lines []copiedLine
}

// unpack reads what pack wrote, and applies the late changes. The slice is valid until the next call.
func (u *unpacker) unpack(b block) []copiedLine {
	data, err := s2.Decode(u.data, b.packed)
	if err != nil {
		panic(err) // The block has never left memory.
	}
	lines, text, at := u.lines[:0], string(data), 0
	next := func() int64 {
		number, width := binary.Varint(data[at:])
		at += width
		return number
	}
	var last copiedLine
	for at < len(data) {
		lines = append(lines, copiedLine{})
		line := &lines[len(lines)-1]
		size := next()
		bits := next()
		for bit, flag := range line.flags() {
			*flag = bits&(1<<bit) != 0
		}
		line.number = last.number + int(next())
		line.span.Start = last.span.End + next()
		line.span.End = line.span.Start + size + next()
		line.stampWidth = uint16(next())
		line.envelopeWidth = uint16(next())
		line.whole = text[at : at+int(size)]
		at += int(size)
		last = *line
	}
	for _, change := range b.late {
		changeCopies(lines, change.span, change.apply)
	}
	u.data = data
	u.lines = lines
	return lines
}
