// Package jsondoc outlines a JSON document.
package jsondoc

import (
	"errors"
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/pipeline"
)

// Formats returns the formats of this package.
func Formats() formats.Registry { return formats.Registry{document} }

var document = &formats.Format{
	Name:   "json",
	Title:  "JSON",
	Family: pipeline.Content,
	About:  "A JSON document of any size, as an outline that is valid JSON: first and unusual elements, every error field",
	Signs:  []formats.Sign{{Leading: true}},
	Opens:  opens,
	New:    func(out *formats.Output) formats.Parser { return &parser{out: out, reader: NewReader(out)} },
	Pieces: true,
	Data:   true,
}

const (
	// convincing is how much valid JSON makes a document, whatever comes next.
	convincing = 16 << 10
	// dominance is how many times larger a document is than the text around it.
	// Anything less is a part of a log.
	dominance = 4
	// A line ahead of nearlyAPiece bytes may be only the first piece of one.
	nearlyAPiece = pipeline.PieceSize / 2
)

// Starts reports whether text starts an object or an array.
func Starts(text string) bool { return scan.HasPrefix(scan.Unindent(text), "{", "[") }

// startsAnother reports whether a line adds to a series of documents, as
// `jq '.[]'` and `go list -json` print them.
func startsAnother(text string) bool {
	switch text {
	case "{", "[", "{}", "[]":
		return true
	}
	return len(text) > nearlyAPiece && Starts(text)
}

func opens(line *pipeline.Line, ahead iter.Seq[string]) bool {
	if !Starts(line.Text) {
		return false
	}
	var scanner jsonscan.Scanner
	read := func(text string, more bool) {
		scanner.Feed(text, more)
		for scanner.Next() {
			continue
		}
	}
	read(line.Text, !line.Ended)
	oneLine, after := scanner.Done() || line.Unfinished, len(strings.TrimSpace(scanner.Rest()))
	if oneLine && isLogEntry(line) {
		return false
	}
	for text := range ahead {
		switch {
		case scanner.Err != nil:
			return brokeLate(&scanner)
		case oneLine && Starts(text):
			return false // JSON lines.
		case line.Unfinished, len(text) > nearlyAPiece && !scanner.Done(), scanner.Done() && startsAnother(text):
			return true
		case !scanner.Done():
			read(text, false)
			after = len(strings.TrimSpace(scanner.Rest()))
		default:
			after += len(text)
			if int64(after*dominance) > scanner.Stop {
				return false
			}
		}
	}
	if scanner.Err != nil {
		return brokeLate(&scanner)
	}
	// A lone bracket at the end of the input is no document.
	return scanner.Stop > int64(scan.Indent(line.Text)+1) && int64(after*dominance) <= scanner.Stop || line.Unfinished
}

// brokeLate reports whether enough was JSON to be worth an outline.
func brokeLate(scanner *jsonscan.Scanner) bool {
	return scanner.Stop > convincing || errors.Is(scanner.Err, jsonscan.ErrTooDeep)
}

// isLogEntry reports whether a value on one line is better read as a log's.
func isLogEntry(line *pipeline.Line) bool {
	if len(line.Text) > pipeline.MaxText {
		return line.Span.Start*dominance > int64(len(line.Text))
	}
	return !line.IsFirst() || logs.Level(line.Text) >= pipeline.Warn && gjson.Get(line.Text, "level").Exists()
}

type parser struct {
	out    *formats.Output
	reader *Reader
}

func (p *parser) Read(line *pipeline.Line) formats.Verdict {
	if p.reader.Done() && !line.Continued && !line.Blank() && !startsAnother(line.Text) {
		return formats.Leave
	}
	for from := 0; from < len(line.Text); {
		if p.reader.Done() && !Starts(line.Text[from:]) {
			p.out.EmitPart(line, from, len(line.Text))
			break
		}
		from = p.reader.Read(line, from, len(line.Text))
		if p.reader.Broken() {
			return formats.Leave
		}
	}
	return formats.Take
}

func (p *parser) Close() { p.out.Outline(p.reader.Close()) }
