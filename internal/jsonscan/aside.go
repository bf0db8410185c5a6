package jsonscan

import (
	"strings"

	"github.com/pith/pith/formats/scan"
)

// AsideAt returns where curl interrupts a line of JSON, or len(text). Its output
// is buffered and its own messages are not, so those land in the middle of a
// body, even of a token, which goes on in a later line.
//
// No line of valid JSON has such a message after its last quote.
func AsideAt(text string) int {
	start := strings.LastIndexByte(text, '"') + 1
	tail := text[start:]
	if len(tail) < len("* Closing") {
		return len(text)
	}
	if at := max(strings.LastIndex(tail, "* "), strings.LastIndex(tail, "curl: (")); at >= 0 {
		tail = tail[:at]
	} else if at := strings.LastIndex(tail, " ["); at > 0 && strings.HasSuffix(tail, " bytes data]") {
		tail = tail[:at-len("{")]
	}
	for _, width := range scan.MeterWidths {
		if at := len(tail) - width; at >= 0 && scan.MeterWidth(tail[at:]) == width {
			return start + at
		}
	}
	return start + len(tail)
}
