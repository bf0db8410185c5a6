package ci

import (
	"strings"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	// maxLane is the longest name of a lane.
	maxLane = 100
	// antColumn is where Ant ends the name of a task: "    [junit] ".
	antColumn = 10
	// maxJobAndStep is the most that `gh run view --log` puts before a timestamp.
	maxJobAndStep = 400
	isoShape      = "0000-00-00T00:00:00"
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

// StampWidth returns the length of the timestamp that text starts with.
func StampWidth(text string) int {
	if len(text) <= len(isoShape) {
		return 0
	}
	if width := isoWidth(text); width > 0 {
		return width + streamWidth(text[width:])
	}
	if scan.At(text, 0) == '[' { // Jenkins
		if width := isoEnd(text[1:]); width > 0 && scan.At(text, width+1) == ']' && endsWord(text, width+2) {
			return min(width+len("[] "), len(text))
		}
		return 0
	}
	head := text[:min(len(text), maxJobAndStep)]
	if job := strings.IndexByte(head, '\t') + 1; job > 1 { // gh run view --log
		if step := job + strings.IndexByte(head[job:], '\t') + 1; step > job {
			if width := isoWidth(text[step:]); width > 0 {
				return step + width
			}
		}
	}
	return 0
}

// annotationWidth returns the length of the "##[error]" that a problem matcher
// has put before a tool's own line, which its format must see as it was.
func annotationWidth(text string) int {
	rest, ok := scan.CutPrefix(text, "##[error]", "##[warning]")
	if _, _, isPlaced := scan.Place(rest); ok && (isPlaced || scan.Indent(rest) > 0 || scan.Contains(rest, "): error ", "): warning ")) {
		return len(text) - len(rest)
	}
	return 0
}

// isoWidth returns the length of a UTC timestamp and the space after it.
func isoWidth(text string) int {
	if end := isoEnd(text); end > 0 && endsWord(text, end) {
		return min(end+1, len(text))
	}
	return 0
}

func isoEnd(text string) int {
	const maxFraction = 9
	end := len(isoShape)
	if scan.At(text, len("0000-00-00")) != 'T' || len(text) <= end {
		return 0
	}
	for _, at := range [...]int{0, 8, end - 8} {
		if scan.OctetAt(text, at).Zeroed() != scan.OctetAt(isoShape, at) {
			return 0
		}
	}
	if scan.At(text, end) == '.' {
		end = scan.Skip(text[:min(len(text), end+1+maxFraction)], end+1, scan.IsDigit)
	}
	if scan.At(text, end) != 'Z' {
		return 0
	}
	return end + 1
}

func endsWord(text string, at int) bool { return at >= len(text) || text[at] == ' ' }

// streamWidth returns the length of the stream's number that GitLab adds: "01O ".
// Kubernetes' node logs have "stderr F ".
func streamWidth(text string) int {
	if scan.At(text, len("stdout F")) == ' ' && scan.HasPrefix(text, "stdout F", "stderr F", "stdout P", "stderr P") {
		return len("stdout F ")
	}
	if kind := scan.At(text, 2); scan.IsDigit(scan.At(text, 0)) && scan.IsAlnum(scan.At(text, 1)) &&
		(kind == 'O' || kind == 'E') && (endsWord(text, 3) || text[3] == '+') {
		return min(len("01O "), len(text))
	}
	return 0
}

var laneBytes = scan.Set("-_./@")

func isLaneByte(c byte) bool { return laneBytes[c] }

// cutLane splits off the name that a parallel runner puts before each line.
func cutLane(text string) (lane, rest string) {
	switch first := scan.At(text, 0); {
	case first == '#':
		return cutBuildStep(text)
	case first == '[':
		return cutBracketed(text)
	case first == ' ' && scan.At(text, antColumn) == ']' && scan.At(text, scan.Indent(text)) == '[':
		return cutBracketed(scan.Unindent(text))
	case !scan.IsLower(first) && first != '@':
		return "", text
	}
	end := scan.Skip(text[:min(len(text), maxLane)], 0, isLaneByte)
	name := text[:end]
	switch scan.At(text, end) {
	case ':': // Turborepo: "@scope/web:build: "
		if !strings.Contains(name, ".") {
			return cutTask(text, end+1)
		}
	case ' ':
		if rest, ok := strings.CutPrefix(scan.Unindent(text[end:]), "|"); ok && endsWord(rest, 0) { // Compose: "web-1  | "
			if scan.IsDigit(name[len(name)-1]) || !strings.Contains(rest, " |") {
				return name, strings.TrimPrefix(rest, " ")
			}
		} else if strings.Contains(name, "/") && !strings.Contains(name, ".") { // pnpm: "apps/web test: "
			return cutTask(text, end+1)
		}
	}
	return "", text
}

// cutTask reads the script's name at start, and the colon after it.
func cutTask(text string, start int) (lane, rest string) {
	end := scan.Skip(text[:min(len(text), maxLane)], start, func(c byte) bool {
		return scan.IsAlnum(c) || c == '-' || c == '_' || c == ':'
	})
	task, ok := strings.CutSuffix(text[min(start, end):end], ":")
	if !ok || !scan.IsLower(scan.At(task, 0)) || strings.Contains(task, "::") || !endsWord(text, end) ||
		logs.Named(task) != pipeline.Unrated || logs.Named(text[:start-1]) != pipeline.Unrated {
		return "", text
	}
	return text[:end-1], text[min(end+1, len(text)):]
}

// cutBuildStep reads BuildKit's "#9 0.912 text". Its lines about the step
// itself have no time.
func cutBuildStep(text string) (lane, rest string) {
	end := scan.Skip(text, 1, scan.IsDigit)
	if end == 1 || end > len("#999") || scan.At(text, end) != ' ' {
		return "", text
	}
	lane = text[:end]
	rest = text[end+1:]
	if dot := scan.Skip(rest, 0, scan.IsDigit); dot > 0 && scan.At(rest, dot) == '.' {
		if stop := scan.Skip(rest, dot+1, scan.IsDigit); stop > dot+1 && endsWord(rest, stop) {
			return lane, rest[min(stop+1, len(rest)):]
		}
	}
	if scan.HasPrefix(rest, "[", "DONE ", "CACHED", "ERROR", "CANCELED", "...") {
		return lane, rest
	}
	return "", text
}

// cutBracketed reads "[lint] " and kubectl's "[pod/name/container] ".
func cutBracketed(text string) (lane, rest string) {
	end := scan.Skip(text[:min(len(text), maxLane)], 1, func(c byte) bool { return laneBytes[c] || c == ':' })
	name := text[1:end]
	numbered := len(name) <= 2 && scan.All(name, scan.IsDigit)
	if scan.At(text, end) != ']' || !endsWord(text, end+1) || !numbered && !scan.IsLower(scan.At(name, 0)) ||
		name == "cause" || name == "success" || logs.Named(name[strings.LastIndexByte(name, ':')+1:]) != pipeline.Unrated {
		return "", text
	}
	return name, text[min(end+len("] "), len(text)):]
}
