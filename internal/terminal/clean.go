// Package terminal turns what a program wrote for a terminal into the text
// that a reader would have seen there.
package terminal

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pith/pith/formats/scan"
)

const (
	escape = 0x1b
	bell   = 0x07
)

var byteOrderMark = []byte("\ufeff")

// Clean rewrites a line without its line end in place, and returns the result:
// valid UTF-8 with no escapes, NULs or byte order marks. Of a line that was
// redrawn, the last state counts. keep returns how much of the line's start
// stands outside the redrawing, as a CI timestamp does. Altered is false if no
// more than a carriage return came off the end.
func Clean(line []byte, keep func(start []byte) int) (text []byte, altered bool) {
	line = bytes.TrimRight(line, "\r")
	size := len(line)
	line = removeControls(line)
	line = bytes.TrimRight(line, "\r")
	if first := bytes.IndexByte(line, '\r'); first >= 0 {
		start := keep(line[:first])
		line = append(line[:start], lastState(line[start:])...)
	}
	if !utf8.Valid(line) {
		line = line[:copy(line, bytes.ToValidUTF8(line, []byte("?")))]
	}
	return line, len(line) != size
}

// lastState returns what is left of a redrawn line. curl draws its meter in the
// middle of the body that it prints, and there the rest is not to be drawn over.
func lastState(line []byte) []byte {
	last := line[bytes.LastIndexByte(line, '\r')+1:]
	row := scan.MeterWidth(string(last[:min(len(last), slices.Max(scan.MeterWidths[:]))]))
	if row == 0 {
		return last
	}
	var body []byte
	for state := range strings.SplitSeq(string(line[:len(line)-len(last)]), "\r") {
		body = append(body, state[scan.MeterWidth(state):]...)
	}
	if len(body) > 0 && row < len(last) {
		last = last[row:]
	}
	return append(body, last...)
}

var controls = [256]bool{escape: true, 0: true, '\b': true, '^': true, 0xef: true}

// nextControl returns the position of the next of the controls, or the length of line.
func nextControl(line []byte, at int) int {
	for ; at+8 <= len(line); at += 8 {
		octet := scan.Octet(binary.LittleEndian.Uint64(line[at:]))
		isOrdinary := octet.Between(' ', '^'-1) | octet.Between('^'+1, '~')
		for marks := isOrdinary.Others(); marks != 0; marks = marks.Rest() {
			if controls[line[at+marks.First()]] {
				return at + marks.First()
			}
		}
	}
	for at < len(line) && !controls[line[at]] {
		at++
	}
	return at
}

func removeControls(line []byte) []byte {
	out := line[:0]
	for at := 0; at < len(line); {
		start := at
		at = nextControl(line, at)
		out = append(out, line[start:at]...)
		rest := line[at:]
		switch {
		case len(rest) == 0:
		case rest[0] == escape:
			size, redraws := sequence(rest[1:])
			at += 1 + size
			if redraws {
				out = append(out, '\r')
			}
		case rest[0] == '^' && isSpelledColour(rest):
			size, _ := sequence(rest[len("^["):])
			at += len("^[") + size
		case bytes.HasPrefix(rest, byteOrderMark):
			at += len(byteOrderMark)
		case rest[0] == '\b':
			_, size := utf8.DecodeLastRune(out)
			out = out[:len(out)-size]
			at++
		case rest[0] == 0:
			at++
		default:
			out = append(out, rest[0])
			at++
		}
	}
	return out
}

// isSpelledColour tells "^[[31m" from a pattern such as "^[[:digit:]]".
func isSpelledColour(text []byte) bool {
	rest, ok := bytes.CutPrefix(text, []byte("^[["))
	rest = bytes.TrimLeft(rest, "0123456789;")
	if !ok || len(rest) == 0 {
		return false
	}
	return rest[0] == 'm' || rest[0] == 'K'
}

// sequence returns the length of the ECMA-48 sequence after an ESC, and whether
// it moves the cursor to the first column.
func sequence(text []byte) (size int, redraws bool) {
	if len(text) == 0 {
		return 0, false
	}
	switch text[0] {
	case '[':
		size = 1
		for size < len(text) && text[size] >= ' ' && text[size] < '@' {
			size++
		}
		if size == len(text) || text[size] < '@' || text[size] > '~' {
			return size, false
		}
		parameter := string(text[1:size])
		isFirstColumn := parameter == "" || parameter == "0" || parameter == "1"
		return size + 1, text[size] == 'G' && isFirstColumn
	case ']', 'P', '_', '^', 'X':
		for size = 1; size < len(text); size++ {
			if text[size] == bell {
				return size + 1, false
			}
			if text[size] == escape {
				return size, false // The terminator ESC \ is a sequence of its own.
			}
		}
		return 1, false // Never terminated: the text is worth more than the rule.
	}
	for size < len(text) && text[size] >= ' ' && text[size] < '0' {
		size++
	}
	if size < len(text) && text[size] >= '0' && text[size] <= '~' {
		size++
	}
	return size, false
}
