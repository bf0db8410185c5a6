// Package tsc reads the TypeScript compiler's diagnostics.
package tsc

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/internal/js/internal/runner"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	firstRound    = "Starting compilation in watch mode..."
	nextRound     = "File change detected. Starting incremental compilation..."
	projectsTitle = "Projects in this build:"
)

// Format reads tsc.
var Format = &formats.Format{
	Name:   "tsc",
	Title:  "tsc output",
	Family: pipeline.Build,
	About:  "The TypeScript compiler, plain and pretty, in build mode, and the last compilation of watch mode",
	Signs: []formats.Sign{
		{Contains: "): error TS"}, {Place: true}, {Prefix: "error TS"},
		{Suffix: firstRound}, {Suffix: nextRound}, {Suffix: projectsTitle},
	},
	Opens: func(line *pipeline.Line, _ iter.Seq[string]) bool {
		_, isDiagnostic := parseDiagnostic(line.Text)
		_, isStatus := cutTime(line.Text)
		return isDiagnostic || isStatus && scan.Contains(line.Text, firstRound, nextRound, projectsTitle)
	},
	New: func(out *formats.Output) formats.Parser { return &parser{out: out} },
}

type diagnostic struct {
	place   pipeline.Place
	message string
	level   pipeline.Level
	pretty  bool
}

// parseDiagnostic reads "a.ts(9,7): error TS2322: …", "a.ts:9:7 - error TS2322: …"
// and, for the configuration's errors, the message alone.
func parseDiagnostic(text string) (d diagnostic, ok bool) {
	at := strings.Index(text, " TS")
	if at < 0 || scan.Indent(text) > 0 {
		return d, false
	}
	if _, rest, coded := scan.Number(text[at+len(" TS"):]); !coded || !strings.HasPrefix(rest, ": ") {
		return d, false
	}
	start := scan.SkipBack(text, at, scan.IsLower)
	switch text[start:at] {
	case "error":
		d.level = pipeline.Error
	case "warning":
		d.level = pipeline.Warn
	default:
		return d, false
	}
	d.message = text[start:]
	if where, plain := strings.CutSuffix(text[:start], "): "); plain {
		file, position, _ := scan.CutLast(where, "(")
		d.place.File = file
		d.place.Line, position, ok = scan.Number(position)
		d.place.Column = scan.Labelled(position, ",")
		return d, ok
	}
	d.place, text, d.pretty = scan.Place(text[:start])
	return d, start == 0 || d.pretty && text == " - "
}

// cutTime returns a status line without its "6:43:44 AM - " or "[6:43:44 AM] ".
func cutTime(text string) (status string, ok bool) {
	const maxTime = len("[12:00:00\u202fp.m.] - ")
	end := " - "
	if rest, bracketed := strings.CutPrefix(text, "["); bracketed {
		text = rest
		end = "] "
	}
	at := strings.Index(text[:min(len(text), maxTime)], end)
	if at < 0 || !startsWithTime(text) {
		return "", false
	}
	return text[at+len(end):], true
}

func startsWithTime(text string) bool {
	return scan.Shaped(text, "9:99:99") || scan.Shaped(text, "99:99:99") || scan.Shaped(text, "99.99.99")
}

type parser struct {
	out     *formats.Output
	pending *pipeline.Record
	// pretty says that code follows the pending message, and quoted that it has begun.
	pretty, quoted bool
	// related says that the lines are about another place, such as a declaration.
	related bool
	// errors counts those of the current compilation.
	errors int
	// inList says that indented lines name projects or files.
	inList              bool
	watching, compiling bool
}

func (p *parser) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	if d, ok := parseDiagnostic(text); ok {
		p.flush()
		p.pending = runner.NewBrief(line, pipeline.Diagnostic, d.level, d.message)
		p.pretty = d.pretty
		p.inList = false
		p.pending.Place = d.place
		if d.level == pipeline.Error {
			p.errors++
		}
		return formats.Take
	}
	if p.pending != nil && p.explain(line) {
		return formats.Take
	}
	p.flush()
	status, timed := cutTime(text)
	switch {
	case line.Blank():
		p.inList = false
	case p.inList && scan.Indent(text) > 0:
	case timed && p.readStatus(line, status), p.readCount(line, text):
	case text == "Errors  Files":
		p.inList = true
	case p.watching:
		return formats.Pass
	default:
		return formats.Leave
	}
	return formats.Take
}

// explain takes a line that belongs to the pending diagnostic.
func (p *parser) explain(line *pipeline.Line) bool {
	indent := scan.Indent(line.Text)
	text := line.Text[indent:]
	_, code, numbered := scan.Number(text)
	isCode := numbered && (code == "" || code[0] == ' ')
	quote := pipeline.Quote{Text: line.Text, Line: line.Number, Weight: pipeline.Context}
	switch {
	case !p.pretty && (indent < 2 || text == ""):
		return false
	case text == "" || strings.Trim(text, "~") == "" || text == "...":
		quote.Weight = pipeline.Noise
	case p.pretty && isCode:
		if !p.quoted {
			quote.Weight = pipeline.Clue
		} else if p.related {
			quote.Weight = pipeline.Noise
		}
		p.quoted = true
		quote.Text = "  " + text[:len(text)-len(code)] + " | " + scan.Unindent(code)
	case indent < 2:
		return false
	case p.quoted:
		_, rest, placed := scan.Place(text)
		if placed && (rest == "" || strings.HasPrefix(rest, " - ")) {
			p.related = true
		}
	default:
		quote.Weight = pipeline.Cause
	}
	p.pending.Cover(line)
	p.pending.Detail.Add(quote)
	return true
}

func (p *parser) readStatus(line *pipeline.Line, status string) bool {
	switch {
	case status == firstRound || status == nextRound:
		p.out.StartOver()
		p.watching = true
		p.compiling = true
		p.errors = 0
	case strings.HasPrefix(status, projectsTitle):
		p.inList = true
	default:
		return p.readCount(line, status) ||
			scan.HasPrefix(status, "Project '", "Building project '", "Updating ", "Skipping build of project '")
	}
	return true
}

// readCount reads "Found 3 errors in 2 files.", which is shown only if it
// counts more than were read.
func (p *parser) readCount(line *pipeline.Line, text string) bool {
	rest, found := strings.CutPrefix(text, "Found ")
	count, rest, ok := scan.Number(rest)
	if !found || !ok || !strings.HasPrefix(rest, " error") {
		return false
	}
	if count > p.errors {
		record := pipeline.NewRecord(pipeline.WrapUp, pipeline.Error, text)
		record.Cover(line)
		p.out.Emit(record)
	} else if count == 0 {
		p.out.EmitLine(line, pipeline.Entry, pipeline.Info)
	}
	p.compiling = false
	p.errors = 0
	return true
}

func (p *parser) flush() {
	p.out.Emit(p.pending)
	p.pending = nil
	p.quoted = false
	p.related = false
}

func (p *parser) Close() {
	p.flush()
	if p.compiling {
		p.out.CutOff()
	}
}
