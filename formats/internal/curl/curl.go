// Package curl reads HTTP exchanges as curl prints them.
package curl

import (
	"iter"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/pipeline"
)

// Formats returns the formats of this package.
func Formats() formats.Registry { return formats.Registry{exchanges} }

var exchanges = &formats.Format{
	Name:   "http",
	Title:  "HTTP response",
	Family: pipeline.Content,
	About:  "curl -i, -v and -L: status lines, the headers that matter, curl's errors, and the body, outlined if it is JSON",
	Signs:  append(formats.Prefixes("HTTP/", "< HTTP/", "* ", "> ", "% Total"), formats.Sign{Leading: true}),
	Opens: func(line *pipeline.Line, ahead iter.Seq[string]) bool {
		return opens(line, ahead) && !scan.IsExample(line, ahead)
	},
	New:    func(out *formats.Output) formats.Parser { return &parser{out: out} },
	Pieces: true,
}

// meterLines is how many lines a progress meter takes at most before a response.
const meterLines = 4

func opens(line *pipeline.Line, ahead iter.Seq[string]) bool {
	text := line.Text
	switch {
	case isFirstNote(text):
		return true
	case isMeterTitle(text):
		return meterLeadsOn(ahead, line.IsFirst())
	case isCurlError(text):
		// In a longer text it is a line of a log.
		return line.IsFirst() && isNext(ahead, "", mayFollowError)
	case line.IsFirst() && line.Ended && startsJSON(text):
		return isCurlError(text[jsonscan.AsideAt(text):])
	}
	if request, ok := strings.CutPrefix(text, "> "); ok {
		return isRequest(request) && isNext(ahead, "> ", isHeader)
	}
	status, ok := strings.CutPrefix(text, "< ")
	if statusCode(status) == 0 {
		return false
	}
	if ok {
		return isNext(ahead, "< ", isHeader)
	}
	return isNext(ahead, "", func(next string) bool { return isHeader(next) || next == "" && line.IsFirst() })
}

func mayFollowError(text string) bool {
	return text == "" || statusCode(text) != 0 || startsJSON(text)
}

// isNext tests the next line without its mark. The end of the input is an empty line.
func isNext(ahead iter.Seq[string], mark string, test func(string) bool) bool {
	next, found := formats.Ahead(ahead).Find(func(string) bool { return true })
	text, isMarked := strings.CutPrefix(next, mark)
	return (isMarked || !found) && test(text)
}

// meterLeadsOn tells a request whose response is shown from a mere download,
// which is a part of the log around it.
func meterLeadsOn(ahead iter.Seq[string], first bool) bool {
	text, _ := formats.Ahead(ahead).Limit(meterLines).Find(isMoreThanMeter)
	text = text[scan.MeterWidth(text):]
	if statusCode(text) != 0 || scan.HasPrefix(text, "* ", "> ") {
		return true
	}
	return first && (isCurlError(text) || startsJSON(text))
}

func isMoreThanMeter(text string) bool {
	text = text[scan.MeterWidth(text):]
	return text != "" && !isMeterTitle(text)
}
