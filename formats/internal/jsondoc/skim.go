package jsondoc

import (
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/jsonscan"
)

// skimDepth is how deep an element is skimmed. It bounds how often the same
// bytes can be tried in vain.
const skimDepth = 6

// skim passes over the next elements of a long array for as long as they are
// just like earlier ones. That is nearly all of a large document, and matching
// it against the schema takes a third of the work of reading its tokens.
func (r *Reader) skim(array *frame) {
	text, at := r.scanner.Rest(), 0
	for scan.At(text, at) == ',' {
		end := array.field.element().skim(text, afterMark(text, at), skimDepth)
		if end == 0 {
			break
		}
		at = end
		array.count++
	}
	r.scanner.Skip(at)
}

// afterMark passes over a bracket, comma or colon, and a space after it.
func afterMark(text string, at int) int {
	if scan.At(text, at+1) == ' ' {
		return at + 2
	}
	return at + 1
}

// skim counts the value at text[at] and returns its end, or returns 0 if there
// is anything at all to say about it. Its start may then be counted twice.
func (f *field) skim(text string, at, depth int) int {
	kind, end := jsonscan.PlainScalar(text, at)
	if end > 0 {
		return f.endIfKnown(kind, text[at:end], end)
	}
	first := scan.At(text, at)
	if first != '{' && first != '[' || depth == 0 {
		return 0
	}
	isObject, last := first == '{', first+('}'-'{')
	count, member := 0, f.first
	for at++; scan.At(text, at) != last; count++ {
		if count > 0 {
			if scan.At(text, at) != ',' {
				return 0
			}
			at = afterMark(text, at)
		}
		child := f.elements
		if isObject {
			child = member
			at = member.afterKey(text, at)
		}
		if child == nil || at == 0 {
			return 0
		}
		at = child.skim(text, at, depth-1)
		member = child.next
		if at == 0 {
			return 0
		}
	}
	kind = jsonscan.Array
	if isObject {
		kind = jsonscan.Object
	}
	return f.endIfKnown(kind, shapeOf(isObject, count), at+1)
}

// afterKey returns where the member's value starts, or 0 if another key is
// there, or it may be an error.
func (f *field) afterKey(text string, at int) int {
	if f == nil {
		return 0
	}
	colon := at + len(f.key)
	if scan.At(text, colon) != ':' || text[at:colon] != f.key {
		return 0
	}
	at = afterMark(text, colon)
	if f.topic == aboutErrors && !scan.HasPrefix(text[at:], "null", "false", "[]", "{}", `""`) {
		return 0
	}
	return at
}

func (f *field) endIfKnown(kind jsonscan.Kind, text string, end int) int {
	sort := &f.kinds[kind]
	exact := sort
	if f.tellsApart(kind, text) {
		exact = f.find(kind, text)
	}
	if exact == nil || exact.count < examples {
		return 0
	}
	f.total++
	sort.count++
	if exact != sort {
		exact.count++
	}
	return end
}
