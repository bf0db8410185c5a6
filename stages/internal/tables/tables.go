// Package tables finds a header with aligned rows below it, as kubectl, docker,
// ps and df print, and picks the rows that are unlike the rest.
package tables

import (
	"strings"

	"github.com/pith/pith/pipeline"
)

const (
	// minRows is the size below which a table has no usual row to compare with.
	minRows = 8
	// maxTables is more than a report has room for.
	maxTables = 16
	// A header stands among the first earlyLines, or after a blank line or a
	// command. No other line is tried, so that a plain log costs nothing.
	earlyLines = 20
	// maxRow is how much of a row is read and kept. It leaves room to redact what a report cuts.
	maxRow = 2 * pipeline.MaxText
)

// A Reader reads the lines of each batch.
type Reader struct {
	rewrite func(string) string
	// keptRows is how many rows of one sort a report could show.
	keptRows   int
	tables     []pipeline.Table
	open       *table
	afterBreak bool
	// heading is the line before the current file's first.
	heading int
}

// New returns a reader that passes all the text that it returns through rewrite.
func New(keptRows int, rewrite func(string) string) *Reader {
	return &Reader{keptRows: keptRows, rewrite: rewrite}
}

// Add reads the lines of a batch.
func (r *Reader) Add(lines []pipeline.Line) {
	for i := range lines {
		line := &lines[i]
		if line.Continued {
			continue
		}
		if line.Mark == pipeline.FileStart {
			r.close()
			r.heading = line.Number
		} else if r.open != nil || r.afterBreak || line.Number <= r.heading+earlyLines {
			r.read(line)
		}
		r.afterBreak = line.Text == "" || line.Mark != pipeline.NoMark || line.Text[0] == '$' || line.Text[0] == '+'
	}
}

func (r *Reader) read(line *pipeline.Line) {
	text := line.Text[:min(len(line.Text), maxRow)]
	if r.open != nil && r.open.add(text, line.Number) {
		return
	}
	r.close()
	if len(r.tables) < maxTables && isHeader(text) {
		r.open = newTable(pipeline.Quote{Text: strings.Clone(text), Line: line.Number}, r.keptRows)
	}
}

func (r *Reader) close() {
	if r.open != nil && r.open.rows >= minRows {
		r.tables = append(r.tables, r.open.finish(r.rewrite))
	}
	r.open = nil
}

// Finish returns the tables.
func (r *Reader) Finish() []pipeline.Table {
	r.close()
	return r.tables
}
