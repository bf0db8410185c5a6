package failure

import (
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// Two values are back in step once agreement bytes are the same, and that
	// is looked for within maxChange bytes.
	agreement = 5
	maxChange = 80
)

// A Difference is the first place where two values differ, in whole words.
type Difference struct {
	// Before is what both start with, and Left and Right what each has then.
	Before, Left, Right string
}

// Difference returns where the values first differ.
func (c Comparison) Difference() Difference {
	left, right := c.Left.Text, c.Right.Text
	start := commonPrefix(left, right)
	for start > 0 && (isWithinWord(left, start) || isWithinWord(right, start)) {
		start--
	}
	leftEnd, rightEnd := backInStep(left[start:], right[start:])
	return Difference{Before: left[:start], Left: left[start : start+leftEnd], Right: right[start : start+rightEnd]}
}

func commonPrefix(a, b string) int {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

func isWithinWord(text string, at int) bool {
	if at == 0 || at >= len(text) {
		return false
	}
	return !utf8.RuneStart(text[at]) || scan.IsAlnum(text[at-1]) && scan.IsAlnum(text[at])
}

// backInStep returns the shortest starts of a and b after which they agree again.
func backInStep(a, b string) (aEnd, bEnd int) {
	aEnd, bEnd = len(a), len(b)
	for aEnd > 0 && bEnd > 0 && a[aEnd-1] == b[bEnd-1] {
		aEnd--
		bEnd--
	}
	for isWithinWord(a, aEnd) || isWithinWord(b, bEnd) {
		aEnd++
		bEnd++
	}
	for i := 0; i+agreement <= len(a) && i < min(maxChange, aEnd+bEnd); i++ {
		if isWithinWord(a, i) {
			continue
		}
		j := strings.Index(b[:min(len(b), maxChange)], a[i:i+agreement])
		if j >= 0 && i+j > 0 && i+j < aEnd+bEnd && !isWithinWord(b, j) {
			aEnd, bEnd = i, j
		}
	}
	return aEnd, bEnd
}

// Cut shortens a line to about width bytes. The values of a comparison keep
// their first difference, and lose what is far from it.
func (r *Reading) Cut(line, width int) string {
	text := r.Quotes[line].Text
	if len(text) <= width {
		return text
	}
	for _, c := range r.Comparisons {
		first, second := c.Left, c.Right
		if first.Start > second.Start {
			first, second = second, first
		}
		same := commonPrefix(first.Text, second.Text)
		switch {
		case first.Line == line && second.Line == line:
			room := width * 2 / 5 // The last fifth is for the words around them.
			between := text[first.Start+len(first.Text) : second.Start]
			return pipeline.Clip(text[:first.Start], room) + around(first.Text, same, room) + between + around(second.Text, same, room)
		case first.Line == line:
			return text[:first.Start] + around(first.Text, same, width*2/3)
		case second.Line == line:
			return text[:second.Start] + around(second.Text, same, width*2/3)
		}
	}
	return pipeline.Clip(text, width)
}

// around returns width bytes of a value, of which a third stand before the byte at.
func around(value string, at, width int) string {
	start := max(at-max(width/3, 1), 0)
	if start <= len(pipeline.Ellipsis) {
		start = 0
	}
	for start > 0 && !utf8.RuneStart(value[start]) {
		start--
	}
	end := min(start+width, len(value))
	for end < len(value) && !utf8.RuneStart(value[end]) {
		end++
	}
	var before, after string
	if start > 0 {
		before = pipeline.Ellipsis
	}
	if end+len(pipeline.Ellipsis) < len(value) {
		after = pipeline.Ellipsis
	} else {
		end = len(value)
	}
	return before + value[start:end] + after
}
