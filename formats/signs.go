package formats

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// signReach is how far into a line Contains signs are looked for.
	signReach = 512
	// A line is sampled for Contains signs: gramSize bytes at every gramStride-th
	// position. Wherever a sign of minSampled bytes stands, one sample lies within it.
	gramSize, gramStride = 4, 2
	minSampled           = gramSize + gramStride - 1
	// gramBits makes the table of samples so sparse that few lines hit it by chance.
	gramBits = 16
)

// A SignIndex holds the signs of all formats, so that a line is tested for them
// at once. It never changes, and goroutines may share it.
type SignIndex struct {
	// prefixes and suffixes are keyed by their outermost byte.
	prefixes, suffixes [256][]indexedSign
	// byGram are the Contains signs, keyed by the hash of each sample that can fall
	// within them. isGram is 1 for each key, so that four look-ups need one branch.
	byGram map[uint32][]indexedSign
	isGram [1 << gramBits]uint8
	// short are the Contains signs that sampling could miss.
	short          []indexedSign
	place, leading *pipeline.FormatSet
	// lexers has the Lex of each format.
	lexers []func(text string) pipeline.Token
}

type indexedSign struct {
	// octet is up to eight bytes of the text, and mask says which are in use.
	// Comparing them rules out most lines.
	octet, mask scan.Octet
	// fitsOctet says that the octet is the whole text.
	fitsOctet bool
	text      string
	// offset is where in the text the octet starts.
	offset  int
	formats *pipeline.FormatSet
}

// Index returns the index of the registry's signs.
func (r Registry) Index() *SignIndex {
	index := &SignIndex{lexers: make([]func(string) pipeline.Token, len(r)), byGram: map[uint32][]indexedSign{}}
	count := 0
	for _, format := range r {
		count += len(format.Signs)
	}
	sets := make(map[Sign]*pipeline.FormatSet, count)
	for i, format := range r {
		index.lexers[i] = format.Lex
		for _, sign := range format.Signs {
			set := sets[sign]
			if set == nil {
				set = &pipeline.FormatSet{}
				sets[sign] = set
				index.add(sign, set)
			}
			if !slices.Contains(set.Indexes, i) {
				set.Indexes = append(set.Indexes, i)
			}
		}
	}
	return index
}

func (x *SignIndex) add(sign Sign, formats *pipeline.FormatSet) {
	indexed := func(text string, offset int, octetOf func(string) scan.Octet) indexedSign {
		const fullOctet = "\xff\xff\xff\xff\xff\xff\xff\xff"
		return indexedSign{
			octet: octetOf(text[offset:]), mask: octetOf(fullOctet[:min(len(text)-offset, len(fullOctet))]),
			fitsOctet: offset == 0 && len(text) <= len(fullOctet), text: text, offset: offset, formats: formats,
		}
	}
	switch prefix := scan.Unindent(sign.Prefix); {
	case prefix != "":
		first := prefix[0]
		x.prefixes[first] = append(x.prefixes[first], indexed(prefix, 0, scan.FirstOctet))
	case sign.Suffix != "":
		last := sign.Suffix[len(sign.Suffix)-1]
		x.suffixes[last] = append(x.suffixes[last], indexed(sign.Suffix, 0, scan.LastOctet))
	case len(sign.Contains) >= minSampled:
		start := sampledStart(sign.Contains)
		for offset := start; offset < start+gramStride; offset++ {
			gram := gramAt(sign.Contains, offset)
			x.isGram[gram] = 1
			x.byGram[gram] = append(x.byGram[gram], indexed(sign.Contains, offset, scan.FirstOctet))
		}
	case sign.Contains != "":
		x.short = append(x.short, indexed(sign.Contains, 0, scan.FirstOctet))
	case sign.Place:
		x.place = formats
	case sign.Leading:
		x.leading = formats
	}
}

// sampledStart chooses the part of a sign that samples are to find. Around a
// colon, it is less likely to be part of a common word.
func sampledStart(text string) int {
	centered := strings.IndexByte(text, ':') - minSampled/2
	return max(min(centered, len(text)-minSampled), 0)
}

// gramAt hashes the gramSize bytes from text[at] on.
func gramAt(text string, at int) uint32 {
	const goldenRatio = 0x9e3779b1
	gram := text[at : at+gramSize]
	number := uint32(gram[0]) | uint32(gram[1])<<8 | uint32(gram[2])<<16 | uint32(gram[3])<<24
	return number * goldenRatio >> (32 - gramBits)
}

// nextGram returns the position of the next sample that may be part of a sign, or -1.
func (x *SignIndex) nextGram(text string, at int) int {
	// A round passes over four samples at once.
	const round, roundReach = 4 * gramStride, 3*gramStride + gramSize
	isGram := &x.isGram
	rest := text[at:]
	for len(rest) >= roundReach {
		first := isGram[gramAt(rest, 0)] | isGram[gramAt(rest, gramStride)]
		second := isGram[gramAt(rest, 2*gramStride)] | isGram[gramAt(rest, 3*gramStride)]
		if first|second != 0 {
			break
		}
		rest = rest[round:]
	}
	for ; len(rest) >= gramSize; rest = rest[gramStride:] {
		if isGram[gramAt(rest, 0)] != 0 {
			return len(text) - len(rest)
		}
	}
	return -1
}

// Mark sets each line's Signs and Token.
func (x *SignIndex) Mark(lines []pipeline.Line) {
	matcher := signMatcher{index: x}
	for len(lines) > 0 {
		lines = lines[matcher.mark(lines):]
	}
}

// mark returns how many lines it is done with. It stops after one on which a Lex
// panics. That line gets no token, and the parser can read it without.
func (m *signMatcher) mark(lines []pipeline.Line) (done int) {
	defer func() { _ = recover() }()
	for i := range lines {
		line := &lines[i]
		done++
		line.Signs = m.match(line)
		if line.Signs != nil && len(line.Text) <= pipeline.MaxTokenText {
			m.index.lex(line)
		}
	}
	return done
}

// lex gives the line the token of the first format that knows it.
func (x *SignIndex) lex(line *pipeline.Line) {
	for _, index := range line.Signs.Indexes {
		lex := x.lexers[index]
		if lex == nil {
			continue
		}
		if token := lex(line.Text); token != pipeline.NoToken {
			line.SetToken(token, index)
			return
		}
	}
}

// A signMatcher tests the lines of one batch.
type signMatcher struct {
	index *SignIndex
	// found are the formats whose signs the current line has.
	found *pipeline.FormatSet
	// unions lets the lines that have the same signs share one set.
	unions []setUnion
}

type setUnion struct{ a, b, both *pipeline.FormatSet }

// maxUnions keeps the search for a known union short. A tool's output needs only a few.
const maxUnions = 32

func (m *signMatcher) match(line *pipeline.Line) *pipeline.FormatSet {
	text := scan.Unindent(line.Text)
	if text == "" || line.Continued {
		return nil
	}
	m.found = nil
	if line.Number <= LeadingLines {
		m.found = m.index.leading
	}
	if signs := m.index.prefixes[text[0]]; signs != nil {
		m.matchAt(signs, text, 0)
	}
	if signs := m.index.suffixes[text[len(text)-1]]; signs != nil {
		m.matchEnd(signs, line.Text)
	}
	m.search(line.Text[:min(len(line.Text), signReach)])
	return m.found
}

// matchAt tries the signs with their octet at a position of text.
func (m *signMatcher) matchAt(signs []indexedSign, text string, at int) {
	octet := scan.FirstOctet(text[at:])
	for i := range signs {
		sign := &signs[i]
		if octet&sign.mask != sign.octet || at < sign.offset {
			continue
		}
		// Comparing one byte first saves most calls.
		rest := text[at-sign.offset:]
		if sign.fitsOctet || rest[0] == sign.text[0] && strings.HasPrefix(rest, sign.text) {
			m.add(sign.formats)
		}
	}
}

func (m *signMatcher) matchEnd(signs []indexedSign, text string) {
	octet := scan.LastOctet(text)
	for i := range signs {
		sign := &signs[i]
		if octet&sign.mask != sign.octet {
			continue
		}
		if sign.fitsOctet || strings.HasSuffix(text, sign.text) {
			m.add(sign.formats)
		}
	}
}

// search finds the signs that are within text, and the place that it starts with.
func (m *signMatcher) search(text string) {
	index := m.index
	for i := range index.short {
		if sign := &index.short[i]; strings.Contains(text, sign.text) {
			m.add(sign.formats)
		}
	}
	for at := index.nextGram(text, 0); at >= 0; at = index.nextGram(text, at+gramStride) {
		m.matchAt(index.byGram[gramAt(text, at)], text, at)
	}
	if index.place == nil {
		return
	}
	if _, _, ok := scan.Place(scan.Unindent(text)); ok {
		m.add(index.place)
	}
}

func (m *signMatcher) add(formats *pipeline.FormatSet) {
	if m.found == nil || m.found == formats {
		m.found = formats
		return
	}
	m.found = m.union(m.found, formats)
}

func (m *signMatcher) union(a, b *pipeline.FormatSet) *pipeline.FormatSet {
	for i := range m.unions {
		if known := &m.unions[i]; known.a == a && known.b == b {
			return known.both
		}
	}
	indexes := slices.Concat(a.Indexes, b.Indexes)
	slices.Sort(indexes)
	both := &pipeline.FormatSet{Indexes: slices.Compact(indexes)}
	if len(both.Indexes) == len(a.Indexes) {
		both = a // A sign that a line has many times then makes no further sets.
	}
	if len(m.unions) == maxUnions {
		m.unions = m.unions[:0]
	}
	m.unions = append(m.unions, setUnion{a, b, both})
	return both
}
