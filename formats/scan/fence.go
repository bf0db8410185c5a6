package scan

import (
	"iter"
	"strings"

	"github.com/pith/pith/pipeline"
)

// IsExample reports whether a line stands in a code block of a Markdown text,
// to judge by a fence that closes soon after it.
func IsExample(line *pipeline.Line, ahead iter.Seq[string]) bool {
	const reach = 60
	if line.IsFirst() {
		return false
	}
	seen := 0
	for text := range ahead {
		if language, ok := strings.CutPrefix(Unindent(text), "```"); ok || seen == reach {
			return ok && language == ""
		}
		seen++
	}
	return false
}
