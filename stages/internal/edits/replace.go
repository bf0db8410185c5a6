package edits

import (
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/formats/scan"
)

// A replacement is the change to one text of a record.
type replacement struct {
	before, after string
	// removed and added are the words in which the two differ. A line may hold
	// only those, since formats decode and rearrange what they read.
	removed, added string
	// line is the number of the line that the text came from, or 0.
	line int
}

func newReplacement(before, after string, line int) replacement {
	shorter := min(len(before), len(after))
	start := scan.SkipBack(before, scan.CommonPrefix(before, after), isWordByte)
	tail := 0
	for tail < shorter-start && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	tail = len(before) - scan.Skip(before, len(before)-tail, isWordByte)
	return replacement{
		before: before, after: after, line: line,
		removed: before[start : len(before)-tail], added: after[start : len(after)-tail],
	}
}

func isWordByte(c byte) bool { return scan.IsAlnum(c) || c >= utf8.RuneSelf }

// Apply returns the text of a line that the record covers, as the edit leaves it.
func (e *Edit) Apply(text string, number int) string {
	if e.Removed {
		return ""
	}
	original := text
	for _, r := range e.replacements {
		isSource := r.line != 0 && r.line == number
		switch {
		case r.after == "" && r.line != 0 && !isSource:
			// Dropping one line of detail says nothing about the others.
		case strings.Contains(text, r.before):
			text = strings.ReplaceAll(text, r.before, r.after)
		case r.removed != "" && strings.Contains(text, r.removed):
			text = strings.ReplaceAll(text, r.removed, r.added)
		case isSource && text == original:
			// The line spells the text in another way, and must not give it away.
			text = r.after
		}
	}
	return text
}
