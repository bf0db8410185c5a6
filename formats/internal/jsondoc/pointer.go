package jsondoc

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/pith/pith/formats/scan"
)

const (
	maxPointer = 200
	// secretRun is the length from which letters and digits may be a credential.
	secretRun = 20
)

// A pointer is the selector of a value: a JSON pointer, after the name of its
// document unless that starts the input. Package expand reads it.
type pointer struct {
	document, path string
	// stuck says that it is the pointer of an ancestor, since a key on the way
	// cannot be printed or names another member too.
	stuck bool
}

func documentAt(line int) pointer { return pointer{document: "J" + strconv.Itoa(line)} }

func seriesAt(line int) pointer { return pointer{document: "S" + strconv.Itoa(line)} }

func (p pointer) String() string {
	if p.document == "J1" && p.path != "" {
		return p.path
	}
	return p.document + p.path
}

func (p pointer) step(text string) pointer {
	p.stuck = p.stuck || len(p.path)+len(text) > maxPointer
	if !p.stuck {
		p.path += "/" + text
	}
	return p
}

// elements points to those of an array from one index up to another (excluded).
func (p pointer) elements(from, to int) pointer {
	if to == from+1 {
		return p.step(strconv.Itoa(from))
	}
	return p.step(strconv.Itoa(from) + "-" + strconv.Itoa(to-1))
}

// member escapes a key as RFC 6901 does for a URI, so that it needs no quoting
// in a shell or a JSON string.
func (p pointer) member(key string, repeated bool) pointer {
	p.stuck = p.stuck || repeated || mayBeSecret(key)
	var step strings.Builder
	for _, r := range key {
		switch {
		case r == '~':
			step.WriteString("~0")
		case r == '/':
			step.WriteString("~1")
		case unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_.@:+", r):
			step.WriteRune(r)
		default:
			for _, c := range []byte(string(r)) {
				fmt.Fprintf(&step, "%%%02X", c)
			}
		}
	}
	return p.step(step.String())
}

// mayBeSecret is wary, because a reference is not masked.
func mayBeSecret(key string) bool {
	for at := 0; at < len(key); at++ {
		start := at
		at = scan.Skip(key, at, scan.IsAlnum)
		if at-start >= secretRun && strings.ContainsAny(key[start:at], "0123456789") {
			return true
		}
	}
	return strings.Contains(key, "=") || strings.Contains(key, "://") && strings.Contains(key, "@")
}
