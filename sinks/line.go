package sinks

import (
	"strings"

	"github.com/pith/pith/pipeline"
)

// A Line is a line of a page, with what its node says of it.
type Line struct {
	// Pieces make up the line as it is printed.
	Pieces []Piece
	Style  pipeline.Style
	// LeftOut is the reference of the input that the whole line stands for, if it is such a gap.
	LeftOut string
}

// A Piece is a part of a line. If Ref is set, Text is how the line gives that reference to the run's input.
type Piece struct{ Text, Ref string }

// linesBelow returns the lines that are shown of a node and its children.
func (p *Page) linesBelow(node *pipeline.Node) []Line {
	var origins []origin
	note := func(text string, from origin) string {
		origins = append(origins, from)
		return text
	}
	texts := printer{ref: p.referrer(), paint: note}.appendLines(nil, node)
	lines := make([]Line, len(texts))
	for i, text := range texts {
		lines[i] = p.line(text, origins[i])
	}
	return lines
}

func (p *Page) line(text string, from origin) Line {
	line := Line{Pieces: p.pieces(text), Style: from.style}
	if from.leftOut != "" && p.Summary.Ref != "" {
		line.LeftOut = p.Summary.Ref + ":" + from.leftOut
	}
	return line
}

// pieces cuts a text around its references. Only some are a node's Selector: those of the header,
// the counts, the gaps and the footer stand within a sentence. So all are found by the run's ID.
func (p *Page) pieces(text string) (pieces []Piece) {
	for {
		start, end := p.findReference(text, "")
		if start == end {
			return append(pieces, Piece{Text: text})
		}
		ref := strings.TrimPrefix(strings.Trim(text[start:end], "[]"), "ref ")
		separator := ", "
		if text[start] == '[' {
			separator = " "
		}
		before := strings.TrimSuffix(text[:start], separator)
		pieces = append(pieces, Piece{Text: before}, Piece{Text: text[len(before):end], Ref: ref})
		text = text[end:]
	}
}
