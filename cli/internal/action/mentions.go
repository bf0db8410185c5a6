package action

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// A mention is a place as a tool spelled it.
type mention struct {
	pipeline.Place
	// context is text that may name the file's folders: a frame's class.
	context string
}

// mentionsIn returns the places that a line names, outside libraries.
func mentionsIn(text string) (mentions []mention) {
	if trace.IsLibraryPath(text) {
		return nil
	}
	// Python, .NET and PHP spell a line's number out.
	if _, frame, ok := strings.Cut(text, `File "`); ok {
		file, rest, _ := strings.Cut(frame, `", line `)
		if line, _, ok := scan.Number(rest); ok && file != "" {
			return []mention{{Place: pipeline.Place{File: file, Line: line}}}
		}
	}
	text = strings.NewReplacer(":line ", ":", " on line ", ":", "file://", "").Replace(text)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\"'`<>", r) }) {
		if m, ok := mentionOf(strings.TrimLeft(word, "([")); ok {
			mentions = append(mentions, m)
		}
	}
	return mentions
}

// mentionOf reads a.c:3:7, a.ts(3,7) and shop.Cart.add(Cart.java:3).
func mentionOf(word string) (m mention, ok bool) {
	before, inside, _ := scan.CutLast(word, "(")
	if line, rest, ok := scan.Number(inside); ok && scan.IsFile(before) && scan.HasPrefix(rest, ",", ")") {
		return mention{Place: pipeline.Place{File: before, Line: line}}, true
	}
	// Parentheses that close before the line's number belong to a folder's name.
	if file, _, _ := strings.Cut(inside, ":"); inside != "" && !strings.Contains(file, ")") {
		m.context = before
		word = inside
	}
	m.Place, _, ok = scan.Place(word)
	return m, ok
}
