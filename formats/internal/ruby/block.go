package ruby

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// A block is what RSpec says of one failure or error. Each of its parts is
// given as the source, the user's frames, and the message.
type block struct {
	record *pipeline.Record
	// margin is the indentation of the heading. An error outside of examples has none.
	margin  int
	message scan.Message
	frames  trace.Folder
	// traced says that a backtrace has come, and inSource that the failing statement goes on.
	traced, inSource bool
	// inCause says that the part is about an earlier exception, whose frames are left out.
	inCause bool
	// cause is put before the next line of the message.
	cause string
	// source is the failing statement, until the frame that it stands in comes.
	source pipeline.Quote
}

func newBlock(record *pipeline.Record, line *pipeline.Line) *block {
	record.Cover(line)
	record.Announce(line)
	return &block{record: record, margin: scan.Indent(line.Text)}
}

// take adds line if it belongs to the block.
func (b *block) take(line *pipeline.Line) bool {
	text, indent := scan.Unindent(line.Text), scan.Indent(line.Text)
	switch {
	case text == "":
		b.inSource = false
	case b.endsAt(text, indent):
		return false
	default:
		b.add(line, text)
	}
	b.record.Cover(line)
	return true
}

func (b *block) endsAt(text string, indent int) bool {
	if b.margin > 0 || indent > 0 {
		return indent <= b.margin
	}
	followsBacktrace := b.traced && text[0] != '#'
	return followsBacktrace || isFinished(text) || isOutsideError(text) || text == "No examples found."
}

func (b *block) add(line *pipeline.Line, text string) {
	quote := pipeline.Quote{Text: text, Line: line.Number, Weight: pipeline.Clue}
	comment, isComment := strings.CutPrefix(text, "# ")
	switch {
	case isComment && isFrame(comment):
		b.addFrame(scan.Unindent(comment), line.Number)
	case isComment && comment == "--- Caused by: ---":
		b.nextPart()
		b.cause = "Caused by: "
		b.inCause = true
	case isComment && b.traced:
		b.say(comment, line.Number)
	case strings.HasPrefix(text, "Failure/Error:") || isSubheading(text):
		b.nextPart()
		b.inSource = strings.HasSuffix(text, "Failure/Error:")
		switch {
		case b.inSource || strings.Contains(text, "Unable to find"):
		case isSubheading(text):
			b.record.Detail.Add(quote)
		default:
			b.source = quote
			b.source.Text = pipeline.Copy(text)
		}
	case text == b.statement():
		// Ruby's message quotes the statement again.
	case b.inSource && !trace.IsException(strings.ReplaceAll(text, "::", ".")) && !strings.HasPrefix(text, "expected"):
		quote.Weight = pipeline.Context
		b.record.Detail.Add(quote)
	case strings.HasPrefix(text, "(compared using "), scan.Shaped(text, "Got 9") && strings.Contains(text, " failure") && strings.HasSuffix(text, ":"):
	default:
		b.inSource = false
		b.say(line.Text, line.Number)
	}
}

func isFrame(text string) bool {
	_, rest, isPlace := scan.Place(scan.Unindent(text))
	return isPlace && rest == "" || strings.Contains(text, ":in ")
}

func (b *block) addFrame(text string, number int) {
	b.traced = true
	place, rest, _ := scan.Place(text)
	isLibrary := trace.IsLibraryPath(text) || strings.HasSuffix(place.File, "/rspec") || place.File == ""
	weight := b.frames.WeighFrame(text, isLibrary)
	if weight == pipeline.Noise || b.inCause {
		return
	}
	if strings.Contains(rest, "<top (required)>") {
		text = place.String()
	}
	if b.source.Text != "" {
		text += ": " + b.statement()
		b.source = pipeline.Quote{}
	}
	b.record.Detail.Add(pipeline.Quote{Text: text, Line: number, Weight: weight})
}

func (b *block) statement() string { return strings.TrimPrefix(b.source.Text, "Failure/Error: ") }

func (b *block) say(text string, number int) {
	if !scan.IsRuler(text) {
		b.message.Add(b.cause+text, number)
		b.cause = ""
	}
}

// isSubheading reads the "6.1) " of an aggregated failure.
func isSubheading(text string) bool {
	label, _, ok := strings.Cut(text, ") ")
	major, minor, _ := strings.Cut(label, ".")
	return ok && scan.All(major, scan.IsDigit) && scan.IsDigit(scan.At(minor, 0))
}

func (b *block) nextPart() {
	b.record.Detail.Add(b.source)
	b.source = pipeline.Quote{}
	b.message.MoveTo(&b.record.Detail)
	b.frames = trace.Folder{}
	b.inCause = false
}

func (b *block) finish() {
	b.nextPart()
	testrun.Shorten(&b.record.Detail)
}
