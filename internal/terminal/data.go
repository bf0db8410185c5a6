package terminal

import (
	"bytes"

	"github.com/pith/pith/formats/scan"
)

// CleanData is [Clean] for a line of a document, in which a carriage return
// draws over nothing and reads as a space. It works on a copy. It returns nil
// if the line has no carriage return in its middle, or has curl's progress meter.
func CleanData(line []byte) (text []byte, altered bool) {
	line = bytes.TrimRight(line, "\r")
	if bytes.IndexByte(line, '\r') < 0 {
		return nil, false
	}
	text = bytes.TrimRight(removeControls(bytes.Clone(line)), "\r")
	last := bytes.LastIndexByte(text, '\r')
	if last < 0 || scan.MeterWidth(string(text[last+1:])) > 0 {
		return nil, false
	}
	text, _ = Clean(bytes.ReplaceAll(text, []byte("\r"), []byte(" ")), nil)
	return text, len(text) != len(line)
}
