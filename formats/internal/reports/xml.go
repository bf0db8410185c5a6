package reports

import (
	"html"
	"strings"

	"github.com/pith/pith/formats/scan"
)

const (
	// maxAttribute is kept of an attribute's value, and maxTag of all of them.
	maxAttribute = 16 << 10
	maxTag       = 256 << 10
	// longestOpener tells what a "<" starts.
	longestOpener = len("<![CDATA[")
)

// An xmlKind is a sort of XML token.
type xmlKind uint8

const (
	xmlNothing xmlKind = iota
	// xmlText still has its entities, and xmlData is from a CDATA section.
	xmlText
	xmlData
	// xmlTag is a tag without its angle brackets.
	xmlTag
)

// An xmlScanner splits XML into text and tags as its lines arrive.
//
// encoding/xml takes four times as long as gzip -1, holds every text whole, and
// stops at the control characters and stray ampersands that test runners write.
type xmlScanner struct {
	text string
	// at is how much of text has been read, and start is where the last token began.
	at, start int
	// more says that the line goes on, and pending is the end of the piece before.
	more    bool
	pending string

	// until ends the comment, declaration or CDATA section that is open.
	until string
	// inTag says that a tag is open, of which tag has the earlier lines, and
	// quote ends the value that is open in it. That has valueSize bytes so far.
	inTag     bool
	tag       []byte
	quote     byte
	valueSize int
	// shift is the length of what stands in text before the line's own.
	shift int
}

func (x *xmlScanner) feed(text string, more bool) {
	x.text = x.pending + text
	x.at = 0
	x.more = more
	x.shift = len(x.pending)
	x.pending = ""
}

// inMarkup reports whether the next line starts within a tag, comment or section.
func (x *xmlScanner) inMarkup() bool { return x.inTag || x.until != "" }

// offset turns a position in the scanner's text into one in the line's.
func (x *xmlScanner) offset(at int) int { return at - x.shift }

// done reports whether the line has been read.
func (x *xmlScanner) done() bool { return x.at == len(x.text) }

// next returns the next token, which is xmlNothing for what is skipped or unfinished.
func (x *xmlScanner) next() (xmlKind, string) {
	rest := x.text[x.at:]
	x.start = x.at
	switch {
	case x.inTag:
		return x.readTag()
	case x.until != "":
		return x.readSection(rest)
	case rest[0] != '<':
		size := strings.IndexByte(rest, '<')
		if size < 0 {
			size = len(rest)
		}
		x.at += size
		return xmlText, rest[:size]
	case x.more && len(rest) < longestOpener && !strings.Contains(rest, ">"):
		x.pending = strings.Clone(rest)
		x.at = len(x.text)
	case scan.IsLetter(scan.At(rest, 1)) || scan.At(rest, 1) == '/' || scan.At(rest, 1) == '_':
		x.at++
		x.inTag = true
		x.tag = x.tag[:0]
		return x.readTag()
	case strings.HasPrefix(rest, "<![CDATA["):
		x.at += longestOpener
		x.until = "]]>"
	case strings.HasPrefix(rest, "<!--"):
		x.at += len("<!--")
		x.until = "-->"
	case scan.HasPrefix(rest, "<?xml", "<!DOCTYPE"):
		x.until = ">"
	default:
		x.at++
		return xmlText, "<"
	}
	return xmlNothing, ""
}

func (x *xmlScanner) readSection(rest string) (xmlKind, string) {
	kind := xmlNothing
	if x.until == "]]>" {
		kind = xmlData
	}
	inner, after, ended := strings.Cut(rest, x.until)
	x.at = len(x.text) - len(after)
	if ended {
		x.until = ""
	} else if x.more {
		end := max(len(inner)-len(x.until)+1, len(strings.TrimRight(inner, "]-")))
		x.pending = strings.Clone(inner[end:])
		inner = inner[:end]
	}
	return kind, inner
}

// readTag copies only a tag that goes on in another line or piece.
func (x *xmlScanner) readTag() (xmlKind, string) {
	text, from := x.text, x.at
	// The first quoted value may have begun earlier, and the last may go on.
	valueStart, at := from, from
	for ; at < len(text); at++ {
		if x.quote != 0 {
			size := strings.IndexByte(text[at:], x.quote)
			if size < 0 {
				break
			}
			at += size
			if valueStart == from && x.valueSize > maxAttribute {
				from = at
			}
			x.quote = 0
			x.valueSize = 0
		} else if c := text[at]; c == '"' || c == '\'' {
			x.quote = c
			valueStart = at + 1
		} else if c == '>' {
			x.at = at + 1
			x.inTag = false
			if len(x.tag) == 0 {
				return xmlTag, text[from:at]
			}
			return xmlTag, string(x.tag) + text[from:at]
		}
	}
	x.hold(text[from:], len(text)-valueStart)
	return xmlNothing, ""
}

// hold keeps the end of a line, whose last inValue bytes may be a value's.
func (x *xmlScanner) hold(rest string, inValue int) {
	x.at = len(x.text)
	if x.quote != 0 && x.valueSize > maxAttribute || len(x.tag) > maxTag+len(rest) {
		return
	}
	x.tag = append(x.tag, rest...)
	if !x.more {
		x.tag = append(x.tag, '\n')
	}
	if x.quote != 0 {
		x.valueSize += inValue + 1
	}
}

// A tag is a start tag, an end tag, or both.
type tag struct {
	name, attributes string
	starts, ends     bool
}

func parseTag(text string) tag {
	text, isEnd := strings.CutPrefix(text, "/")
	text, isEmpty := strings.CutSuffix(text, "/")
	end := scan.Skip(text, 0, func(c byte) bool { return c > ' ' })
	name := text[strings.IndexByte(text[:end], ':')+1 : end]
	return tag{name: name, attributes: text[end:], starts: !isEnd, ends: isEnd || isEmpty}
}

// each yields the attributes, whose values still have their entities.
func (t tag) each(yield func(name, value string) bool) {
	for rest := t.attributes; ; {
		name, after, _ := strings.Cut(rest, "=")
		after = strings.TrimSpace(after)
		if after == "" {
			return
		}
		var value string
		value, rest, _ = strings.Cut(after[1:], after[:1])
		if !yield(strings.TrimSpace(name), value) {
			return
		}
	}
}

// get returns the text of an attribute, or "".
func (t tag) get(wanted string) string {
	for name, value := range t.each {
		if name == wanted {
			return html.UnescapeString(value)
		}
	}
	return ""
}

// number returns the value of a numeric attribute, or 0.
func (t tag) number(wanted string) int {
	n, _, _ := scan.Number(t.get(wanted))
	return n
}
