package formats

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// signReach is how far into a line Contains signs are looked for.
const signReach = 512

// A SignIndex tests a line for the signs of all formats at once.
type SignIndex struct {
	// starts and ends file the Prefix and Suffix signs by their outermost byte.
	starts, ends [256][]filedSign
	// colons files the Contains signs by the byte after their first colon.
	colons [256][]filedSign
	// others are the Contains signs that cannot be filed so.
	others         []filedSign
	place, leading uint64
}

type filedSign struct {
	// Most lines differ from the sign in the bytes of near that mask has.
	near, mask scan.Octet
	text       string
	// colon is where in the text the first colon is.
	colon int
	bit   uint64
}

// Index files the signs of the registry. Format i owns bit 1<<i.
func (r Registry) Index() *SignIndex {
	index := &SignIndex{}
	for i, format := range r {
		for _, sign := range format.Signs {
			index.file(sign, 1<<i)
		}
	}
	return index
}

func (x *SignIndex) file(sign Sign, bit uint64) {
	const full = "\xff\xff\xff\xff\xff\xff\xff\xff"
	add := func(list *[]filedSign, text string, colon int, near func(string) scan.Octet) {
		mask := near(full[:min(len(text)-colon, len(full))])
		*list = append(*list, filedSign{near(text[colon:]), mask, text, colon, bit})
	}
	switch prefix, colon := scan.Unindent(sign.Prefix), strings.IndexByte(sign.Contains, ':'); {
	case prefix != "":
		add(&x.starts[prefix[0]], prefix, 0, scan.FirstOctet)
	case sign.Suffix != "":
		add(&x.ends[sign.Suffix[len(sign.Suffix)-1]], sign.Suffix, 0, scan.LastOctet)
	case colon >= 0 && colon+1 < len(sign.Contains):
		add(&x.colons[sign.Contains[colon+1]], sign.Contains, colon, scan.FirstOctet)
	case sign.Contains != "":
		add(&x.others, sign.Contains, 0, scan.FirstOctet)
	case sign.Place:
		x.place |= bit
	case sign.Leading:
		x.leading |= bit
	}
}

// Match returns the bits of the formats whose signs line has.
func (x *SignIndex) Match(line *pipeline.Line) (formats uint64) {
	text := scan.Unindent(line.Text)
	if text == "" || line.Continued {
		return 0
	}
	if line.Number <= LeadingLines {
		formats = x.leading
	}
	if signs := x.starts[text[0]]; signs != nil {
		formats |= matchAt(signs, text, 0)
	}
	if signs := x.ends[text[len(text)-1]]; signs != nil {
		last := scan.LastOctet(line.Text)
		for i := range signs {
			if sign := &signs[i]; last&sign.mask == sign.near && strings.HasSuffix(line.Text, sign.text) {
				formats |= sign.bit
			}
		}
	}
	return formats | x.search(line.Text[:min(len(line.Text), signReach)])
}

// search finds the signs that are within text, and the place that it starts with.
func (x *SignIndex) search(text string) (formats uint64) {
	for i := range x.others {
		if sign := &x.others[i]; strings.Contains(text, sign.text) {
			formats |= sign.bit
		}
	}
	mayBePlace := x.place != 0
	for at := 0; ; at++ {
		found := strings.IndexByte(text[at:], ':')
		if found < 0 {
			return formats
		}
		at += found
		next := scan.At(text, at+1)
		if signs := x.colons[next]; signs != nil {
			formats |= matchAt(signs, text, at)
		}
		if mayBePlace && scan.IsDigit(next) {
			if _, _, ok := scan.Place(scan.Unindent(text)); ok {
				formats |= x.place
			}
			mayBePlace = false
		}
	}
}

// matchAt tries the signs with their start, or else their colon, at a position of text.
func matchAt(signs []filedSign, text string, at int) (formats uint64) {
	first := scan.FirstOctet(text[at:])
	for i := range signs {
		sign := &signs[i]
		if first&sign.mask == sign.near && at >= sign.colon && text[at-sign.colon] == sign.text[0] && strings.HasPrefix(text[at-sign.colon:], sign.text) {
			formats |= sign.bit
		}
	}
	return formats
}
