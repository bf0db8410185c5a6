package diagnostics

import (
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// maxSuggestion is how many lines ShellCheck's "Did you mean" may have.
const maxSuggestion = 10

// A shellCheck reads ShellCheck's default format: a place, the source, and a
// line with a caret for each finding.
type shellCheck struct {
	out    *formats.Output
	place  pipeline.Place
	source pipeline.Quote
	// suggested counts the lines of a suggestion, from 1.
	suggested int
}

// parseShellPlace reads "In deploy.sh line 3:".
func parseShellPlace(text string) (place pipeline.Place, ok bool) {
	rest, ok := strings.CutPrefix(text, "In ")
	if !ok {
		return place, false
	}
	place.File, rest, _ = scan.CutLast(rest, " line ")
	place.Line, rest, ok = scan.Number(rest)
	return place, ok && rest == ":"
}

// cutShellFinding reads "^--^ SC2086 (info): message".
func cutShellFinding(text string) (message string, ok bool) {
	marks, message, _ := strings.Cut(scan.Unindent(text), " ")
	return message, strings.HasPrefix(marks, "^-") && strings.HasPrefix(message, "SC")
}

func (s *shellCheck) Read(line *pipeline.Line) formats.Verdict {
	text := line.Text
	place, isPlace := parseShellPlace(text)
	message, isFinding := cutShellFinding(text)
	switch {
	case isPlace:
		*s = shellCheck{out: s.out, place: place}
	case s.source.Line == 0:
		s.source = pipeline.Quote{Text: scan.Unindent(text), Line: line.Number, Weight: pipeline.Clue}
	case isFinding:
		record := pipeline.NewRecord(pipeline.Diagnostic, pipeline.Warn, message)
		if strings.Contains(message, " (error): ") {
			record.Level = pipeline.Error
		}
		record.Place = s.place
		record.Place.Column = scan.Indent(text) + 1
		record.Cover(line)
		record.Detail.Add(s.source)
		s.out.Emit(record)
	case line.Blank(), text == "For more information:", strings.HasPrefix(text, "  https://www.shellcheck.net/"):
		s.suggested = 0
	case strings.HasPrefix(text, "Did you mean:"), s.suggested > 0 && s.suggested < maxSuggestion:
		s.suggested++
	default:
		return formats.Leave
	}
	return formats.Take
}

func (*shellCheck) Close() {}
