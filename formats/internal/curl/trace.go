package curl

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// maxTroubles is how many notes explain one error.
const maxTroubles = 6

// isTrace reports whether text is a line of curl -v, and not of the body.
func (p *parser) isTrace(text string) bool {
	mark := scan.At(text, 0)
	switch {
	case strings.IndexByte("*<>{}", mark) < 0, len(text) > 1 && text[1] != ' ':
		return false
	case mark == '{' || mark == '}':
		return isDataNote(text)
	case p.phase == beforeResponse, p.verbose && p.phase != inBody:
		return true
	case p.verbose && !p.exchange.body.begun() && mark != '*':
		return true
	}
	rest := text[min(len(text), len("* ")):]
	switch mark {
	case '>':
		return isRequest(rest)
	case '<':
		return statusCode(rest) != 0
	}
	return isBodyNote(text)
}

func (p *parser) trace(line *pipeline.Line, from int) {
	p.verbose = true
	text := line.Text[from:]
	switch rest := text[min(len(text), len("* ")):]; {
	case text[0] == '*':
		p.note(line, from)
	case text[0] == '>' && isRequest(rest):
		p.next(line)
		p.exchange.request(rest)
	case text[0] == '>' && rest != "":
		p.exchange.requestHeader(rest)
	case text[0] != '<':
	case statusCode(rest) != 0:
		p.status(line, from+len("< "), true)
	case rest != "":
		p.exchange.header(rest)
	case p.phase == inHeaders:
		p.phase = inBody
	}
}

// note keeps a line of curl's own if it says that something went wrong.
func (p *parser) note(line *pipeline.Line, from int) {
	text := scan.Unindent(line.Text[from+len("*"):])
	if isFirstNote(line.Text[from:]) && p.phase != beforeResponse {
		p.next(line)
	}
	if !isTrouble(text) {
		return
	}
	if p.troubles == nil {
		p.troubles = pipeline.NewRecord(pipeline.Entry, pipeline.Error, text)
	}
	formats.ExtentAt(line, from).Cover(p.troubles, line, len(line.Text))
	if len(p.troubles.Detail.Quotes) < maxTroubles {
		p.troubles.Detail.Add(pipeline.Quote{Text: text, Line: line.Number, Weight: pipeline.Clue})
	}
}

// isTrouble goes by curl's wording, since its notes also quote URLs and headers.
func isTrouble(note string) bool {
	switch {
	case strings.HasPrefix(note, "connect to "):
		return strings.Contains(note, " failed: ")
	case strings.HasPrefix(note, "OpenSSL"):
		return scan.Contains(note, "error", "SSL_ERROR")
	}
	return scan.HasPrefix(note, "Failed ", "Could not ", "Couldn't resolve", "Recv failure", "Send failure", "Empty reply", "transfer closed",
		"end of response with", "SSL certificate problem", "SSL: ", "TLS connect error", "Maximum (", "Immediate connect fail",
		"Operation timed out", "Connection timed out", "Resolving timed out", "server certificate verification failed")
}

// fail emits curl's own verdict, which the notes before it explain.
func (p *parser) fail(line *pipeline.Line, from int) {
	record := pipeline.NewRecord(pipeline.Entry, pipeline.Error, line.Text[from:])
	if troubles := p.troubles; troubles != nil {
		troubles.Detail.Quotes = slices.DeleteFunc(troubles.Detail.Quotes, func(q pipeline.Quote) bool { return strings.HasSuffix(record.Text, q.Text) })
		record.Absorb(troubles)
	}
	formats.ExtentAt(line, from).Cover(record, line, len(line.Text))
	record.Heading = pipeline.Quote{Text: record.Text, Line: line.Number}
	p.troubles = nil
	p.out.Emit(record)
}
