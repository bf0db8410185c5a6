package runner

import (
	"strings"

	"github.com/pith/pith/pipeline"
)

// NewBrief starts a record at line without copying any text, for one that will
// be emitted within a few lines.
func NewBrief(line *pipeline.Line, role pipeline.Role, level pipeline.Level, text string) *pipeline.Record {
	both := &struct {
		record pipeline.Record
		body   pipeline.Body
	}{}
	record := &both.record
	record.Role = role
	record.Level = level
	record.Text = text
	record.Cover(line)
	record.Body = &both.body
	both.body.Heading = pipeline.Quote{Text: line.Text, Line: line.Number}
	return record
}

// Names makes the names of tests that are not kept for long: many share a buffer.
type Names struct{ buffer strings.Builder }

// Of is [Path.Name] without an allocation for each name.
func (n *Names) Of(path *Path, title string) string {
	const bufferSize = 16 << 10
	if len(path.joined) > 0 {
		if size := len(path.joined) + len(title); n.buffer.Cap()-n.buffer.Len() < size {
			n.buffer.Reset()
			n.buffer.Grow(max(size, bufferSize))
		}
		start := n.buffer.Len()
		n.buffer.Write(path.joined)
		n.buffer.WriteString(title)
		title = n.buffer.String()[start:]
	}
	return pipeline.Clip(title, pipeline.MaxText)
}
