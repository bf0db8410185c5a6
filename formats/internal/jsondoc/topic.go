package jsondoc

import (
	"slices"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/internal/secrets"
)

// A topic is what a key says about its value.
type topic uint8

const (
	plain topic = iota
	aboutErrors
	aboutSecret
	// aboutToken is a secret if it is long enough to be one.
	aboutToken
	// aboutSession is a secret if it looks like a session's token.
	aboutSession
	// aboutCursor is a token that only says where the next page is.
	aboutCursor
	// aboutValue is the value of a pair, whose name is in the member before.
	aboutValue
)

const (
	// maxWord is how much of the end of a key tells its topic.
	maxWord = 32
	// The shortest tokens, as a string with its quotes and as a number.
	shortestToken, shortestNumericToken = 14, 6
)

func topicOf(key string) topic {
	key = jsonscan.Unquote(key)
	var buffer [maxWord]byte
	letters := buffer[:0]
	for _, c := range []byte(key[max(len(key)-maxWord, 0):]) {
		if scan.IsLetter(c) {
			letters = append(letters, c|0x20)
		} else if c != '_' && c != '-' {
			letters = append(letters, c)
		}
	}
	switch word := string(letters); {
	case isAboutErrors(word):
		return aboutErrors
	case word == "value":
		return aboutValue
	case scan.HasSuffix(word, "password", "passwd", "passphrase", "secret", "secretkey", "secretstring", "apikey", "accesskey",
		"privatekey", "keydata", "authorization", "cookie"):
		return aboutSecret
	case scan.Contains(word, "sess", ".sid") && secrets.NamesSession(key):
		return aboutSession
	case !scan.HasSuffix(word, "token"):
		return plain
	case scan.Contains(word, "page", "next", "prev", "continu", "cursor", "sync"):
		return aboutCursor
	}
	return aboutToken
}

// isAboutErrors knows "error", "lastError" and "failure_reason", but not
// "onError" or "errorRate".
func isAboutErrors(word string) bool {
	word, _ = scan.CutPrefix(word, "last", "validation", "parse", "field", "api")
	rest, ok := scan.CutPrefix(word, "error", "err", "exception", "failure", "fault")
	return ok && slices.Contains([]string{
		"", "s", "message", "messages", "msg", "description", "detail", "details", "reason", "code", "text", "string", "summary",
	}, rest)
}

// isSecret reports whether the value that begins is one. An object is judged by
// its own keys.
func (r *Reader) isSecret(topic topic) bool {
	if r.out.NoRedact {
		return false
	}
	token := &r.scanner.Token
	if topic == aboutValue {
		name := r.sample.values[len(r.sample.values)-2]
		if name.kind != jsonscan.String || !slices.Contains([]string{`"name"`, `"Name"`, `"key"`, `"Key"`}, name.key) {
			return false
		}
		topic = topicOf(name.text)
	}
	switch {
	case topic == aboutSession:
		return token.Kind == jsonscan.String && secrets.IsSessionToken(jsonscan.Unquote(token.Text))
	case topic != aboutSecret && topic != aboutToken && topic != aboutCursor:
		return false
	case token.Kind == jsonscan.String && secrets.IsPlaceholder(jsonscan.Unquote(token.Text)):
		return false
	case token.Kind == jsonscan.String && topic == aboutSecret:
		return token.Text != `""`
	case token.Kind == jsonscan.String:
		return topic == aboutToken && len(token.Text) >= shortestToken
	case token.Kind == jsonscan.Number:
		return topic == aboutSecret || len(token.Text) >= shortestNumericToken
	}
	return token.Kind == jsonscan.Array
}
