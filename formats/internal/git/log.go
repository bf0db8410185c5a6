package git

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// This file has the parser's methods for what git log and format-patch print around the patches.

func (p *diffParser) startCommit(line *pipeline.Line, text string, next state) formats.Verdict {
	if p.commit != nil && p.commit.hash == "" {
		return formats.Leave // Another command's, which opens a stretch of its own.
	}
	hash, rest, _ := cutHash(text)
	p.openCommit(hash, line.Number)
	p.state = next
	switch {
	case !p.commit.isKept:
	case next == inCommitHeader:
		p.commit.refs = pipeline.Copy(rest)
	case next == inSummary:
		p.commit.subject = pipeline.Copy(rest)
	}
	return formats.Take
}

// readInState takes the lines that only their place gives away.
func (p *diffParser) readInState(text string) bool {
	switch p.state {
	case inCommitHeader:
		if text == "" {
			p.state = inMessage
		}
		return text == "" || p.commit.readField(text) || text[0] == ' '
	case inMessage:
		rest, ok := strings.CutPrefix(text, messageIndent)
		if ok {
			p.commit.say(rest, p.messages)
		}
		startsNotes := p.afterBlank && strings.HasPrefix(text, "Notes") && strings.HasSuffix(text, ":")
		return ok || text == "---" || startsNotes
	case inMailHeader:
		p.readMailHeader(text)
		return true
	case inMailBody:
		if text == "---" {
			p.state = inSummary
		} else if _, form := parseSummary(text); form == histogram || text == "-- " {
			p.state = inSummary // A cover letter has no ruler.
			return false
		} else {
			p.commit.say(text, p.messages)
		}
		return true
	case inBinaryPatch:
		return text == "" || scan.HasPrefix(text, "literal ", "delta ") || isBase85Line(text)
	case inSignature:
		p.state = interrupted
		return scan.IsDigit(scan.At(text, 0))
	}
	return false
}

func (p *diffParser) readMailHeader(text string) {
	switch {
	case text == "":
		p.state = inMailBody
	case scan.Indent(text) == 0:
		p.inSubject = p.commit.readField(text) && strings.HasPrefix(text, "Subject: ")
	case p.inSubject:
		p.commit.continueSubject(text)
	}
}

func (p *diffParser) readSummary(line *pipeline.Line, text string) formats.Verdict {
	listed, form := parseSummary(text)
	inList := p.state == inSummary || p.state == inMessage
	followsMessage := p.afterBlank && p.state == inMessage
	followsName := inList && !p.afterBlank && p.commit.form == namesOnly
	expectsName := followsMessage || followsName
	if form == noSummary && expectsName && isFileName(text) {
		listed.path = unquote(text)
		form = namesOnly
	}
	total, isTotal := parseTotal(text)
	switch {
	case form == brief && (p.isNew() || p.commit.hash == ""):
		p.addSummary(listed, noSummary, line.Number)
	case form != noSummary && (inList || p.isNew()):
		if p.commit != nil && p.commit.form != noSummary && p.commit.form != form {
			p.forgetFiles()
		}
		p.addSummary(listed, form, line.Number)
	case isTotal && inList:
		p.commit.totals = total
		p.commit.form = max(p.commit.form, histogram)
	case isSummaryNote(text) && inList:
	case form == histogram:
		return formats.Leave
	default:
		return p.readForeign()
	}
	p.state = inSummary
	return formats.Take
}

// isBase85Line knows a line of a binary patch: a letter for the length, then groups of five characters.
func isBase85Line(text string) bool {
	return scan.IsLetter(text[0]) && len(text)%5 == 1 && !strings.Contains(text, " ")
}
