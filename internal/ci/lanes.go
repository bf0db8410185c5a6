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
	// maxLaneDigits tells the number of one of concurrently's commands from a process ID.
	maxLaneDigits = 2
	// antColumn is where Ant ends the name of a task: "    [junit] ".
	antColumn = 10
)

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
	if !ok || !endsWord(text, end) {
		return "", text
	}
	if !isTaskName(task) || isLevel(text[:start-1]) {
		return "", text
	}
	return text[:end-1], text[min(end+1, len(text)):]
}

func isTaskName(name string) bool {
	return scan.IsLower(scan.At(name, 0)) && !strings.Contains(name, "::") && !isLevel(name)
}

func isLevel(word string) bool { return logs.Named(word) != pipeline.Unrated }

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
	isClosed := scan.At(text, end) == ']' && endsWord(text, end+1)
	if !isClosed || !isBracketedLane(name) {
		return "", text
	}
	return name, text[min(end+len("] "), len(text)):]
}

// isBracketedLane tells a lane's name or number from a log level, a place or a label in a trace.
func isBracketedLane(name string) bool {
	if len(name) <= maxLaneDigits && scan.All(name, scan.IsDigit) {
		return true
	}
	if !scan.IsLower(scan.At(name, 0)) || name == "cause" || name == "success" {
		return false
	}
	if place, _, ok := scan.Place(name); ok && place.Column > 0 {
		return false
	}
	return !isLevel(name[strings.LastIndexByte(name, ':')+1:])
}
