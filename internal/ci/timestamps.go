package ci

import (
	"strings"

	"github.com/pith/pith/formats/scan"
)

const (
	// maxJobAndStep is the most that `gh run view --log` puts before a timestamp.
	maxJobAndStep = 400
	isoShape      = "0000-00-00T00:00:00"
)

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
	isNumbered := scan.IsDigit(scan.At(text, 0)) && scan.IsAlnum(scan.At(text, 1))
	if stream := scan.At(text, len("01")); !isNumbered || stream != 'O' && stream != 'E' {
		return 0
	}
	if end := len("01O"); endsWord(text, end) || text[end] == '+' {
		return min(len("01O "), len(text))
	}
	return 0
}
