package conform

import (
	"bytes"
	"io"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// stamp is a timestamp as GitHub Actions writes it.
const stamp = "2026-05-04T10:00:00.1234567Z "

// A variant is a sample in another form, which must give the same findings.
type variant struct {
	name  string
	input []byte
}

func variants(sample []byte) []variant {
	eachLine := func(before, after, end string) (changed []byte) {
		for line := range bytes.Lines(sample) {
			text, ended := bytes.CutSuffix(line, []byte("\n"))
			changed = append(changed, before...)
			changed = append(changed, bytes.TrimSuffix(text, []byte("\r"))...)
			changed = append(changed, after...)
			if ended {
				changed = append(changed, end...)
			}
		}
		return changed
	}
	all := []variant{
		{"CRLF", eachLine("", "", "\r\n")},
		{"byte order mark", append([]byte("\ufeff"), sample...)},
		{"colour on", eachLine("\x1b[1;31m", "\x1b[0m", "\n")},
		{"colour off", regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAll(sample, nil)},
		{"CI timestamps", eachLine(stamp, "", "\n")},
		// On a line that a diff adds, they would be a finding.
		{"trailing spaces", regexp.MustCompile(`(?m)^([^+>\r\n][^\r\n]*)?\n`).ReplaceAll(sample, []byte("$1  \n"))},
	}
	if bytes.Count(sample, []byte("\n")) > 2 && !bytes.Contains(sample, []byte("\r")) {
		all = append(all, variant{"CR", eachLine("", "", "\r")})
	}
	if wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(sample); err == nil && utf8.Valid(sample) {
		all = append(all, variant{"UTF-16", wide})
	}
	return all
}

// A lineReader returns a line at a time, as a slow command would.
type lineReader struct{ rest []byte }

func (r *lineReader) Read(buffer []byte) (int, error) {
	for line := range bytes.Lines(r.rest) {
		n := copy(buffer, line)
		r.rest = r.rest[n:]
		return n, nil
	}
	return 0, io.EOF
}
