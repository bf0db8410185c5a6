package failure

import (
	"slices"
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
	left, right := c.Left.Text, c.Right.Text[c.Skip:]
	start := scan.CommonPrefix(left, right)
	for start > 0 && (isWithinWord(left, start) || isWithinWord(right, start)) {
		start--
	}
	leftEnd, rightEnd := backInStep(left[start:], right[start:])
	return Difference{Before: left[:start], Left: left[start : start+leftEnd], Right: right[start : start+rightEnd]}
}

// HasOneChange reports whether the first difference, once or repeated, is all that parts the values.
func (c Comparison) HasOneChange() bool {
	d := c.Difference()
	left, right := c.Left.Text[len(d.Before)+len(d.Left):], c.Right.Text[c.Skip+len(d.Before)+len(d.Right):]
	if strings.HasPrefix(right, left) {
		return true
	}
	return strings.ReplaceAll(left, d.Left, "") == strings.ReplaceAll(right, d.Right, "")
}

// isWithinWord takes an escape such as \n or %20 for a word of its own.
func isWithinWord(text string, at int) bool {
	if at == 0 || at >= len(text) {
		return false
	}
	if text[at-1] == '\\' || !utf8.RuneStart(text[at]) {
		return true
	}
	followsEscape := strings.HasSuffix(text[:at-1], `\`) || strings.HasSuffix(text[:max(at-2, 0)], "%")
	return !followsEscape && scan.IsAlnum(text[at-1]) && scan.IsAlnum(text[at])
}

// backInStep returns the shortest starts of a and b after which they agree again.
func backInStep(a, b string) (aEnd, bEnd int) {
	aEnd = len(a)
	bEnd = len(b)
	for aEnd > 0 && bEnd > 0 && a[aEnd-1] == b[bEnd-1] {
		aEnd--
		bEnd--
	}
	for isWithinWord(a, aEnd) || isWithinWord(b, bEnd) { // What is left of both is equally long.
		aEnd++
		bEnd++
	}
	for i := 0; i+agreement <= len(a) && i < min(maxChange, aEnd+bEnd); i++ {
		if isWithinWord(a, i) {
			continue
		}
		j := strings.Index(b[:min(len(b), maxChange)], a[i:i+agreement])
		if j >= 0 && i+j > 0 && i+j < aEnd+bEnd && !isWithinWord(b, j) {
			aEnd = i
			bEnd = j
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
		same := scan.CommonPrefix(c.Left.Text, c.Right.Text[c.Skip:])
		values := []focus{{c.Left, same}, {c.Right, c.Skip + same}}
		values = slices.DeleteFunc(values, func(f focus) bool { return f.Line != line })
		if len(values) > 0 {
			return cutValues(text, values, width)
		}
	}
	return pipeline.Clip(text, width)
}

// A focus is a value with the byte at which it first differs.
type focus struct {
	Value
	at int
}

func cutValues(text string, values []focus, width int) string {
	slices.SortFunc(values, func(a, b focus) int { return a.Start - b.Start })
	room := width * 2 / 3 / len(values) // The last third is for the words around them.
	var cut strings.Builder
	end := 0
	for _, value := range values {
		cut.WriteString(pipeline.Clip(text[end:value.Start], width/3))
		cut.WriteString(around(value.Text, value.at, room))
		end = value.Start + len(value.Text)
	}
	return cut.String() + text[end:]
}

// around returns width bytes of a value, of which a third stand before the byte at.
func around(value string, at, width int) string {
	start := max(at-1-width/3, 0)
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
