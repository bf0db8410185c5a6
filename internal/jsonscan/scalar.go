package jsonscan

import (
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pith/pith/formats/scan"
)

const (
	// maxKept is how much of a string a token holds, and the longest number.
	maxKept       = 4 << 10
	octet         = 8
	longestEscape = len(`\u0000`)
)

var bareBytes = scan.Set("+-.")

func (s *Scanner) quoted() bool {
	kind, next := String, aCommaOrEnd
	if s.expect > aKeyOrEnd {
		return s.fail(ErrSyntax)
	} else if s.expect >= aKey {
		kind = Key
		next = aColon
	}
	if _, end := PlainScalar(s.text, s.at); end > 0 {
		return s.found(kind, end, next)
	}
	return s.anyQuoted(kind, next)
}

// PlainScalar returns the end of the scalar at text[at] if that is of the
// commonest sort, and all there: a word, a short string with no escapes, or a
// number with no exponent. Otherwise end is 0.
func PlainScalar(text string, at int) (kind Kind, end int) {
	switch first := scan.At(text, at); {
	case first == '"':
		for end = at + 1; end+octet <= len(text) && end-at < maxKept-octet; end += octet {
			if marks := special(scan.OctetAt(text, end)); marks != 0 {
				end += marks.First()
				if text[end] == '"' {
					return String, end + 1
				}
				break
			}
		}
		return String, 0
	case scan.IsDigit(first) || first == '-' && scan.At(text, at+1)-'1' <= '9'-'1':
		kind = Number
		end = at + 1
		if first != '0' {
			end = scan.Skip(text, end, scan.IsDigit)
		}
		if scan.At(text, end) == '.' && scan.IsDigit(scan.At(text, end+1)) {
			end = scan.Skip(text, end+2, scan.IsDigit)
		}
	case first == 't' && strings.HasPrefix(text[at:], "true"):
		kind = True
		end = at + len("true")
	case first == 'f' && strings.HasPrefix(text[at:], "false"):
		kind = False
		end = at + len("false")
	case first == 'n' && strings.HasPrefix(text[at:], "null"):
		kind = Null
		end = at + len("null")
	}
	if end == 0 || end == len(text) || bareBytes[text[end]] || end-at > maxKept {
		return kind, 0
	}
	return kind, end
}

// special marks the bytes that cannot stand in a string as they are.
func special(o scan.Octet) scan.Marks {
	const flip = 0x0202020202020202 // It turns a quote into a space, next to the control characters.
	return (o^flip).Between(0, ' ') | o.Between('\\', '\\')
}

func (s *Scanner) anyQuoted(kind Kind, next expectation) bool {
	text := s.text
	for at := s.at + 1; at < len(text); at++ {
		if at+octet <= len(text) {
			marks := special(scan.OctetAt(text, at))
			at += min(marks.First(), octet-1)
		}
		switch c := text[at]; {
		case c == '"':
			s.found(kind, at+1, next)
			if len(s.Text) > maxKept+len(`"`) {
				s.Text = head(s.Text) + `"`
			}
			return true
		case c == '\\':
			size := escapeSize(text[at:])
			if size == 0 {
				return s.fail(ErrSyntax)
			}
			if at+size > len(text) {
				return s.hold(overlong(text[s.at:at]) + text[at:])
			}
			at += size - 1
		case c < ' ':
			return s.fail(ErrSyntax)
		}
	}
	return s.hold(overlong(text[s.at:]))
}

// escapeSize returns the length that the escape at the start of text has or
// will have, or 0 if it is none.
func escapeSize(text string) int {
	switch {
	case len(text) == 1 || strings.IndexByte(`"\/bfnrt`, text[1]) >= 0:
		return 2
	case text[1] == 'u' && strings.Trim(text[2:min(len(text), longestEscape)], "0123456789abcdefABCDEF") == "":
		return longestEscape
	}
	return 0
}

// overlong drops what no token will hold from the start of a string. What stays
// is still too long, so that the token is the same wherever its text was split.
func overlong(start string) string {
	if len(start) <= maxKept+2*longestEscape {
		return start
	}
	return cut(start, maxKept+2*longestEscape)
}

func head(quoted string) string { return cut(quoted, maxKept) }

// cut returns at most limit bytes of a longer string, and no half of an escape
// or a character.
func cut(quoted string, limit int) string {
	end := 0
	for size := 0; end+size <= limit; {
		end += size
		_, size = utf8.DecodeRuneInString(quoted[end:])
		if quoted[end] == '\\' {
			size = escapeSize(quoted[end:])
		}
	}
	return quoted[:end]
}

// bare reads a number or a word. NaN and Infinity are not JSON, but Python
// writes them and jq reads them.
func (s *Scanner) bare() bool {
	text, stop := s.text, s.at
	for stop < len(text) && bareBytes[text[stop]] {
		stop++
	}
	word := text[s.at:stop]
	switch {
	case len(word) > maxKept:
		return s.fail(ErrSyntax)
	case stop == len(text) && s.more:
		return s.hold(word)
	case isNumber(word) || word == "NaN" || word == "Infinity" || word == "-Infinity":
		return s.found(Number, stop, aCommaOrEnd)
	case word == "true":
		return s.found(True, stop, aCommaOrEnd)
	case word == "false":
		return s.found(False, stop, aCommaOrEnd)
	case word == "null":
		return s.found(Null, stop, aCommaOrEnd)
	}
	return s.fail(ErrSyntax)
}

func isNumber(word string) bool {
	word = strings.TrimPrefix(word, "-")
	at := scan.Skip(word, 0, scan.IsDigit)
	if at == 0 || at > 1 && word[0] == '0' {
		return false
	}
	if scan.At(word, at) == '.' && scan.IsDigit(scan.At(word, at+1)) {
		at = scan.Skip(word, at+1, scan.IsDigit)
	}
	if scan.At(word, at)|0x20 == 'e' {
		exponent, _ := scan.CutPrefix(word[at+1:], "+", "-")
		return scan.All(exponent, scan.IsDigit)
	}
	return at == len(word)
}

// Unquote returns what the Text of a string or key says, and other Text as it is.
func Unquote(text string) string {
	if scan.At(text, 0) != '"' {
		return text
	}
	if strings.IndexByte(text, '\\') < 0 {
		return text[1 : len(text)-1]
	}
	plain, _ := jsontext.AppendUnquote(nil, text) // Half a surrogate pair becomes U+FFFD.
	return string(plain)
}

// Quote returns text as a JSON string, with no more escapes than it needs.
func Quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // Invalid UTF-8 becomes U+FFFD.
	return string(quoted)
}
