package python

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	sugarHeader  = "Test session starts (platform: "
	sugarResults = "Results ("
	sugarFill    = "―"
)

// readInstant reads a block that pytest-instafail or pytest-sugar prints
// between the dots.
func (s *session) readInstant(line *pipeline.Line) bool {
	text := line.Text
	title, isHeading := banner(text, '_')
	isHeading = isHeading && len(text) == s.width && s.tests.failed
	if strings.HasPrefix(text, sugarFill) {
		title = strings.Trim(text, sugarFill+" ")
		isHeading = title != ""
	}
	switch {
	case isHeading:
		// Sugar's summary calls an error FAILED.
		s.errored = strings.HasPrefix(title, "ERROR ") && (text[0] == '_' || strings.HasPrefix(title, "ERROR collecting "))
		s.beginBlock(title, line)
	case isSugarRow(text):
		s.endBlock()
		s.tests.begun = true
	case s.block == nil:
		return false
	case resumesProgress(text):
		s.endBlock()
		return false
	default:
		s.block.read(line)
	}
	return true
}

func resumesProgress(line string) bool {
	text, hasShare, _ := cutProgress(line)
	marks, _ := cutFile(text)
	_, _, named := cutNodeID(text)
	// A blank line of a message is a lone E.
	isMessage := line == "E" || strings.HasPrefix(line, "E ")
	isRow := scan.All(marks, isMark) && !isMessage
	return named || hasShare || isRow
}

// isSugarRow reports whether text ends with sugar's progress bar.
func isSugarRow(text string) bool {
	if !strings.HasPrefix(text, " ") {
		return false
	}
	rest := strings.TrimRight(text, " ▏▎▍▌▋▊▉█")
	return strings.HasSuffix(rest, "%") && strings.TrimSpace(text[len(rest):]) != ""
}

// readResults reads sugar's closing count, which has a line for each outcome.
func (s *session) readResults(line *pipeline.Line) formats.Verdict {
	text := scan.Unindent(line.Text)
	switch {
	case s.results == nil:
		s.endBlock()
		s.results = &pipeline.TestCounts{}
	case text == line.Text || !addCount(s.results, text) && !strings.HasPrefix(text, "- "):
		return formats.Leave
	}
	return formats.Take
}
