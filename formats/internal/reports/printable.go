package reports

import (
	"strings"

	"github.com/pith/pith/formats/scan"
)

// escapes are the ways in which runners write the ESC of a colour code into
// XML, which has no such character.
var escapes = [...]string{"\x1b[", "#x1B[", "&amp#27;[", "&#27;[", `\u001b[`, "\ufffd["}

// printable takes colour and other control characters out of a decoded line.
func printable(text string) string {
	if strings.IndexByte(text, '[') >= 0 {
		for _, escape := range escapes {
			text = scan.WithoutColour(text, escape)
		}
	}
	if scan.Skip(text, 0, func(c byte) bool { return c >= ' ' }) == len(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r':
			return ' '
		case r < ' ' && r != '\t':
			return -1
		}
		return r
	}, strings.TrimRight(text, "\r"))
}
