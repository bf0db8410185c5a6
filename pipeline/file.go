package pipeline

import (
	"sort"
	"strings"
	"unicode"
)

// Several files are read as one text, in which each stands under a heading, as
// head and tail print them. Only the reader says which lines are headings, so
// no file can pass its lines off as another's.

const (
	headingStart = "==> "
	headingEnd   = " <=="
	// maxFileName is the most bytes in the name of a file.
	maxFileName = 400
)

// FileName returns a name as one line of plain text.
func FileName(name string) string {
	printable := func(r rune) rune {
		if unicode.IsControl(r) {
			return '?'
		}
		return r
	}
	return ClipPath(strings.Map(printable, name), maxFileName)
}

// ClipPath cuts a long path in the middle, since files differ at either end.
func ClipPath(path string, limit int) string {
	if len(path) <= limit {
		return path
	}
	head := Clip(path, limit/2)
	tail := path[len(path)-max(limit-len(head), 0):]
	return head + strings.ToValidUTF8(tail, "")
}

// FileHeading returns the line that stands before the file with such a name.
func FileHeading(name string) string { return headingStart + name + headingEnd + "\n" }

// HeadedFile returns the name in a line with the mark FileStart.
func (l *Line) HeadedFile() string {
	return strings.Clone(strings.TrimSuffix(strings.TrimPrefix(l.Text, headingStart), headingEnd))
}

// An InputFile is one of several files that were read together.
type InputFile struct {
	Name string
	// Lines start with its heading.
	Lines LineRange
	// LastTestLine is as TestResults.LastLine, or 0 if no tests ran in it.
	LastTestLine int
	// IsJob says that it is the log of a CI job, and FailedSteps which steps of that failed.
	IsJob       bool
	FailedSteps []Step
	// CutOff says that a tool's output stops in the middle.
	CutOff bool
}

// A FileCount is how many of a group's records are in one of Summary.Inputs.
type FileCount struct{ Index, Count int }

// InputIndex returns which of the Inputs holds a line.
func (s *Summary) InputIndex(line int) int {
	return max(sort.Search(len(s.Inputs), func(i int) bool { return s.Inputs[i].Lines.First > line })-1, 0)
}

// InputAt returns the file that holds a line. A single input is a file without a name.
func (s *Summary) InputAt(line int) InputFile {
	if len(s.Inputs) == 0 {
		return InputFile{Lines: LineRange{First: 1, Last: s.Lines}, LastTestLine: s.Tests.LastLine, IsJob: s.Transcript.IsJob}
	}
	return s.Inputs[s.InputIndex(line)]
}
