package formats

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// signReach is how far into a line Contains signs are looked for.
const signReach = 512

// A SignIndex holds the signs of all formats, so that a line is tested for them
// at once. It never changes, and goroutines may share it.
type SignIndex struct {
	// prefixes and suffixes are keyed by their outermost byte.
	prefixes, suffixes [256][]indexedSign
	// withColon are the Contains signs, keyed by the byte after their first colon.
	withColon [256][]indexedSign
	// A colon is worth a look only if the byte before it, or the second after it,
	// is that of some sign. Most colons are followed by a space, as most signs' are.
	beforeColon, secondAfterColon [256]bool
	// upToColon are the Contains signs that end at their first colon, keyed by the byte before it.
	upToColon [256][]indexedSign
	// withoutColon are the other Contains signs.
	withoutColon   []indexedSign
	place, leading *pipeline.FormatSet
}

type indexedSign struct {
	// octet is up to eight bytes of the text, and mask says which are in use.
	// Comparing them rules out most lines.
	octet, mask scan.Octet
	// fitsOctet says that the octet is the whole text.
	fitsOctet bool
	text      string
	// offset is where in the text the octet starts: at the colon, if that is the key.
	offset  int
	formats *pipeline.FormatSet
}

// Index returns the index of the registry's signs.
func (r Registry) Index() *SignIndex {
	index := &SignIndex{}
	sets := map[Sign]*pipeline.FormatSet{}
	for i, format := range r {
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
	const fullOctet = "\xff\xff\xff\xff\xff\xff\xff\xff"
	addTo := func(list *[]indexedSign, text string, offset int, octetOf func(string) scan.Octet) {
		mask := octetOf(fullOctet[:min(len(text)-offset, len(fullOctet))])
		*list = append(*list, indexedSign{
			octet: octetOf(text[offset:]), mask: mask, fitsOctet: offset == 0 && len(text) <= len(fullOctet),
			text: text, offset: offset, formats: formats,
		})
	}
	prefix := scan.Unindent(sign.Prefix)
	colon := strings.IndexByte(sign.Contains, ':')
	switch {
	case prefix != "":
		addTo(&x.prefixes[prefix[0]], prefix, 0, scan.FirstOctet)
	case sign.Suffix != "":
		addTo(&x.suffixes[sign.Suffix[len(sign.Suffix)-1]], sign.Suffix, 0, scan.LastOctet)
	case colon >= 0 && colon+1 < len(sign.Contains):
		addTo(&x.withColon[sign.Contains[colon+1]], sign.Contains, colon, scan.FirstOctet)
		x.noteNeighbour(sign.Contains, colon)
	case colon > 0:
		addTo(&x.upToColon[sign.Contains[colon-1]], sign.Contains, colon, scan.FirstOctet)
	case sign.Contains != "":
		addTo(&x.withoutColon, sign.Contains, 0, scan.FirstOctet)
	case sign.Place:
		x.place = formats
	case sign.Leading:
		x.leading = formats
	}
}

func (x *SignIndex) noteNeighbour(text string, colon int) {
	switch {
	case colon+2 < len(text):
		x.secondAfterColon[text[colon+2]] = true
	case colon > 0:
		x.beforeColon[text[colon-1]] = true
	default:
		for c := range x.beforeColon {
			x.beforeColon[c] = true
		}
	}
}

func (x *SignIndex) hasNeighbour(text string, colon int) bool {
	return x.secondAfterColon[scan.At(text, colon+2)] || x.beforeColon[scan.At(text, colon-1)]
}

// Mark sets each line's Signs.
func (x *SignIndex) Mark(lines []pipeline.Line) {
	matcher := signMatcher{index: x}
	for i := range lines {
		lines[i].Signs = matcher.match(&lines[i])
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
	for i := range index.withoutColon {
		if sign := &index.withoutColon[i]; strings.Contains(text, sign.text) {
			m.add(sign.formats)
		}
	}
	mayBePlace := index.place != nil
	for colon := 0; ; colon++ {
		distance := strings.IndexByte(text[colon:], ':')
		if distance < 0 {
			return
		}
		colon += distance
		next := scan.At(text, colon+1)
		if signs := index.withColon[next]; signs != nil && index.hasNeighbour(text, colon) {
			m.matchAt(signs, text, colon)
		}
		if signs := index.upToColon[scan.At(text, colon-1)]; signs != nil {
			m.matchAt(signs, text, colon)
		}
		if mayBePlace && scan.IsDigit(next) {
			if _, _, ok := scan.Place(scan.Unindent(text)); ok {
				m.add(index.place)
			}
			mayBePlace = false
		}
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
