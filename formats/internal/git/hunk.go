package git

import (
	"strings"

	"github.com/pith/pith/formats/scan"
)

// maxParents is how many parents of a merge a combined diff may have.
const maxParents = 16

// The signs of a line of a hunk.
const (
	unchanged = ' '
	added     = '+'
	removed   = '-'
	// ruler stands between the two halves of a hunk of plain diff.
	ruler = '='
)

// A hunk counts down the lines that its header announced. Only they tell
// "--- x", a removed "-- x", from the header of the next file.
type hunk struct {
	// old is the lines left of each parent, and result those of the new file.
	old     [maxParents]int
	parents int
	result  int
	// line is the number in the new file of the next line.
	line    int
	section string
	// isPlain is for the "3,4c3" of diff without -u, whose ruler may be due.
	isPlain, rulerDue bool
}

// open reads a header: "@@ -1,5 +1,6 @@ section", or with one more @ and range for each further parent.
func (h *hunk) open(text string) bool {
	marks := scan.Skip(text, 0, func(c byte) bool { return c == '@' })
	if marks == 0 {
		return h.openPlain(text)
	}
	if marks < 2 || marks > maxParents+1 {
		return false
	}
	var ok bool
	next, rest := hunk{parents: marks - 1}, text[marks:]
	for i := range next.parents {
		_, next.old[i], rest, ok = cutRange(rest, " -", 1)
		if !ok {
			return false
		}
	}
	next.line, next.result, rest, ok = cutRange(rest, " +", 1)
	if !ok || !strings.HasPrefix(rest, " @@") {
		return false
	}
	next.section = strings.TrimSpace(strings.TrimLeft(rest[1:], "@"))
	*h = next
	return true
}

// cutRange reads a prefix and "12" or "12,3". Second is the default for the 3.
func cutRange(text, prefix string, second int) (int, int, string, bool) {
	rest, hasPrefix := strings.CutPrefix(text, prefix)
	first, rest, ok := scan.Number(rest)
	if ok && scan.At(rest, 0) == ',' {
		second, rest, ok = scan.Number(rest[1:])
	}
	return first, second, rest, ok && hasPrefix
}

func (h *hunk) openPlain(text string) bool {
	oldFirst, oldLast, rest, ok := cutRange(text, "", 0)
	action := scan.At(rest, 0)
	isAction := action == 'a' || action == 'c' || action == 'd'
	if !ok || !isAction {
		return false
	}
	first, last, rest, ok := cutRange(rest[1:], "", 0)
	if !ok || rest != "" {
		return false
	}
	*h = hunk{parents: 1, line: first, isPlain: true, rulerDue: action == 'c'}
	if action != 'a' {
		h.old[0] = max(oldLast-oldFirst, 0) + 1
	}
	if action != 'd' {
		h.result = max(last-first, 0) + 1
	}
	return true
}

func (h *hunk) isDone() bool {
	left := h.result
	for _, count := range h.old[:h.parents] {
		left += count
	}
	return left == 0
}

// take counts a line, and returns its sign and what follows its marks. The sign
// is 0 if the hunk has no room for such a line.
func (h *hunk) take(text string) (sign byte, content string) {
	if h.isPlain {
		return h.takePlain(text)
	}
	// Mail and CI systems trim the marks off an empty line.
	marks := text[:min(len(text), h.parents)]
	sign = unchanged
	for i := range len(marks) {
		if mark := marks[i]; mark != unchanged {
			isSign := mark == added || mark == removed
			contradicts := sign != unchanged && sign != mark
			if !isSign || contradicts {
				return 0, ""
			}
			sign = mark
		}
	}
	if sign != removed && h.result == 0 {
		return 0, ""
	}
	// A parent has a removed line where it is marked, and another where it is not.
	inParent := func(i int) bool { return (i < len(marks) && marks[i] != unchanged) == (sign == removed) }
	for i := range h.parents {
		if inParent(i) && h.old[i] == 0 {
			return 0, ""
		}
	}
	for i := range h.parents {
		if inParent(i) {
			h.old[i]--
		}
	}
	if sign != removed {
		h.result--
		h.line++
	}
	return sign, text[len(marks):]
}

func (h *hunk) takePlain(text string) (sign byte, content string) {
	content = text[min(len(text), len("< ")):]
	switch mark := scan.At(text, 0); {
	case h.old[0] == 0 && h.rulerDue && text == "---":
		h.rulerDue = false
		return ruler, ""
	case len(text) > 1 && text[1] != ' ' && text[1] != '\t':
	case mark == '<' && h.old[0] > 0:
		h.old[0]--
		return removed, content
	case mark == '>' && h.old[0] == 0 && h.result > 0:
		h.result--
		h.line++
		return added, content
	}
	return 0, ""
}
