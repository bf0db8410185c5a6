package stages

import (
	"strings"

	"github.com/pith/pith/formats/scan"
)

// lookalikeLabel stands before a line of input that starts as one of pith's own does.
const lookalikeLabel = "(output) "

// labelLookalike keeps a line of input from passing for a line of the report.
func labelLookalike(line string) string {
	text := scan.Unindent(line)
	if !startsAsReport(text) {
		return line
	}
	return line[:len(line)-len(text)] + lookalikeLabel + text
}

func startsAsReport(text string) bool {
	switch {
	case scan.HasPrefix(text, "[pith]", "not shown: ", "Saved ~"):
		return true
	case strings.HasPrefix(text, "... ["):
		return strings.Contains(text, " omitted")
	case strings.HasPrefix(text, "run "):
		_, rest, isNumbered := scan.Number(text[len("run "):])
		return isNumbered && scan.HasPrefix(rest, "; since ", ", no change ", ", identical to ")
	case scan.HasPrefix(text, "FAILED (", "ERRORS (", "WARNINGS ("):
		return strings.HasSuffix(text, "):")
	}
	return strings.HasSuffix(text, "]") && scan.HasPrefix(text, "fixed: ", "new: ", "gone: ", "flaky: ") && strings.Contains(text, "[ref ")
}
