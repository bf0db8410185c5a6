// Package jsonscan splits JSON into tokens as its text arrives.
//
// A format is handed lines and must answer for each, which a decoder that pulls
// from a reader can do only on a goroutine of its own, at several times the
// cost. Such a decoder also holds every string whole.
package jsonscan

import (
	"errors"
	"strings"

	"github.com/pith/pith/formats/scan"
)

// maxDepth is how deep objects and arrays may nest.
const maxDepth = 10_000

// The reasons why a scanner stops.
var (
	ErrSyntax  = errors.New("not JSON")
	ErrTooDeep = errors.New("the JSON document is nested more than 10,000 levels deep; -format logs reads it as text")
)

// A Kind is a sort of token.
type Kind uint8

// The kinds. All before Key start a value.
const (
	Null Kind = iota
	False
	True
	Number
	String
	Object
	Array
	Key
	End
)

// Opens reports whether a token of this kind has a matching End.
func (k Kind) Opens() bool { return k == Object || k == Array }

// A Token is a value, a member's name, or a bracket.
type Token struct {
	Kind Kind
	// Text is a scalar or a key as it was written, with its quotes. A string
	// of more than a few kilobytes lacks its end.
	Text string
	// Start and Stop (excluded) count the bytes fed so far.
	Start, Stop int64
}

// An expectation is what the grammar allows next.
type expectation uint8

const (
	aValue expectation = iota
	aValueOrEnd
	aKey
	aKeyOrEnd
	aColon
	aCommaOrEnd
	// nothing follows the value, and noMore an error.
	nothing
	noMore
)

// A Scanner reads one value in bounded memory. The zero value is ready.
type Scanner struct {
	// Token is the one that Next found.
	Token
	// Err is why the scanner has stopped for good.
	Err error

	text string
	at   int
	// base is the offset of text[0], and fed that of the end of text.
	base, fed int64
	more      bool
	// carry is the start of a token that the next text goes on with. It
	// stands in front of that text, and carried is its offset.
	carry   string
	carried int64
	resumed bool

	expect, afterComma expectation
	open               []Kind
}

// Feed gives the scanner its next text, once Next has reported false. More says
// that a token may go on in the text after; otherwise the end acts as a line end.
func (s *Scanner) Feed(text string, more bool) {
	s.text = text
	s.at = 0
	s.more = more
	s.base = s.fed
	s.fed += int64(len(text))
	s.resumed = s.carry != ""
	if s.resumed {
		s.text = s.carry + text
		s.base -= int64(len(s.carry))
		s.carry = ""
		return
	}
	// Indentation is most of the bytes of some documents.
	for s.at+octet <= len(text) && s.expect < nothing {
		if others := scan.OctetAt(text, s.at).Between(' ', ' ').Others(); others != 0 {
			s.at += others.First()
			break
		}
		s.at += octet
	}
}

// Fed returns the offset of the next text to be fed.
func (s *Scanner) Fed() int64 { return s.fed }

// Depth returns how many objects and arrays are open.
func (s *Scanner) Depth() int { return len(s.open) }

// Done reports whether the value has ended.
func (s *Scanner) Done() bool { return s.expect == nothing }

// Rest returns the text that is left after the token, or at an error.
func (s *Scanner) Rest() string { return s.text[s.at:] }

// Again lets another value follow one that is done.
func (s *Scanner) Again() { s.expect = aValue }

// Next finds the next token. It reports false at the end of the text or of the
// value, and after an error.
func (s *Scanner) Next() bool {
	text, at, expect := s.text, s.at, s.expect
	if expect >= nothing {
		return false
	}
	for ; uint(at) < uint(len(text)); at++ {
		switch c := text[at]; {
		case c == '"':
			s.at = at
			s.expect = expect
			return s.quoted()
		case c <= ' ' && isSpace(c):
		case c == ':' && expect == aColon:
			expect = aValue
		case c == ',' && expect == aCommaOrEnd:
			expect = s.afterComma
		default:
			s.at = at
			s.expect = expect
			return s.unquoted(c)
		}
	}
	s.at = at
	s.expect = expect
	return false
}

// Skip passes over the start of Rest, which must be further elements of the
// open array, each after its comma.
func (s *Scanner) Skip(size int) { s.at += size }

func (s *Scanner) unquoted(first byte) bool {
	switch first {
	case '{':
		return s.begin(Object, aKeyOrEnd)
	case '[':
		return s.begin(Array, aValueOrEnd)
	case '}':
		return s.end(Object, aKeyOrEnd)
	case ']':
		return s.end(Array, aValueOrEnd)
	}
	if s.expect > aValueOrEnd {
		return s.fail(ErrSyntax)
	}
	if kind, end := PlainScalar(s.text, s.at); end > 0 {
		return s.found(kind, end, aCommaOrEnd)
	}
	return s.bare()
}

func (s *Scanner) fail(err error) bool {
	s.Err = err
	s.expect = noMore
	return false
}

// found makes the text up to stop the token.
func (s *Scanner) found(kind Kind, stop int, next expectation) bool {
	s.Kind = kind
	s.Text = s.text[s.at:stop]
	s.Start = s.base + int64(s.at)
	s.Stop = s.base + int64(stop)
	if s.resumed {
		s.Start = s.carried
		s.resumed = false
	}
	s.at = stop
	s.expect = next
	if len(s.open) == 0 {
		s.expect = nothing
	}
	return true
}

// hold keeps the start of a token for the next text.
func (s *Scanner) hold(start string) bool {
	if !s.more {
		return s.fail(ErrSyntax)
	}
	if !s.resumed {
		s.carried = s.base + int64(s.at)
	}
	s.carry = strings.Clone(start)
	s.at = len(s.text)
	return false
}

func (s *Scanner) begin(kind Kind, next expectation) bool {
	switch {
	case s.expect > aValueOrEnd:
		return s.fail(ErrSyntax)
	case len(s.open) == maxDepth:
		return s.fail(ErrTooDeep)
	}
	s.open = append(s.open, kind)
	s.afterComma = afterCommaIn(kind)
	return s.found(kind, s.at+1, next)
}

func (s *Scanner) end(kind Kind, empty expectation) bool {
	if s.expect != aCommaOrEnd && s.expect != empty || s.open[len(s.open)-1] != kind {
		return s.fail(ErrSyntax)
	}
	s.open = s.open[:len(s.open)-1]
	if len(s.open) > 0 {
		s.afterComma = afterCommaIn(s.open[len(s.open)-1])
	}
	return s.found(End, s.at+1, aCommaOrEnd)
}

func afterCommaIn(kind Kind) expectation {
	if kind == Object {
		return aKey
	}
	return aValue
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
