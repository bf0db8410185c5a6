package diagnostics

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// The sections of a message by CMake.
const (
	cmakeMessage = iota
	cmakeAdvice
	cmakeCallStack
)

// cmakeSentences is the length at which a message goes on in its detail.
const cmakeSentences = 170

// parseCMake reads "CMake Error at CMakeLists.txt:3 (find_package):" and "CMake Error: text".
func parseCMake(text string) (h head, ok bool) {
	h = head{level: pipeline.Error, message: text, style: cmake}
	rest, ok := scan.CutPrefix(text, "CMake Error", "CMake Deprecation Error")
	if !ok {
		h.level = pipeline.Warn
		rest, ok = scan.CutPrefix(text, "CMake Warning", "CMake Deprecation Warning")
	}
	rest = strings.TrimPrefix(rest, " (dev)")
	if where, placed := scan.CutPrefix(rest, " at ", " in "); ok && placed {
		var command string
		h.place, _, command = cutPlace(where)
		h.message = text[:len(text)-len(rest)] + command
		return h, h.place.File != ""
	}
	return h, ok && strings.HasPrefix(rest, ":")
}

// readCMake joins the start of the text to the message, since CMake wraps it.
func (r *Reader) readCMake(line *pipeline.Line, text string) bool {
	body := scan.Unindent(text)
	switch {
	case body == "":
	case text == "Call Stack (most recent call first):":
		r.section = cmakeCallStack
	case strings.HasPrefix(text, "This warning is for project developers."):
	case !strings.HasPrefix(text, "  ") || r.lines >= maxExplanation:
		return false
	case r.section == cmakeCallStack:
		if place, _, _ := cutPlace(body); !isLibrary(place.File) && r.inLibrary && r.origin.File == "" {
			r.origin = place
		} else if !isLibrary(place.File) {
			r.quote(line, body, pipeline.Clue)
		}
	case r.section == cmakeMessage:
		r.extend(" " + body)
		if strings.HasSuffix(body, ".") || len(r.record.Text) > cmakeSentences {
			r.section = cmakeAdvice
		}
	default:
		r.lines++
		r.quote(line, body, pipeline.Clue)
	}
	r.record.Cover(line)
	return true
}
