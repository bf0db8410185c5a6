package ci

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// maxScripts bounds the lanes that a Scripts remembers.
const maxScripts = 1000

// Scripts splits off the lanes of pnpm that [Unwrap] cannot tell from prose.
// "seats check: " is a prefix only after pnpm has said "seats check$ COMMAND".
// The zero value is ready.
type Scripts struct{ lanes map[string]bool }

// Announced reports whether a script has been announced.
func (s *Scripts) Announced() bool { return len(s.lanes) > 0 }

// Unwrap must get the lines in order. It reports whether it took a prefix off this one.
func (s *Scripts) Unwrap(line *pipeline.Line) bool {
	if line.Continued || line.Lane != "" && !isBuildStep(line.Lane) {
		return false
	}
	lane, separator, rest := cutScript(line.Text)
	if separator == '$' && rest != "" {
		s.announce(lane)
	}
	if separator != ':' || !s.lanes[lane] {
		return false
	}
	if line.Lane != "" {
		lane = line.Lane + " " + lane
	}
	line.Lane = lane
	line.Text = rest[StampWidth(rest):]
	return true
}

func (s *Scripts) announce(lane string) {
	if s.lanes == nil {
		s.lanes = map[string]bool{}
	}
	if len(s.lanes) < maxScripts {
		s.lanes[strings.Clone(lane)] = true
	}
}

func isBuildStep(lane string) bool { return lane[0] == '#' && !strings.Contains(lane, " ") }

// cutScript reads a folder and a script's name, and the byte that ends them. That is 0 if text has no such start.
func cutScript(text string) (lane string, separator byte, rest string) {
	head := text[:min(len(text), maxLane)]
	space := scan.Skip(head, 0, isLaneByte)
	if space == 0 || scan.At(head, space) != ' ' {
		return "", 0, text
	}
	end := scan.Skip(head, space+1, func(c byte) bool { return laneBytes[c] || c == ':' || c == '$' })
	if end <= space+len(" :") || !endsWord(text, end) {
		return "", 0, text
	}
	return text[:end-1], text[end-1], text[min(end+1, len(text)):]
}
