package jest

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// consoleLabel reads the line above what a test logged: "console.log", which
// older versions follow with a place.
func consoleLabel(text string) (label string, ok bool) {
	rest, ok := strings.CutPrefix(scan.Unindent(text), "console.")
	if !ok {
		return "", false
	}
	method := rest[:scan.Skip(rest, 0, scan.IsLetter)]
	if place := rest[len(method):]; place != "" {
		if _, _, placed := scan.Place(place[1:]); place[0] != ' ' || !placed {
			return "", false
		}
	}
	switch method {
	case "error":
		return "console.error: ", true
	case "warn":
		return "console.warn: ", true
	}
	return "console.log: ", true
}

// console keeps the text of a message, without the code and trace that Jest adds.
func (p *parser) console(line *pipeline.Line, indent int) {
	text := line.Text[indent:]
	if label, ok := consoleLabel(text); ok {
		p.printed.begin(label)
		p.inMessage = true
		return
	}
	if strings.HasPrefix(text, "at ") && isOrigin(text, indent) {
		p.printed.noteFrame(text)
	}
	p.inMessage = p.inMessage && !isOrigin(text, indent)
	if p.inMessage {
		p.printed.Add(line, text)
	}
}

func isOrigin(text string, indent int) bool {
	if scan.IsLetter(text[0]) {
		return strings.HasPrefix(text, "at ") && indent > len("    ")
	}
	isCode, _ := scan.CodeFrame(text)
	return isCode
}
