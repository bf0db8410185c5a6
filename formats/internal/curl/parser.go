package curl

import (
	"slices"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/pipeline"
)

// maxUnechoed is above the length of any redirect chain that curl follows.
const maxUnechoed = 64

// A phase is the part of an exchange that comes next.
type phase uint8

const (
	beforeResponse phase = iota
	inHeaders
	inBody
	afterBody
)

type parser struct {
	out      *formats.Output
	exchange *exchange
	phase    phase
	verbose  bool
	tally    tally

	// With both -v and -i a response's head is printed twice. Unechoed are the
	// status lines seen once, and echoing says that a second copy is under way.
	unechoed []string
	echoing  bool
	// troubles are the notes since the last response that speak of a failure.
	troubles *pipeline.Record
}

func (p *parser) Read(line *pipeline.Line) formats.Verdict {
	if p.exchange == nil {
		p.exchange = p.exchange.after(line, p.out.Budget)
	}
	verdict := p.read(line)
	if verdict != formats.Leave {
		p.exchange.lines.Last = line.Number
	}
	return verdict
}

func (p *parser) read(line *pipeline.Line) formats.Verdict {
	if p.phase == inBody && p.exchange.body.inJSON() {
		return p.readJSON(line, 0)
	}
	from := scan.MeterWidth(line.Text)
	switch text := line.Text[from:]; {
	case !line.Continued && p.readHead(line, from):
	case p.isBody(text):
		p.phase = inBody // Some runners drop the blank line before it.
		if body := &p.exchange.body; !body.begun() && body.isJSON(text) {
			body.json = p.tally.readerFor(p.exchange, p.out)
			return p.readJSON(line, from)
		}
		return p.readText(line, from)
	case line.Blank():
	case p.troubles != nil:
		return formats.Pass // A note of several lines.
	default:
		return formats.Leave
	}
	return formats.Take
}

// readHead reads a line from the given place on, if that is curl's own or a
// part of a response's head.
func (p *parser) readHead(line *pipeline.Line, from int) bool {
	from += scan.MeterWidth(line.Text[from:])
	switch text := line.Text[from:]; {
	case text == "" && from > 0 || isMeterTitle(text):
	case isCurlError(text):
		p.fail(line, from)
	case p.isTrace(text):
		p.trace(line, from)
	case p.echoing && (text == "" || isHeader(text)):
		p.echoing = text != ""
	case statusCode(text) != 0 && (p.phase != inBody || p.exchange.body.mayEnd(0)):
		p.status(line, from, false)
	case p.phase == inHeaders && isHeader(text):
		p.exchange.header(text)
	case p.phase == inHeaders && text == "":
		p.phase = inBody
	default:
		return false
	}
	return true
}

func (p *parser) status(line *pipeline.Line, from int, traced bool) {
	const firstError = 400
	text := strings.TrimSpace(line.Text[from:])
	if at := slices.Index(p.unechoed, text); !traced && at >= 0 {
		p.unechoed = p.unechoed[at+1:]
		p.echoing = true
		return
	}
	if traced && len(p.unechoed) < maxUnechoed {
		p.unechoed = append(p.unechoed, pipeline.Copy(text))
	}
	if p.exchange.code != 0 || p.exchange.body.begun() {
		p.next(line)
	}
	// One address may refuse before another answers.
	p.exchange.status(text)
	p.phase = inHeaders
	p.troubles = nil
	p.exchange.failed = p.exchange.code >= firstError
	p.tally.admit(p.exchange, p.out.Budget)
	if p.exchange.failed {
		record := pipeline.NewRecord(pipeline.Entry, pipeline.Error, text)
		record.Note = p.exchange.target
		if traced {
			from -= len("< ")
		}
		formats.ExtentAt(line, from).Cover(record, line, len(line.Text))
		p.out.Emit(record)
	}
}

// readJSON reads a line of a JSON body, and then what ran into it.
func (p *parser) readJSON(line *pipeline.Line, from int) formats.Verdict {
	json, to := p.exchange.body.json, len(line.Text)
	p.exchange.lines.Last = line.Number
	if line.Ended {
		to = from + jsonscan.AsideAt(line.Text[from:])
	}
	stop := json.Read(line, from, to)
	if json.Done() || json.Broken() {
		p.phase = afterBody
	}
	if json.Broken() {
		// The body may have stopped short, with the next exchange behind it.
		at := from + statusAt(line.Text[from:])
		isHead := p.readHead(line, from)
		if !isHead && at < len(line.Text) {
			isHead = p.readHead(line, at)
		}
		if !isHead {
			return formats.Pass
		}
		p.out.CutOff()
		return formats.Take
	}
	stop += scan.Indent(line.Text[stop:to])
	if stop < len(line.Text) && !p.readHead(line, stop) {
		p.out.EmitPart(line, stop, len(line.Text))
	}
	return formats.Take
}

// isBody reports whether text, which is no part of the head, belongs to a body.
func (p *parser) isBody(text string) bool {
	if p.phase == beforeResponse {
		return startsJSON(text)
	}
	return p.phase == inHeaders || p.phase == inBody
}

// readText leaves a body that is not JSON to the log, and only quotes its start.
func (p *parser) readText(line *pipeline.Line, from int) formats.Verdict {
	body, text := &p.exchange.body, line.Text[from:]
	at := statusAt(text)
	startsNextResponse := at > 0 && body.mayEnd(at)
	isInSentence := startsNextResponse && body.length < 0 && text[at-1] == ' '
	if !startsNextResponse || isInSentence {
		at = len(text)
	}
	if note := strings.LastIndex(text, "* "); p.verbose && note > 0 && isBodyNote(text[note:]) {
		at = note
	} else if failure := strings.LastIndex(text, "curl: ("); failure > 0 && text[failure-1] != ' ' && isCurlError(text[failure:]) {
		at = failure
	}
	p.exchange.lines.Last = line.Number
	body.add(text[:at], line.Number)
	if at < len(text) {
		p.out.EmitPart(line, from, from+at)
		p.readHead(line, from+at)
		return formats.Take
	}
	if body.isComplete() {
		p.phase = afterBody
	}
	return formats.Pass
}

// next starts another exchange, unless this one has nothing yet.
func (p *parser) next(line *pipeline.Line) {
	if p.phase != beforeResponse || p.exchange.target != "" {
		p.finish()
		p.exchange = p.exchange.after(line, p.out.Budget)
		p.phase = beforeResponse
	}
}

func (p *parser) finish() {
	p.out.Emit(p.troubles)
	p.troubles = nil
	p.tally.add(p.out, p.exchange)
}

func (p *parser) Close() {
	if p.exchange != nil {
		p.finish()
		p.tally.close(p.out)
	}
}
