package reports

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// peekXML shows judge the tags at the start of a document until it knows.
func peekXML(line *pipeline.Line, ahead iter.Seq[string], judge func(tag) (opens, known bool)) (opens bool) {
	var scanner xmlScanner
	known := false
	decides := func(text string) bool {
		scanner.feed(text, false)
		for !known && !scanner.done() {
			kind, token := scanner.next()
			switch kind {
			case xmlText:
				known = strings.TrimSpace(token) != ""
			case xmlTag:
				opens, known = judge(parseTag(token))
			}
		}
		return known
	}
	if !decides(line.Text) {
		formats.Ahead(ahead).Any(decides)
	}
	return opens && !scan.IsExample(line, ahead)
}

// An xmlReport reads the tags of one kind of report.
type xmlReport interface {
	readTag(tag tag, line *pipeline.Line)
}

// An xmlParser is the parser of a test report in XML.
type xmlParser struct {
	tally
	report  xmlReport
	scanner xmlScanner
	// depth counts the open suites, the root among them.
	depth int
	begun bool
	// tagAt is where the last tag began.
	tagAt formats.Extent

	test testCase
	// last is the last line that ended within a test.
	last pipeline.Line
	// inner is the element whose text is being read, if any.
	inner string
}

func newXMLParser(out *formats.Output) *xmlParser { return &xmlParser{tally: newTally(out)} }

func (p *xmlParser) Read(line *pipeline.Line) formats.Verdict {
	scanner := &p.scanner
	if text := scan.Unindent(line.Text); !line.Continued && !scanner.inMarkup() {
		if p.begun && p.depth > 0 && strings.HasPrefix(text, "<?xml ") {
			return formats.Leave // The report stopped short, and another begins.
		}
		if p.inner == "" && text != "" && text[0] != '<' {
			return formats.Pass
		}
	}
	scanner.feed(line.Text, line.Unfinished)
	for !scanner.done() {
		wasInTag := scanner.inTag
		kind, token := scanner.next()
		if !wasInTag && (kind == xmlTag || scanner.inTag) {
			p.tagAt = formats.ExtentAt(line, scanner.offset(scanner.start))
		}
		switch {
		case kind == xmlTag:
			p.readTag(parseTag(token), line)
		case kind == xmlText && p.begun && p.depth == 0 && strings.TrimSpace(token) != "":
			p.out.EmitPart(line, max(scanner.offset(scanner.start), 0), len(line.Text))
			return formats.TakeLast
		case kind != xmlNothing && p.test.open:
			p.test.failure.write(token, kind == xmlText)
		}
	}
	if p.test.open {
		p.last = *line
		if !line.Unfinished {
			p.test.failure.endLine()
		}
	}
	if p.begun && p.depth == 0 && !line.Unfinished && !scanner.inMarkup() {
		return formats.TakeLast
	}
	return formats.Take
}

func (p *xmlParser) readTag(tag tag, line *pipeline.Line) {
	// Markup within a message or an output is no part of the report.
	if p.inner == "" || tag.name == p.inner && !tag.starts {
		p.report.readTag(tag, line)
	}
}

func (p *xmlParser) descend() {
	p.begun = true
	p.depth++
}

// ascend ends a suite, and with the root the report.
func (p *xmlParser) ascend(line *pipeline.Line) {
	if p.depth == 0 {
		return
	}
	p.depth--
	if p.depth == 0 {
		p.end(p.tagAt, line, p.position())
	}
}

func (p *xmlParser) beginText(tag tag) { p.inner = strings.Clone(tag.name) }

func (p *xmlParser) endText() {
	p.inner = ""
	p.test.failure.endPart()
}

// readText reads a tag of an element whose text is the given part of the open test.
func (p *xmlParser) readText(tag tag, part part) {
	if tag.ends {
		p.endText()
		return
	}
	p.beginText(tag)
	if p.test.open {
		p.test.failure.begin(part)
	}
}

// endTest emits the open test, if there is one.
func (p *xmlParser) endTest(line *pipeline.Line) {
	if p.test.open {
		p.emit(&p.test, line, p.position())
	}
}

// position is how far the line has been read.
func (p *xmlParser) position() int { return max(p.scanner.offset(p.scanner.at), 0) }

// Close keeps a failure that was cut off. Any other test may yet have failed.
func (p *xmlParser) Close() {
	if p.test.level == pipeline.Fail {
		p.endTest(&p.last)
	}
	if !p.begun || p.depth > 0 {
		p.out.CutOff()
	}
}
