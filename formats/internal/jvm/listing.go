package jvm

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
	"github.com/pith/pith/pipeline"
)

// A listing is a kind of list under Surefire's "Results".
type listing uint8

const (
	notListing listing = iota
	listingFailures
	listingFlakes
)

// readListing reads the lists of failures, errors and flakes.
func (s *surefire) readListing(line *pipeline.Line, level pipeline.Level, text string) bool {
	entry, ok := scan.CutPrefix(text, "Failed tests:", "Tests in error:", "Flaked tests:")
	if !ok && (!s.testing || level > pipeline.Info) {
		entry, ok = scan.CutPrefix(text, "Failures:", "Errors:", "Flakes:")
	}
	// Some versions start the list in the heading's line.
	endsHeading := entry == "" || entry == " " || strings.HasPrefix(entry, "   ")
	if ok && endsHeading {
		s.listing = listingFailures
		s.spoke = true
		if strings.HasPrefix(text, "Flak") {
			s.listing = listingFlakes
		}
		s.readEntry(line, strings.TrimSpace(entry))
		return true
	}
	body := strings.TrimSpace(text)
	isAttempt := strings.HasPrefix(body, "Run ")
	isMavensOwn := level == pipeline.Info && body != "" && !isAttempt
	switch {
	case s.listing == notListing || isMavensOwn:
		return false
	case isAttempt || level == pipeline.Unrated && !startsOldEntry(text):
		s.explainListed(line, body)
	default:
		s.readEntry(line, body)
	}
	return true
}

// startsOldEntry tells an entry without a level from a further line of a message.
func startsOldEntry(text string) bool {
	name, _ := cutEntry(strings.TrimPrefix(text, "  "))
	return scan.IsLetter(scan.At(name, 0)) && strings.ContainsAny(name, ".(") && !strings.HasSuffix(name, ".") && classOf(name) != ""
}

func (s *surefire) readEntry(line *pipeline.Line, text string) {
	name, message := cutEntry(text)
	if name == "" {
		return
	}
	id := testrun.ID{Scope: s.scope, Key: keyOf(name)}
	if s.listing == listingFlakes {
		s.listed = nil
		s.run.Flaky(id)
		return
	}
	// The list stands in for exceptions that old versions write only to files, or
	// that are cut from the input. Its names are shorter than those of the exceptions.
	s.listed = s.run.Recap(nil, id)
	if s.listed.Explained() {
		s.listed = nil
		return
	}
	s.listed.Text = pipeline.Copy(name)
	s.results.listedOnly++
	s.explainListed(line, message)
}

func (s *surefire) explainListed(line *pipeline.Line, text string) {
	if s.listed != nil {
		s.listed.Cover(line)
		s.listed.Detail.Add(pipeline.Quote{Text: text, Line: line.Number, Weight: pipeline.Cause})
	}
}

// cutEntry splits "CartTest.total:9->check:20 message" and "total(shop.CartTest): message".
// The message keeps the line numbers, which are no part of a test's name.
func cutEntry(text string) (name, message string) {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case depth > 0:
		case c == ':' && scan.IsDigit(scan.At(text, i+1)):
			return text[:i], "line " + text[i+1:]
		case c == ' ' && strings.HasPrefix(text[i:], " on instance "): // TestNG
			return cutEntry(text[i+len(" on instance "):])
		case c == ':' || c == ' ':
			return text[:i], scan.Unindent(text[i+1:])
		}
	}
	return text, ""
}
