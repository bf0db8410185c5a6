package git

import (
	"cmp"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	markerSize = len("<<<<<<<")
	// clueLines of each side of a conflict are shown before the rest of any.
	clueLines = 4
)

// A conflict is a merge conflict whose markers a diff adds.
type conflict struct {
	record *pipeline.Record
	// sideLines counts the lines since the last marker.
	sideLines int
}

// isMarker reports whether content opens or closes a conflict. A lone "======="
// is more likely a heading's underline.
func isMarker(content string) bool {
	return (len(content) == markerSize || scan.At(content, markerSize) == ' ') && scan.HasPrefix(content, "<<<<<<<", ">>>>>>>")
}

// readConflict reports whether the line, the given one of the new file, is part of a conflict.
func (c *changes) readConflict(line *pipeline.Line, changed hunkLine, number int) bool {
	if changed.sign == removed {
		return false
	}
	content := changed.content
	marks := isMarker(content)
	if marks && content[0] == '<' {
		c.endConflict()
	}
	if c.conflict == nil {
		c.endBlock()
		c.draft.before = ""
		c.file.conflicts++
		c.conflict = &conflict{record: pipeline.NewRecord(pipeline.Entry, pipeline.Error, "conflict markers")}
		c.conflict.record.Place = pipeline.Place{File: pipeline.Copy(cmp.Or(c.file.path, unnamed)), Line: number}
	}
	weight := pipeline.Context
	c.conflict.sideLines++
	switch {
	case marks, content == "=======", strings.HasPrefix(content, "|||||||"):
		weight = pipeline.Cause
		c.conflict.sideLines = 0
	case c.conflict.sideLines == 1:
		weight = pipeline.Cause
	case c.conflict.sideLines <= clueLines:
		weight = pipeline.Clue
	}
	c.conflict.record.Cover(line)
	c.conflict.record.Detail.Add(pipeline.Quote{Text: content, Line: line.Number, Weight: weight})
	if marks && content[0] == '>' {
		c.endConflict()
	}
	return true
}

func (c *changes) endConflict() {
	if c.conflict != nil {
		c.out.Emit(c.conflict.record)
		c.conflict = nil
	}
}
