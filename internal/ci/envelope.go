package ci

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// Unwrap takes the CI timestamp and the lane prefix off line.Whole, and sets
// Text, Lane and StampWidth.
func Unwrap(line *pipeline.Line) {
	width := StampWidth(line.Whole)
	if scan.At(line.Whole, width) == '#' {
		width += annotationWidth(line.Whole[width:])
	}
	line.StampWidth = uint16(width)
	line.Text = line.Whole[width:]
	lane, rest := cutLane(line.Text)
	if lane == "" {
		return
	}
	// Lanes nest: a workspace's tasks in a Docker build, or Compose with -t.
	rest = rest[StampWidth(rest):]
	if inner, text := cutLane(rest); inner != "" && lane[0] == '#' {
		lane = lane + " " + inner
		rest = text
	}
	line.Lane = lane
	line.Text = rest
}

// Outer returns a line with its innermost lane prefix put back.
func Outer(line *pipeline.Line) pipeline.Line {
	outer := line.Unlaned()
	if strings.HasPrefix(line.Lane, "#") && strings.Contains(line.Lane, " ") {
		outer.Lane, outer.Text = cutBuildStep(outer.Text)
	}
	return outer
}

// annotationWidth returns the length of the "##[error]" that a problem matcher
// has put before a tool's own line, which its format must see as it was.
func annotationWidth(text string) int {
	rest, ok := scan.CutPrefix(text, "##[error]", "##[warning]")
	if ok && isDiagnostic(rest) {
		return len(text) - len(rest)
	}
	return 0
}

func isDiagnostic(text string) bool {
	_, _, isPlaced := scan.Place(text)
	return isPlaced || scan.Indent(text) > 0 || scan.Contains(text, "): error ", "): warning ")
}
