package diagnostics

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// ruffStarts are how the codes of ruff's rules start, and the commonest names.
// Its full format has no other sign in a message's first line.
const ruffStarts = "A00 AIR ANN ARG ASYNC B0 B9 BLE C4 C9 COM CPY D1 D2 D3 D4 DJ DOC DTZ E1 E2 E3 E4 E5 E7 E9 EM1 ERA EXE " +
	"F4 F5 F6 F7 F8 F9 FA1 FAST FBT FIX FLY FURB G0 G1 G2 I00 ICN INP INT0 ISC LOG0 N8 N9 NPY PD PERF PGH PIE PL PT PYI Q0 " +
	"RET RSE RUF S1 S2 S3 S5 S6 S7 SIM SLF SLOT T1 T2 TC0 TD0 TID TRY UP0 W19 W2 W3 W5 W6 YTT " +
	"invalid-syntax: unformatted: unused- undefined- unsorted- line-too-long"

// mayBeRuffHead reports whether text is a message by ruff, if a place follows.
func mayBeRuffHead(text string) bool {
	end := scan.Skip(text, 0, func(c byte) bool { return scan.IsLower(c) || scan.IsDigit(c) || c == '-' })
	isName := strings.HasPrefix(text[end:], ": ") && strings.Contains(text[:end], "-") || strings.HasPrefix(text, "unformatted: ")
	return isName || codeWidth(text) > 0
}

// cutArrow reads " --> a.py:3:5".
func cutArrow(text string) (pipeline.Place, bool) {
	rest, ok := strings.CutPrefix(scan.Unindent(text), "--> ")
	if !ok {
		return pipeline.Place{}, false
	}
	place, _, _ := cutPlace(rest + ":")
	return place, true
}

// readRuff takes the place, the help and the fix under a message.
func (r *Reader) readRuff(line *pipeline.Line, body string) bool {
	if place, ok := cutArrow(body); ok {
		r.record.Place = place
		r.head.place = place
		return true
	}
	if scan.HasPrefix(body, "help: ", "info: ", "note: ") {
		r.section++
		if body[0] == 'h' {
			r.quote(line, body, pipeline.Context)
		}
		return true
	}
	_, rest, _ := scan.Number(body)
	return r.framed && (scan.HasPrefix(scan.Unindent(rest), "+", "-", "::: "))
}

// isRuffFile reads "a.py:", which heads a file's rows in the grouped format.
func isRuffFile(text string) bool {
	return scan.HasSuffix(text, ".py:", ".pyi:", ".ipynb:", "pyproject.toml:") && scan.Indent(text) == 0 && scan.IsFile(text[:len(text)-1])
}

// parseRuffRow reads "  3:5 F401 message", and a notebook's "  cell 2:3:5 F401 message".
func parseRuffRow(text string) (h head, ok bool) {
	position, message, _ := strings.Cut(strings.TrimPrefix(scan.Unindent(text), "cell "), " ")
	numbers := strings.Split(position, ":")
	if len(numbers) < 2 || scan.Indent(text) == 0 {
		return h, false
	}
	h = head{level: pipeline.Error, message: scan.Unindent(message), indent: scan.Indent(text)}
	h.place.Line, _, _ = scan.Number(numbers[len(numbers)-2])
	h.place.Column, _, _ = scan.Number(numbers[len(numbers)-1])
	hasRule := mayBeRuffHead(h.message) || strings.HasPrefix(h.message, "SyntaxError: ")
	return h, hasRule && h.place.Line > 0 && h.place.Column > 0
}

// readRuffGroup takes a file's heading or one of its rows.
func (p *parser) readRuffGroup(line *pipeline.Line) bool {
	if isRuffFile(line.Text) {
		p.Flush()
		p.ruffFile = pipeline.Copy(strings.TrimSuffix(line.Text, ":"))
		return true
	}
	row, ok := parseRuffRow(line.Text)
	if !ok || p.ruffFile == "" {
		return false
	}
	row.place.File = p.ruffFile
	p.begin(line, line.Text, row)
	return true
}
